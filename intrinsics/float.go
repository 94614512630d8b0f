package intrinsics

// Float and double arithmetic.

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func floatRows() []op.Row {
	rows := []op.Row{addToFloatRow()}
	for _, t := range []num.Type{num.Float, num.Double} {
		for _, mode := range num.Modes {
			for _, a := range []rounded{add, sub, mul, div, fma, sqrt} {
				rows = append(rows, a.row(t, mode))
			}
		}
		rows = append(rows, negRow(t), fabsRow(t), copysignRow(t), remRow(t),
			extremeFloatRow(t, ptx.Min, softfloat.Min, "lesser"), extremeFloatRow(t, ptx.Max, softfloat.Max, "greater"))
	}
	return rows
}

// rounded is an operation that has a row for each type and rounding mode.
type rounded struct {
	opcode ptx.Opcode // also the operation's name
	arity  int
	exact  string // the value that is rounded
	ref    func(t num.Type, mode num.Mode, a, b, c uint64) uint64
	inputs inputs.Recipe
	opencl string
	// The intrinsics for float and double, less the mode's suffix.
	floatName, doubleName string
	// OpenCL's error bound on float, and that of its embedded profile. Zero means correctly rounded.
	ulp, embeddedULP float64
}

func twoOperands(f func(num.Type, num.Mode, uint64, uint64) uint64) func(num.Type, num.Mode, uint64, uint64, uint64) uint64 {
	return func(t num.Type, mode num.Mode, a, b, _ uint64) uint64 { return f(t, mode, a, b) }
}

// Add returns x + y, rounded once.
func Add[F Float](x, y F, mode Mode) F { return apply(add, mode, x, y, 0) }

var add = rounded{
	opcode: ptx.Add, arity: 2, exact: "a + b", ref: twoOperands(softfloat.Add), inputs: inputs.FloatSum,
	opencl: "$0 + $1", floatName: "__fadd", doubleName: "__dadd",
}

// Sub returns x - y, rounded once.
func Sub[F Float](x, y F, mode Mode) F { return apply(sub, mode, x, y, 0) }

var sub = rounded{
	opcode: ptx.Sub, arity: 2, exact: "a - b", ref: twoOperands(softfloat.Sub), inputs: inputs.FloatSum,
	opencl: "$0 - $1", floatName: "__fsub", doubleName: "__dsub",
}

// Mul returns x * y, rounded once.
func Mul[F Float](x, y F, mode Mode) F { return apply(mul, mode, x, y, 0) }

var mul = rounded{
	opcode: ptx.Mul, arity: 2, exact: "a * b", ref: twoOperands(softfloat.Mul), inputs: inputs.FloatProduct,
	opencl: "$0 * $1", floatName: "__fmul", doubleName: "__dmul",
}

// Div returns x / y, rounded once.
func Div[F Float](x, y F, mode Mode) F { return apply(div, mode, x, y, 0) }

var div = rounded{
	opcode: ptx.Div, arity: 2, exact: "a / b", ref: twoOperands(softfloat.Div), inputs: inputs.FloatQuotient,
	opencl: "$0 / $1", floatName: "__fdiv", doubleName: "__ddiv", ulp: 2.5, embeddedULP: 3,
}

// FMA returns x*y + z, rounded once.
func FMA[F Float](x, y, z F, mode Mode) F { return apply(fma, mode, x, y, z) }

var fma = rounded{
	opcode: ptx.Fma, arity: 3, exact: "a * b + c", ref: softfloat.FMA, inputs: inputs.FloatFMA,
	opencl: "fma($0, $1, $2)", floatName: "__fmaf", doubleName: "__fma",
}

// Sqrt returns the square root of x, rounded once. That of -0 is -0.
func Sqrt[F Float](x F, mode Mode) F { return apply(sqrt, mode, x, 0, 0) }

var sqrt = rounded{
	opcode: ptx.Sqrt, arity: 1, exact: "The square root of a", inputs: inputs.FloatRoot,
	ref:    func(t num.Type, mode num.Mode, a, _, _ uint64) uint64 { return softfloat.Sqrt(t, mode, a) },
	opencl: "sqrt($0)", floatName: "__fsqrt", doubleName: "__dsqrt", ulp: 3, embeddedULP: 4,
}

func apply[F Float](o rounded, mode Mode, x, y, z F) F {
	return fromBits[F](o.ref(typeOf[F](), num.Mode(mode), toBits(x), toBits(y), toBits(z)))
}

func (o rounded) in(t num.Type) func(num.Mode) op.Ref {
	return func(mode num.Mode) op.Ref { return func(a, b, c uint64) uint64 { return o.ref(t, mode, a, b, c) } }
}

