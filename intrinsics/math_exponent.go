package intrinsics

// The functions of the math library that take a float apart, scale it, or step to its neighbour.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// Frexp splits x into a fraction of a magnitude from 1/2 up to 1, and a power of two.
// A zero, an infinity or NaN is its own fraction, with the exponent 0.
func Frexp[F AnyFloat](x F) (fraction F, exp int) {
	bits, exp := frexp(typeOf[F](), toBits(x))
	return fromBits[F](bits), exp
}

func frexp(t num.Type, x uint64) (fraction uint64, exp int) {
	v, exp := math.Frexp(t.Float64(x))
	return number(t, v), exp
}

func frexpRow(t num.Type) *op.Row {
	r := exactRow("frexp", t, 1,
		"The fraction of a, from 1/2 up to 1 in magnitude, and its exponent in out2. A zero, an infinity or NaN "+
			"gives itself and 0.",
		func(x op.Args) uint64 { fraction, _ := frexp(t, x[0]); return fraction })
	exp := storing(r, num.Int, func(x op.Args) uint64 { _, exp := frexp(t, x[0]); return unsigned(int32(exp)) })
	exp.Share(op.Rule{Text: "unspecified for an infinity or NaN", Clause: "C99 F.9.3.4", Domain: func(x op.Args) bool {
		return t.IsFinite(x[0])
	}})
	exp.SetRule(op.Rule{}, dialect.OpenCL)
	if t != num.Half {
		r.Edit(dialect.PTX).Lower, exp.Edit(dialect.PTX).Lower = lowerFrexp(t, false), lowerFrexp(t, true)
	}
	return r
}

// lowerFrexp makes a subnormal number normal, and then takes its exponent's bits, or replaces them.
func lowerFrexp(t num.Type, exponent bool) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		const shift = 64
		float, word := lower.Type(t), lower.Bits(t)
		tiny := b.Op(ptx.Testp, ptx.Modifier("subnormal"), float)(x[0])
		normal := b.Op(ptx.Selp, word)(b.Op(ptx.Mul, ptx.RN, float)(x[0], lower.Literal(t, number(t, 1<<shift))), x[0],
			tiny)
		splits := b.Op(ptx.And, ptx.Pred)(b.Op(ptx.Testp, ptx.Modifier("finite"), float)(x[0]),
			b.Op(ptx.Setp, ptx.NE, float)(x[0], lower.Literal(t, 0)))
		if !exponent {
			fraction := b.Op(ptx.Or, word)(b.Op(ptx.And, word)(normal, ptx.Int(t.Mask()&^t.Inf())),
				ptx.Int(number(t, 0.5)))
			return b.Op(ptx.Selp, word)(fraction, x[0], splits)
		}
		biased := b.Op(ptx.Shr, word)(b.Op(ptx.And, word)(normal, ptx.Int(t.Inf())), ptx.Int(t.FracBits()))
		bias := b.Op(ptx.Selp, ptx.S32)(ptx.Int(t.Bias()-1+shift), ptx.Int(t.Bias()-1), tiny)
		return b.Op(ptx.Selp, ptx.S32)(b.Op(ptx.Sub, ptx.S32)(lower.Resize(b, num.UInt, t.Unsigned(), biased), bias),
			ptx.Int(0), splits)
	}
}

// Ilogb returns the exponent of x. It is the greatest int32 for an infinity, and the least for a zero or NaN.
func Ilogb[F AnyFloat](x F) int32 { return ilogb(value(x)) }

func ilogb(v float64) int32 {
	if math.IsNaN(v) {
		return math.MinInt32
	}
	return int32(math.Ilogb(v))
}

func ilogbRow(t num.Type) *op.Row {
	r := exactRow("ilogb", t, 1, "The exponent of a; INT_MAX for an infinity, and INT_MIN for a zero or NaN.",
		func(x op.Args) uint64 { return unsigned(ilogb(t.Float64(x[0]))) })
	r.Result, r.Inputs = num.Int, nil
	r.Share(op.Rule{Text: "-INT_MAX for a zero, and INT_MAX for NaN", Clause: "C99 7.12",
		Allows: func(o op.Outcome) bool {
			return t.IsZero(o.Args[0]) && int32(o.Got) == -math.MaxInt32 || t.IsNaN(o.Args[0]) && o.Got == math.MaxInt32
		}})
	return r
}

