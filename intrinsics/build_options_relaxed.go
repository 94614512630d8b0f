package intrinsics

// OpenCL C's table "ULP Values for Single-Precision Built-in Math Functions With Unsafe Math Optimizations".

import (
	"math"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/libm"
	"github.com/bitexact/bitexact/internal/op"
)

// relaxation is a row of that table. Where the table offers a formula beside a bound, either may be used. The
// bound here then also covers what the formula can lose, if each of its steps has the error that the table gives it.
type relaxation struct {
	text string
	// domain, if set, holds where the error has a bound.
	domain op.Domain
	// bound, if set, is given the operands, and the op's bound in ulp without the options.
	bound func(x op.Args, usual float64) op.Bound
}

func (row relaxation) apply(r *op.Rule, _ op.Env) {
	r.Text, r.Clause = row.text+", under unsafe math optimizations", `OpenCL C, "Relative Error as ULPs"`
	if row.domain != nil {
		r.Narrow(row.domain)
	}
	if usual := r.Bound(nil).ULP; row.bound != nil {
		r.Bound = func(x op.Args) op.Bound { return row.bound(x, usual) }
	}
}

const (
	// loose is the bound in ulp of a function that is not derived from others.
	loose = 8192
	// sineError and logError are the absolute errors of sin and cos, and of the logarithms from 0.5 to 2.
	sineError, logError = 0x1p-11, 0x1p-21
)

func relaxedBounds() map[op.Key]relaxation {
	fixed := func(b op.Bound) func(op.Args, float64) op.Bound { return func(op.Args, float64) op.Bound { return b } }
	upTo := func(most float64) op.Domain { return sized(0, 0, most) }
	quotient := func(x op.Args) bool { return sized(0, 0x1p-62, 0x1p62)(x) && sized(1, 0x1p-62, 0x1p62)(x) }
	plain := relaxation{"within 8192 ulp", nil, fixed(op.Bound{ULP: loose})}
	// The last step of these is a logarithm near 1, or a subtraction of 1.
	nearOne := relaxation{
		"within 8192 ulp, or the 2^-20 that its formula can lose", nil,
		fixed(op.Bound{ULP: loose, Absolute: 2 * logError}),
	}
	sine := relaxation{"within 2^-11", upTo(math.Pi), fixed(op.Bound{Absolute: sineError})}
	within := func(domain op.Domain, row relaxation) relaxation { row.domain = domain; return row }

	const division = "within 2.5 ulp, or 3 in the embedded profile"
	all := map[op.Key]relaxation{
		onFloat("rcp").In(num.RTE): {division, sized(0, 0x1p-126, 0x1p126), nil},
		onFloat("div").In(num.RTE): {division, quotient, nil},
	}
	for functions, row := range map[string]relaxation{
		"fdivide":        {division, quotient, nil},
		"acos asin atan": {"within 4096 ulp", nil, fixed(op.Bound{ULP: loose / 2})},

		"acospi asinpi atanpi atanh cbrt rootn": plain,

		"atan2": within(quotient, plain),
		"atan2pi": {
			"within 8192 ulp, or the 10433 of its formula", quotient,
			fixed(op.Bound{ULP: math.Ceil(loose*4/math.Pi) + 2}),
		},
		"cosh sinh": within(upTo(88), plain),
		"tanh":      within(upTo(42), plain), // further out, its formula divides by more than 2^62

		"expm1 log1p": nearOne,
		"acosh":       within(upTo(0x1p63), nearOne), // further out, its formula overflows
		"asinh":       {"within 8192 ulp, or what its formula can lose", asinhHolds, asinhBound},

		"sin cos sincos":       sine,
		"sinpi cospi sincospi": within(upTo(1), sine),
		"tan":                  tangent(libm.Tan, upTo(math.Pi), sineError),
		"tanpi":                tangent(libm.Tanpi, upTo(1), sineError+0x1p-20), // a * pi is rounded

		"exp exp2": {"within 3 + floor(|2 a|) ulp, or one more in the embedded profile", nil,
			func(x op.Args, usual float64) op.Bound {
				return op.Bound{ULP: usual + math.Floor(2*size(x[0]))}
			}},
		"log log2 log10": {"within 2^-21 from 0.5 to 2, and elsewhere 3 ulp, or 4 in the embedded profile", nil,
			func(x op.Args, usual float64) op.Bound {
				if sized(0, 0.5, 2)(x) {
					return op.Bound{Absolute: logError}
				}
				return op.Bound{ULP: usual}
			}},
		"exp10": {"within 8192 ulp, or what its formula can lose", nil, func(x op.Args, _ float64) op.Bound {
			return afterExp2(4 * size(x[0]))
		}},
		"pow powr": power(size, 0x1p24),
		"pown":     power(func(n uint64) float64 { return math.Abs(float64(int32(n))) }, math.Inf(1)),
	} {
		for function := range strings.FieldsSeq(functions) {
			all[onFloat(function)] = row
		}
	}
	return all
}

