package intrinsics

// What the rows of all narrow conversions share, and the rows of bf16, half and tf32.

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func narrowRows() []*op.Row {
	return slices.Concat(bf16Rows(), clampingRows(), byteFloatRows(), castRows(num.Half), castRows(num.BF16))
}

// narrowConversion is a conversion to or from a narrow float. With relu, a negative result becomes zero.
type narrowConversion struct {
	conversion
	relu bool
}

func narrowly(dst, src num.Type, mode num.Mode, sat bool) narrowConversion {
	return narrowConversion{conversion: conversion{dst, src, mode, sat}}
}

// exact reports whether the destination holds every value of the source.
func (c narrowConversion) exact() bool {
	if !c.src.IsFloat() {
		return c.src.Bits() <= c.dst.FracBits()+1
	}
	return c.dst.IsFloat() && c.dst.Bits()-c.dst.Padding() > c.src.Bits() && c.dst.Bias() >= c.src.Bias()-1
}

func (c narrowConversion) ref() op.Ref {
	convert := c.conversion.ref()
	if !c.relu {
		return convert
	}
	return func(x op.Args) uint64 {
		if result := convert(x); result&c.dst.SignBit() == 0 || c.dst.IsNaN(result) {
			return result
		}
		return 0
	}
}

func (c narrowConversion) doc() string {
	doc := c.conversion.doc()
	if c.exact() {
		doc = "a as a " + c.dst.String() + ", which is exact."
	} else if c.dst.IsFloat() {
		doc = "a as a " + c.dst.String() + ", rounded " + modeText[c.mode] + "."
		if c.dst.IsScale() {
			doc = "The magnitude of " + doc + " The least result is 2^-127."
		}
		if c.sat {
			doc += " Overflow and infinity give the largest finite value."
		} else if c.dst.Beyond() != num.Infinities {
			doc += " Overflow and infinity give NaN."
		}
		if c.dst.Beyond() == num.Nothing && c.src.IsFloat() {
			doc += " NaN gives the largest positive value, as on NVIDIA's GPUs."
		}
	}
	if c.relu {
		doc += " A negative result becomes 0."
	}
	return doc
}

// row starts a conversion's row. As in OpenCL C, the name of the default mode may be left out.
func (c narrowConversion) row() *op.Row {
	short := c.key("convert")
	short.ReLU = c.relu
	r := keyedRow("narrow", short.In(c.mode), 1, c.doc(), c.ref())
	if c.exact() {
		r.Key = short
	} else if c.dst.IsFloat() && c.mode == num.RTE || !c.dst.IsFloat() && c.mode == num.RTZ {
		r.Aliases = []string{short.String()}
	}
	r.Result, r.Domain, r.Inputs = c.dst, c.domain(), c.inputs()
	switch c.src {
	case num.Int, num.UInt, num.Float:
		r.Shortcut = fast.Stepwise
	case num.Long, num.ULong, num.Double:
		r.Shortcut = fast.ByClass(c.dst, c.src)
	}
	r.Rounded = func(mode num.Mode) op.Ref {
		in := c
		in.mode = mode
		return in.ref()
	}
	if slices.Contains(r.Types(), num.Half) {
		r.StoresOnly = []num.Type{num.Half}
	}
	var rule op.Rule
	if c.relu {
		unclamped := c.conversion.ref()
		rule = op.Rule{Text: "either zero where the result is -0 before it is clamped", Clause: "PTX ISA, cvt",
			Allows: func(o op.Outcome) bool {
				return o.Got == c.dst.SignBit() && unclamped(o.Args) == o.Got
			}}
	}
	r.Share(rule)
	if c.dst.Beyond() == num.Nothing && c.src.IsFloat() {
		const notNaN = "unspecified for NaN, which only PTX and CUDA give a result"
		rule.Text, rule.Clause = strings.TrimPrefix(rule.String()+"; "+notNaN, "; "), ""
		rule.Domain = func(x op.Args) bool { return !c.src.IsNaN(x[0]) }
		r.SetRule(rule, dialect.OpenCL, dialect.HIP)
	}
	return r
}

func (c conversion) inputs() inputs.Recipe {
	recipe := inputs.Recipe(inputs.Conversion)
	if c.dst.IsFloat() && c.src.Size() >= 4 {
		return recipe.And(inputs.EveryBoundary(c.mode))
	}
	return recipe
}

// fromPTX is what an instruction needs that came with a version of the PTX ISA, for an architecture.
func fromPTX(major, minor, sm int) op.Needs {
	return op.Needs{Version: ptx.Version{Major: major, Minor: minor}, SM: sm}
}

