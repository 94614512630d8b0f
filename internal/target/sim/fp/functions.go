package fp

import "math"

// These stand behind the approximate instructions. They use only operations that IEEE 754
// fixes, and never a product that Go could fuse with a sum, so every host gives the same bits.
// The series are good to some 48 bits, for results that keep at most 24.

// taylor returns the first n coefficients of a series from the formula for one.
func taylor(n int, coefficient func(k int) float64) []float64 {
	series := make([]float64, n)
	for k := range series {
		series[k] = coefficient(k)
	}
	return series
}

func factorial(n int) float64 {
	if n < 2 {
		return 1
	}
	return float64(n) * factorial(n-1)
}

var (
	expm1Series = taylor(13, func(k int) float64 { return 1 / factorial(k+1) })  // (e^x - 1)/x in x
	sinSeries   = taylor(8, func(k int) float64 { return 1 / factorial(2*k+1) }) // sin(x)/x in -x²
	cosSeries   = taylor(9, func(k int) float64 { return 1 / factorial(2*k) })   // cos(x) in -x²
	atanhSeries = taylor(10, func(k int) float64 { return 1 / float64(2*k+1) })  // atanh(x)/x in x²
)

func horner(series []float64, x float64) (sum float64) {
	for k := len(series) - 1; k >= 0; k-- {
		sum = math.FMA(sum, x, series[k])
	}
	return sum
}

// Sin returns the sine of x. Beyond 2^40 it is only some number from -1 to 1.
func Sin(x float64) float64 {
	if x == 0 {
		return x
	}
	return sine(x, 0)
}

// Cos returns the cosine of x, as well as Sin returns the sine.
func Cos(x float64) float64 { return sine(x, 1) }

// sine returns the sine of x plus some quarter turns.
func sine(x float64, quarters int64) float64 {
	const high, low = 0x1.921fb54442d18p0, math.Pi/2 - 0x1.921fb54442d18p0
	if !finite(x) {
		return math.NaN()
	} else if math.Abs(x) > 0x1p40 {
		x = math.Mod(x, 4*high)
	}
	k := math.RoundToEven(x / high)
	r := math.FMA(-k, low, math.FMA(-k, high, x))
	series, factor := sinSeries, r
	quarters += int64(k)
	if quarters&1 != 0 {
		series, factor = cosSeries, 1
	}
	if quarters&2 != 0 {
		factor = -factor
	}
	return float64(factor * horner(series, -r*r))
}

// Exp2 returns 2 to the power x, exactly for a whole x.
func Exp2(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	x = min(max(x, -1100), 1100)
	k := math.RoundToEven(x)
	r := (x - k) * math.Ln2
	return math.Ldexp(math.FMA(r, horner(expm1Series, r), 1), int(k))
}

// Log2 returns the binary logarithm of x, exactly for a power of two.
func Log2(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case !finite(x):
		return x
	}
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	s := (m - 1) / (m + 1) // ln m = 2 atanh s
	return math.FMA(2*math.Log2E*s, horner(atanhSeries, s*s), float64(e))
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	twice := float64(2 * min(math.Abs(x), 32))
	t := float64(twice * horner(expm1Series, twice))
	if twice > math.Ln2/2 {
		t = Exp2(float64(twice*math.Log2E)) - 1
	}
	return math.Copysign(t/(t+2), x)
}

// Rsqrt returns the reciprocal of the square root of a.
func Rsqrt(a float64) Exact {
	if a <= 0 || !finite(a) {
		return Exact{Near: 1 / math.Sqrt(a)}
	}
	_, e := math.Frexp(a)
	a = math.Ldexp(a, -(e &^ 1))
	// One step of Newton's method, on a residual 1 - ar² that keeps the whole of r².
	r := 1 / math.Sqrt(a)
	square := float64(r * r)
	step := float64(r * math.FMA(-a, math.FMA(r, r, -square), math.FMA(-a, square, 1)) / 2)
	near := r + step
	return Exact{math.Ldexp(near, -(e >> 1)), sign(step - (near - r))}
}
