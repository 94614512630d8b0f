package library

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
)

const irName = `@(?:[-\w$.]+|"[^"\n]*")`

var (
	irComment    = regexp.MustCompile(`(?m)^((?:[^;"\n]|"[^"\n]*")*);.*`)
	irDefine     = regexp.MustCompile(`(?m)(?:^|[\s}])define\s([^@]*)(` + irName + `)\s*\(`)
	irAlias      = regexp.MustCompile(`(` + irName + `)\s*=([\w\s()]*?)\b(alias|ifunc)\s(.*)`)
	irAssembly   = regexp.MustCompile(`\bmodule\s+asm\s*"[^"]`)
	irData       = regexp.MustCompile(`(?:\bc|!|=\s*)"[^"\n]*"`)
	irGlobal     = regexp.MustCompile(irName)
	irAnnotation = regexp.MustCompile(`(` + irName + `),[^}\n]*!"kernel",\s*i32 1`)
	irKernel     = regexp.MustCompile(`\b(?:ptx|spir|amdgpu)_kernel\b`)
	irPrivate    = regexp.MustCompile(`\b(?:private|internal|available_externally)\b`)
	// irRepeated matches what a call must say as the definition does.
	irRepeated = regexp.MustCompile(`\b(?:fastcc|coldcc|ptx_device|spir_func|cc ?\d+|signext|zeroext|inreg)\b`)
	irArgument = regexp.MustCompile(`\b(?:range|nofpclass|dereferenceable|dereferenceable_or_null|captures|initializes)\((?:[^()]|\([^()]*\))*\)`)
	irType     = regexp.MustCompile(`(?:^|\s)(<\s*(\d+) x (\w+)\s*>|void|i\d+|half|bfloat|float|double|ptr)(\s+addrspace\((\d+)\))?(\s*\*)?(?:\s|$)`)
	irIndirect = regexp.MustCompile(`[{\[]|\b(?:byval|byref|sret)\b`)
	irFloats   = map[string]num.Type{"half": num.Half, "bfloat": num.BF16, "float": num.Float, "double": num.Double}
)

func irSymbol(name []byte) string { return strings.Trim(string(name[1:]), `"`) }

func (l *Library) readLLVM() (withinLimit bool) {
	if bytes.Count(l.src.Text, []byte("define")) > maxFunctions {
		return false
	}
	code := irData.ReplaceAllFunc(irComment.ReplaceAll(l.src.Text, []byte("$1")), func(data []byte) []byte {
		return bytes.ReplaceAll(data, []byte("@"), nil) // a text may look like a definition
	})
	l.functions = irFunctions(code)
	l.functions = append(l.functions, irAliases(code, l.functions)...)
	for _, f := range l.functions {
		f.File, f.end = l.src.Name, len(l.src.Text)
	}
	if irAssembly.Match(code) {
		l.leave(l.src.Name, errors.New("its module asm may define functions; run the PTX"))
	}
	for _, name := range gen.IRSpecials {
		if !regexp.MustCompile(`(?m)^\s*declare\b[^@;]*` + regexp.QuoteMeta(name) + `\s*\(`).Match(l.src.Text) {
			l.tail += "\ndeclare i32 " + name + "()\n"
		}
	}
	return true
}

// irAliases returns the other names that a module gives its functions.
func irAliases(code []byte, defined []*Function) (aliases []*Function) {
	bySymbol := map[string]*Function{}
	for _, f := range defined {
		bySymbol[f.symbol] = f
	}
	for _, match := range irAlias.FindAllSubmatch(code, -1) {
		f := &Function{symbol: irSymbol(match[1]), private: irPrivate.Match(match[2])}
		for _, used := range irGlobal.FindAll(match[4], 1) {
			f.uses = []string{irSymbol(used)}
		}
		switch aliasee := bySymbol[strings.Join(f.uses, "")]; {
		case aliasee != nil && string(match[3]) == "alias":
			f.kernel, f.signatures, f.write = aliasee.kernel, aliasee.signatures[:1:1], aliasee.write
			bySymbol[f.symbol] = f
		case bytes.ContainsRune(match[4], '('): // which the type of a function has
			f.unfit = "bitexact cannot tell which function it stands for; add a function that calls it"
		default:
			continue
		}
		aliases = append(aliases, f.demangled())
	}
	return aliases
}

