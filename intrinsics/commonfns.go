package intrinsics

// The common functions of OpenCL C. Each rule comes from its "Common Functions"
// and "Relative Error as ULPs", and holds in every dialect.

import (
	"math"
	"math/big"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func commonRows() []*op.Row {
	pi, _ := new(big.Float).SetPrec(256).SetString("3.14159265358979323846264338327950288419716939937510582097494459")
	var rows []*op.Row
	for _, t := range floats {
		rows = append(rows, floatClampRow(t), stepRow(t), signRow(t), mixRow(t), smoothstepRow(t),
			finiteExtremeRow(t, ptx.Min, softfloat.Min, "lesser"),
			finiteExtremeRow(t, ptx.Max, softfloat.Max, "greater"),
			scalingRow(t, "degrees", "a * 180 / pi.", new(big.Float).Quo(big.NewFloat(180), pi)),
			scalingRow(t, "radians", "a * pi / 180.", new(big.Float).Quo(pi, big.NewFloat(180))))
	}
	for i := range rows {
		if rows[i].Result == num.Half { // on which PTX has no selection, copysign, division or literal
			rows[i].Edit(dialect.PTX).Lower = nil
		}
	}
	return rows
}

func commonRow(name string, t num.Type, n int, doc string, ref op.Ref, rule op.Rule) *op.Row {
	r := newRow("commonfns", name, t, n, doc, ref)
	r.Set(op.Call(name, n), dialect.OpenCL)
	r.Share(rule)
	return r
}

// number returns the bit pattern of a value that the type holds exactly.
func number(t num.Type, v float64) uint64 {
	return softfloat.Convert(t, num.Double, num.RTE, math.Float64bits(v))
}

func less(t num.Type, a, b uint64) bool {
	return !t.IsNaN(a) && !t.IsNaN(b) && softfloat.Rank(t, a) < softfloat.Rank(t, b)
}

// eitherZero allows a zero of the other sign where an operand is that zero.
func eitherZero(t num.Type) func(op.Outcome) bool {
	return func(o op.Outcome) bool {
		return t.IsZero(o.Want) && t.IsZero(o.Got) && slices.Contains(o.Args, o.Got)
	}
}

func clampFloat(t num.Type, x, lo, hi uint64) uint64 {
	return softfloat.Min(t, softfloat.Max(t, x, lo), hi)
}

func floatClampRow(t num.Type) *op.Row {
	r := commonRow("clamp", t, 3, "fmin(fmax(a, b), c). Unspecified if b > c.",
		func(x op.Args) uint64 { return clampFloat(t, x[0], x[1], x[2]) },
		op.Rule{
			Text: "either of two zeros; signalling NaNs need not be supported", Allows: eitherZero(t),
			Domain: func(x op.Args) bool {
				return !t.IsSignalling(x[0]) && !t.IsSignalling(x[1]) && !t.IsSignalling(x[2])
			},
		})
	r.Domain, r.Inputs = func(x op.Args) bool { return !less(t, x[2], x[1]) }, inputs.Range
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Min, lower.Type(t))(b.Op(ptx.Max, lower.Type(t))(x[0], x[1]), x[2])
	}
	return r
}

func finiteExtremeRow(t num.Type, opcode ptx.Opcode, ref func(num.Type, uint64, uint64) uint64, which string) *op.Row {
	r := commonRow(string(opcode), t, 2, "The "+which+" of a and b. Unspecified if either is infinite or NaN.",
		func(x op.Args) uint64 { return ref(t, x[0], x[1]) },
		op.Rule{Text: "either of two zeros", Allows: func(o op.Outcome) bool {
			return t.IsZero(o.Args[0]) && t.IsZero(o.Args[1]) && (o.Got == o.Args[0] || o.Got == o.Args[1])
		}})
	r.Domain = func(x op.Args) bool { return t.Abs(x[0]) < t.Inf() && t.Abs(x[1]) < t.Inf() }
	r.Edit(dialect.PTX).Lower = lower.Instruction(opcode, lower.Type(t))
	return r
}

func stepRow(t num.Type) *op.Row {
	r := commonRow("step", t, 2, "0 if b < a, and 1 otherwise.",
		giving(t.One(), func(x op.Args) bool { return !less(t, x[1], x[0]) }), op.Rule{})
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Selp, lower.Type(t))(lower.Literal(t, 0), lower.Literal(t, t.One()),
			b.Op(ptx.Setp, ptx.LT, lower.Type(t))(x[1], x[0]))
	}
	return r
}