// Logb returns the exponent of x as a float: negative infinity for a zero.
func Logb[F AnyFloat](x F) F { return through(math.Logb, x) }

func logbRow(t num.Type) *op.Row {
	return exactRow("logb", t, 1, "The exponent of a, as a float: negative infinity for a zero.", lifted(t, math.Logb))
}

// Ldexp returns x * 2^n, rounded once.
func Ldexp[F AnyFloat](x F, n int64) F { return nearest[F](ldexp(value(x), n)) }

func ldexp(v float64, n int64) num.Real {
	if fraction, exp := math.Frexp(v); !(num.Real{Hi: v}).Special() {
		return num.Real{Hi: fraction, Exp: exp + int(min(max(n, -9999), 9999))}
	}
	return num.Real{Hi: v}
}

func ldexpRow(name string, t, count num.Type) *op.Row {
	r := exactRow(name, t, 2, "a * 2^b, rounded to nearest.", nil)
	roundsByDefault(r, func(mode num.Mode, x op.Args) uint64 {
		return softfloat.FromReal(t, mode, ldexp(t.Float64(x[0]), int64(count.Extend(x[1]))))
	})
	r.Args[1], r.Inputs, r.Edit(dialect.OpenCL).Rule.DefaultRounding = count, r.Inputs.And(inputs.Scale), false
	if count == num.Long {
		r.Edit(dialect.OpenCL).Spelling = op.Spelling{}
	} else {
		also(r, "scalbn")
	}
	return r
}

// Nextafter returns the value of the type that follows x in the direction of y, or y if they are equal.
func Nextafter[F AnyFloat](x, y F) F {
	return fromBits[F](nextafter(typeOf[F](), toBits(x), toBits(y)))
}

func nextafter(t num.Type, x, y uint64) uint64 {
	switch a, b := t.Float64(x), t.Float64(y); {
	case math.IsNaN(a) || math.IsNaN(b):
		return t.NaN()
	case a == b:
		return y
	case a == 0:
		return y&t.SignBit() | 1
	case a < b == (a > 0):
		return x + 1
	}
	return x - 1
}

func nextafterRow(t num.Type) *op.Row {
	r := exactRow("nextafter", t, 2, "The value that follows a in the direction of b, or b if they are equal.",
		func(x op.Args) uint64 { return nextafter(t, x[0], x[1]) })
	r.Inputs = nil
	// The step toward zero from the least subnormal number is the only one whose sign C99 leaves open.
	reachesZero := func(x op.Args) bool { return t.Abs(x[0]) == 1 && t.IsZero(nextafter(t, x[0], x[1])) }
	should := op.Rule{Text: "a step to zero should keep the sign", Clause: "IEEE 754-2008, 5.3.1"}
	rule := op.Advisory(op.Rule{
		Text:   "a step to zero may give either zero",
		Clause: "C99 7.12.11.3, F.9.8.3",
		Strict: func(x op.Args) bool { return !reachesZero(x) },
		Allows: func(o op.Outcome) bool { return reachesZero(o.Args) && t.IsZero(o.Got) },
	}, should)
	r.Share(rule)
	r.Edit(dialect.OpenCL).Rule.Text = rule.String() + "; a device that flushes subnormal numbers may step over them"
	r.Edit(dialect.OpenCL).Rule.Clause = `OpenCL C, "Edge Case Behavior in Flush to Zero Mode"`
	r.Edit(dialect.OpenCL).Rule.In = func(rule *op.Rule, env op.Env) {
		if !env.Flushes {
			return
		}
		advice, eitherZero := should, rule.Allows
		advice.Allows = func(o op.Outcome) bool {
			return t.IsZero(o.Args[0]) && t.Abs(o.Want) == 1 && o.Got == o.Want-1+t.MinNormal()
		}
		rule.Allows = func(o op.Outcome) bool { return eitherZero(o) || advice.Allows(o) }
		rule.Strict, rule.Should = nil, &advice
	}
	return r
}