// cvt returns the function that appends the conversion's instruction, between two types of PTX.
func (c narrowConversion) cvt(dst, src, register ptx.Type) lower.Func {
	suffixes := []ptx.Suffix{lower.Rounding(c.mode)}
	if c.relu {
		suffixes = append(suffixes, ptx.Modifier("relu"))
	}
	if c.sat {
		suffixes = append(suffixes, ptx.Modifier("satfinite"))
	}
	suffixes = append(suffixes, dst, src)
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		if c.src == num.E2M1 {
			x = []ptx.Operand{lower.ToByte(b, x[0])}
		}
		if c.dst == num.E2M1 {
			return intoByte(b, suffixes, x)
		}
		return lower.Into(b.Reg(register), b.Do(ptx.Cvt, suffixes...), x...)
	}
}

// intoByte appends a cvt whose destination must be a register of eight bits.
func intoByte(b *ptx.Builder, suffixes []ptx.Suffix, x []ptx.Operand) ptx.Reg {
	return lower.FromByte(b, lower.Into(lower.ByteRegister(b), b.Do(ptx.Cvt, suffixes...), x...))
}

// lowerBF16 is the lowering of any other conversion, but for the registers of its bytes.
func (c conversion) lowerBF16(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
	switch {
	case c.dst.Size() == 1:
		return intoByte(b, []ptx.Suffix{lower.WholeRounding(c.mode), lower.Type(c.dst), ptx.BF16}, x)
	case c.src.Size() == 1:
		return c.lower(b, lower.ToByte(b, x[0]))
	}
	return c.lower(b, x...)
}

// pairOfFloats returns the form that converts two floats in one instruction, which takes the upper lane first.
func (c narrowConversion) pairOfFloats(needs op.Needs) *op.Form {
	cvt := c.cvt(lower.PairType(c.dst), ptx.F32, lower.PairBits(c.dst))
	return &op.Form{Needs: needs, Lower: func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		first, second := lower.Unpack(b, num.Float, x[0])
		return cvt(b, second, first)
	}}
}

// cudaWords is how CUDA's functions name the types.
var cudaWords = names{
	num.Char: "char", num.UChar: "uchar", num.Short: "short", num.UShort: "ushort", num.Int: "int", num.UInt: "uint",
	num.Long: "ll", num.ULong: "ull",
	num.Half: "half", num.BF16: "bfloat16", num.Float: "float", num.Double: "double",
}

// cudaName is the name that CUDA gives a conversion, less its mode.
func (c conversion) cudaName() string { return "__" + cudaWords[c.src] + "2" + cudaWords[c.dst] }

// inPairs gives the conversions between float and a 16-bit float their forms on a pair.
func (c conversion) inPairs(r *op.Row) {
	switch word := cudaWords[c.dst] + "2"; {
	case c.dst == num.Float:
		r.Edit(dialect.CUDA).Pair = &op.Form{Spelling: op.Intrinsic("__"+cudaWords[c.src]+"22float2", 1).Spelling}
		r.Edit(dialect.HIP).Pair = r.Form(dialect.CUDA).Pair
		return
	case c.mode == num.RTE:
		apart := op.Spelling{Alias: "__floats2" + word + "_rn"}
		apart.Expr = apart.Alias + "($0.x, $0.y)"
		r.Edit(dialect.CUDA).Pair = &op.Form{
			Spelling: op.Intrinsic("__float22"+word+"_rn", 1).Spelling, Also: []op.Spelling{apart},
		}
		r.Edit(dialect.HIP).Pair = r.Form(dialect.CUDA).Pair
		if c.dst == num.BF16 {
			r.Edit(dialect.HIP).Pair = &op.Form{Spelling: r.Form(dialect.CUDA).Pair.Spelling}
		}
	case c.mode != num.RTZ:
		return
	}
	r.Inputs, r.Edit(dialect.PTX).Pair = c.inputs(), narrowConversion{conversion: c}.pairOfFloats(fromPTX(7, 0, 80))
}

// bf16Rows lists the conversions between bf16 and each type of OpenCL C.
func bf16Rows() (rows []*op.Row) {
	for _, t := range num.Types {
		for _, mode := range num.Modes {
			all := []narrowConversion{narrowly(num.BF16, t, mode, false), narrowly(t, num.BF16, mode, false)}
			if !t.IsFloat() {
				all = append(all, narrowly(t, num.BF16, mode, true))
			}
			for _, c := range all {
				if mode == num.RTE || !c.exact() {
					rows = append(rows, c.bf16Row())
				}
			}
		}
	}
	return rows
}