func signRow(t num.Type) *op.Row {
	r := commonRow("sign", t, 1, "1 with the sign of a; a itself if it is a zero; 0 if it is NaN.",
		func(x op.Args) uint64 {
			a := x[0]
			switch {
			case t.IsNaN(a):
				return 0
			case t.IsZero(a):
				return a
			}
			return copysign(t, t.One(), a)
		}, op.Rule{Text: "a zero of either sign for NaN", Allows: func(o op.Outcome) bool {
			return t.IsNaN(o.Args[0]) && t.IsZero(o.Got)
		}})
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		float, zero := lower.Type(t), lower.Literal(t, 0)
		size := b.Op(ptx.Selp, float)(lower.Literal(t, t.One()), zero, b.Op(ptx.Setp, ptx.NE, float)(x[0], zero))
		return b.Op(ptx.Copysign, float)(x[0], size)
	}
	return r
}

// scalingRow declares the multiplication by an irrational factor.
func scalingRow(t num.Type, name, doc string, factor *big.Float) *op.Row {
	exp := factor.MantExp(nil) - 128
	sig, _ := new(big.Float).SetMantExp(factor, -exp).Int(nil)
	lo := new(big.Int).And(sig, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	hi := sig.Rsh(sig, 64).Uint64()
	ref := func(x op.Args) uint64 { return softfloat.MulConstant(t, num.RTE, x[0], hi, lo, exp) }
	r := commonRow(name, t, 1, doc, ref, withinULP(2, 2, exactZero))
	by := softfloat.RealOf(factor)
	scaled := unary(func(_ num.Type, x float64) num.Real {
		a, exp := math.Frexp(x)
		if (num.Real{Hi: a}).Special() {
			return num.Real{Hi: a}
		}
		hi := float64(a * by.Hi)
		return num.Real{Hi: hi, Lo: math.FMA(a, by.Lo, math.FMA(a, by.Hi, -hi)), Exp: exp + by.Exp}
	})
	r.Exact = func(x op.Args) num.Real { return scaled.exact(t, x) }
	if t == num.Float {
		r.Estimate = scaled.smooth.Estimate
	}
	rounded := ref(op.Args{t.One()})
	r.Inputs = inputs.Scaling(rounded)
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Mul, ptx.RN, lower.Type(t))(x[0], lower.Literal(t, rounded))
	}
	return r
}

// coarse reports whether x is a multiple of 2^-12 and at most 2^10, so that a few
// sums and products of such doubles are exact in any order.
func coarse(t num.Type, x uint64) bool {
	scaled := t.Float64(x) * 0x1p12
	return math.Abs(scaled) <= 0x1p22 && scaled == math.Trunc(scaled)
}

// tolerate gives rules to a function whose float form has an absolute error bound within a range.
// On double and half the specification gives no bound. onHalf is what its formula can lose there, in any rounding mode.
func tolerate(r *op.Row, text string, bound float64, onHalf func(op.Args) op.Bound, inRange, isExact op.Domain,
	value func(a, b, c float64) float64) {
	t := r.Result
	if t == num.Double {
		near := func(o op.Outcome) bool {
			exact := value(t.Float64(o.Args[0]), t.Float64(o.Args[1]), t.Float64(o.Args[2]))
			return math.Abs(t.Float64(o.Got)-exact) <= bound
		}
		r.Share(op.Advisory(
			op.Rule{
				Text:   "the error is implementation-defined",
				Domain: isExact, // which the kernels' literals are taken from
				In:     func(rule *op.Rule, _ op.Env) { rule.Domain = inRange },
				Allows: func(o op.Outcome) bool { return t.IsFinite(o.Got) },
			},
			op.Rule{
				Text: "the error is implementation-defined, but should be none " +
					"where the specification's formula is exact, and elsewhere no more than float's",
				Clause: `OpenCL C, "Common Functions"`,
				Allows: func(o op.Outcome) bool {
					return t.IsZero(o.Got) && t.IsZero(o.Want) || !isExact(o.Args) && near(o)
				},
			}))
		return
	}
	r.Exact = func(x op.Args) num.Real {
		return num.Real{Hi: value(t.Float64(x[0]), t.Float64(x[1]), t.Float64(x[2]))}
	}
	if t == num.Half {
		r.Share(op.Advisory(
			op.Rule{
				Text: "any number: the error is implementation-defined", Domain: inRange, Bound: op.Unbounded.Always(),
			},
			op.Rule{
				Text: "the error is implementation-defined, but should be no more than the specification's " +
					"formula has in half",
				Clause: `OpenCL C, "Common Functions"`, Bound: onHalf, Informal: true,
			}))
		return
	}
	r.Share(op.Rule{
		Text: text + "; implementation-defined in the embedded profile", Domain: inRange,
		Bound: op.Bound{Absolute: bound}.Always(),
		In: func(rule *op.Rule, env op.Env) {
			if env.Embedded {
				rule.Bound = op.Anything.Always()
			}
		},
	})
}

