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
	"github.com/bitexact/bitexact/internal/target/source"
)

var (
	irAssembly   = regexp.MustCompile(`^module\s+asm\s*"[^"]`)
	irAnnotation = regexp.MustCompile(`(@[-\w$.]+|@"[^"]*"),[^}]*!"kernel",\s*i32 1`)
	// irRepeated matches what a call must say as the definition does.
	irRepeated = regexp.MustCompile(`\b(?:fastcc|coldcc|ptx_device|spir_func|cc ?\d+|signext|zeroext|inreg)\b`)
	irArgument = regexp.MustCompile(
		`\b(?:range|nofpclass|dereferenceable|dereferenceable_or_null|captures|initializes)\((?:[^()]|\([^()]*\))*\)`)
	irType = regexp.MustCompile(
		`(?:^|\s)(<\s*(\d+) x (\w+)\s*>|void|i\d+|half|bfloat|float|double|ptr)` +
			`(\s+addrspace\((\d+)\))?(\s*\*)?(?:\s|$)`)
	irIndirect = regexp.MustCompile(`[{\[]|\b(?:byval|byref|sret)\b`)
	irFloats   = map[string]num.Type{"half": num.Half, "bfloat": num.BF16, "float": num.Float, "double": num.Double}
)

func (l *Library) readLLVM() (withinLimit bool) {
	if bytes.Count(l.src.Text, []byte("define")) > maxFunctions {
		return false
	}
	entities := source.ReadIR(string(l.src.Text))
	declared, annotated, bySymbol := map[string]bool{}, map[string]bool{}, map[string]*Function{}
	hasAssembly := false
	for _, e := range entities {
		if e.Defines() {
			f := irFunction(e)
			l.functions, bySymbol[f.symbol] = append(l.functions, f), f
		} else if match := irAnnotation.FindStringSubmatch(e.Text); match != nil {
			annotated[source.IRSymbol(match[1])] = true
		}
		declared[e.Name] = declared[e.Name] || e.Keyword == "declare"
		hasAssembly = hasAssembly || irAssembly.MatchString(e.Text)
	}
	for _, f := range l.functions {
		f.kernel = f.kernel || annotated[f.symbol]
	}
	l.functions = append(l.functions, irAliases(entities, bySymbol)...)
	for _, f := range l.functions {
		f.File, f.end = l.src.Name, len(l.src.Text)
	}
	if hasAssembly {
		l.leave(l.src.Name, errors.New("its module asm may define functions; run the PTX"))
	}
	for _, name := range gen.IRSpecials {
		if !declared[name] {
			l.tail += "\ndeclare i32 " + name + "()\n"
		}
	}
	return true
}

// irAliases returns the other names that a module gives its functions.
func irAliases(entities []*source.Entity, bySymbol map[string]*Function) (aliases []*Function) {
	for _, e := range entities {
		keyword, ofFunction := e.Alias()
		if keyword == "" {
			continue
		}
		globals := e.Globals()
		f := &Function{symbol: source.IRSymbol(e.Name), private: e.IsPrivate(), uses: globals[:min(len(globals), 1)]}
		switch aliasee := bySymbol[strings.Join(f.uses, "")]; {
		case aliasee != nil && keyword == "alias":
			f.kernel, f.signatures, f.write = aliasee.kernel, aliasee.signatures[:1:1], aliasee.write
			bySymbol[f.symbol] = f
		case ofFunction:
			f.unfit = "bitexact cannot tell which function it stands for; add a function that calls it"
		default:
			continue
		}
		aliases = append(aliases, f.demangled())
	}
	return aliases
}

func irFunction(e *source.Entity) *Function {
	s := signature{result: parseIR(e.Front)}
	for _, param := range e.Params {
		s.params = append(s.params, parseIR(param))
	}
	f := &Function{
		symbol: source.IRSymbol(e.Name), kernel: e.IsKernel(), private: e.IsPrivate(), uses: e.Globals(),
		signatures: []signature{s},
		write: func(c gen.Call) []byte {
			c.Function = fmt.Sprintf("%s%s %s", s.result.slot.Attributes, s.result.slot.Type, e.Name)
			return c.LLVM()
		},
	}
	return f.demangled()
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
	t.pointer = match[1] == "ptr" || match[6] != ""
	switch {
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
		t.kind, t.elem = signless, num.IntegerOf(bits, signed)
		if bits < 32 && (signed || unsigned) {
			t.kind = number
		}
	}
	return t
}
