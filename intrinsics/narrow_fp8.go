package intrinsics

// The conversions to and from the floats of eight bits and fewer.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// byteFloat is what the vendors offer for a float that fits a byte.
type byteFloat struct {
	t num.Type
	// word names it in functions, and kind in classes.
	word, kind string
	// modes lists how the functions can round. The classes round in the first, and saturate.
	modes []num.Mode
	// wide is the type that the functions, and PTX, widen it to.
	wide      num.Type
	cuda, hip bool
	needs     op.Needs
}

func byteFloatRows() (rows []*op.Row) {
	nearest, either := []num.Mode{num.RTE}, []num.Mode{num.RTE, num.RTZ}
	ada, blackwell := fromPTX(8, 1, 89), fromPTX(8, 6, 100)
	blackwell.Specific = true
	for _, f := range []byteFloat{
		{num.E4M3, "fp8", "e4m3", nearest, num.Half, true, true, ada},
		{num.E5M2, "fp8", "e5m2", nearest, num.Half, true, true, ada},
		{num.E4M3FNUZ, "fp8", "e4m3_fnuz", nearest, num.Half, false, true, op.Needs{}},
		{num.E5M2FNUZ, "fp8", "e5m2_fnuz", nearest, num.Half, false, true, op.Needs{}},
		{num.E2M3, "fp6", "e2m3", either, num.Half, true, false, blackwell},
		{num.E3M2, "fp6", "e3m2", either, num.Half, true, false, blackwell},
		{num.E2M1, "fp4", "e2m1", either, num.Half, true, false, blackwell},
		{num.E8M0, "e8m0", "e8m0", []num.Mode{num.RTP, num.RTZ}, num.BF16, true, false, blackwell},
	} {
		rows = slices.Concat(rows, f.narrowings(), f.widenings())
	}
	return rows
}

// rawWords is how the vendors' functions name a wider float, and a pair of it.
var rawWords = map[num.Type][2]string{
	num.Double: {"double", "double2"}, num.Float: {"float", "float2"}, num.Half: {"halfraw", "halfraw2"},
	num.BF16: {"bfloat16raw", "bfloat16raw2"},
}

// spell gives a row its spellings in CUDA C and HIP, in which $V stands for the vendor's prefix. There may be no pair.
func (f byteFloat) spell(r *op.Row, scalar, pair op.Spelling) {
	if f.t == num.E2M1 && pair.Expr != "" { // CUDA packs its pair into one byte
		pair.Name = pair.Function()
		if r.Result == f.t {
			pair.Expr = "[](unsigned v) { return (v | v << 4) & 0x0f0f; }(" + pair.Expr + ")"
		} else {
			pair.Expr = strings.Replace(pair.Expr, "$0", "($0 | $0 >> 4) & 0xff", 1)
		}
	}
	in := func(form *op.Form, vendor, bf16 string) {
		fill := strings.NewReplacer("$V", vendor, "$U", strings.ToUpper(vendor), "__nv_bfloat16", bf16).Replace
		form.Spelling = op.Spelling{Expr: fill(scalar.Expr), Name: fill(scalar.Name)}
		if pair.Expr != "" {
			form.Pair = &op.Form{Spelling: op.Spelling{Expr: fill(pair.Expr), Name: fill(pair.Name)}}
		}
	}
	if f.cuda {
		in(r.Edit(dialect.CUDA), "__nv", "__nv_bfloat16")
	}
	if f.hip {
		in(r.Edit(dialect.HIP), "__hip", "__hip_bfloat16")
	}
}

// class names the vendors' class of one value, or with "x2" of a pair.
func (f byteFloat) class(lanes string) string {
	return "$V_" + strings.Replace(f.word, "e8m0", "fp8", 1) + lanes + "_" + f.kind
}

func (f byteFloat) constant() string { return "$U_" + strings.ToUpper(f.kind) }

func (f byteFloat) narrowings() (rows []*op.Row) {
	for _, src := range num.Types[2:] { // the classes take no char
		if !src.IsFloat() || src == num.Half && f.t.IsScale() {
			rows = append(rows, f.constructed(src))
		} else {
			rows = append(rows, f.converted(src)...)
		}
	}
	return append(rows, f.converted(num.BF16)...)
}

// constructed declares a conversion that only a class's constructor offers.
func (f byteFloat) constructed(src num.Type) *op.Row {
	r := narrowly(f.t, src, f.modes[0], true).row()
	f.spell(r, op.Spelling{Expr: f.class("") + "($0).__x"}, op.Spelling{})
	if src.Size() == 8 { // HIP's take a long, and no long long
		r.Edit(dialect.HIP).Expr = strings.Replace(r.Form(dialect.HIP).Expr, "$0",
			"("+strings.TrimSuffix(dialect.CUDA.Type(src).Name, " long")+")$0", 1)
	}
	return r
}

