package library

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/target/entry"
	"github.com/bitexact/bitexact/ptx"
)

var ptxFloats = map[ptx.Type]num.Type{ptx.F32: num.Float, ptx.F64: num.Double}

func (l *Library) readPTX() (withinLimit bool) {
	if n := bytes.Count(l.src.Text, []byte(".func")); n == 0 || n > maxFunctions {
		return n == 0
	}
	module, err := ptx.Parse(l.src.Name, l.src.Text)
	if err != nil {
		l.leave(l.src.Name, fmt.Errorf("its functions are unknown: %w", err))
		return true
	}
	addressBits := cmp.Or(module.AddressSize, 32)
	for _, definition := range entry.Definitions(module) {
		f := &Function{
			File: l.src.Name, symbol: string(definition.Name), kernel: definition.Entry,
			private:     definition.Linkage == "",
			addressSize: addressBits / 8, end: len(l.src.Text),
			write: func(c gen.Call) []byte {
				c.Function = string(definition.Name)
				return append([]byte("\n"), c.PTX(addressBits)...)
			},
		}
		f.uses = []string{string(definition.Aliasee)}
		// A compiler declares bits, and only its loads and stores show which are floats.
		floats := map[ptx.Operand]num.Type{}
		for in := range definition.Instrs() {
			for _, operand := range in.Operands {
				switch operand := operand.(type) {
				case ptx.Symbol:
					f.uses = append(f.uses, string(operand))
				case ptx.Address:
					if name, ok := operand.Base.(ptx.Symbol); ok && len(in.Types()) == 1 &&
						slices.Contains(in.Suffixes, ptx.Suffix(ptx.Param)) {
						floats[name] = cmp.Or(floats[name], ptxFloats[in.Types()[0]])
					}
				}
			}
		}
		s := signature{result: valueType{kind: void, text: "void"}}
		if len(definition.Results) > 1 {
			f.unfit = "it has several return values; return the first, and store the others through pointers"
		}
		for _, v := range definition.Results {
			// No optimizer changes the type with which a result is stored.
			s.result = ptxType(v, floats)
			if s.result.elem != (num.Type{}) && v.Dims == nil {
				s.result.kind, s.result.lanes = number, 1
			}
		}
		for _, v := range definition.Params {
			s.params = append(s.params, ptxType(v, floats))
		}
		f.signatures = []signature{s}
		l.functions = append(l.functions, f.demangled())
	}
	return true
}

func ptxType(v *ptx.Var, floats map[ptx.Operand]num.Type) valueType {
	t := valueType{kind: sized, size: v.Type.Bits() / 8, text: "." + string(v.Type), slot: gen.Slot{Var: v}}
	if v.Dims == nil {
		t.elem = cmp.Or(ptxFloats[v.Type], floats[ptx.Symbol(v.Name)])
	}
	for _, n := range v.Dims {
		t.size, t.text = t.size*n, fmt.Sprintf("%s[%d]", t.text, n)
	}
	if t.elem != (num.Type{}) {
		t.text = t.elem.String()
	}
	if v.Vector != 0 || len(v.Dims) > 1 || v.Dims == nil && (t.size > 8 || t.size < 2 && v.Space == ptx.RegSpace) {
		t.kind, t.elem = unknown, num.Type{}
	}
	return t
}