func irFunctions(code []byte) (functions []*Function) {
	annotated := map[string]bool{}
	for _, match := range irAnnotation.FindAllSubmatch(code, -1) {
		annotated[irSymbol(match[1])] = true
	}
	heads := irDefine.FindAllSubmatchIndex(code, -1)
	for i, at := range heads {
		front, name, rest := string(code[at[2]:at[3]]), code[at[4]:at[5]], code[at[1]:]
		if i+1 < len(heads) {
			rest = code[at[1]:heads[i+1][0]]
		}
		params, body := splitList(rest)
		body, _, _ = bytes.Cut(body, []byte("\n}"))
		s := signature{result: parseIR(front)}
		for _, param := range params {
			s.params = append(s.params, parseIR(param))
		}
		f := &Function{
			symbol: irSymbol(name), kernel: annotated[irSymbol(name)] || irKernel.MatchString(front), private: irPrivate.MatchString(front),
			signatures: []signature{s},
			write: func(c gen.Call) []byte {
				c.Function = fmt.Sprintf("%s%s %s", s.result.slot.Attributes, s.result.slot.Type, name)
				return c.LLVM()
			},
		}
		for _, used := range irGlobal.FindAll(body, -1) {
			f.uses = append(f.uses, irSymbol(used))
		}
		functions = append(functions, f.demangled())
	}
	return functions
}

// parseIR reads a parameter, or what stands before a function's name.
func parseIR(text string) valueType {
	text = irArgument.ReplaceAllString(text, "")
	match := irType.FindStringSubmatch(text)
	if match == nil || irIndirect.MatchString(text) {
		return valueType{text: "an aggregate"}
	}
	t := valueType{lanes: 1, text: strings.TrimSpace(match[0]), slot: gen.Slot{Type: match[1], Global: match[5] == "1"}}
	for _, word := range irRepeated.FindAllString(text, -1) {
		t.slot.Attributes += word + " "
	}
	elem := match[1]
	if match[2] != "" {
		t.lanes, _ = strconv.Atoi(match[2]) // too many digits make a width that nothing has
		elem = match[3]
	}
	bits, _ := strconv.Atoi(strings.TrimPrefix(elem, "i"))
	switch t.pointer = match[1] == "ptr" || match[6] != ""; {
	case !slices.Contains([]string{"", "0", "1"}, match[5]):
	case t.pointer:
		t.kind = anything
	case elem == "void":
		t.kind = void
	case match[1] == "i1":
		t.kind = boolean
	case irFloats[elem] != num.Type{}:
		t.kind, t.elem = number, irFloats[elem]
	case slices.Contains([]int{8, 16, 32, 64}, bits):
		signed, unsigned := strings.Contains(text, "signext"), strings.Contains(text, "zeroext")
		if t.kind, t.elem = signless, num.IntegerOf(bits, signed); bits < 32 && (signed || unsigned) {
			t.kind = number
		}
	}
	return t
}

// splitList reads a list up to its closing parenthesis, and returns the items and what follows.
func splitList(text []byte) (items []string, rest []byte) {
	depth, start := 0, 0
	for i, c := range text {
		if depth == 0 && (c == ',' || c == ')') {
			if item := string(bytes.TrimSpace(text[start:i])); item != "" {
				items = append(items, item)
			}
			if start = i + 1; c == ')' {
				return items, text[start:]
			}
		} else if strings.IndexByte("([{<", c) >= 0 {
			depth++
		} else if strings.IndexByte(")]}>", c) >= 0 {
			depth = max(depth-1, 0)
		}
	}
	return items, nil
}
