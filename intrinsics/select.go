package intrinsics

// OpenCL's functions that choose among bits and lanes.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func selectionRows() (rows []op.Row) {
	for _, t := range num.Types {
		rows = append(rows, selectRow(t))
	}
	return rows
}

// movingRow starts the row of an op that only moves the bits of its operands.
func movingRow(name string, t num.Type, n int, doc string, ref op.Ref) op.Row {
	r := newRow("operators", name, t, n, doc, ref)
	r.OpenCL = op.Call(name, n)
	if t.IsFloat() {
		r.Everywhere(op.Rule{Text: "a NaN keeps its sign and payload, since it is only moved", NaNBits: true})
	}
	return r
}

// selectRow declares select. Its condition is the signed integer that is as wide as the type.
func selectRow(t num.Type) op.Row {
	when := func(bits uint64) op.Ref {
		return func(x op.Args) uint64 { return x[min(x[2]&bits, 1)] }
	}
	r := movingRow("select", t, 3, "b if c is not 0, and a otherwise. In a vector, b if the top bit of c is set.", when(t.Mask()))
	r.Args[2], r.Inputs = num.IntegerOf(t.Bits(), true), inputs.Condition
	r.Vector = func(r *op.Row, _ int) { r.Ref = when(t.SignBit()) }
	r.CUDA.Expr = "(" + op.CTypes[t].Name + ")($2 ? $1 : $0)"
	r.HIP.Expr = r.CUDA.Expr
	r.PTX.Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Selp, lower.Bits(t))(x[1], x[0], b.Op(ptx.Setp, ptx.NE, lower.Bits(t))(x[2], ptx.Int(0)))
	}
	return r
}
