package library

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target/source"
)

var (
	// cName cuts what stands before a function's name into its front, the scopes that qualify it, and any tilde.
	cName = regexp.MustCompile(`(?s)^(.*?)((?:\b\w+(?: <.*>)?::)*)(~ )?$`)
	// cTail matches what may follow a function's parameters, and captures a trailing return type.
	cTail   = regexp.MustCompile(`^(?:\s|&|\b(?:const|volatile|override)\b)*(?:->([^()]*))?$`)
	cKernel = regexp.MustCompile(`\b(?:kernel|__kernel|__global__)\b`)
	// cSpecifier matches what stands beside a function's return type. A word in capitals may be a macro that does.
	cSpecifier = regexp.MustCompile(`\b(?:static|extern|inline|__inline|__forceinline|constexpr|__\w+__)\b`)
	cMacro     = regexp.MustCompile(`\b[A-Z_][A-Z\d_]+\b`)
	cStatic    = regexp.MustCompile(`\bstatic\b`)
	cDevice    = regexp.MustCompile(`\b_*device_*\b`)
	cArguments = regexp.MustCompile(`<.*>|\s`)
)

// definition is the parts of a function's head.
type definition struct {
	front, qualifier, name, trailing string
}

// definition takes a statement's head apart, if it is a function's.
func (s statement) definition() (d definition, ok bool) {
	if s.Body == 0 || s.Params == 0 || s.At(s.After(s.Params)-1) != ")" || s.Head-s.Start > 2*maxSymbol {
		return d, false
	}
	d.name = s.Words[s.Name]
	head := spelled(s.Plain(s.Start, s.Name+1))
	head = head[strings.LastIndexAny(head, "()")+1:] // the rest is the use of a macro
	parts := cName.FindStringSubmatch(strings.TrimSuffix(head, d.name))
	d.front, d.qualifier, d.name = parts[1], parts[2], strings.TrimSpace(parts[3])+d.name
	if d.name == "operator" {
		d.name = strings.Join(s.Words[s.Name:s.Params], "")
		return d, true
	}
	tail := cTail.FindStringSubmatch(spelled(s.Plain(s.After(s.Params), s.Head)))
	if tail == nil || strings.ContainsAny(spelled(s.Plain(s.Params+1, s.After(s.Params)-1)), "({") {
		return d, false
	}
	d.trailing = tail[1]
	return d, true
}

// scopeOf returns the scope of a definition, and whether that is a namespace.
func (r *cReader) scopeOf(s statement, qualifier string) (scope string, isNamespace bool) {
	qualifier = cArguments.ReplaceAllString(qualifier, "")
	if qualifier == "" {
		return s.scope, !s.inClass
	}
	// The qualifier may repeat the scopes around the definition.
	for cut := len(s.scope); cut >= 0; cut-- {
		scope = s.scope[:cut] + qualifier
		if r.namespaces[scope] && strings.HasPrefix(scope, s.scope) && (cut == 0 || s.scope[cut-1] == ':') {
			return scope, true
		}
	}
	return s.scope + qualifier, false
}

// signature reads the types that a definition declares.
func (r *cReader) signature(s statement, d definition) signature {
	text := cSpecifier.ReplaceAllString(d.front, "")
	if d.trailing != "" {
		text = d.trailing
	}
	declared := signature{result: parseC(text, r.typedefs)}
	bare := parseC(cMacro.ReplaceAllString(text, ""), r.typedefs)
	if declared.result.kind == unknown && bare.kind != unknown {
		declared.result = bare
	}
	for _, words := range s.Items(s.Params) {
		if param, _, _ := strings.Cut(spelled(words), "="); param != "void" {
			declared.params = append(declared.params, parseC(param, r.typedefs))
		}
	}
	return declared
}

// function adds what has a body, and reports whether it is a function.
func (r *cReader) function(s statement) bool {
	d, ok := s.definition()
	if !ok || r.defines(d.name) {
		return false
	}
	in, whole := r.src.Dialect, s.Words[s.Start:s.Head]
	scope, isFree := r.scopeOf(s, d.qualifier)
	_, end := s.Offsets(s.End - 1)
	f := &Function{
		File: s.file, name: d.name, symbol: d.name, scope: scope,
		signatures: []signature{r.signature(s, d)}, end: end,
		kernel: cKernel.MatchString(d.front), private: s.hidden || isFree && cStatic.MatchString(d.front),
		overloaded: true, template: slices.Contains(whole, "template"),
		plain: isFree && (in.Facts().CPlusPlus || !strings.Contains(spelled(whole), "overloadable")),
		uses:  source.NamesIn(slices.Concat(s.Plain(s.Params, s.Head), s.Words[s.Head:s.End])),
	}
	if !isFree {
		f.unfit, f.indirect = "it is a member of a class; add a function that calls it", true
	}
	f.findOwners(isFree)
	switch {
	case in.Facts().CPlusPlus && !r.mayBeOnDevice(d.front, whole):
		f.unfit, f.private = "it is no __device__ function", true
	case f.template:
		f.unfit, f.indirect = "it is a template; add a function that calls it", true
	case f.unfit != "":
	case s.hidden:
		f.unfit = "no kernel can stand beside it, in a namespace without a name"
	case len(s.DirectivesAmong(s.Params, s.Head+1)) > 0:
		f.unfit = "its declaration depends on an #if"
	default:
		f.write = s.writer(f, d, in)
	}
	f.Title = f.title()
	r.functions = append(r.functions, f)
	return true
}

// mayBeOnDevice reports whether a head says __device__, or has a macro that may.
func (r *cReader) mayBeOnDevice(front string, head []string) bool {
	return slices.ContainsFunc(head, r.defines) || cMacro.MatchString(front) || cDevice.MatchString(spelled(head))
}

// writer returns what writes a function's kernel. A compiler may put its own function in
// the place of one with a name that it knows, so the kernel calls a copy under another.
func (s statement) writer(f *Function, d definition, in dialect.Dialect) func(gen.Call) []byte {
	return func(c gen.Call) []byte {
		c.Function = c.Entry + "_copy"
		front := f.signatures[0].result.slot.Type
		if d.trailing != "" {
			front = "auto"
		}
		if in.Facts().CPlusPlus {
			front = "__device__ " + front
		}
		var open, shut string // the namespaces that qualify its name
		for name := range strings.FieldsFuncSeq(f.scope[len(s.scope):], func(r rune) bool { return r == ':' }) {
			open, shut = open+"namespace "+name+" { ", shut+"}\n"
		}
		list, _ := s.Offsets(s.Params)
		return fmt.Appendf(nil, "\n#line %d\n%s%s %s%s\n%s%s#line %d\n",
			s.lineOf(s.Params), open, front, c.Function, s.text[list:f.end], c.C(in), shut, s.lineOf(s.End-1))
	}
}
