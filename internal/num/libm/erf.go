package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// inTail reports whether erfc(x) is better had from its continued fraction than as 1 - erf(x).
func (c *calc[T]) inTail(x T) bool { return x.float() > math.Sqrt(float64(c.bits)/10) }

// scaledErf returns e^(x^2) * erf(x), from a series of positive terms.
func (c *calc[T]) scaledErf(x T) T {
	sum := c.sum(x.mul(x).scale(1), func(k float64) (float64, float64) { return 1, k + k + 1 })
	return sum.mul(x).scale(1).div(c.rootPi)
}

// erfcx returns e^(x^2) * erfc(x).
func (c *calc[T]) erfcx(x T) T {
	if !c.inTail(x) {
		return c.exp(x.mul(x)).mul(c.erfc(x))
	}
	// That is 1 / (sqrt(pi) * t[1]), where t[k] = x + (k/2) / t[k+1]. Each t[k] is within 1/x of
	// x + excess(k), the fixed point of its step, and the step shrinks an error by excess/t.
	rough := x.float()
	excess := func(k float64) float64 { return k / (rough + math.Sqrt(math.FMA(rough, rough, k+k))) }
	k := 1.0
	for err := number(1); err.top() > -c.bits; k++ {
		e := excess(k)
		err = fast{hi: err.hi * (e / (rough + e)), exp: err.exp}.normal()
	}
	t := x.add(c.of(excess(k))).widen(1 - x.top())
	for k--; k > 0; k-- {
		t = x.add(c.of(k / 2).div(t))
	}
	return c.one.div(t.mul(c.rootPi))
}

func (c *calc[T]) erfc(x T) T {
	switch {
	case c.inTail(x):
		return c.erfcx(x).div(c.exp(x.mul(x)))
	case c.inTail(x.neg()):
		return c.of(2).sub(c.erfc(x.neg()))
	}
	return c.one.sub(c.erf(x))
}

func (c *calc[T]) erf(x T) T {
	if c.inTail(x) {
		return c.one.sub(c.erfc(x))
	}
	return c.scaledErf(x).div(c.exp(x.mul(x)))
}

func (c *calc[T]) erfOf(x float64) T   { return c.erf(c.of(x)) }
func (c *calc[T]) erfcOf(x float64) T  { return c.erfc(c.of(x)) }
func (c *calc[T]) erfcxOf(x float64) T { return c.erfcx(c.of(x)) }
func (c *calc[T]) normcdf(x float64) T { return c.erfc(c.of(-x).div(c.of(2).sqrt())).scale(-1) }

// Erf returns the error function.
func Erf(t num.Type, x float64) num.Real {
	switch {
	case x == 0 || math.IsNaN(x):
		return exact(x)
	case !finite(x):
		return timesSign(exact(1), x)
	case math.Abs(x) > 7:
		return timesSign(near(1, -1), x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.erf, quick.erfOf, precise.erfOf, withinOne), x)
}

// Erfc returns 1 - erf(x).
func Erfc(t num.Type, x float64) num.Real {
	switch {
	case math.IsNaN(x):
		return nan
	case !finite(x):
		return exact(1 - math.Copysign(1, x))
	case tiny(x):
		return near(1, -x)
	case x < -7:
		return near(2, -1)
	}
	return evaluate(t, x, plain.erfc, quick.erfcOf, precise.erfcOf, nil)
}

// Erfcx returns e^(x^2) * erfc(x).
func Erfcx(t num.Type, x float64) num.Real {
	switch {
	case x == inf:
		return exact(0)
	case !finite(x):
		return exact(math.Abs(x))
	case tiny(x):
		return near(1, -x)
	}
	return evaluate(t, x, nil, quick.erfcxOf, precise.erfcxOf, nil)
}

// Normcdf returns the standard normal distribution function.
func Normcdf(t num.Type, x float64) num.Real {
	switch {
	case math.IsNaN(x):
		return nan
	case !finite(x):
		return exact(0.5 + math.Copysign(0.5, x))
	case tiny(x):
		return near(0.5, x)
	case x > 10:
		return near(1, -1)
	}
	return evaluate(t, x, plain.normcdf, quick.normcdf, precise.normcdf, nil)
}

// invert refines y to where e^(y^2) * (p - erf(y)), which is what miss returns, is zero.
func (c *calc[T]) invert(y T, miss func(y, growth T) T) T {
	for range 12 {
		// With d as Newton's step, the root is y + d + y*d^2 + (4y^2 + 1)/3 * d^3 + ...
		y = y.mid()
		d := miss(y, c.exp(y.mul(y))).mul(c.rootPi).scale(-1)
		rest := 3*d.top() + 2*max(y.top(), 0) + 2
		y = y.add(d).add(y.mul(d).mul(d))
		if rest < y.top()-c.bits {
			return y.widen(rest)
		}
	}
	return y.widen(y.top())
}

// erfinv takes an x in (0, 1).
func (c *calc[T]) erfinv(x float64) T {
	if x > 0.5 {
		return c.erfcinv(1 - x)
	}
	guess := c.of(x).mul(c.rootPi).mul(c.of(math.FMA(x*x, math.Pi/24, 0.5)))
	return c.invert(guess, func(y, growth T) T { return c.of(x).mul(growth).sub(c.scaledErf(y)) })
}

// erfcinv takes an x in (0, 1).
func (c *calc[T]) erfcinv(x float64) T {
	if x > 0.5 {
		return c.erfinv(1 - x)
	}
	// erfc(y) is within 6% of e^(-y^2) * 2/sqrt(pi) / (y + sqrt(y^2 + 4/pi)). Solve that by Newton's method.
	log := c.logOf(x).float()
	y := math.Sqrt(-log)
	for range 2 {
		root := math.Sqrt(math.FMA(y, y, 4/math.Pi))
		y -= (math.FMA(y, y, log) + c.logOf((y+root)*(math.SqrtPi/2)).float()) / (y + y + 1/root)
	}
	return c.invert(c.of(y), func(y, growth T) T { return c.erfcx(y).sub(c.of(x).mul(growth)) })
}

func (c *calc[T]) normcdfinv(twice float64) T { return c.erfcinv(twice).mul(c.of(2).sqrt()) }

// Erfinv returns the inverse of [Erf].
func Erfinv(t num.Type, x float64) num.Real {
	switch {
	case !(math.Abs(x) <= 1):
		return nan
	case math.Abs(x) == 1:
		return exact(x * inf)
	case x == 0:
		return exact(x)
	}
	return timesSign(evaluate(t, math.Abs(x), nil, quick.erfinv, precise.erfinv, nil), x)
}

// Erfcinv returns the inverse of [Erfc]. It is +0 at 1.
func Erfcinv(t num.Type, x float64) num.Real {
	return quantile(t, x, 1-x, quick.erfcinv, precise.erfcinv)
}

// Normcdfinv returns the inverse of [Normcdf]. It is +0 at 1/2.
func Normcdfinv(t num.Type, x float64) num.Real {
	return quantile(t, x+x, x-0.5, quick.normcdfinv, precise.normcdfinv)
}

// quantile evaluates a function on [0, 2] whose magnitude is symmetric about its zero at 1.
func quantile(t num.Type, x, sign float64, first func(quick, float64) fast, then func(precise, float64) slow) num.Real {
	x = min(x, 2-x)
	switch {
	case !(x >= 0):
		return nan
	case x == 0:
		return timesSign(exact(inf), sign)
	case x == 1:
		return exact(0)
	}
	return timesSign(evaluate(t, x, nil, first, then, nil), sign)
}
