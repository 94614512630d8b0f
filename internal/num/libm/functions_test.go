package libm

import (
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num"
)

var floats = []num.Type{num.Half, num.Float, num.Double}

// function is one function of the package, and the same function by way of MPFR.
type function struct {
	name     string
	operands string // x for a float, n for an integer, and o for an order
	ours     func(t num.Type, a []float64) num.Real
	theirs   oracle
}

func unary(name string, f func(num.Type, float64) num.Real, theirs oracle) function {
	return function{name, "x", func(t num.Type, a []float64) num.Real { return f(t, a[0]) }, theirs}
}

func binary(name string, f func(num.Type, float64, float64) num.Real) function {
	return function{name, "xx", func(t num.Type, a []float64) num.Real { return f(t, a[0], a[1]) }, direct(name)}
}

func norm(name, operands string, f func(num.Type, ...float64) num.Real, root string) function {
	return function{name, operands, func(t num.Type, a []float64) num.Real { return f(t, a...) }, rootOfSquares(root)}
}

var functions = []function{
	unary("acos", Acos, direct("acos")),
	unary("acosh", Acosh, direct("acosh")),
	unary("acospi", Acospi, direct("acospi")),
	unary("asin", Asin, direct("asin")),
	unary("asinh", Asinh, direct("asinh")),
	unary("asinpi", Asinpi, direct("asinpi")),
	unary("atan", Atan, direct("atan")),
	unary("atanh", Atanh, direct("atanh")),
	unary("atanpi", Atanpi, direct("atanpi")),
	unary("cbrt", Cbrt, direct("cbrt")),
	unary("rcbrt", Rcbrt, func(a []float64) *big.Float { return mpfr("rootn_si", places, a[0], -3) }),
	unary("rsqrt", Rsqrt, rsqrtOracle),
	unary("cos", Cos, direct("cos")),
	unary("cosh", Cosh, direct("cosh")),
	unary("cospi", Cospi, direct("cospi")),
	unary("sin", Sin, direct("sin")),
	unary("sinh", Sinh, direct("sinh")),
	unary("sinpi", Sinpi, direct("sinpi")),
	unary("tan", Tan, direct("tan")),
	unary("tanh", Tanh, direct("tanh")),
	unary("tanpi", Tanpi, direct("tanpi")),
	unary("exp", Exp, direct("exp")),
	unary("exp2", Exp2, direct("exp2")),
	unary("exp10", Exp10, direct("exp10")),
	unary("expm1", Expm1, direct("expm1")),
	unary("log", Log, direct("log")),
	unary("log2", Log2, direct("log2")),
	unary("log10", Log10, direct("log10")),
	unary("log1p", Log1p, direct("log1p")),
	unary("erf", Erf, direct("erf")),
	unary("erfc", Erfc, direct("erfc")),
	unary("erfcx", Erfcx, erfcxOracle),
	unary("erfinv", Erfinv, erfinvOracle),
	unary("erfcinv", Erfcinv, erfcinvOracle),
	unary("normcdf", Normcdf, normcdfOracle),
	unary("normcdfinv", Normcdfinv, normcdfinvOracle),
	unary("lgamma", Lgamma, func(a []float64) *big.Float { return mpfr("lgamma", places, new(int32), a[0]) }),
	unary("tgamma", Tgamma, direct("gamma")),
	unary("j0", J0, direct("j0")),
	unary("j1", J1, func(a []float64) *big.Float { return jnOracle([]float64{1, a[0]}) }),
	unary("y0", Y0, direct("y0")),
	unary("y1", Y1, direct("y1")),
	unary("i0", I0, modifiedBessel(0)),
	unary("i1", I1, modifiedBessel(1)),
	binary("atan2", Atan2),
	binary("atan2pi", Atan2pi),
	binary("pow", Pow),
	{"powr", "xx", func(t num.Type, a []float64) num.Real { return Powr(t, a[0], a[1]) }, powrOracle},
	{"pown", "xn", func(t num.Type, a []float64) num.Real { return Pown(t, a[0], int(a[1])) },
		func(a []float64) *big.Float { return mpfr("pow_si", places, a[0], int(a[1])) }},
	{"rootn", "xn", func(t num.Type, a []float64) num.Real { return Rootn(t, a[0], int(a[1])) },
		func(a []float64) *big.Float { return mpfr("rootn_si", places, a[0], int(a[1])) }},
	{"jn", "ox", func(t num.Type, a []float64) num.Real { return Jn(t, int(a[0]), a[1]) }, jnOracle},
	{"yn", "ox", func(t num.Type, a []float64) num.Real { return Yn(t, int(a[0]), a[1]) }, ynOracle},
	norm("hypot", "xx", Norm, "sqrt"),
	norm("rhypot", "xx", Rnorm, "rec_sqrt"),
	norm("norm4d", "xxxx", Norm, "sqrt"),
	norm("rnorm3d", "xxx", Rnorm, "rec_sqrt"),
}

var negativeZero = math.Copysign(0, -1)
