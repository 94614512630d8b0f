package intrinsics

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/libm"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// The math library. Each function is correctly rounded, to nearest with ties to even. Special
// cases follow C99's Annex F, OpenCL C's "Edge Case Behavior" and CUDA's Math API.

func nearest[F AnyFloat](exact num.Real) F {
	return fromBits[F](softfloat.FromReal(typeOf[F](), num.RTE, exact))
}

func value[F AnyFloat](x F) float64 { return typeOf[F]().Float64(toBits(x)) }

func values[F AnyFloat](x []F) (all []float64) {
	for _, x := range x {
		all = append(all, value(x))
	}
	return all
}

func of[F AnyFloat](f func(num.Type, float64) num.Real, x F) F {
	return nearest[F](f(typeOf[F](), value(x)))
}

func of2[F AnyFloat](f func(num.Type, float64, float64) num.Real, x, y F) F {
	return nearest[F](f(typeOf[F](), value(x), value(y)))
}

// Acos returns the arc cosine of x.
func Acos[F AnyFloat](x F) F { return of(libm.Acos, x) }

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh[F AnyFloat](x F) F { return of(libm.Acosh, x) }

// Acospi returns Acos(x) / pi.
func Acospi[F AnyFloat](x F) F { return of(libm.Acospi, x) }

