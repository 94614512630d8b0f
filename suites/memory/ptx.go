package memory

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func (a access) writePTX(suite *gen.Draft) {
	t, size := lower.Type(a.typ), a.typ.Size()
	variable := func(space ptx.Space, init ptx.Operand) ptx.Var {
		return ptx.Var{Space: space, Type: t, Name: string(space) + "_array", Dims: []int{length}, Init: init}
	}
	e := gen.NewEntry(suite.Module(a.group(), a.addressBits, func(m *ptx.Module) {
		m.Declare(variable(ptx.Global, nil))
		m.Declare(variable(ptx.Const, ptxTable(a.typ)))
	}), a.entry())

	pointers := map[string]ptx.Reg{}
	for _, name := range a.pointers() {
		pointers[name] = e.Pointer(name)
	}
	bytes, toMiddle, step := e.Scalar(ptx.S32, "bytes"), e.Scalar(ptx.S32, "middle"), e.Scalar(ptx.S32, "reach")
	if a.space == ptx.Local || a.space == ptx.Shared {
		e.Declare(variable(a.space, nil))
	}
	start, isParameter := pointers[a.storage()]
	if !isParameter {
		start = e.Op(ptx.Mov, e.Address)(ptx.Symbol(a.storage()))
	}
	if a.filled() {
		copyBytes(e, a.space, start, ptx.Global, pointers["in"], bytes)
	}
	var base ptx.Operand = ptx.Symbol(a.storage())
	if !a.mode.named() {
		base = e.Index(start, toMiddle, size)
	}
	for i, n := range a.mode.subscripts() {
		address := ptx.At(base, int64(n*size))
		if a.mode == index {
			if n < 0 {
				step = e.Op(ptx.Neg, ptx.S32)(step)
			}
			address = ptx.At(e.Index(base, step, size), 0)
		}
		wide := lower.Type(a.outType())
		value := e.Reg(wide)
		if a.op == ptx.Ld {
			e.Do(ptx.Ld, a.space, t)(value, address)
			e.Do(ptx.St, ptx.Global, wide)(ptx.At(pointers["out"], int64(i*a.outType().Size())), value)
		} else {
			e.Do(ptx.Ld, ptx.Global, t)(value, ptx.At(pointers["x"], int64(i*size)))
			e.Do(ptx.St, a.space, t)(address, value)
		}
	}
	if a.handedBack() {
		copyBytes(e, ptx.Global, pointers["out"], a.space, start, bytes)
	}
	e.Do(ptx.Ret)()
}

// copyBytes copies at least one byte.
func copyBytes(e gen.Entry, toSpace ptx.Space, to ptx.Reg, fromSpace ptx.Space, from, count ptx.Reg) {
	i, again := e.Op(ptx.Mov, ptx.S32)(ptx.Int(0)), e.NewLabel()
	e.Mark(again)
	value := e.Op(ptx.Ld, fromSpace, ptx.U8)(ptx.At(e.Index(from, i, 1), 0))
	e.Do(ptx.St, toSpace, ptx.U8)(ptx.At(e.Index(to, i, 1), 0), value)
	e.Do(ptx.Add, ptx.S32)(i, i, ptx.Int(1))
	e.If(e.Op(ptx.Setp, ptx.LT, ptx.S32)(i, count)).Do(ptx.Bra)(again)
}

func ptxTable(t num.Type) (values ptx.Vector) {
	for _, bits := range table(t) {
		switch t {
		case num.Float:
			values = append(values, ptx.Float32(bits))
		case num.Double:
			values = append(values, ptx.Float64(bits))
		default:
			values = append(values, ptx.Int(t.Extend(bits)))
		}
	}
	return values
}
