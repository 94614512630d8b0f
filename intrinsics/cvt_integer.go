package intrinsics

// PTX's cvt from a float to an integer, which has a result where C's conversions have none.

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func cvtIntegerRows() (rows []*op.Row) {
	for _, dst := range integers {
		for _, src := range floats {
			for _, mode := range num.Modes {
				rows = append(rows, cvtIntegerRow(conversion{dst, src, mode, true}))
			}
		}
	}
	return rows
}

func cvtIntegerRow(c conversion) *op.Row {
	var ofNaN uint64
	if c.src == num.Double || c.dst.Size() == 8 {
		ofNaN = c.dst.SignBit()
	}
	clamped, isNumber := c.ref(), func(x op.Args) bool { return !c.src.IsNaN(x[0]) }
	doc := fmt.Sprintf("a as a %s, rounded %s and clamped to its range. NaN becomes %#x.", c.dst, modeText[c.mode], ofNaN)
	key := op.Key{Function: "cvt", To: c.dst, Type: c.src}.In(c.mode)
	r := keyedRow("combined", key, 1, doc, func(x op.Args) uint64 {
		if isNumber(x) {
			return clamped(x)
		}
		return ofNaN
	})
	r.Result, r.Inputs = c.dst, inputs.Conversion
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Cvt, lower.WholeRounding(c.mode), lower.Type(c.dst), lower.Type(c.src))
	r.Share(op.Advisory(
		op.Rule{Text: "anything for NaN, since GPUs are reported to depart from the PTX ISA there", Strict: isNumber, Allows: func(o op.Outcome) bool { return !isNumber(o.Args) }},
		op.Rule{Text: "NaN should become 0, or the top bit alone if either type has 64 bits", Clause: "PTX ISA, cvt"},
	))
	return r
}
