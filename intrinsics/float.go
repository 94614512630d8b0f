package intrinsics

// Float and double arithmetic.

import (
	"fmt"
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func floatRows() []*op.Row {
	rows := []*op.Row{addToFloatRow()}
	for _, t := range []num.Type{num.Float, num.Double} {
		for _, mode := range num.Modes {
			for _, a := range []rounded{add, sub, mul, div, fma, sqrt} {
				rows = append(rows, a.withFloatForms(t, mode))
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
	ref    func(t num.Type, mode num.Mode, x op.Args) uint64
	inputs inputs.Recipe
	opencl string
	// The intrinsics for float and double, less the mode's suffix.
	floatName, doubleName string
	// OpenCL's error bound on float, and that of its embedded profile. Zero means correctly rounded.
	ulp, embeddedULP float64
	// real is the value that such a bound counts from. A double of it rounds to float as the value does.
	real func(a, b float64) float64
}

func twoOperands(f func(num.Type, num.Mode, uint64, uint64) uint64) func(num.Type, num.Mode, op.Args) uint64 {
	return func(t num.Type, mode num.Mode, x op.Args) uint64 { return f(t, mode, x[0], x[1]) }
}

// Add returns x + y, rounded once.
func Add[F AnyFloat](x, y F, mode Mode) F {
	return fromBits[F](softfloat.Add(typeOf[F](), num.Mode(mode), toBits(x), toBits(y)))
}

var add = rounded{
	opcode: ptx.Add, arity: 2, exact: "a + b", ref: twoOperands(softfloat.Add), inputs: inputs.FloatSum,
	opencl: "$0 + $1", floatName: "__fadd", doubleName: "__dadd",
}

// Sub returns x - y, rounded once.
func Sub[F AnyFloat](x, y F, mode Mode) F {
	return fromBits[F](softfloat.Sub(typeOf[F](), num.Mode(mode), toBits(x), toBits(y)))
}

var sub = rounded{
	opcode: ptx.Sub, arity: 2, exact: "a - b", ref: twoOperands(softfloat.Sub), inputs: inputs.FloatSum,
	opencl: "$0 - $1", floatName: "__fsub", doubleName: "__dsub",
}

// Mul returns x * y, rounded once.
func Mul[F AnyFloat](x, y F, mode Mode) F {
	return fromBits[F](softfloat.Mul(typeOf[F](), num.Mode(mode), toBits(x), toBits(y)))
}

var mul = rounded{
	opcode: ptx.Mul, arity: 2, exact: "a * b", ref: twoOperands(softfloat.Mul), inputs: inputs.FloatProduct,
	opencl: "$0 * $1", floatName: "__fmul", doubleName: "__dmul",
}

// Div returns x / y, rounded once.
func Div[F AnyFloat](x, y F, mode Mode) F {
	return fromBits[F](softfloat.Div(typeOf[F](), num.Mode(mode), toBits(x), toBits(y)))
}

var div = rounded{
	opcode: ptx.Div, arity: 2, exact: "a / b", ref: twoOperands(softfloat.Div), inputs: inputs.FloatQuotient,
	opencl: "$0 / $1", floatName: "__fdiv", doubleName: "__ddiv", ulp: 2.5, embeddedULP: 3,
	real: func(a, b float64) float64 { return a / b },
}

// FMA returns x*y + z, rounded once.
func FMA[F AnyFloat](x, y, z F, mode Mode) F {
	return fromBits[F](softfloat.FMA(typeOf[F](), num.Mode(mode), toBits(x), toBits(y), toBits(z)))
}

var fma = rounded{
	opcode: ptx.Fma, arity: 3, exact: "a * b + c", inputs: inputs.FloatFMA,
	ref:    func(t num.Type, mode num.Mode, x op.Args) uint64 { return softfloat.FMA(t, mode, x[0], x[1], x[2]) },
	opencl: "fma($0, $1, $2)", floatName: "__fmaf", doubleName: "__fma",
}

// Sqrt returns the square root of x, rounded once. That of -0 is -0.
func Sqrt[F AnyFloat](x F, mode Mode) F {
	return fromBits[F](softfloat.Sqrt(typeOf[F](), num.Mode(mode), toBits(x)))
}

var sqrt = rounded{
	opcode: ptx.Sqrt, arity: 1, exact: "The square root of a", inputs: inputs.FloatRoot,
	ref:    func(t num.Type, mode num.Mode, x op.Args) uint64 { return softfloat.Sqrt(t, mode, x[0]) },
	opencl: "sqrt($0)", floatName: "__fsqrt", doubleName: "__dsqrt", ulp: 3, embeddedULP: 4,
	real: func(a, _ float64) float64 { return math.Sqrt(a) },
}

func (o rounded) in(t num.Type) func(num.Mode) op.Ref {
	return func(mode num.Mode) op.Ref { return func(x op.Args) uint64 { return o.ref(t, mode, x) } }
}

// fast returns the fast form of an operation on one float, or nil.
func (o rounded) fast(t num.Type, mode num.Mode, flushes bool) fast.Batch {
	if t != num.Float || o.arity != 1 {
		return nil
	}
	return fast.Rounded{Reciprocal: o.opcode == ptx.Rcp, Mode: mode, Flushes: flushes}.Batch
}

func (o rounded) row(t num.Type, mode num.Mode) *op.Row {
	key := op.Key{Function: string(o.opcode), Type: t}.In(mode)
	r := keyedRow("float", key, o.arity, o.exact+", rounded once, "+modeText[mode]+".", o.in(t)(mode))
	r.Rounded, r.Inputs, r.Fast = o.in(t), o.inputs, o.fast(t, mode, false)
	r.Edit(dialect.PTX).Lower = lower.Instruction(o.opcode, lower.Rounding(mode), lower.Type(t))
	r.Set(op.Intrinsic(names{num.Float: o.floatName, num.Double: o.doubleName}[t]+cudaMode[mode], o.arity),
		dialect.CUDA)
	if mode != num.RTE {
		return r // OpenCL C and HIP have arithmetic in the default mode alone.
	}
	r.Set(op.Spelled(o.opencl).Under(op.Rule{DefaultRounding: true}), dialect.OpenCL)
	r.Set(*r.Form(dialect.CUDA), dialect.HIP)
	switch unrounded := map[ptx.Opcode]realFunction{ptx.Div: quotient, ptx.Rcp: reciprocal, ptx.Sqrt: root}[o.opcode]; {
	case t == num.Double && o.ulp != 0:
		r.Edit(dialect.OpenCL).Rule.In = embeddedSPIRV(unrounded, o.embeddedULP)
	case t != num.Float:
	case o.ulp != 0:
		r.Exact = func(x op.Args) num.Real { return num.Real{Hi: o.real(t.Float64(x[0]), t.Float64(x[len(x)-1]))} }
		r.SetRule(withinULP(o.ulp, o.embeddedULP, exactZero), dialect.OpenCL)
		if unrounded.smooth != nil {
			r.Estimate = unrounded.smooth.Estimate
		}
	case o.opcode != ptx.Fma:
		r.SetRule(op.Rule{
			Text: "in the embedded profile, a zero result may be +0", Clause: `OpenCL API, "OpenCL Embedded Profile"`,
			DefaultRounding: true,
			In: func(rule *op.Rule, env op.Env) {
				if env.Embedded {
					rule.Allows = func(o op.Outcome) bool { return o.Got == 0 && t.IsZero(o.Want) }
					rule.Strict = func(x op.Args) bool { return o.ref(t, mode, x) != t.SignBit() }
				}
			},
		}, dialect.OpenCL)
	}
	if t == num.Float && o.opcode == ptx.Sqrt {
		r.SetRule(r.Form(dialect.OpenCL).Rule, dialect.HIP)
		r.Edit(dialect.HIP).Rule.Text = "within 3 ulp: HIP's header calls the native square root"
		r.Edit(dialect.HIP).Rule.Clause = ""
	}
	return r
}

var (
	modeText = [...]string{
		"to nearest with ties to even", "toward zero", "toward positive infinity", "toward negative infinity",
		"to nearest with ties away from zero",
	}
	cudaMode = [...]string{"_rn", "_rz", "_ru", "_rd"}
)

func exactZero(_ op.Args, exact num.Real) bool { return exact.Hi == 0 }

// withinULP is the rule of an OpenCL function with an error bound, which is wider in the embedded profile.
func withinULP(bound, embedded float64, prescribed func(op.Args, num.Real) bool) op.Rule {
	text := fmt.Sprintf("within %g ulp", bound)
	if embedded != bound {
		text += fmt.Sprintf(", or %g in the embedded profile", embedded)
	}
	return op.Rule{
		Text: text, Clause: `OpenCL C, "Relative Error as ULPs"`, Bound: op.Bound{ULP: bound}.Always(),
		Prescribed: prescribed,
		In: func(r *op.Rule, env op.Env) {
			if env.Embedded {
				r.Bound = op.Bound{ULP: embedded}.Always()
			}
		},
	}
}

const inEmbeddedSPIRV = `SPIR-V Environment, "ULP Values for Math Instructions - Embedded Profile"`

// embeddedSPIRV gives a bound to an operation on doubles that is correctly rounded everywhere else.
func embeddedSPIRV(f realFunction, ulp float64) func(*op.Rule, op.Env) {
	return func(r *op.Rule, env op.Env) {
		if env.SPIRV && env.Embedded {
			r.Text, r.Clause = fmt.Sprintf("within %g ulp", ulp), inEmbeddedSPIRV
			r.Allows = func(o op.Outcome) bool {
				exact := f.exact(num.Double, o.Args)
				return !exact.Special() && num.Double.ULPError(o.Got, exact) <= ulp
			}
		}
	}
}

// onBits gives rules to an op that IEEE 754 defines on the sign bit alone, even of a NaN.
func onBits(r *op.Row) {
	r.SetRule(op.Rule{Text: "only the sign bit changes, even of a NaN",
		Clause: "LLVM Language Reference, fneg, llvm.fabs and llvm.copysign", NaNBits: true}, dialect.LLVM)
	rule := op.Advisory(op.Rule{},
		op.Rule{Text: "only the sign bit should change, even of a NaN", Clause: "IEEE 754, 5.5.1", NaNBits: true})
	r.SetRule(rule, dialect.OpenCL, dialect.CUDA, dialect.HIP)
}

// cLibrary gives a row a function of the C library, which every C dialect has.
func cLibrary(r *op.Row, name string) {
	r.Set(op.Call(name, len(r.Args)), dialect.OpenCL)
	if r.Args[0] != num.Half {
		r.Set(op.Intrinsic(cName(name, r.Args[0]), len(r.Args)), dialect.CUDA, dialect.HIP)
	}
}

// cName returns the name that the C library gives a function on a type.
func cName(name string, t num.Type) string {
	if t == num.Float {
		return name + "f"
	}
	return name
}

// Neg returns x with its sign flipped.
func Neg[F AnyFloat](x F) F { return fromBits[F](toBits(x) ^ typeOf[F]().SignBit()) }

func negRow(t num.Type) *op.Row {
	r := newRow("float", "neg", t, 1, "a with its sign flipped.", func(x op.Args) uint64 { return x[0] ^ t.SignBit() })
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Neg, lower.Type(t))
	r.Set(op.Spelled("-$0"), dialect.OpenCL, dialect.CUDA, dialect.HIP)
	onBits(r)
	return r
}

// Fabs returns x with its sign cleared.
func Fabs[F AnyFloat](x F) F { return fromBits[F](typeOf[F]().Abs(toBits(x))) }

func fabsRow(t num.Type) *op.Row {
	r := newRow("float", "fabs", t, 1, "a with its sign cleared.", func(x op.Args) uint64 { return t.Abs(x[0]) })
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Abs, lower.Type(t))
	cLibrary(r, "fabs")
	onBits(r)
	if t == num.Double {
		r.SetRule(op.Rule{Text: "a NaN keeps its payload, and may keep its sign", Clause: "PTX ISA, abs",
			Requires: func(o op.Outcome) bool {
				return !t.IsNaN(o.Want) || o.Got|t.NaN() == o.Want|t.NaN() || o.Got|t.NaN() == o.Args[0]|t.NaN()
			}}, dialect.PTX)
	}
	return r
}

// Copysign returns x with the sign of y.
func Copysign[F AnyFloat](x, y F) F { return fromBits[F](copysign(typeOf[F](), toBits(x), toBits(y))) }

func copysign(t num.Type, x, y uint64) uint64 { return t.Abs(x) | y&t.SignBit() }

func copysignRow(t num.Type) *op.Row {
	r := newRow("float", "copysign", t, 2, "a with the sign of b.", func(x op.Args) uint64 {
		return copysign(t, x[0], x[1])
	})
	// PTX takes the sign from its first operand.
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Copysign, lower.Type(t))(x[1], x[0])
	}
	cLibrary(r, "copysign")
	onBits(r)
	r.SetRule(op.Rule{Text: "only the sign bit changes, even of a NaN", Clause: "PTX ISA, copysign", NaNBits: true},
		dialect.PTX)
	return r
}