func (o rounded) row(t num.Type, mode num.Mode) op.Row {
	r := newRow("float", fmt.Sprintf("%s_%s", o.opcode, mode), t, o.arity, o.exact+", rounded once, "+modeText[mode]+".", o.in(t)(mode))
	r.Rounded, r.Inputs = o.in(t), o.inputs
	r.PTX = lower.Instruction(o.opcode, lower.Rounding(mode), lower.Type(t))
	r.CUDA = op.Intrinsic(names{num.Float: o.floatName, num.Double: o.doubleName}[t]+cudaMode[mode], o.arity)
	if mode != num.RTE {
		return r // OpenCL C and HIP have arithmetic in the default mode alone.
	}
	r.OpenCL, r.HIP = op.Form{Expr: o.opencl, Rule: op.Rule{DefaultRounding: true}}, r.CUDA
	if t == num.Float && o.ulp != 0 {
		r.OpenCL.Rule = op.Rule{
			Text:   fmt.Sprintf(`within %g ulp, or %g in the embedded profile (OpenCL C, "Relative Error as ULPs")`, o.ulp, o.embeddedULP),
			Allows: op.WithinULP(o.ulp, o.embeddedULP, o.in(num.Double)(num.RTE)),
		}
	}
	if t == num.Float && o.opcode == ptx.Sqrt {
		r.HIP.Rule = op.Rule{Text: "within 3 ulp: HIP's header calls the native square root", Allows: r.OpenCL.Rule.Allows}
	}
	return r
}

var (
	modeText = [...]string{"to nearest with ties to even", "toward zero", "toward positive infinity", "toward negative infinity"}
	cudaMode = [...]string{"_rn", "_rz", "_ru", "_rd"}
)

// libm gives a row a function of the C library, which every C dialect has.
func libm(r *op.Row, name string) {
	r.OpenCL = op.Call(name, len(r.Args))
	if r.Result == num.Float {
		name += "f"
	}
	r.CUDA = op.Call(name, len(r.Args))
	if r.Result == num.Float {
		r.CUDA.Alias = name
	}
	r.HIP = r.CUDA
}

// Neg returns x with its sign flipped.
func Neg[F Float](x F) F { return fromBits[F](toBits(x) ^ typeOf[F]().SignBit()) }

func negRow(t num.Type) op.Row {
	r := newRow("float", "neg", t, 1, "a with its sign flipped.", func(a, _, _ uint64) uint64 { return a ^ t.SignBit() })
	r.PTX = lower.Instruction(ptx.Neg, lower.Type(t))
	minus := op.Form{Expr: "-$0"}
	r.OpenCL, r.CUDA, r.HIP = minus, minus, minus
	return r
}

// Fabs returns x with its sign cleared.
func Fabs[F Float](x F) F { return fromBits[F](typeOf[F]().Abs(toBits(x))) }

func fabsRow(t num.Type) op.Row {
	r := newRow("float", "fabs", t, 1, "a with its sign cleared.", func(a, _, _ uint64) uint64 { return t.Abs(a) })
	r.PTX = lower.Instruction(ptx.Abs, lower.Type(t))
	libm(&r, "fabs")
	return r
}

// Copysign returns x with the sign of y.
func Copysign[F Float](x, y F) F { return fromBits[F](copysign(typeOf[F](), toBits(x), toBits(y))) }

func copysign(t num.Type, x, y uint64) uint64 { return t.Abs(x) | y&t.SignBit() }

func copysignRow(t num.Type) op.Row {
	r := newRow("float", "copysign", t, 2, "a with the sign of b.", func(a, b, _ uint64) uint64 { return copysign(t, a, b) })
	// PTX takes the sign from its first operand.
	r.PTX = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg { return b.Op(ptx.Copysign, lower.Type(t))(x[1], x[0]) }
	libm(&r, "copysign")
	return r
}

// Fmin returns the lesser of x and y, or the other one if one is NaN. It ranks -0 below +0.
func Fmin[F Float](x, y F) F { return fromBits[F](softfloat.Min(typeOf[F](), toBits(x), toBits(y))) }

// Fmax returns the greater of x and y, or the other one if one is NaN. It ranks +0 above -0.
func Fmax[F Float](x, y F) F { return fromBits[F](softfloat.Max(typeOf[F](), toBits(x), toBits(y))) }

func extremeFloatRow(t num.Type, opcode ptx.Opcode, ref func(num.Type, uint64, uint64) uint64, which string) op.Row {
	name := "f" + string(opcode)
	r := newRow("float", name, t, 2, "The "+which+" of a and b, or the other one if one is NaN. -0 ranks below +0.",
		func(a, b, _ uint64) uint64 { return ref(t, a, b) })
	r.PTX = lower.Instruction(opcode, lower.Type(t))
	libm(&r, name)
	rule := op.Rule{
		Text: "either of two zeros, and NaN if an operand is a signalling NaN (C99 F.9.9.2, F.2.1)",
		Allows: func(o op.Outcome) bool {
			if t.IsNaN(o.Got) {
				return t.IsSignalling(o.A) || t.IsSignalling(o.B)
			}
			return t.IsZero(o.A) && t.IsZero(o.B) && (o.Got == o.A || o.Got == o.B)
		},
	}
	r.OpenCL.Rule, r.CUDA.Rule, r.HIP.Rule = rule, rule, rule
	return r
}