func asinhHolds(x op.Args) bool { return size(x[0]) <= 0x1p63 && num.Float.Float64(x[0]) > -512 }

// asinhBound covers log(a + sqrt(a*a + 1)). For a negative a the sum cancels, and by -512 little is left of it.
func asinhBound(x op.Args, _ float64) op.Bound {
	a := min(num.Float.Float64(x[0]), 0)
	return op.Bound{ULP: loose, Absolute: 8 * logError * (1 + float64(a*a))}
}

// tangent covers sin(a) * (1 / cos(a)), given the error of each. It has no bound where that may cancel the cosine.
func tangent(f func(num.Type, float64) num.Real, domain op.Domain, each float64) relaxation {
	parts := func(x op.Args) (tan, cos float64) {
		tan = f(num.Float, num.Float.Float64(x[0])).Distance(0)
		return tan, 1 / math.Sqrt(1+float64(tan*tan))
	}
	return relaxation{
		"within 8192 ulp, or what sin(a) / cos(a) can lose",
		func(x op.Args) bool {
			if !domain(x) {
				return false
			}
			_, cos := parts(x)
			return cos > 2*each
		},
		func(x op.Args, _ float64) op.Bound {
			tan, cos := parts(x)
			// The last two roundings are within 1%.
			return op.Bound{ULP: loose, Absolute: 1.01 * each * (1 + tan) / (cos - each)}
		},
	}
}

// power covers exp2(b * log2(|a|)), given the magnitude of b, and the greatest one that a negative a may have.
func power(exponent func(uint64) float64, most float64) relaxation {
	nearOne := sized(0, 0.5, 2)
	return relaxation{
		"within 8192 ulp, or what exp2(b * log2(|a|)) can lose",
		func(x op.Args) bool {
			a, b := num.Float.Float64(x[0]), exponent(x[1])
			return (a != 0 || b != 0) && (a >= 0 || b <= most) && (!nearOne(x) || b*logError <= 1)
		},
		func(x op.Args, _ float64) op.Bound {
			_, exp := math.Frexp(size(x[0]))
			b := exponent(x[1])
			bound := afterExp2(b * float64(max(exp, 1-exp)))
			if nearOne(x) { // b multiplies the absolute error of the logarithm
				bound.Relative = float64(b*logError) + 0x1p-13
			}
			return bound
		},
	}
}

// afterExp2 covers a formula that ends in exp2 of up to some magnitude. That counts only far below the least float.
func afterExp2(most float64) op.Bound { return op.Bound{ULP: max(loose, 5+2*most)} }

func size(x uint64) float64 { return math.Abs(num.Float.Float64(x)) }

// sized holds where an operand's magnitude lies in a range.
func sized(operand int, low, high float64) op.Domain {
	return func(x op.Args) bool { return low <= size(x[operand]) && size(x[operand]) <= high }
}