func (c narrowConversion) bf16Row() *op.Row {
	r := c.row()
	r.Edit(dialect.PTX).Lower, r.Edit(dialect.PTX).Needs = c.lowerBF16, fromPTX(7, 8, 90)
	plain, inMode := op.Intrinsic(c.cudaName(), 1).Spelling, op.Intrinsic(c.cudaName()+cudaMode[c.mode], 1).Spelling
	switch nearest := c.mode == num.RTE; {
	case c.dst == num.Float:
		r.Edit(dialect.CUDA).Spelling = plain
		r.Edit(dialect.HIP).Spelling = plain
		r.Edit(dialect.PTX).Needs = fromPTX(7, 1, 80)
		c.inPairs(r)
	case c.src == num.Float:
		r.Edit(dialect.CUDA).Spelling, r.Edit(dialect.PTX).Needs = inMode, fromPTX(7, 0, 80)
		if nearest {
			r.Edit(dialect.CUDA).Also, r.Edit(dialect.HIP).Spelling = []op.Spelling{plain}, plain
		}
		c.inPairs(r)
	case c.src == num.Double && nearest:
		r.Edit(dialect.CUDA).Spelling, r.Edit(dialect.HIP).Spelling = plain, plain
		r.SetRule(op.Advisory(op.Rule{Text: "the result by way of float, since HIP does not say how it rounds",
			Allows: func(o op.Outcome) bool {
				return o.Got == softfloat.Convert(c.dst, num.Float, num.RTE,
					softfloat.Convert(num.Float, c.src, num.RTE, o.Args[0]))
			}}, op.Rule{Text: "should be rounded once, as in CUDA", Clause: "CUDA Math API, __double2bfloat16"}),
			dialect.HIP)
	case c.src == num.Half && nearest, c.dst == num.Half && nearest:
		r.Edit(dialect.CUDA).Spelling = op.Spelling{Expr: dialect.CUDA.Type(c.dst).Name + "($0)", Since: ext.CUDA122}
	case c.src.IsFloat() && c.dst.IsFloat():
	case c.dst.Size() == 1 && c.sat && c.mode == num.RTZ:
		r.Edit(dialect.CUDA).Spelling, r.Edit(dialect.CUDA).Since = inMode, ext.CUDA122
	case c.dst.Size() == 1 || c.src.Size() == 1:
	case c.dst == num.BF16 || c.sat == (c.dst.Size() < 8): // CUDA promises to clamp to all but 64 bits
		r.Edit(dialect.CUDA).Spelling = inMode
	}
	return r
}

// clampingRows lists the conversions of a float that only PTX has: to tf32, and with .satfinite or .relu to 16 bits.
func clampingRows() (rows []*op.Row) {
	for _, dst := range []num.Type{num.Half, num.BF16, num.TF32} {
		for _, mode := range []num.Mode{num.RTE, num.RTZ, num.TiesAway} {
			for _, clamp := range []struct{ sat, relu bool }{{}, {sat: true}, {relu: true}, {true, true}} {
				c := narrowConversion{conversion{dst, num.Float, mode, clamp.sat}, clamp.relu}
				if mode == num.TiesAway && (dst != num.TF32 || c.relu) || dst != num.TF32 && !c.sat && !c.relu {
					continue
				}
				rows = append(rows, c.clampingRow())
			}
		}
	}
	return rows
}

func (c narrowConversion) clampingRow() *op.Row {
	r, needs := c.row(), fromPTX(7, 0, 80)
	switch newer := c.dst == num.TF32 && c.mode != num.TiesAway; {
	case newer && c.sat:
		needs = fromPTX(8, 6, 100)
	case newer:
		needs = fromPTX(7, 8, 90)
	case c.sat: // ptxas takes it on half for earlier architectures too, but writes no valid machine code
		needs = fromPTX(8, 1, 80)
	}
	r.Edit(dialect.PTX).Lower, r.Edit(dialect.PTX).Needs = c.cvt(lower.Type(c.dst), ptx.F32, lower.Bits(c.dst)), needs
	if c.dst != num.TF32 {
		r.Edit(dialect.PTX).Pair = c.pairOfFloats(needs)
	}
	switch {
	case c.dst != num.TF32:
	case c.sat || c.relu:
		const upper = "a NaN must be one by its upper 19 bits"
		rule := &r.Edit(dialect.PTX).Rule
		rule.Text, rule.Clause = strings.TrimPrefix(rule.String()+"; "+upper, "; "), "PTX ISA, cvt"
		rule.Requires = func(o op.Outcome) bool {
			return !c.dst.IsNaN(o.Got) || c.dst.IsNaN(o.Got>>c.dst.Padding()<<c.dst.Padding())
		}
	default:
		r.SetRule(op.Rule{
			Text:   "a NaN may become the infinity of its sign: only .satfinite and .relu have a rule for it",
			Clause: "PTX ISA, cvt",
			Strict: func(x op.Args) bool { return !c.src.IsNaN(x[0]) },
			Allows: func(o op.Outcome) bool {
				return c.src.IsNaN(o.Args[0]) && o.Got == o.Args[0]&c.src.SignBit()|c.src.Inf()
			},
		}, dialect.PTX)
	}
	return r
}
