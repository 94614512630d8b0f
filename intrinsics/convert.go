package intrinsics

// Conversions between the eleven types, as OpenCL C defines them.

import (
	"fmt"
	"slices"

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

// Convert returns x as a D, rounded once, and whether GPUs specify that result.
// They do not for a float that is NaN, or rounds to a whole number beyond an
// integer D. Between integer types it keeps the low bits.
func Convert[D, S Number](x S, mode Mode) (result D, specified bool) {
	bits, inRange := conversion{typeOf[D](), typeOf[S](), num.Mode(mode), false}.of(toBits(x))
	return fromBits[D](bits), inRange
}

// ConvertSat returns x rounded once and clamped to D's range. NaN becomes 0.
func ConvertSat[D Integer, S Number](x S, mode Mode) D {
	bits, _ := conversion{typeOf[D](), typeOf[S](), num.Mode(mode), true}.of(toBits(x))
	return D(bits)
}

type conversion struct {
	dst, src num.Type
	mode     num.Mode
	sat      bool
}

// of converts a value. Only a float that becomes an integer can be out of range, and is then clamped.
func (c conversion) of(x uint64) (_ uint64, inRange bool) {
	switch dst, src := c.dst, c.src; {
	case dst.IsFloat() && c.sat:
		return softfloat.ToFinite(dst, src, c.mode, x), true
	case dst.IsFloat() && src.IsFloat():
		return softfloat.Convert(dst, src, c.mode, x), true
	case dst.IsFloat():
		return softfloat.FromInteger(dst, src, c.mode, x), true
	case src.IsFloat():
		return softfloat.ToInteger(dst, src, c.mode, x)
	case !c.sat:
		return src.Extend(x) & dst.Mask(), true
	case src.Signed() && x&src.SignBit() != 0:
		return uint64(max(int64(src.Extend(x)), int64(dst.Extend(dst.Min())))) & dst.Mask(), true
	default:
		return min(x, dst.Max()), true
	}
}

func (c conversion) ref() op.Ref {
	return func(x op.Args) uint64 {
		result, _ := c.of(x[0])
		return result
	}
}

func (c conversion) floatToInteger() bool { return c.src.IsFloat() && !c.dst.IsFloat() }

func (c conversion) domain() op.Domain {
	if c.sat || !c.floatToInteger() {
		return nil
	}
	return c.inRange
}

// inRange reports whether a conversion to an integer need not clamp its operand.
func (c conversion) inRange(x op.Args) bool {
	_, holds := softfloat.ToInteger(c.dst, c.src, c.mode, x[0])
	return holds
}

func (c conversion) lower(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
	dst, src := lower.Type(c.dst), lower.Type(c.src)
	switch {
	case c.dst == c.src:
		return lower.Move(b, c.dst, x[0])
	case c.floatToInteger():
		whole := b.Op(ptx.Cvt, lower.WholeRounding(c.mode), dst, src)(x...)
		if c.sat && (c.src == num.Double || c.dst.Size() == 8) {
			// cvt clamps, but turns NaN into the top bit alone if either side has 64 bits.
			return b.Op(ptx.Selp, lower.Bits(c.dst))(ptx.Int(0), whole, b.Op(ptx.Setp, ptx.Unordered, src)(x[0], x[0]))
		}
		return whole
	case c.src.IsFloat() && c.dst.Size() > c.src.Size():
		return b.Op(ptx.Cvt, dst, src)(x...)
	case c.dst.IsFloat():
		return b.Op(ptx.Cvt, lower.Rounding(c.mode), dst, src)(x...)
	case c.sat:
		return lower.Saturate(b, c.dst, c.src, x[0])
	}
	return lower.Resize(b, c.dst, c.src, x[0])
}

func (c conversion) doc() string {
	doc := fmt.Sprintf("a as a %s", c.dst)
	if c.dst.IsFloat() || c.src.IsFloat() {
		doc += ", rounded " + modeText[c.mode]
	}
	switch {
	case c.sat && c.src.IsFloat():
		return doc + " and clamped to its range. NaN becomes 0."
	case c.sat:
		return doc + ", clamped to its range."
	case c.floatToInteger():
		return doc + ". Unspecified for NaN, and if the rounded value is out of range."
	case !c.dst.IsFloat():
		return doc + ", of which the low bits are kept."
	}
	return doc + "."
}

// intrinsic returns CUDA's function for a conversion that names its mode, or nothing.
func (c conversion) intrinsic() string {
	narrowest := min(c.dst.Size(), c.src.Size())
	hasHalf := c.dst == num.Half || c.src == num.Half
	switch {
	case c.sat || c.dst == c.src || narrowest == 1 || narrowest == 2 && !hasHalf:
	case !c.dst.IsFloat() && !c.src.IsFloat():
	case c.dst.IsFloat() && c.src.IsFloat() && c.dst.Size() != c.src.Size()/2:
	case c.dst == num.Double && c.src.Size() == 4 && c.mode != num.RTE:
	default:
		return c.cudaName() + cudaMode[c.mode]
	}
	return ""
}

// key names the conversion as a function that takes the default mode.
func (c conversion) key(function string) op.Key {
	return op.Key{Function: function, To: c.dst, Saturates: c.sat, Type: c.src}
}

func (c conversion) onHost() fast.Conversion {
	return fast.Conversion{Dst: c.dst, Src: c.src, Mode: c.mode, Sat: c.sat}
}

func (c conversion) row(key op.Key) *op.Row {
	r := keyedRow("conversions", key, 1, c.doc(), c.ref())
	r.Result, r.Domain, r.Edit(dialect.PTX).Lower, r.Inputs = c.dst, c.domain(), c.lower, inputs.Conversion
	r.Fast, r.Meaning = c.onHost().Batch(), c.onHost().Meaning()
	if c.dst.IsFloat() || c.src.IsFloat() {
		r.Rounded = func(mode num.Mode) op.Ref { return conversion{c.dst, c.src, mode, c.sat}.ref() }
	}
	return r
}

// explicitRows lists the five spellings of a conversion: one for each mode, and
// one that names none.
func (c conversion) explicitRows() []*op.Row {
	sat := ""
	if c.sat {
		sat = "_sat"
	}
	spelled := func(c conversion, mode string) *op.Row {
		r := c.row(c.key("convert"))
		r.Set(op.Call("convert_"+c.dst.String()+"$N"+sat+mode, 1), dialect.OpenCL)
		if c.sat && c.src.IsFloat() {
			r.SetRule(nanToZero(c.src), dialect.OpenCL)
		}
		return r
	}
	plain := spelled(c, "")
	plain.Edit(dialect.OpenCL).Rule.DefaultRounding = c.dst.IsFloat()
	switch {
	case c.src == num.Half && c.dst == num.Float:
		plain.Set(op.Intrinsic("__half2float", 1), dialect.CUDA, dialect.HIP)
		c.inPairs(plain)
	case c.src == num.Float && c.dst == num.Half:
		plain.Set(op.Intrinsic("__float2half", 1), dialect.CUDA, dialect.HIP)
	case c.src == num.Double && c.dst == num.Half:
		plain.Set(op.Intrinsic("__double2half", 1), dialect.CUDA)
	case !c.sat && c.src != num.Half && c.dst != num.Half:
		plain.Set(op.Spelled("("+dialect.CUDA.Type(c.dst).Name+")$0"), dialect.CUDA, dialect.HIP)
	}
	rows := []*op.Row{plain}
	for _, c.mode = range num.Modes {
		r := spelled(c, "_"+c.mode.String())
		r.Key = r.Key.In(c.mode)
		if name := c.intrinsic(); name != "" {
			r.Set(op.Intrinsic(name, 1), dialect.CUDA, dialect.HIP)
			if c.dst == num.Half && !c.src.IsFloat() || c.src == num.Half {
				r.SetRule(anyRounding(r.Rounded, c.mode), dialect.HIP)
			}
		}
		switch {
		case c.dst == num.Half && c.src == num.Float:
			c.inPairs(r)
		case c.src == num.Half && c.dst.Size() == 1 && c.sat && c.mode == num.RTZ:
			r.Set(op.Intrinsic(c.cudaName()+"_rz", 1), dialect.CUDA)
			r.Edit(dialect.CUDA).Since = ext.CUDA122
		}
		rows = append(rows, r)
	}
	return rows
}

// nanToZero is OpenCL's rule for a saturated conversion of a float.
func nanToZero(src num.Type) op.Rule {
	const clause = `OpenCL C, "Out-of-Range Behavior and Saturated Conversions"`
	return op.Rule{
		Text:   "NaN must become 0 from version 3.1, and should before that (" + clause + "); in SPIR-V it must",
		Clause: `SPIR-V, "SaturatedConversion"`,
		In: func(r *op.Rule, env op.Env) {
			if env.OpenCLC < 310 && !env.SPIRV {
				r.Allows = func(o op.Outcome) bool { return src.IsNaN(o.Args[0]) }
				r.Strict = func(x op.Args) bool { return !src.IsNaN(x[0]) }
				r.Should = &op.Rule{Text: "NaN should become 0", Clause: clause}
			}
		},
	}
}

// anyRounding is HIP's rule for a conversion between half and an integer, which its documents do not describe.
func anyRounding(in func(num.Mode) op.Ref, mode num.Mode) op.Rule {
	return op.Advisory(op.Rule{Text: "rounded in any mode", Allows: func(o op.Outcome) bool {
		return slices.ContainsFunc(num.Modes, func(mode num.Mode) bool { return in(mode)(o.Args) == o.Got })
	}}, op.Rule{Text: "CUDA's function of this name rounds " + modeText[mode] + "; HIP does not describe its own"})
}

func (c conversion) implicitRow() *op.Row {
	r := c.row(c.key("implicit"))
	assignment := op.Spelled("$0").Under(op.Rule{DefaultRounding: c.dst.IsFloat()})
	r.Set(assignment, dialect.OpenCL)
	if c.src != num.Half && c.dst != num.Half {
		r.Set(assignment, dialect.CUDA, dialect.HIP)
	}
	return r
}

func conversionRows() []*op.Row {
	var rows []*op.Row
	for _, dst := range num.Types {
		for _, src := range num.Types {
			// With no mode named, a conversion rounds to the nearest float, or truncates to an integer.
			c := conversion{dst: dst, src: src, mode: num.RTE}
			if !dst.IsFloat() {
				c.mode = num.RTZ
				rows = append(rows, conversion{dst, src, num.RTZ, true}.explicitRows()...)
			}
			rows = append(append(rows, c.explicitRows()...), c.implicitRow())
		}
	}
	return rows
}
