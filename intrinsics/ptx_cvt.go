package intrinsics

// The forms of PTX's cvt that C lacks: those that flush or clamp, and those with a result where C's have none.

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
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
	doc := fmt.Sprintf("a as a %s, rounded %s and clamped to its range. NaN becomes %#x.", c.dst, modeText[c.mode],
		ofNaN)
	key := op.Key{Function: "cvt", To: c.dst, Type: c.src}.In(c.mode)
	r := keyedRow("combined", key, 1, doc, func(x op.Args) uint64 {
		if isNumber(x) {
			return clamped(x)
		}
		return ofNaN
	})
	r.Result, r.Inputs = c.dst, inputs.Conversion
	if c.src == num.Double {
		r.Fast = c.onHost().WithNaN(ofNaN)
	} else if c.src == num.Float && ofNaN == 0 {
		r.Fast = c.onHost().Batch()
	}
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Cvt, lower.WholeRounding(c.mode), lower.Type(c.dst),
		lower.Type(c.src))
	r.Share(op.Advisory(
		op.Rule{
			Text: "anything for NaN, since GPUs are reported to depart from the PTX ISA there", Strict: isNumber,
			Allows: func(o op.Outcome) bool { return !isNumber(o.Args) },
		},
		op.Rule{Text: "NaN should become 0, or the top bit alone if either type has 64 bits", Clause: "PTX ISA, cvt"},
	))
	return r
}

// cvtRows lists the forms of cvt that flush subnormal floats, or clamp to the range
// from 0 to 1.
func cvtRows(dst, src num.Type) (rows []*op.Row) {
	modes := num.Modes
	exact := dst.IsFloat() && src.IsFloat() && dst.Size() >= src.Size()
	if exact {
		modes = modes[:1]
	}
	for _, form := range []struct{ ftz, sat bool }{{true, false}, {false, true}, {true, true}} {
		if form.ftz && dst != num.Float && src != num.Float || form.sat && !dst.IsFloat() {
			continue
		}
		for _, mode := range modes {
			rows = append(rows, cvt{conversion{dst: dst, src: src, mode: mode}, form.ftz, form.sat, exact}.row())
		}
	}
	return rows
}

type cvt struct {
	conversion
	ftz, unit, exact bool
}

func (c cvt) flush(t num.Type, x uint64) uint64 { return flushIf(c.ftz && t == num.Float, t, x) }

// finish flushes and clamps a result that has been rounded.
func (c cvt) finish(x uint64) uint64 {
	x = c.flush(c.dst, x)
	if c.unit {
		return clampFloat(c.dst, x, 0, c.dst.One())
	}
	return x
}

func (c cvt) row() *op.Row {
	key := op.Key{Function: "cvt", To: c.dst, Flushes: c.ftz, Saturates: c.unit, Type: c.src}
	doc, suffixes := fmt.Sprintf("a as a %s", c.dst), make([]ptx.Suffix, 3)
	if c.ftz {
		doc, suffixes[1] = doc+", with subnormal floats flushed to zeros of their sign", ptx.FTZ
	}
	if c.unit {
		doc, suffixes[2] = doc+", clamped to the range from 0 to 1, and 0 for NaN", ptx.Sat
	}
	if !c.exact {
		key, doc, suffixes[0] = key.In(c.mode), doc+"; rounded "+modeText[c.mode], lower.Rounding(c.mode)
	}
	convert := c.ref()
	r := keyedRow("ptx", key, 1, doc+".", func(x op.Args) uint64 {
		return c.finish(convert(op.Args{c.flush(c.src, x[0])}))
	})
	if !c.dst.IsFloat() {
		r.Doc += " It is clamped to the type's range, and unspecified for NaN."
		suffixes[0], r.Domain = lower.WholeRounding(c.mode), func(x op.Args) bool { return !c.src.IsNaN(x[0]) }
	}
	r.Result, r.Inputs = c.dst, inputs.Conversion
	if flushesOperand := c.ftz && c.src == num.Float; c.dst.IsFloat() && !flushesOperand {
		r.Fast = c.onHost().Finished(c.ftz && c.dst == num.Float, c.unit)
	}
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Cvt, append(suffixes, lower.Type(c.dst), lower.Type(c.src))...)
	r.SetRule(op.Rule{
		Text: "the PTX ISA leaves open the sign of a clamped zero, and whether a result is flushed before " +
			"it is rounded",
		Allows: func(o op.Outcome) bool {
			tiny := c.ftz && c.src == num.Double &&
				c.dst.IsSubnormal(softfloat.Convert(c.dst, c.src, num.RTZ, o.Args[0]))
			return c.unit && o.Want == 0 && o.Got == c.dst.SignBit() && c.src.IsFloat() && !c.src.IsNaN(o.Args[0]) &&
				o.Args[0]&c.src.SignBit() != 0 ||
				tiny && o.Got == o.Want&c.dst.SignBit()
		},
	}, dialect.PTX)
	if c.ftz && c.dst == num.Half {
		rule := &r.Edit(dialect.PTX).Rule
		rule.Text += "; unchecked where flushing the operand matters, since GPUs are reported not to"
		rule.Domain = func(x op.Args) bool {
			return !c.src.IsSubnormal(x[0]) || r.Ref(x) == c.finish(convert(x))
		}
	}
	return r
}

// flushingBF16Rows lists the conversions between float and bf16 with .ftz.
func flushingBF16Rows() []*op.Row {
	rows := []*op.Row{cvt{conversion: conversion{dst: num.Float, src: num.BF16}, ftz: true, exact: true}.row()}
	for _, mode := range num.Modes {
		rows = append(rows, cvt{conversion: conversion{dst: num.BF16, src: num.Float, mode: mode}, ftz: true}.row())
	}
	for _, r := range rows {
		r.Edit(dialect.PTX).Needs = fromPTX(7, 8, 90)
	}
	return rows
}

func cvtPackRows() (rows []*op.Row) {
	for _, bits := range []int{2, 4, 8, 16} {
		rows = append(rows, cvtPackRow(laneType{bits, false}), cvtPackRow(laneType{bits, true}))
	}
	return rows
}

func cvtPackRow(l laneType) *op.Row {
	to := ptx.Modifier(fmt.Sprint(l.String()[:1], l.bits))
	doc := fmt.Sprintf("b in the lowest %v lane and a in the next, each clamped to its range.", l)
	suffixes := []ptx.Suffix{ptx.Modifier("pack"), ptx.Sat, to, ptx.S32}
	r := keyedRow("ptx", op.Key{Function: "cvt_pack_" + string(to), Saturates: true, Type: num.Int}, 2, doc,
		func(x op.Args) uint64 {
			word := uint64(uint32(x[len(x)-1] << (2 * l.bits)))
			return l.merged(l.merged(word, 0, l.clamp(int64(int32(x[1])))), 1, l.clamp(int64(int32(x[0]))))
		})
	if l.bits < 16 {
		r.Args, suffixes = append(r.Args, num.UInt), append(suffixes, ptx.B32)
		r.Doc += " The low bits of c lie above."
	}
	r.Result, r.Inputs = num.UInt, inputs.AnyMagnitude
	r.Set(op.Form{Needs: fromPTX(6, 5, 75), Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return lower.Into(b.Reg(ptx.B32), b.Do(ptx.Cvt, suffixes...), x...)
	}}, dialect.PTX)
	return r
}