// converted declares the conversions from a float in each mode and saturation.
func (f byteFloat) converted(src num.Type) (rows []*op.Row) {
	for _, mode := range f.modes {
		for _, sat := range []bool{true, false} {
			if c := narrowly(f.t, src, mode, sat); sat || f.t.Beyond() != num.Nothing {
				r := c.row()
				f.spellNarrowing(r, c)
				f.lowerNarrowing(r, c)
				rows = append(rows, r)
			}
		}
	}
	if c := (narrowConversion{conversion{f.t, src, num.RTE, true}, true}); f.cuda && !f.t.IsScale() && f.takes(src) {
		r := c.row()
		f.lowerNarrowing(r, c)
		rows = append(rows, r)
	}
	return rows
}

func (f byteFloat) spellNarrowing(r *op.Row, c narrowConversion) {
	saturation := map[bool]string{true: "$U_SATFINITE", false: "$U_NOSAT"}[c.sat]
	rounding := map[num.Mode]string{num.RTE: "cudaRoundNearest", num.RTZ: "cudaRoundZero",
		num.RTP: "cudaRoundPosInf"}[c.mode]
	words, options := rawWords[c.src], f.constant()+", "+rounding
	switch {
	case f.word == "fp8":
		options = saturation + ", " + f.constant()
	case f.t.IsScale():
		words[1], options = strings.Replace(words[1], "16raw2", "162raw", 1), saturation+", "+rounding
	}
	f.spell(r, op.Spelling{Expr: fmt.Sprintf("$V_cvt_%s_to_%s($0, %s)", words[0], f.word, options)},
		op.Spelling{Expr: fmt.Sprintf("$V_cvt_%s_to_%sx2($0, %s)", words[1], f.word, options)})
	if f.hip {
		r.SetRule(c.hipOverflow(), dialect.HIP)
	}
	if f.t.IsScale() && c.src == num.Double && c.mode == num.RTZ && !c.sat {
		r.Doc += " Unspecified for a finite a from 2^128 on: rounding toward zero does not overflow in IEEE 754, but " +
			"CUDA's manual says that it does."
		r.Domain = func(x op.Args) bool {
			return !c.src.IsFinite(x[0]) || c.src.Abs(x[0]) < softfloat.Scaled(c.src, num.RTZ, false, 1, 128)
		}
	}
}

// hipOverflow is HIP's rule for a conversion to fp8. Its documents do not say where
// overflow begins, nor what saturates, and AMD's GPUs differ from each other.
func (c narrowConversion) hipOverflow() op.Rule {
	greatest, unsaturated := softfloat.Convert(c.src, c.dst, num.RTZ, c.dst.Greatest()),
		narrowly(c.dst, c.src, c.mode, false).ref()
	loose, should := "an operand beyond the largest value may overflow before it is rounded",
		"CUDA's function rounds before it overflows"
	if c.sat {
		loose, should = "an infinity need not saturate, and a NaN may",
			"CUDA's function saturates an infinity, and keeps a NaN"
	}
	return op.Advisory(op.Rule{Text: loose, Allows: func(o op.Outcome) bool {
		a := o.Args[0]
		if c.src.IsNaN(a) {
			return c.sat && c.dst.Abs(o.Got) == c.dst.Greatest()
		}
		beyond := c.src.IsInf(a) || !c.sat && c.src.Abs(a) > greatest
		return beyond && c.dst.Same(o.Got, unsaturated(op.Args{a&c.src.SignBit() | c.src.Inf()}))
	}}, op.Rule{Text: should + "; HIP does not describe its own"})
}

// takes reports whether one instruction converts a pair of a wider float to this one.
func (f byteFloat) takes(src num.Type) bool {
	return src == num.Float || src == f.wide && f.t.Bits() == 8
}

