package libm

import (
	"math"
	"math/big"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

var floats = []num.Type{num.Half, num.Float, num.Double}

// function is one function of the package.
type function struct {
	name     string
	operands string // x for a float, n for an integer, and o for an order
	ours     func(t num.Type, a []float64) num.Real
}

func unary(name string, f func(num.Type, float64) num.Real) function {
	return function{name, "x", func(t num.Type, a []float64) num.Real { return f(t, a[0]) }}
}

func binary(name string, f func(num.Type, float64, float64) num.Real) function {
	return function{name, "xx", func(t num.Type, a []float64) num.Real { return f(t, a[0], a[1]) }}
}

func norm(name, operands string, f func(num.Type, ...float64) num.Real) function {
	return function{name, operands, func(t num.Type, a []float64) num.Real { return f(t, a...) }}
}

var functions = []function{
	unary("acos", Acos),
	unary("acosh", Acosh),
	unary("acospi", Acospi),
	unary("asin", Asin),
	unary("asinh", Asinh),
	unary("asinpi", Asinpi),
	unary("atan", Atan),
	unary("atanh", Atanh),
	unary("atanpi", Atanpi),
	unary("cbrt", Cbrt),
	unary("rcbrt", Rcbrt),
	unary("rsqrt", Rsqrt),
	unary("cos", Cos),
	unary("cosh", Cosh),
	unary("cospi", Cospi),
	unary("sin", Sin),
	unary("sinh", Sinh),
	unary("sinpi", Sinpi),
	unary("tan", Tan),
	unary("tanh", Tanh),
	unary("tanpi", Tanpi),
	unary("exp", Exp),
	unary("exp2", Exp2),
	unary("exp10", Exp10),
	unary("expm1", Expm1),
	unary("log", Log),
	unary("log2", Log2),
	unary("log10", Log10),
	unary("log1p", Log1p),
	unary("erf", Erf),
	unary("erfc", Erfc),
	unary("erfcx", Erfcx),
	unary("erfinv", Erfinv),
	unary("erfcinv", Erfcinv),
	unary("normcdf", Normcdf),
	unary("normcdfinv", Normcdfinv),
	unary("lgamma", Lgamma),
	unary("tgamma", Tgamma),
	unary("j0", J0),
	unary("j1", J1),
	unary("y0", Y0),
	unary("y1", Y1),
	unary("i0", I0),
	unary("i1", I1),
	binary("atan2", Atan2),
	binary("atan2pi", Atan2pi),
	binary("pow", Pow),
	{"powr", "xx", func(t num.Type, a []float64) num.Real { return Powr(t, a[0], a[1]) }},
	{"pown", "xn", func(t num.Type, a []float64) num.Real { return Pown(t, a[0], int(a[1])) }},
	{"rootn", "xn", func(t num.Type, a []float64) num.Real { return Rootn(t, a[0], int(a[1])) }},
	{"jn", "ox", func(t num.Type, a []float64) num.Real { return Jn(t, int(a[0]), a[1]) }},
	{"yn", "ox", func(t num.Type, a []float64) num.Real { return Yn(t, int(a[0]), a[1]) }},
	norm("hypot", "xx", Norm),
	norm("rhypot", "xx", Rnorm),
	norm("norm4d", "xxxx", Norm),
	norm("rnorm3d", "xxx", Rnorm),
}

func named(name string) function {
	return functions[slices.IndexFunc(functions, func(f function) bool { return f.name == name })]
}

func bigOf(x float64) *big.Float {
	if math.IsNaN(x) {
		return nil
	}
	return big.NewFloat(x)
}

func scaled(x *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(x, n) }
func wide(prec int) *big.Float              { return new(big.Float).SetPrec(uint(prec)) }
