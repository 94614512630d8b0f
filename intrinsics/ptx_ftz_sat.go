package intrinsics

// PTX's arithmetic with .ftz, which flushes subnormal floats, and with .sat, which clamps.

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func modifiedRows() (rows []*op.Row) {
	t := num.Float
	for _, o := range []rounded{add, sub, mul, fma} {
		for _, mode := range num.Modes {
			rows = append(rows, o.modifiedRow(t, mode, ptx.FTZ, ""), o.modifiedRow(t, mode, "", ptx.Sat),
				o.modifiedRow(t, mode, ptx.FTZ, ptx.Sat))
		}
		rows = append(rows, o.modifiedRow(num.Half, num.RTE, ptx.FTZ, ""),
			o.modifiedRow(num.Half, num.RTE, ptx.FTZ, ptx.Sat))
	}
	for _, mode := range num.Modes {
		rows = append(rows, div.modifiedRow(t, mode, ptx.FTZ, ""), sqrt.modifiedRow(t, mode, ptx.FTZ, ""),
			rcp.modifiedRow(t, mode, ptx.FTZ, ""))
	}
	rows = append(rows, fma.modifiedRow(num.Half, num.RTE, ptx.FTZ, reluModifier),
		flushingRow(ptx.Neg, negRow(t)), flushingRow(ptx.Abs, fabsRow(t)),
		flushingRow(ptx.Neg, negRow(num.Half)), flushingRow(ptx.Abs, fabsRow(num.Half)),
		flushingRow(ptx.Min, extremeFloatRow(t, ptx.Min, softfloat.Min, "lesser")),
		flushingRow(ptx.Max, extremeFloatRow(t, ptx.Max, softfloat.Max, "greater")),
		clampedHighRow(ptx.Mad, mulHiRow[int32]()), clampedHighRow(ptx.Mad24, mul24HiRow(num.Int)))
	return slices.Concat(rows, mixedRows(), modifiedExtremeRows(), floatTestRows(), flushingBF16Rows(),
		stochasticRows())
}

const reluModifier ptx.Modifier = "relu"

// flushIf returns a zero of its sign for a subnormal number, under a condition, and otherwise the number.
func flushIf(condition bool, t num.Type, x uint64) uint64 {
	if condition && t.IsSubnormal(x) {
		return x & t.SignBit()
	}
	return x
}

// onFlushed returns an op on floats whose subnormal operands count as zeros of their sign.
func onFlushed(t num.Type, ref op.Ref) op.Ref {
	return func(x op.Args) uint64 {
		var flushed [3]uint64
		for i := range x {
			flushed[i] = flushIf(true, t, x[i])
		}
		return ref(flushed[:len(x)])
	}
}

const (
	flushedDoc   = " Subnormal operands and results are flushed to zeros of their sign."
	saturatedDoc = " The result is clamped to the range from 0 to 1, and NaN gives 0."
)

// leavesNegativeZero reports whether a clamp has given -0 for a result that was negative.
func leavesNegativeZero(t num.Type, got, before uint64) bool {
	return got == t.SignBit() && before&t.SignBit() != 0 && !t.IsNaN(before)
}

// modifiedRow declares an operation that flushes, or clamps by .sat or .relu, or both.
func (o rounded) modifiedRow(t num.Type, mode num.Mode, ftz, clamp ptx.Modifier) *op.Row {
	plain := o.row(t, mode)
	key := plain.Key
	key.Flushes, key.Saturates, key.ReLU = ftz != "", clamp == ptx.Sat, clamp == reluModifier
	doc, unclamped, truncated := plain.Doc, plain.Ref, plain.Rounded(num.RTZ)
	if ftz != "" {
		rounds := onFlushed(t, plain.Ref)
		doc += flushedDoc
		unclamped, truncated = func(x op.Args) uint64 { return flushIf(true, t, rounds(x)) }, onFlushed(t, truncated)
	}
	ref := unclamped
	if key.Saturates {
		doc, ref = doc+saturatedDoc, func(x op.Args) uint64 { return saturate(t, unclamped(x)) }
	} else if key.ReLU {
		doc, ref = doc+" A negative result becomes 0.", func(x op.Args) uint64 { return relu(t, unclamped(x)) }
	}
	r := keyedRow("ptx", key, o.arity, doc, ref)
	r.Inputs, r.Fast = inputs.NearLimits(o.inputs, plain.Ref), o.fast(t, mode, key.Flushes) // none that has one clamps
	r.Edit(dialect.PTX).Lower = lower.Instruction(o.opcode, lower.Rounding(mode), ftz, clamp, lower.Type(t))
	if t == num.Half {
		(&halves{t: t}).instruction(r, map[bool]op.Needs{true: ptx70sm80}[key.ReLU], o.opcode, ptx.RN, ftz, clamp)
	} else if clamp == "" {
		r.Edit(dialect.PTX).Pair = o.floatPair(mode, ftz)
	}
	r.SetRule(op.Rule{
		Text: "the PTX ISA leaves open the sign of a clamped zero, and whether a result is flushed before " +
			"it is rounded",
		Allows: func(o op.Outcome) bool {
			return clamp != "" && leavesNegativeZero(t, o.Got, unclamped(o.Args)) ||
				ftz != "" && o.Got == o.Want&t.SignBit() && t.IsSubnormal(truncated(o.Args))
		},
	}, dialect.PTX)
	return r
}

// flushingRow declares the .ftz form of an op that does not round.
func flushingRow(opcode ptx.Opcode, plain *op.Row) *op.Row {
	t := plain.Result
	key := op.Key{Function: string(opcode), Flushes: true, Type: t}
	r := keyedRow("ptx", key, len(plain.Args), plain.Doc+flushedDoc, onFlushed(t, plain.Ref))
	r.Edit(dialect.PTX).Lower = lower.Instruction(opcode, ptx.FTZ, lower.Type(t))
	if t == num.Half {
		(&halves{t: t}).instruction(r, ptx65sm53, opcode, ptx.FTZ)
	}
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