// Rem returns C's fmod(x, y): the exact remainder, with the sign of x.
func Rem[F Float](x, y F) F { return fromBits[F](softfloat.Mod(typeOf[F](), toBits(x), toBits(y))) }

func remRow(t num.Type) op.Row {
	r := newRow("float", "rem", t, 2, "C's fmod: a - b * trunc(a / b), which is exact and has the sign of a.",
		func(a, b, _ uint64) uint64 { return softfloat.Mod(t, a, b) })
	r.PTX = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg { return lowerRem(b, t, x[0], x[1]) }
	r.Inputs = inputs.FloatRemainder
	libm(&r, "fmod")
	return r
}

// lowerRem divides the significands by long division, since PTX has no float remainder.
func lowerRem(b *ptx.Builder, t num.Type, x, y ptx.Operand) ptx.Reg {
	float, word, frac := lower.Type(t), t.Unsigned(), t.FracBits()
	done, again := b.NewLabel(), b.NewLabel()
	absX, absY := b.Op(ptx.Abs, float)(x), b.Op(ptx.Abs, float)(y)
	result := lower.Move(b, t, lower.Literal(t, t.NaN()))
	b.If(b.Op(ptx.Setp, ptx.EQU, float)(absX, lower.Literal(t, t.Inf()))).Do(ptx.Bra)(done)
	b.If(b.Op(ptx.Setp, ptx.EQU, float)(absY, lower.Literal(t, 0))).Do(ptx.Bra)(done)
	b.Do(ptx.Mov, float)(result, x)
	b.If(b.Op(ptx.Setp, ptx.LT, float)(absX, absY)).Do(ptx.Bra)(done)

	// split returns the biased exponent, which is 1 for a subnormal, and the whole significand.
	split := func(abs ptx.Reg) (exp, sig ptx.Reg) {
		bits := lower.Resize(b, num.ULong, word, abs)
		exp = b.Op(ptx.Max, ptx.U64)(b.Op(ptx.Shr, ptx.U64)(bits, ptx.Int(frac)), ptx.Int(1))
		return exp, b.Op(ptx.Sub, ptx.U64)(bits, b.Op(ptx.Shl, ptx.B64)(b.Op(ptx.Sub, ptx.U64)(exp, ptx.Int(1)), ptx.Int(frac)))
	}
	expX, rest := split(absX)
	expY, divisor := split(absY)
	gap := lower.Resize(b, num.UInt, num.ULong, b.Op(ptx.Sub, ptx.U64)(expX, expY))
	b.Mark(again)
	step := b.Op(ptx.Min, ptx.U32)(gap, ptx.Int(63-frac))
	b.Do(ptx.Rem, ptx.U64)(rest, b.Op(ptx.Shl, ptx.B64)(rest, step), divisor)
	b.Do(ptx.Sub, ptx.U32)(gap, gap, step)
	b.If(b.Op(ptx.Setp, ptx.NE, ptx.U32)(gap, ptx.Int(0))).Do(ptx.Bra)(again)

	// The remainder is representable, so neither product rounds.
	unit := lower.Literal(t, t.One()-uint64(frac)<<frac)
	scale := lower.Resize(b, word, num.ULong, b.Op(ptx.Shl, ptx.B64)(expY, ptx.Int(frac)))
	significand := b.Op(ptx.Mul, ptx.RN, float)(b.Op(ptx.Cvt, ptx.RN, float, ptx.U64)(rest), unit)
	b.Do(ptx.Copysign, float)(result, x, b.Op(ptx.Mul, ptx.RN, float)(significand, scale))
	b.Mark(done)
	return result
}

// AddToFloat returns the sum of x and y, which wraps, rounded to the nearest float.
func AddToFloat(x, y int32) float32 {
	sum, _ := Convert[float32](x+y, RTE)
	return sum
}

func addToFloatRow() op.Row {
	in := func(mode num.Mode) op.Ref {
		return func(a, b, _ uint64) uint64 {
			return softfloat.FromInteger(num.Float, num.Int, mode, (a+b)&num.Int.Mask())
		}
	}
	r := newRow("float", "add_to_float", num.Int, 2, "The int sum of a and b, which wraps, rounded to the nearest float.", in(num.RTE))
	r.Result, r.Rounded, r.Inputs = num.Float, in, inputs.ConvertedSum
	r.PTX = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Cvt, ptx.RN, ptx.F32, ptx.S32)(b.Op(ptx.Add, ptx.S32)(x...))
	}
	rule := op.Rule{
		Text:            "undefined if the sum overflows (C99 6.5)",
		Domain:          func(a, b, _ uint64) bool { return AddSat(int32(a), int32(b)) == int32(a+b) },
		DefaultRounding: true,
	}
	cast := op.Form{Expr: "(float)($0 + $1)", Rule: rule}
	r.OpenCL, r.CUDA, r.HIP = op.Form{Expr: "convert_float$N($0 + $1)", Rule: rule}, cast, cast
	return r
}
