package api

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// scratch is the dynamic shared memory, in which the local arguments lie end to end.
const scratch ptx.Symbol = "scratch"

// writePTX lowers a constant pointer, and a const restrict one, to a read-only
// global one, as CUDA passes no pointer to the const space.
func (s signature) writePTX(suite *gen.Draft) {
	var declare func(*ptx.Module)
	if s.group == "double" || s.params[0].space == local {
		declare = func(m *ptx.Module) {
			m.Declare(ptx.Var{Linkage: ptx.Extern, Space: ptx.Shared, Align: 16, Type: ptx.B8, Name: string(scratch), Dims: []int{0}})
		}
	}
	e := gen.NewEntry(suite.Module(s.group, 64, declare), entry(s.name))
	i := e.ThreadIndex()
	sources, offset := make([]place, len(s.params)), 0
	for n, p := range s.params {
		switch {
		case p.space == local:
			sources[n] = place{e.Op(ptx.Mov, e.Address)(scratch), offset, p.access(ptx.Shared)}
			offset += groupSize * p.size()
		case p.pointer():
			sources[n] = place{e.Index(e.Pointer(p.name), i, p.size()), 0, p.access(ptx.Global)}
		case p.stored == 1:
			sources[n] = place{e.Param(lower.Type(p.scalar), p.name), 0, []ptx.Suffix{ptx.Param}}
		default:
			e.Func().Params = append(e.Func().Params, &ptx.Var{Space: ptx.Param, Align: p.align(), Type: ptx.B8, Name: p.name, Dims: []int{p.size()}})
			sources[n] = place{ptx.Symbol(p.name), 0, []ptx.Suffix{ptx.Param}}
		}
	}
	outs := make([]place, len(s.params))
	for n, p := range s.params {
		buffer := func(name string) place {
			return place{e.Index(e.Pointer(name), i, p.size()), 0, []ptx.Suffix{ptx.Global}}
		}
		if p.space == local {
			own, base := sources[n], sources[n].base
			l := e.Op(ptx.Mov, ptx.U32)(ptx.TidX)
			own.base = e.Index(base, l, p.size())
			p.move(e, own, buffer(p.in()))
			sources[n].base = e.Index(base, e.Op(ptx.Xor, ptx.B32)(l, ptx.Int(1)), p.size())
		}
		outs[n] = buffer(p.out())
	}
	if offset > 0 {
		e.Barrier()
	}
	for n, p := range s.params {
		p.move(e, outs[n], sources[n])
		if p.writable() {
			upper := sources[n]
			upper.offset += workItems * p.size()
			p.move(e, upper, sources[n])
		}
	}
	e.Do(ptx.Ret)()
}

// place is an address, and the suffixes of an access to it.
type place struct {
	base     ptx.Operand
	offset   int
	suffixes []ptx.Suffix
}

func (p passing) access(space ptx.Space) []ptx.Suffix {
	switch {
	case p.volatile:
		return []ptx.Suffix{ptx.Volatile, space}
	case p.space == constant || p.isConst && p.restrict:
		return []ptx.Suffix{space, ptx.Modifier("nc")}
	}
	return []ptx.Suffix{space}
}

// move copies an element in the widest pieces that PTX has.
func (el element) move(e gen.Entry, to, from place) {
	t, size := lower.Type(el.scalar), el.scalar.Size()
	lanes := min(el.stored, 4, 16/size)
	width := []ptx.Suffix{map[int]ptx.Modifier{2: ptx.V2, 4: ptx.V4}[lanes], t}
	for at := 0; at < el.size(); at += lanes * size {
		var registers ptx.Vector
		for range lanes {
			registers = append(registers, e.Reg(t))
		}
		var piece ptx.Operand = registers
		if lanes == 1 {
			piece = registers[0]
		}
		e.Do(ptx.Ld, slices.Concat(from.suffixes, width)...)(piece, ptx.At(from.base, int64(from.offset+at)))
		e.Do(ptx.St, slices.Concat(to.suffixes, width)...)(ptx.At(to.base, int64(to.offset+at)), piece)
	}
}
