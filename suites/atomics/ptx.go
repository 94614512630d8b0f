package atomics

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func (a atomic) writePTX(suite *gen.Draft) {
	e := gen.NewEntry(suite.Module(a.group(), 64, nil), a.entry())
	t, size := lower.Type(a.typ), a.typ.Size()
	i := e.ThreadIndex()
	cells, old, at := e.Pointer("cells"), e.Index(e.Pointer("old"), i, size), e.Index(e.Pointer("at"), i, 4)
	var inputs []ptx.Reg
	for _, name := range a.op.operands() {
		inputs = append(inputs, e.Index(e.Pointer(name), i, size))
	}

	// memory is the first cell of the thread's set, and first is that cell's number.
	space, memory, first := ptx.Global, cells, e.Op(ptx.Mov, ptx.U32)(ptx.Int(0))
	finish := func() {}
	if a.space == local {
		own := e.Declare(ptx.Var{Space: ptx.Shared, Type: t, Name: "own", Dims: []int{a.cells()}})
		space, memory = ptx.Shared, e.Op(ptx.Mov, e.Address)(own)
		first = e.Op(ptx.Mul, ptx.Lo, ptx.U32)(e.Op(ptx.Mov, ptx.U32)(ptx.CtaidX), ptx.Int(a.cells()))
		l := e.Op(ptx.Mov, ptx.U32)(ptx.TidX)
		copier := e.If(e.Op(ptx.Setp, ptx.LT, ptx.U32)(l, ptx.Int(a.cells())))
		near, far := ptx.At(e.Index(memory, l, size), 0), ptx.At(e.Index(cells, e.Op(ptx.Add, ptx.U32)(first, l), size), 0)
		copier.Do(ptx.St, ptx.Shared, t)(near, copier.Op(ptx.Ld, ptx.Global, t)(far))
		e.Barrier()
		finish = func() {
			e.Barrier()
			copier.Do(ptx.St, ptx.Global, t)(far, copier.Op(ptx.Ld, ptx.Shared, t)(near))
		}
	}
	for k, c := range a.calls() {
		number := int64(k * a.workItems())
		address := memory
		if k > 0 {
			cell := e.Op(ptx.Ld, ptx.Global, ptx.U32)(ptx.At(at, 4*number))
			address = e.Index(memory, e.Op(ptx.Sub, ptx.U32)(cell, first), size)
		}
		var operands []ptx.Operand
		for _, input := range inputs {
			operands = append(operands, e.Op(ptx.Ld, ptx.Global, t)(ptx.At(input, number*int64(size))))
		}
		operation, typ, operands := a.instruction(e, operands)
		operands = append([]ptx.Operand{ptx.At(address, 0)}, operands...)
		switch {
		case !c.discarded:
			e.Do(ptx.St, ptx.Global, t)(ptx.At(old, number*int64(size)), e.Op(ptx.Atom, space, operation, typ)(operands...))
		case a.op == xchg: // red has no exchange
			e.Op(ptx.Atom, space, operation, typ)(operands...)
		default:
			e.Do(ptx.Red, space, operation, typ)(operands...)
		}
	}
	finish()
	e.Do(ptx.Ret)()
}

// instruction returns the operation, type and operands of an atom or a red. PTX has no
// atomic subtraction and no signed 64-bit addition. Its inc and dec are 32 bits
// wide, and wrap at a limit.
func (a atomic) instruction(e gen.Entry, operands []ptx.Operand) (ptx.Suffix, ptx.Type, []ptx.Operand) {
	bits, unsigned := lower.Bits(a.typ), lower.Type(a.typ.Unsigned())
	wide := a.typ.Bits() == 64
	switch {
	case a.op == add && wide:
		return ptx.Add, unsigned, operands
	case a.op == sub:
		return ptx.Add, unsigned, []ptx.Operand{e.Op(ptx.Neg, lower.Type(num.IntegerOf(a.typ.Bits(), true)))(operands...)}
	case a.op == inc && wide:
		return ptx.Add, unsigned, []ptx.Operand{ptx.Int(1)}
	case a.op == dec && wide:
		return ptx.Add, unsigned, []ptx.Operand{ptx.Int(-1)}
	case a.op == inc || a.op == dec:
		return ptx.Modifier(a.op), unsigned, []ptx.Operand{ptx.Int(0xffffffff)}
	case a.op == xchg:
		return ptx.Exch, bits, operands
	case a.op == cmpxchg:
		return ptx.CAS, bits, operands
	case a.op == and || a.op == or || a.op == xor:
		return ptx.Opcode(a.op), bits, operands
	}
	return ptx.Opcode(a.op), lower.Type(a.typ), operands
}