// lowerNarrowing lowers the conversions that cvt can do, if need be from the source as a float.
// It converts only pairs, so a scalar's other lane is zero.
func (f byteFloat) lowerNarrowing(r *op.Row, c narrowConversion) {
	if !f.cuda || c.src == num.Double || !f.t.IsScale() && (!c.sat || c.mode != num.RTE) {
		return
	}
	r.Edit(dialect.PTX).Needs, r.Edit(dialect.PTX).Pair = f.needs, &op.Form{Needs: f.needs}
	if c.src != num.Float && f.takes(c.src) {
		cvt := c.cvt(lower.PairType(f.t), lower.PairType(c.src), ptx.B16)
		r.Edit(dialect.PTX).Pair.Lower = cvt
		r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			return cvt(b, lower.Pack(b, c.src, x[0], ptx.Int(0)))
		}
		return
	}
	cvt := c.cvt(lower.PairType(f.t), ptx.F32, ptx.B16)
	widen := func(b *ptx.Builder, x ptx.Operand) ptx.Operand {
		if c.src == num.Float {
			return x
		}
		return b.Op(ptx.Cvt, ptx.F32, lower.Type(c.src))(x)
	}
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return cvt(b, ptx.Float32(0), widen(b, x[0]))
	}
	r.Edit(dialect.PTX).Pair.Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		first, second := lower.Unpack(b, c.src, x[0])
		pair := cvt(b, widen(b, second), widen(b, first))
		if f.t == num.E2M1 { // from the halves of one byte to two bytes
			return b.Op(ptx.And, ptx.B16)(b.Op(ptx.Or, ptx.B16)(pair, b.Op(ptx.Shl, ptx.B16)(pair, ptx.Int(4))),
				ptx.Int(0x0f0f))
		}
		return pair
	}
}

func (f byteFloat) widenings() (rows []*op.Row) {
	for _, dst := range append(slices.Clone(num.Types), num.BF16) {
		c := narrowly(dst, f.t, num.RTE, false)
		if !dst.IsFloat() {
			c = narrowly(dst, f.t, num.RTZ, true)
		}
		r := c.row()
		f.spellWidening(r, c)
		f.lowerWidening(r, c)
		rows = append(rows, r)
	}
	if c := (narrowConversion{conversion{f.wide, f.t, num.RTE, false}, true}); f.cuda && !f.t.IsScale() {
		r := c.row()
		f.lowerWidening(r, c)
		rows = append(rows, r)
	}
	return rows
}

func (f byteFloat) spellWidening(r *op.Row, c narrowConversion) {
	// cast calls a class's conversion operator by name, since HIP's bf16 finds a static_cast ambiguous.
	cast := func(lanes, to string) op.Spelling {
		return op.Spelling{
			Name: f.class(lanes),
			Expr: fmt.Sprintf("[&] { %s v; v.__x = $0; return v.operator %s(); }()", f.class(lanes), to),
		}
	}
	switch name := dialect.CUDA.Type(c.dst); {
	case c.dst == f.wide && f.t.IsScale():
		f.spell(r, op.Call("$V_cvt_e8m0_to_bf16raw", 1).Spelling, op.Call("$V_cvt_e8m0x2_to_bf162raw", 1).Spelling)
	case c.dst == f.wide:
		f.spell(r, op.Spelling{Expr: fmt.Sprintf("$V_cvt_%s_to_halfraw($0, %s)", f.word, f.constant())},
			op.Spelling{Expr: fmt.Sprintf("$V_cvt_%sx2_to_halfraw2($0, %s)", f.word, f.constant())})
	case c.dst == num.Float:
		f.spell(r, cast("", name.Name), cast("x2", name.Pair))
	default:
		f.spell(r, cast("", name.Name), op.Spelling{})
	}
	if !c.dst.IsFloat() {
		r.SetRule(op.Rule{Text: "unspecified for NaN and out of range, as a cast is in C++", Domain: c.inRange},
			dialect.HIP)
	}
	if !c.dst.IsFloat() && c.dst.Size() == 8 {
		r.SetRule(op.Rule{Text: "unspecified for NaN, for which CUDA has another result",
			Domain: func(x op.Args) bool { return !f.t.IsNaN(x[0]) }}, dialect.CUDA)
	}
}

// lowerWidening lowers the conversion to the type that cvt gives a pair of, and from there to float.
func (f byteFloat) lowerWidening(r *op.Row, c narrowConversion) {
	if !f.cuda || c.dst != f.wide && c.dst != num.Float {
		return
	}
	cvt, widen := c.cvt(lower.PairType(f.wide), lower.PairType(f.t), ptx.B32),
		lower.Instruction(ptx.Cvt, ptx.F32, lower.Type(f.wide))
	r.Edit(dialect.PTX).Needs, r.Edit(dialect.PTX).Pair = f.needs, &op.Form{Needs: f.needs}
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		first, _ := lower.Unpack(b, f.wide, cvt(b, x[0]))
		if c.dst == num.Float {
			return widen(b, first)
		}
		return first
	}
	r.Edit(dialect.PTX).Pair.Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		pair := x[0]
		if f.t == num.E2M1 { // from two bytes to the halves of one
			pair = b.Op(ptx.Or, ptx.B16)(pair, b.Op(ptx.Shr, ptx.B16)(pair, ptx.Int(4)))
		}
		wide := cvt(b, pair)
		if c.dst != num.Float {
			return wide
		}
		first, second := lower.Unpack(b, f.wide, wide)
		return lower.Pack(b, num.Float, widen(b, first), widen(b, second))
	}
}