// Fmin returns the lesser of x and y, or the other one if one is NaN. It ranks -0 below +0.
func Fmin[F AnyFloat](x, y F) F { return fromBits[F](softfloat.Min(typeOf[F](), toBits(x), toBits(y))) }

// Fmax returns the greater of x and y, or the other one if one is NaN. It ranks +0 above -0.
func Fmax[F AnyFloat](x, y F) F { return fromBits[F](softfloat.Max(typeOf[F](), toBits(x), toBits(y))) }

func extremeFloatRow(t num.Type, opcode ptx.Opcode, ref func(num.Type, uint64, uint64) uint64, which string) *op.Row {
	name := "f" + string(opcode)
	r := newRow("float", name, t, 2, "The "+which+" of a and b, or the other one if one is NaN. -0 ranks below +0.",
		func(x op.Args) uint64 { return ref(t, x[0], x[1]) })
	r.Edit(dialect.PTX).Lower = lower.Instruction(opcode, lower.Type(t))
	cLibrary(r, name)
	if t != num.Half {
		r.Edit(dialect.CUDA).Also = []op.Spelling{op.Call(string(opcode), 2).Spelling}
		r.Edit(dialect.HIP).Also = r.Form(dialect.CUDA).Also
	}
	r.SetRule(eitherExtreme(t), dialect.OpenCL, dialect.CUDA, dialect.HIP)
	return r
}

