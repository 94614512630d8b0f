package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// stirlingCoefficients returns B[2k] / (2k * (2k-1)) from k = 1. It gets the Bernoulli numbers
// from the tangent numbers, by Brent and Harvey's recurrence, in which nothing cancels.
func (c *calc[T]) stirlingCoefficients() []T {
	t := make([]T, c.bits/4)
	t[0] = c.one
	for k := 1; k < len(t); k++ {
		t[k] = t[k-1].mul(c.of(float64(k)))
	}
	for k := 1; k < len(t); k++ {
		for j := k; j < len(t); j++ {
			t[j] = t[j-1].mul(c.of(float64(j - k))).add(t[j].mul(c.of(float64(j - k + 2))))
		}
	}
	for k := range t {
		power := c.one.scale(2*k + 2)
		t[k] = t[k].div(power.mul(power.sub(c.one)).mul(c.of(float64((2*k + 1) * (1 - k%2*2)))))
	}
	return t
}

// stirlingSum returns log(gamma(x) * divisor), and that divisor, for a positive x.
func (c *calc[T]) stirlingSum(x T) (log, divisor T) {
	divisor = c.one
	for ; x.float() < float64(c.bits)/5; x = x.add(c.one) {
		divisor = divisor.mul(x)
	}
	// What Stirling's series leaves out is less than its next term.
	power := c.one.div(x)
	step := power.mul(power)
	sum, term := c.log(c.pi.scale(1)).scale(-1), c.one
	for _, coefficient := range c.stirling() {
		term = coefficient.mul(power)
		if term.top() < -c.bits-6 {
			break
		}
		sum, power = sum.add(term), power.mul(step)
	}
	return x.sub(c.of(0.5)).mul(c.log(x)).sub(x).add(sum.widen(term.top())), divisor
}

// gammaParts returns log and factor, where |gamma(x)| = e^log * factor.
func (c *calc[T]) gammaParts(x float64) (log, factor T) {
	if x > 0 {
		log, divisor := c.stirlingSum(c.of(x))
		return log, c.one.div(divisor)
	}
	// gamma(x) * gamma(1-x) = pi / sin(pi * x)
	log, divisor := c.stirlingSum(c.one.sub(c.of(x)))
	_, fraction := math.Modf(-x)
	return log.neg(), c.pi.mul(divisor).div(c.sinpi(fraction))
}

func (c *calc[T]) lgamma(x float64) T {
	log, factor := c.gammaParts(x)
	return log.add(c.log(factor))
}

func (c *calc[T]) tgamma(x float64) T {
	log, factor := c.gammaParts(x)
	return c.exp(log).mul(factor)
}

// GammaSign returns the sign of gamma(x), or 0 where it has none: at its poles, at -inf and at NaN.
func GammaSign(x float64) int {
	switch {
	case x > 0:
		return 1
	case math.IsNaN(x) || isInteger(x):
		return 0
	case isOdd(math.Floor(x)):
		return -1
	}
	return 1
}

// Lgamma returns log |gamma(x)|.
func Lgamma(t num.Type, x float64) num.Real {
	switch {
	case math.IsNaN(x):
		return nan
	case x == inf || GammaSign(x) == 0:
		return exact(inf)
	case x == 1 || x == 2:
		return exact(0)
	}
	return evaluate(t, x, plain.lgamma, quick.lgamma, precise.lgamma, nil)
}

// Tgamma returns gamma(x).
func Tgamma(t num.Type, x float64) num.Real {
	switch {
	case x == 0 || x == inf:
		return timesSign(exact(inf), x)
	case GammaSign(x) == 0:
		return nan
	case tiny(x) && isPowerOfTwo(x):
		return beside(number(1).div(number(x)), -1)
	case isInteger(x) && x <= 23: // Greater factorials have more than 55 bits.
		factorial := 1.0
		for k := 2.0; k < x; k++ {
			factorial *= k
		}
		return exact(factorial)
	}
	return timesSign(evaluate(t, x, plain.tgamma, quick.tgamma, precise.tgamma, nil), float64(GammaSign(x)))
}
