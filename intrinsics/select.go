package intrinsics

// OpenCL's functions that choose by a condition, or test one.

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func selectionRows() (rows []*op.Row) {
	for _, t := range num.Types {
		rows = append(rows, selectRow(t), unsignedSelectRow(t), bitSelectRow(t))
		if t.Signed() && !t.IsFloat() {
			rows = append(rows, signTestRow("any", t, slices.ContainsFunc), signTestRow("all", t, everyLane))
		}
	}
	return rows
}

var onlyMoved = op.Rule{Text: "a NaN keeps its sign and payload, since it is only moved", NaNBits: true}

// movingRow starts the row of an op that only moves the bits of its operands.
func movingRow(name string, t num.Type, n int, doc string, ref op.Ref) *op.Row {
	r := newRow("operators", name, t, n, doc, ref)
	r.Set(op.Call(name, n), dialect.OpenCL)
	if t.IsFloat() {
		r.Share(onlyMoved)
	}
	return r
}

// selectRow declares select. Its condition is the signed integer that is as wide as the type.
func selectRow(t num.Type) *op.Row {
	when := func(bits uint64) op.Ref {
		return func(x op.Args) uint64 { return x[min(x[2]&bits, 1)] }
	}
	r := movingRow("select", t, 3, "b if c is not 0, and a otherwise. In a vector, b if the top bit of c is set.",
		when(t.Mask()))
	r.Args[2], r.Inputs = num.IntegerOf(t.Bits(), true), inputs.Condition
	r.Vector = func(r *op.Row, _ int) { r.Ref = when(t.SignBit()) }
	r.Edit(dialect.CUDA).Expr = "(" + dialect.CUDA.Type(t).Name + ")($2 ? $1 : $0)"
	r.Edit(dialect.HIP).Expr = r.Form(dialect.CUDA).Expr
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Selp, lower.Bits(t))(x[1], x[0], b.Op(ptx.Setp, ptx.NE, lower.Bits(t))(x[2], ptx.Int(0)))
	}
	return r
}

// unsignedSelectRow declares the overload of select whose condition is unsigned.
func unsignedSelectRow(t num.Type) *op.Row {
	r := selectRow(t)
	r.Key.Function, r.Args[2] = "select_unsigned", t.Unsigned()
	r.Edit(dialect.PTX).Lower, r.Edit(dialect.CUDA).Expr, r.Edit(dialect.HIP).Expr = nil, "", ""
	return r
}

func bitSelectRow(t num.Type) *op.Row {
	return movingRow("bitselect", t, 3, "The bits of b where c has ones, and those of a where it has zeros.",
		func(x op.Args) uint64 { return x[0]&^x[2] | x[1]&x[2] })
}

func everyLane(lanes op.Args, holds func(uint64) bool) bool {
	return !slices.ContainsFunc(lanes, func(x uint64) bool { return !holds(x) })
}

// signTestRow declares any or all. Their one answer for a vector is stored in each lane.
func signTestRow(name string, t num.Type, quantifier func(op.Args, func(uint64) bool) bool) *op.Row {
	over := func(lanes op.Args) uint64 {
		return truthBit(quantifier(lanes, func(x uint64) bool { return x >= t.SignBit() }))
	}
	r := newRow("operators", name, t, 1,
		"1 if the top bit of a is set, and 0 otherwise. In a vector, each lane is 1 if that holds in "+name+
			" of the lanes.", over)
	r.Result, r.Edit(dialect.OpenCL).Spelling = num.Int, op.Spelling{Expr: "(int$N)" + name + "($0)", Name: name}
	r.Vector = func(r *op.Row, lanes int) {
		r.Group, r.Inputs = lanes, inputs.OddLaneOut
		r.Ref = func(x op.Args) uint64 { return over(x[1 : 1+lanes]) }
	}
	return r
}