func mixRow(t num.Type) *op.Row {
	// Further out, the specification's own formula misses the bound.
	limit := number(t, 1024)
	r := commonRow("mix", t, 3, "a + (b - a) * c. Unspecified unless 0 <= c <= 1.",
		func(x op.Args) uint64 {
			return softfloat.FMA(t, num.RTE, softfloat.Sub(t, num.RTE, x[1], x[0]), x[2], x[0])
		}, op.Rule{})
	tolerate(r, "within 1e-3, where |a| and |b| are at most 1024", 1e-3,
		func(x op.Args) op.Bound { // five times HALF_EPSILON, and two steps that may be flushed
			return op.Bound{Absolute: float64(5*0x1p-10*t.Float64(max(t.Abs(x[0]), t.Abs(x[1])))) + 0x1p-13}
		},
		func(x op.Args) bool { return t.Abs(x[0]) <= limit && t.Abs(x[1]) <= limit },
		func(x op.Args) bool { return coarse(t, x[0]) && coarse(t, x[1]) && coarse(t, x[2]) },
		func(a, b, c float64) float64 { return a + float64((b-a)*c) })
	r.Domain, r.Inputs = func(x op.Args) bool { return x[2] <= t.One() || t.IsZero(x[2]) }, inputs.Blend
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Fma, ptx.RN, lower.Type(t))(b.Op(ptx.Sub, ptx.RN, lower.Type(t))(x[1], x[0]), x[2], x[0])
	}
	return r
}

func smoothstepRow(t num.Type) *op.Row {
	minusTwo, three, least, most := number(t, -2), number(t, 3), number(t, 0x1p-60), number(t, 0x1p60)
	if t == num.Half {
		least, most = number(t, 0x1p-4), number(t, 0x1p14)
	}
	span := func(a, b uint64) uint64 { return softfloat.Sub(t, num.RTE, b, a) }
	// Further out, the differences in the specification's own formula overflow or vanish.
	inRange := func(x op.Args) bool {
		return max(t.Abs(x[0]), t.Abs(x[1]), t.Abs(x[2])) <= most && span(x[0], x[1]) >= least
	}
	r := commonRow("smoothstep", t, 3,
		"t*t * (3 - 2*t), where t is (c - a) / (b - a), clamped to 0 and 1. Unspecified unless a < b, and for NaN.",
		func(x op.Args) uint64 {
			a, b, c := x[0], x[1], x[2]
			s := clampFloat(t, softfloat.Div(t, num.RTE, span(a, c), span(a, b)), 0, t.One())
			return softfloat.Mul(t, num.RTE, softfloat.Mul(t, num.RTE, s, s),
				softfloat.FMA(t, num.RTE, minusTwo, s, three))
		}, op.Rule{})
	tolerate(r, "within 1e-5, where the operands and b - a lie within 2^60 and 2^-60", 1e-5,
		op.Bound{Absolute: 8 * 0x1p-10}.Always(), inRange,
		func(x op.Args) bool {
			a, b, c := x[0], x[1], x[2]
			dyadic := coarse(t, a) && coarse(t, b) && coarse(t, c) && span(a, b)%t.MinNormal() == 0 &&
				span(a, b) <= number(t, 16)
			return inRange(x) && (dyadic || !less(t, a, c) || !less(t, c, b))
		},
		func(a, b, c float64) float64 {
			s := min(max((c-a)/(b-a), 0), 1)
			return s * s * (3 - 2*s)
		})
	r.Domain, r.Inputs = func(x op.Args) bool { return less(t, x[0], x[1]) && !t.IsNaN(x[2]) }, inputs.Threshold
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		do := func(opcode ptx.Opcode, x ...ptx.Operand) ptx.Reg { return b.Op(opcode, ptx.RN, lower.Type(t))(x...) }
		s := b.Op(ptx.Cvt, ptx.Sat, lower.Type(t), lower.Type(t))(do(ptx.Div, do(ptx.Sub, x[2], x[0]),
			do(ptx.Sub, x[1], x[0])))
		return do(ptx.Mul, do(ptx.Mul, s, s), do(ptx.Fma, lower.Literal(t, minusTwo), s, lower.Literal(t, three)))
	}
	return r
}