// Asin returns the arc sine of x.
func Asin[F AnyFloat](x F) F { return of(libm.Asin, x) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh[F AnyFloat](x F) F { return of(libm.Asinh, x) }

// Asinpi returns Asin(x) / pi.
func Asinpi[F AnyFloat](x F) F { return of(libm.Asinpi, x) }

// Atan returns the arc tangent of x.
func Atan[F AnyFloat](x F) F { return of(libm.Atan, x) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh[F AnyFloat](x F) F { return of(libm.Atanh, x) }

// Atanpi returns Atan(x) / pi.
func Atanpi[F AnyFloat](x F) F { return of(libm.Atanpi, x) }

// Cbrt returns the cube root of x.
func Cbrt[F AnyFloat](x F) F { return of(libm.Cbrt, x) }

// Rcbrt returns 1 / Cbrt(x).
func Rcbrt[F AnyFloat](x F) F { return of(libm.Rcbrt, x) }

// Rsqrt returns one over the square root of x. That of -0 is negative infinity.
func Rsqrt[F AnyFloat](x F) F { return of(libm.Rsqrt, x) }

// Cos returns the cosine of x.
func Cos[F AnyFloat](x F) F { return of(libm.Cos, x) }

// Cosh returns the hyperbolic cosine of x.
func Cosh[F AnyFloat](x F) F { return of(libm.Cosh, x) }

// Cospi returns Cos(pi * x). Its zeros are +0.
func Cospi[F AnyFloat](x F) F { return of(libm.Cospi, x) }

// Sin returns the sine of x.
func Sin[F AnyFloat](x F) F { return of(libm.Sin, x) }

// Sinh returns the hyperbolic sine of x.
func Sinh[F AnyFloat](x F) F { return of(libm.Sinh, x) }

// Sinpi returns Sin(pi * x). Its zeros have the sign of x.
func Sinpi[F AnyFloat](x F) F { return of(libm.Sinpi, x) }

// Tan returns the tangent of x.
func Tan[F AnyFloat](x F) F { return of(libm.Tan, x) }

// Tanh returns the hyperbolic tangent of x.
func Tanh[F AnyFloat](x F) F { return of(libm.Tanh, x) }

// Tanpi returns Tan(pi * x), which is infinite halfway between whole numbers.
func Tanpi[F AnyFloat](x F) F { return of(libm.Tanpi, x) }

// Exp returns e to the power x.
func Exp[F AnyFloat](x F) F { return of(libm.Exp, x) }

// Exp2 returns 2 to the power x.
func Exp2[F AnyFloat](x F) F { return of(libm.Exp2, x) }

// Exp10 returns 10 to the power x.
func Exp10[F AnyFloat](x F) F { return of(libm.Exp10, x) }

// Expm1 returns Exp(x) - 1.
func Expm1[F AnyFloat](x F) F { return of(libm.Expm1, x) }

// Log returns the natural logarithm of x.
func Log[F AnyFloat](x F) F { return of(libm.Log, x) }

// Log2 returns the logarithm of x to base 2.
func Log2[F AnyFloat](x F) F { return of(libm.Log2, x) }

// Log10 returns the logarithm of x to base 10.
func Log10[F AnyFloat](x F) F { return of(libm.Log10, x) }

// Log1p returns Log(1 + x).
func Log1p[F AnyFloat](x F) F { return of(libm.Log1p, x) }

// Erf returns the error function of x.
func Erf[F AnyFloat](x F) F { return of(libm.Erf, x) }

// Erfc returns 1 - Erf(x).
func Erfc[F AnyFloat](x F) F { return of(libm.Erfc, x) }

// Erfcx returns Exp(x*x) * Erfc(x).
func Erfcx[F AnyFloat](x F) F { return of(libm.Erfcx, x) }

// Erfinv returns the inverse of Erf.
func Erfinv[F AnyFloat](x F) F { return of(libm.Erfinv, x) }

// Erfcinv returns the inverse of Erfc.
func Erfcinv[F AnyFloat](x F) F { return of(libm.Erfcinv, x) }

// Normcdf returns the standard normal distribution's probability of a value below x.
func Normcdf[F AnyFloat](x F) F { return of(libm.Normcdf, x) }

// Normcdfinv returns the inverse of Normcdf.
func Normcdfinv[F AnyFloat](x F) F { return of(libm.Normcdfinv, x) }

// Tgamma returns the gamma function of x.
func Tgamma[F AnyFloat](x F) F { return of(libm.Tgamma, x) }

// J0 returns the Bessel function of the first kind, of order 0.
func J0[F AnyFloat](x F) F { return of(libm.J0, x) }

// J1 returns the Bessel function of the first kind, of order 1.
func J1[F AnyFloat](x F) F { return of(libm.J1, x) }

// Y0 returns the Bessel function of the second kind, of order 0.
func Y0[F AnyFloat](x F) F { return of(libm.Y0, x) }

// Y1 returns the Bessel function of the second kind, of order 1.
func Y1[F AnyFloat](x F) F { return of(libm.Y1, x) }

// I0 returns the modified Bessel function of the first kind, of order 0.
func I0[F AnyFloat](x F) F { return of(libm.I0, x) }

// I1 returns the modified Bessel function of the first kind, of order 1.
func I1[F AnyFloat](x F) F { return of(libm.I1, x) }

// Lgamma returns the logarithm of |Tgamma(x)|, and the sign of Tgamma(x), which is 0 at a pole and for NaN.
func Lgamma[F AnyFloat](x F) (F, int) { return of(libm.Lgamma, x), libm.GammaSign(value(x)) }

// Atan2 returns the angle of the point (x, y).
func Atan2[F AnyFloat](y, x F) F { return of2(libm.Atan2, y, x) }

// Atan2pi returns Atan2(y, x) / pi.
func Atan2pi[F AnyFloat](y, x F) F { return of2(libm.Atan2pi, y, x) }

// Pow returns x to the power y. It is 1 if x is 1 or y is 0, even if the other is NaN.
func Pow[F AnyFloat](x, y F) F { return of2(libm.Pow, x, y) }

// Powr returns Exp(y * Log(x)), which is NaN for a negative x.
func Powr[F AnyFloat](x, y F) F { return of2(libm.Powr, x, y) }

// Pown returns x to the power n.
func Pown[F AnyFloat](x F, n int32) F { return nearest[F](libm.Pown(typeOf[F](), value(x), int(n))) }

// Rootn returns x to the power 1/n.
func Rootn[F AnyFloat](x F, n int32) F { return nearest[F](libm.Rootn(typeOf[F](), value(x), int(n))) }

// Jn returns the Bessel function of the first kind, of an order from 0 to 128. It is NaN for any other order.
func Jn[F AnyFloat](n int32, x F) F { return nearest[F](libm.Jn(typeOf[F](), int(n), value(x))) }

// Yn returns the Bessel function of the second kind, of an order from 0 to 128. It is NaN for any other order.
func Yn[F AnyFloat](n int32, x F) F { return nearest[F](libm.Yn(typeOf[F](), int(n), value(x))) }

// Norm returns the square root of the sum of the squares; of two operands, that is hypot.
// It is infinite if an operand is, even if another is NaN.
func Norm[F AnyFloat](x ...F) F { return nearest[F](libm.Norm(typeOf[F](), values(x)...)) }

// Rnorm returns 1 / Norm(x...).
func Rnorm[F AnyFloat](x ...F) F { return nearest[F](libm.Rnorm(typeOf[F](), values(x)...)) }
