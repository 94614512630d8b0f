package gen

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// Module builds the PTX module that holds the kernels. Its target is the oldest
// with instructions on halves.
func Module(kernels ...Kernel) *ptx.Module {
	m := &ptx.Module{Version: ptx.Version{Major: 6}, Target: []string{"sm_53"}, AddressSize: 64}
	for _, k := range kernels {
		k.entry(m.NewEntry(k.Entry))
	}
	return m
}

func (k Kernel) entry(b *ptx.Builder) {
	out := b.Param(ptx.U64, "out")
	arrays := make([]ptx.Symbol, len(k.Row.Args))
	for j := range arrays {
		arrays[j] = b.Param(ptx.U64, operandNames[j])
	}
	count, done := b.Param(ptx.U32, "n"), b.NewLabel()
	special := b.Op(ptx.Mov, ptx.U32)
	i := b.Op(ptx.Mad, ptx.Lo, ptx.U32)(special(ptx.CtaidX), special(ptx.NtidX), special(ptx.TidX))
	b.If(b.Op(ptx.Setp, ptx.GE, ptx.U32)(i, b.Op(ptx.Ld, ptx.Param, ptx.U32)(ptx.At(count, 0)))).Do(ptx.Bra)(done)
	element := func(array ptx.Symbol, stride int) ptx.Reg {
		base := b.Op(ptx.Cvta, ptx.To, ptx.Global, ptx.U64)(b.Op(ptx.Ld, ptx.Param, ptx.U64)(ptx.At(array, 0)))
		return b.Op(ptx.Mad, ptx.Wide, ptx.U32)(i, ptx.Int(stride), base)
	}

	values := make([]ptx.Reg, len(arrays))
	for j, t := range k.Row.Args {
		if k.reads(j) {
			values[j] = b.Op(ptx.Ld, ptx.Global, lower.Memory(t))(ptx.At(element(arrays[j], t.Size()), 0))
		}
	}
	stored, variants := k.Shape.Then.Type(k.Row.Result), k.variants()
	first := element(out, stored.Size()*len(variants))
	for n, v := range variants {
		operands := make([]ptx.Operand, len(v))
		for j, o := range v {
			operands[j] = ptxOperand(b, k.Row.Args[j], o, values[j])
		}
		value := ptxThen(b, k.Shape.Then, k.Row.Result, k.Row.PTX(b, operands...))
		b.Do(ptx.St, ptx.Global, lower.Memory(stored))(ptx.At(first, int64(n*stored.Size())), value)
	}
	b.Mark(done)
	b.Do(ptx.Ret)()
}

func ptxOperand(b *ptx.Builder, t num.Type, o manifest.Operand, value ptx.Reg) ptx.Reg {
	switch {
	case o == manifest.Loaded:
		return value
	case o.IsLiteral():
		return lower.Move(b, t, lower.Literal(t, o.Literal))
	}
	return b.Op(ptx.And, lower.Bits(t))(value, lower.Literal(t, o.Mask))
}

func ptxThen(b *ptx.Builder, then manifest.Then, t num.Type, value ptx.Reg) ptx.Reg {
	switch {
	case then == manifest.Widen:
		return lower.Resize(b, then.Type(t), t, value)
	case then == manifest.Negate && t.IsFloat():
		return b.Op(ptx.Neg, lower.Type(t))(value)
	case then == manifest.Negate:
		return b.Op(ptx.Neg, lower.Arith(num.IntegerOf(t.Bits(), true)))(value)
	}
	return value
}
