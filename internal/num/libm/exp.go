package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// exp returns e^x. Far outside every type's range, it returns a stand-in that is on no breakpoint.
func (c *calc[T]) exp(x T) T {
	rough := x.float()
	if math.Abs(rough) > 1<<16 {
		return c.ln2.scale(int(math.Copysign(1<<20, rough)))
	}
	// e^x = 2^k * e^r
	k := math.RoundToEven(rough / math.Ln2)
	r := x.sub(c.ln2.mul(c.of(k)))
	return c.one.add(r.mul(c.series(expSeries, r))).scale(int(k))
}

func (c *calc[T]) expm1(x T) T {
	if math.Abs(x.float()) < 0.34 {
		return x.mul(c.series(expSeries, x))
	}
	return c.exp(x).sub(c.one)
}

func (c *calc[T]) expOf(x float64) T   { return c.exp(c.of(x)) }
func (c *calc[T]) expm1Of(x float64) T { return c.expm1(c.of(x)) }

// Exp returns e^x.
func Exp(t num.Type, x float64) num.Real {
	switch {
	case x == -inf:
		return exact(0)
	case !finite(x):
		return exact(x)
	case tiny(x):
		return near(1, x)
	}
	return evaluate(t, x, plain.exp, quick.expOf, precise.expOf, nil)
}

// Exp2 returns 2^x.
func Exp2(t num.Type, x float64) num.Real { return Pow(t, 2, x) }

// Exp10 returns 10^x.
func Exp10(t num.Type, x float64) num.Real { return Pow(t, 10, x) }

// Expm1 returns e^x - 1.
func Expm1(t num.Type, x float64) num.Real {
	switch {
	case x == -inf:
		return exact(-1)
	case x == 0 || !finite(x):
		return exact(x)
	case tiny(x):
		return near(x, 1)
	case x < -51:
		return near(-1, 1)
	}
	return evaluate(t, x, plain.expm1, quick.expm1Of, precise.expm1Of, nil)
}

func (c *calc[T]) sinh(x float64) T {
	e := c.expm1Of(x)
	return e.add(e.div(e.add(c.one))).scale(-1)
}

func (c *calc[T]) cosh(x float64) T {
	e := c.expOf(x)
	return e.add(c.one.div(e)).scale(-1)
}

func (c *calc[T]) tanh(x float64) T {
	e := c.expm1Of(2 * x)
	return e.div(e.add(c.of(2)))
}

// Sinh returns the hyperbolic sine.
func Sinh(t num.Type, x float64) num.Real {
	switch {
	case x == 0 || !finite(x):
		return exact(x)
	case tiny(x * x):
		return near(x, x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.sinh, quick.sinh, precise.sinh, nil), x)
}

// Cosh returns the hyperbolic cosine.
func Cosh(t num.Type, x float64) num.Real {
	x = math.Abs(x)
	switch {
	case !finite(x):
		return exact(x)
	case tiny(x * x):
		return near(1, x)
	}
	return evaluate(t, x, plain.cosh, quick.cosh, precise.cosh, nil)
}

// Tanh returns the hyperbolic tangent.
func Tanh(t num.Type, x float64) num.Real {
	switch {
	case x == 0 || math.IsNaN(x):
		return exact(x)
	case !finite(x):
		return timesSign(exact(1), x)
	case tiny(x * x):
		return near(x, -x)
	case math.Abs(x) > 26:
		return timesSign(near(1, -1), x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.tanh, quick.tanh, precise.tanh, nil), x)
}
