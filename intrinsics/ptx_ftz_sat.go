package intrinsics

// PTX's arithmetic with .ftz, which flushes subnormal floats, and with .sat, which clamps.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func modifiedRows() (rows []*op.Row) {
	for _, mode := range num.Modes {
		for _, o := range []rounded{add, sub, mul, fma} {
			rows = append(rows, o.modifiedRow(mode, ptx.FTZ, ""), o.modifiedRow(mode, "", ptx.Sat),
				o.modifiedRow(mode, ptx.FTZ, ptx.Sat))
		}
		rows = append(rows, div.modifiedRow(mode, ptx.FTZ, ""), sqrt.modifiedRow(mode, ptx.FTZ, ""),
			rcp.modifiedRow(mode, ptx.FTZ, ""))
	}
	t := num.Float
	return append(rows, flushingRow(ptx.Neg, negRow(t)), flushingRow(ptx.Abs, fabsRow(t)),
		flushingRow(ptx.Min, extremeFloatRow(t, ptx.Min, softfloat.Min, "lesser")),
		flushingRow(ptx.Max, extremeFloatRow(t, ptx.Max, softfloat.Max, "greater")),
		clampedHighRow(ptx.Mad, mulHiRow[int32]()), clampedHighRow(ptx.Mad24, mul24HiRow(num.Int)))
}

// flushIf returns a zero of its sign for a subnormal number, under a condition, and otherwise the number.
func flushIf(condition bool, t num.Type, x uint64) uint64 {
	if condition && t.IsSubnormal(x) {
		return x & t.SignBit()
	}
	return x
}

func flushFloat(x uint64) uint64 { return flushIf(true, num.Float, x) }

// onFlushed returns an op on floats whose subnormal operands count as zeros of their sign.
func onFlushed(ref op.Ref) op.Ref {
	return func(x op.Args) uint64 {
		var flushed [3]uint64
		for i := range x {
			flushed[i] = flushFloat(x[i])
		}
		return ref(flushed[:len(x)])
	}
}

const flushedDoc = " Subnormal operands and results are flushed to zeros of their sign."

func (o rounded) modifiedRow(mode num.Mode, ftz, sat ptx.Modifier) *op.Row {
	t, plain := num.Float, o.row(num.Float, mode)
	key := plain.Key
	key.Flushes, key.Saturates = ftz != "", sat != ""
	doc, unclamped, truncated := plain.Doc, plain.Ref, plain.Rounded(num.RTZ)
	if ftz != "" {
		rounds := onFlushed(plain.Ref)
		doc += flushedDoc
		unclamped, truncated = func(x op.Args) uint64 { return flushFloat(rounds(x)) }, onFlushed(truncated)
	}
	ref := unclamped
	if sat != "" {
		doc += " The result is clamped to the range from 0 to 1, and NaN gives 0."
		ref = func(x op.Args) uint64 { return saturate(num.Float, unclamped(x)) }
	}
	r := keyedRow("ptx", key, o.arity, doc, ref)
	r.Inputs = inputs.NearLimits(o.inputs, plain.Ref)
	r.Edit(dialect.PTX).Lower = lower.Instruction(o.opcode, lower.Rounding(mode), ftz, sat, ptx.F32)
	if sat == "" {
		r.Edit(dialect.PTX).Pair = o.floatPair(mode, ftz)
	}
	r.SetRule(op.Rule{
		Text: "the PTX ISA leaves open the sign of a clamped zero, and whether a result is flushed before " +
			"it is rounded",
		Allows: func(o op.Outcome) bool {
			before := unclamped(o.Args)
			return sat != "" && o.Got == t.SignBit() && before&t.SignBit() != 0 && !t.IsNaN(before) ||
				ftz != "" && o.Got == o.Want&t.SignBit() && t.IsSubnormal(truncated(o.Args))
		},
	}, dialect.PTX)
	return r
}

// flushingRow declares the .ftz form of an op that does not round.
func flushingRow(opcode ptx.Opcode, plain *op.Row) *op.Row {
	key := op.Key{Function: string(opcode), Flushes: true, Type: num.Float}
	r := keyedRow("ptx", key, len(plain.Args), plain.Doc+flushedDoc, onFlushed(plain.Ref))
	r.Edit(dialect.PTX).Lower = lower.Instruction(opcode, ptx.FTZ, ptx.F32)
	return r
}

// clampedHighRow declares mad.hi.sat or mad24.hi.sat, given the row of the product's high part.
func clampedHighRow(opcode ptx.Opcode, high *op.Row) *op.Row {
	key := op.Key{Function: string(opcode) + "_hi", Saturates: true, Type: num.Int}
	r := keyedRow("ptx", key, 3, high.Key.String()+"(a, b) + c, clamped to the type's range.",
		func(x op.Args) uint64 { return unsigned(AddSat(int32(high.Ref(x[:2])), int32(x[2]))) })
	r.Inputs = inputs.ClampedSum(high.Inputs, high.Ref)
	r.Edit(dialect.PTX).Lower = lower.Instruction(opcode, ptx.Hi, ptx.Sat, ptx.S32)
	return r
}
