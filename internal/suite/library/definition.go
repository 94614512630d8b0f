package library

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

var (
	// cHead matches what stands before a function's name, the scopes that qualify it, the name, its parameters,
	// and a trailing return type.
	cHead = regexp.MustCompile(`([^()]*?)((?:\b\w+\s*(?:<[^()]*>\s*)?::\s*)*)(~?\b\w+)\s*(?:<[^()]*>\s*)?` +
		`\(([^()]*)\)(?:\s|&|\b(?:const|volatile|override|final)\b)*(?:->([^()]*))?$`)
	cOperator = regexp.MustCompile(`((?:\b\w+\s*::\s*)*)\b(operator\b\s*(?:\(\s*\))?[^(]*)\(([^()]*)`)
	// cInitializers matches a constructor's head, up to the initializers of its members.
	cInitializers = regexp.MustCompile(`^([^()]*` + parentheses + `)\s*:[^:]`)
	cKernel       = regexp.MustCompile(`\b(?:kernel|__kernel|__global__)\b`)
	// cSpecifier matches what stands beside a function's return type. A word in capitals may be a macro that does.
	cSpecifier = regexp.MustCompile(`"C"|\b(?:static|extern|inline|__inline|__forceinline|constexpr|__\w+__)\b`)
	cMacro     = regexp.MustCompile(`\b[A-Z_][A-Z\d_]+\b`)
	cStatic    = regexp.MustCompile(`\bstatic\b`)
	cDevice    = regexp.MustCompile(`\b_*device_*\b`)
	cArguments = regexp.MustCompile(`<.*>|\s`)
)

// definition is the parts of a function's head.
type definition struct {
	front, qualifier, name, trailing string
	// list is where its parameters begin in the head.
	list int
}

// definition takes a statement's head apart, if it is a function's.
func (s statement) definition() (d definition, ok bool) {
	head := s.head
	if len(head)-bytes.Count(head, []byte(" "))-bytes.Count(head, []byte("\n")) > 10*maxSymbol {
		return d, false
	}
	if match := cInitializers.FindSubmatch(head); match != nil {
		head = match[1]
	}
	part := func(at []int, group int) string { return string(head[max(at[2*group], 0):max(at[2*group+1], 0)]) }
	if at := cOperator.FindSubmatchIndex(head); at != nil {
		name := strings.Join(strings.Fields(part(at, 2)), "")
		return definition{front: string(head[:at[0]]), qualifier: part(at, 1), name: name, list: at[6] - 1}, true
	}
	at := cHead.FindSubmatchIndex(head)
	if at == nil {
		return d, false
	}
	return definition{part(at, 1), part(at, 2), part(at, 3), part(at, 5), at[8] - 1}, true
}

// scopeOf returns the scope of a definition, and whether that is a namespace.
func (r *cReader) scopeOf(s statement, qualifier string) (scope string, isNamespace bool) {
	if qualifier = cArguments.ReplaceAllString(qualifier, ""); qualifier == "" {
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
	params, _ := splitList(s.head[d.list+1:])
	for _, param := range params {
		if param, _, _ = strings.Cut(param, "="); param != "void" {
			declared.params = append(declared.params, parseC(param, r.typedefs))
		}
	}
	return declared
}

// function adds what has a body, and reports whether it is a function.
func (r *cReader) function(s statement) bool {
	// What follows a member's initializer in braces is the rest of a constructor, which has been added.
	if rest := bytes.TrimSpace(s.head); s.inClass && (len(rest) == 0 || rest[0] == ',') {
		return true
	}
	d, ok := s.definition()
	if !ok || r.defines(d.name) {
		return false
	}
	in, whole := r.src.Dialect, s.code[s.start:s.body]
	scope, isFree := r.scopeOf(s, d.qualifier)
	f := &Function{
		File: s.file, name: d.name, symbol: d.name, scope: scope,
		signatures: []signature{r.signature(s, d)}, end: s.end,
		kernel: cKernel.MatchString(d.front), private: s.hidden || isFree && cStatic.MatchString(d.front),
		overloaded: true, template: s.template,
		plain: isFree && (in != dialect.OpenCL || !bytes.Contains(whole, []byte("overloadable"))),
		uses:  append(wordsOf(s.code[s.body:s.end]), wordsOf(s.head[d.list:])...),
	}
	if !isFree {
		f.unfit, f.indirect = "it is a member of a class; add a function that calls it", true
	}
	f.findOwners(isFree)
	switch {
	case in != dialect.OpenCL && !r.mayBeOnDevice(d.front, whole):
		f.unfit, f.private = "it is no __device__ function", true
	case s.template:
		f.unfit, f.indirect = "it is a template; add a function that calls it", true
	case f.unfit != "":
	case s.hidden:
		f.unfit = "no kernel can stand beside it, in a namespace without a name"
	case bytes.Contains(s.text[s.start+d.list:s.body], []byte("\n#")):
		f.unfit = "its declaration depends on an #if"
	default:
		f.write = s.writer(f, d, in)
	}
	f.Title = f.title()
	r.functions = append(r.functions, f)
	return true
}

// mayBeOnDevice reports whether a head says __device__, or has a macro that may.
func (r *cReader) mayBeOnDevice(front string, head []byte) bool {
	for _, word := range wordsOf(head) {
		if r.defines(word) {
			return true
		}
	}
	return cMacro.MatchString(front) || cDevice.Match(head)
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
		if in != dialect.OpenCL {
			front = "__device__ " + front
		}
		var open, shut string // the namespaces that qualify its name
		for name := range strings.FieldsFuncSeq(f.scope[len(s.scope):], func(r rune) bool { return r == ':' }) {
			open, shut = open+"namespace "+name+" { ", shut+"}\n"
		}
		list := s.start + d.list
		return fmt.Appendf(nil, "\n#line %d\n%s%s %s%s\n%s%s#line %d\n",
			s.lineOf(list), open, front, c.Function, s.text[list:s.end], c.C(in), shut, s.lineOf(s.end))
	}
}
