package gen

import (
	"cmp"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// Module builds the PTX module that holds the kernels. Its target is the oldest that has
// their instructions, and those on halves.
func Module(kernels ...Kernel) *ptx.Module {
	m, newest := &ptx.Module{Version: ptx.Version{Major: 6}, AddressSize: 64}, op.Needs{SM: 53}
	for _, k := range kernels {
		k.entry(m.NewEntry(k.Entry))
		for _, row := range k.Row.Parts() {
			needs := k.form(row).Needs
			if needs.SM > newest.SM {
				newest = needs
			}
			if cmp.Or(needs.Version.Major-m.Version.Major, needs.Version.Minor-m.Version.Minor) > 0 {
				m.Version = needs.Version
			}
		}
	}
	m.Target = []string{newest.Target()}
	return m
}

// form returns an op's PTX at the kernel's width.
func (k Kernel) form(row *op.Row) *op.Form {
	if k.Lanes == 2 {
		return row.PTX.Pair
	}
	return &row.PTX
}

// memory returns the type that a thread loads or stores its elements as.
func (k Kernel) memory(t num.Type) ptx.Type {
	if k.Lanes == 2 {
		return lower.PairBits(t)
	}
	return lower.Memory(t)
}

func (k Kernel) entry(b *ptx.Builder) {
	results := k.Row.Results()
	outputs := make([]ptx.Symbol, len(results))
	for i := range outputs {
		outputs[i] = b.Param(ptx.U64, op.ResultName(i))
	}
	arrays := make([]ptx.Symbol, len(k.Row.Args))
	for j := range arrays {
		arrays[j] = b.Param(ptx.U64, op.OperandName(j))
	}
	count, done := b.Param(ptx.U32, "n"), b.NewLabel()
	special := b.Op(ptx.Mov, ptx.U32)
	i := b.Op(ptx.Mad, ptx.Lo, ptx.U32)(special(ptx.CtaidX), special(ptx.NtidX), special(ptx.TidX))
	b.If(b.Op(ptx.Setp, ptx.GE, ptx.U32)(i, b.Op(ptx.Ld, ptx.Param, ptx.U32)(ptx.At(count, 0)))).Do(ptx.Bra)(done)
	element := func(array ptx.Symbol, stride int) ptx.Reg {
		base := b.Op(ptx.Cvta, ptx.To, ptx.Global, ptx.U64)(b.Op(ptx.Ld, ptx.Param, ptx.U64)(ptx.At(array, 0)))
		return b.Op(ptx.Mad, ptx.Wide, ptx.U32)(i, ptx.Int(stride*k.Lanes), base)
	}

	values := make([]ptx.Reg, len(arrays))
	for j, t := range k.Row.Args {
		if op.Reads(k.Calls, j) {
			values[j] = b.Op(ptx.Ld, ptx.Global, k.memory(t))(ptx.At(element(arrays[j], t.Size()), 0))
		}
	}
	for i, row := range results {
		stored := k.Stored(i)
		first := element(outputs[i], stored.Size()*len(k.Calls))
		for n, call := range k.Calls {
			if i > 0 {
				call = row.Of(call.Args...)
			}
			value := k.expr(b, call.Expanded(), values)
			b.Do(ptx.St, ptx.Global, k.memory(stored))(ptx.At(first, int64(n*stored.Size())), value)
		}
	}
	b.Mark(done)
	b.Do(ptx.Ret)()
}

// expr appends the instructions that compute an expression from the loaded values.
func (k Kernel) expr(b *ptx.Builder, e *op.Expr, values []ptx.Reg) ptx.Reg {
	switch {
	case e.Operand >= 0:
		return values[e.Operand]
	case e.Op == nil:
		return lower.Move(b, e.Type, lower.Literal(e.Type, e.Literal))
	}
	operands := make([]ptx.Operand, len(e.Args))
	for j, arg := range e.Args {
		operands[j] = k.expr(b, arg, values)
		// A lowering leaves anything in the upper byte of an 8-bit result, and takes an operand extended.
		if t := arg.Type; k.Row.Body != nil && arg.Op != nil && t.Size() == 1 && !t.IsFloat() {
			operands[j] = lower.Resize(b, num.IntegerOf(16, t.Signed()), t, operands[j])
		}
	}
	return k.form(e.Op).Lower(b, operands...)
}