// eitherExtreme is C's rule for fmin and fmax.
func eitherExtreme(t num.Type) op.Rule {
	return op.Rule{
		Text:   "either of two zeros, and NaN if an operand is a signalling NaN",
		Clause: "C99 F.9.9.2, F.2.1",
		Strict: func(x op.Args) bool {
			return !t.IsSignalling(x[0]) && !t.IsSignalling(x[1]) &&
				(x[0] == x[1] || !t.IsZero(x[0]) || !t.IsZero(x[1]))
		},
		Allows: func(o op.Outcome) bool {
			if t.IsNaN(o.Got) {
				return t.IsSignalling(o.Args[0]) || t.IsSignalling(o.Args[1])
			}
			return t.IsZero(o.Args[0]) && t.IsZero(o.Args[1]) && (o.Got == o.Args[0] || o.Got == o.Args[1])
		},
	}
}

// Rem returns C's fmod(x, y): the exact remainder, with the sign of x.
func Rem[F AnyFloat](x, y F) F { return fromBits[F](softfloat.Mod(typeOf[F](), toBits(x), toBits(y))) }

func remRow(t num.Type) *op.Row {
	r := newRow("float", "rem", t, 2, "C's fmod: a - b * trunc(a / b), which is exact and has the sign of a.",
		func(x op.Args) uint64 { return softfloat.Mod(t, x[0], x[1]) })
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg { return lowerRem(b, t, x[0], x[1]) }
	r.Inputs = inputs.FloatRemainder
	cLibrary(r, "fmod")
	r.Aliases = []string{"fmod_" + t.String()}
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
		return exp, b.Op(ptx.Sub, ptx.U64)(bits,
			b.Op(ptx.Shl, ptx.B64)(b.Op(ptx.Sub, ptx.U64)(exp, ptx.Int(1)), ptx.Int(frac)))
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

func sumFitsInt(x op.Args) bool { return AddSat(int32(x[0]), int32(x[1])) == int32(x[0]+x[1]) }

func addToFloatRow() *op.Row {
	in := func(mode num.Mode) op.Ref {
		return func(x op.Args) uint64 {
			return softfloat.FromInteger(num.Float, num.Int, mode, (x[0]+x[1])&num.Int.Mask())
		}
	}
	key := op.Key{Function: "add_to", To: num.Float, Type: num.Int}
	r := keyedRow("float", key, 2, "The int sum of a and b, which wraps, rounded to the nearest float.", in(num.RTE))
	r.Result, r.Rounded, r.Inputs = num.Float, in, inputs.ConvertedSum
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Cvt, ptx.RN, ptx.F32, ptx.S32)(b.Op(ptx.Add, ptx.S32)(x...))
	}
	rule := op.Rule{
		Text:            "undefined if the sum overflows",
		Clause:          "C99 6.5",
		Domain:          sumFitsInt,
		DefaultRounding: true,
	}
	r.Set(op.Spelled("convert_float$N($0 + $1)").Under(rule), dialect.OpenCL)
	r.Set(op.Spelled("(float)($0 + $1)").Under(rule), dialect.CUDA, dialect.HIP)
	return r
}
