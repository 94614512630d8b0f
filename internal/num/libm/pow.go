package libm

import (
	"cmp"
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num"
)

// power is x^(p/q), where q is a positive integer.
type power struct{ x, p, q float64 }

func (c *calc[T]) power(a power) T {
	var log T
	switch a.x {
	case 2:
		log = c.ln2
	case 10:
		log = c.ln10
	default:
		log = c.logOf(a.x)
	}
	if a.q != 1 {
		log = log.div(c.of(a.q))
	}
	return c.exp(log.mul(c.of(a.p)))
}

// value takes an x that is not negative, and a p that is not zero. Neither is NaN.
func (a power) value(t num.Type) num.Real {
	switch {
	case a.x == 1:
		return exact(1)
	case a.x == 0 || a.x == inf || !finite(a.p):
		return exact(max(a.way()*inf, 0))
	case tiny(a.p * 1024): // No logarithm is that great.
		return near(1, a.way())
	}
	return evaluate(t, a, plain.power, quick.power, precise.power, a.compare)
}

// way is 1 if the power is above one, and -1 if it is below.
func (a power) way() float64 { return math.Copysign(1, (a.x-1)*a.p) }

// compare knows every case where the power is a breakpoint. With p/q in lowest terms, the odd
// parts of x and of the point are then r^q and r^p. So either r is 1, or p and q are below 35.
func (a power) compare(point fast) (int, bool) {
	pointTop := point.top()
	bare := point.lo == 0 && isPowerOfTwo(point.hi)
	switch {
	case bare && pointTop == 1:
		return int(a.way()), true
	case bare && isPowerOfTwo(a.x):
		// The sign of a fused product and sum is exact.
		return cmp.Compare(math.FMA(float64(number(a.x).top()-1), a.p, -float64(pointTop-1)*a.q), 0), true
	}
	p, q := a.p, a.q
	for !isInteger(p) && q < 35 {
		p, q = p*2, q*2
	}
	if math.Abs(p) >= 35 || q >= 35 {
		return 0, false
	}
	left, right := raised(big.NewFloat(a.x), int(math.Abs(p))), raised(point.big(), int(q))
	if p < 0 {
		left, right = big.NewFloat(1), unrounded().Mul(left, right)
	}
	return left.Cmp(right), true
}

// unrounded returns a zero that is long enough for every sum and product that a comparer forms.
func unrounded() *big.Float { return new(big.Float).SetPrec(1 << 14) }

// big returns the midpoint.
func (x fast) big() *big.Float {
	sum := unrounded().Add(big.NewFloat(x.hi), big.NewFloat(x.lo))
	return sum.SetMantExp(sum, x.exp)
}

func raised(x *big.Float, n int) *big.Float {
	product := unrounded().SetInt64(1)
	for range n {
		product.Mul(product, x)
	}
	return product
}

// oddIf gives r the sign of x if odd is true.
func oddIf(odd bool, r num.Real, x float64) num.Real {
	if odd {
		return timesSign(r, x)
	}
	return r
}

// Pow returns x^y.
func Pow(t num.Type, x, y float64) num.Real {
	switch {
	case y == 0 || x == 1:
		return exact(1)
	case math.IsNaN(x) || math.IsNaN(y) || x < 0 && finite(x) && !isInteger(y):
		return nan
	}
	return oddIf(isOdd(y), power{math.Abs(x), y, 1}.value(t), x)
}

// Powr returns x^y as e^(y log x), so it is NaN for a negative x and wherever that product is.
func Powr(t num.Type, x, y float64) num.Real {
	if !(x >= 0) || x == 1 && !finite(y) || y == 0 && (x == 0 || x == inf) {
		return nan
	}
	return Pow(t, math.Abs(x), y)
}

// Pown returns x^n. n has at most 53 bits.
func Pown(t num.Type, x float64, n int) num.Real { return Pow(t, x, float64(n)) }

// Rootn returns x^(1/n). n has at most 53 bits.
func Rootn(t num.Type, x float64, n int) num.Real {
	if n == 0 || math.IsNaN(x) || x < 0 && n%2 == 0 {
		return nan
	}
	return oddIf(n%2 != 0, power{math.Abs(x), math.Copysign(1, float64(n)), math.Abs(float64(n))}.value(t), x)
}

// Cbrt returns the cube root.
func Cbrt(t num.Type, x float64) num.Real { return Rootn(t, x, 3) }

// Rcbrt returns the reciprocal of the cube root.
func Rcbrt(t num.Type, x float64) num.Real { return Rootn(t, x, -3) }

// Rsqrt returns the reciprocal of the square root, which is -inf at -0.
func Rsqrt(t num.Type, x float64) num.Real { return timesSign(Rootn(t, x, -2), x) }
