package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// log returns the logarithm of a positive x.
func (c *calc[T]) log(x T) T {
	// x = 2^k * m, where m is in [3/4, 3/2]
	k := x.top()
	m := x.scale(-k)
	if m.float() < 0.75 {
		k, m = k-1, m.scale(1)
	}
	// log m = log a + 2 atanh((m-a) / (m+a))
	j := math.RoundToEven(m.float() * 64)
	a := c.of(j / 64)
	return c.ln2.mul(c.of(float64(k))).add(c.logs[int(j)]()).add(c.twiceAtanh(m.sub(a).div(m.add(a))))
}

func (c *calc[T]) twiceAtanh(r T) T { return r.mul(c.series(atanhSeries, r.mul(r))).scale(1) }

func (c *calc[T]) log1p(x T) T {
	if math.Abs(x.float()) < 1.0/128 {
		return c.twiceAtanh(x.div(x.add(c.of(2))))
	}
	return c.log(x.add(c.one))
}

func (c *calc[T]) logOf(x float64) T   { return c.log(c.of(x)) }
func (c *calc[T]) log2(x float64) T    { return c.logOf(x).div(c.ln2) }
func (c *calc[T]) log10(x float64) T   { return c.logOf(x).div(c.ln10) }
func (c *calc[T]) log1pOf(x float64) T { return c.log1p(c.of(x)) }

// Log returns the natural logarithm.
func Log(t num.Type, x float64) num.Real {
	return logarithm(t, x, plain.log, quick.logOf, precise.logOf)
}

// Log2 returns the logarithm to base 2.
func Log2(t num.Type, x float64) num.Real {
	if fraction, exp := math.Frexp(x); fraction == 0.5 {
		return exact(float64(exp - 1))
	}
	return logarithm(t, x, plain.log2, quick.log2, precise.log2)
}

// Log10 returns the logarithm to base 10.
func Log10(t num.Type, x float64) num.Real {
	for n, power := 1.0, 10.0; power <= x && x <= 1e22; n, power = n+1, power*10 { // A double holds no greater power.
		if power == x {
			return exact(n)
		}
	}
	return logarithm(t, x, plain.log10, quick.log10, precise.log10)
}

func logarithm(t num.Type, x float64, estimate func(plain, float64) float64, first func(quick, float64) fast,
	then func(precise, float64) slow) num.Real {
	switch {
	case !(x >= 0):
		return nan
	case x == 0:
		return exact(-inf)
	case x == 1:
		return exact(0)
	case x == inf:
		return exact(inf)
	}
	return evaluate(t, x, estimate, first, then, nil)
}

// Log1p returns log(1 + x).
func Log1p(t num.Type, x float64) num.Real {
	switch {
	case !(x >= -1):
		return nan
	case x == -1:
		return exact(-inf)
	case x == 0 || x == inf:
		return exact(x)
	case tiny(x):
		return near(x, -1)
	}
	return evaluate(t, x, plain.log1p, quick.log1pOf, precise.log1pOf, nil)
}

func (c *calc[T]) asinh(x float64) T {
	v := c.of(x)
	square := v.mul(v)
	return c.log1p(v.add(square.div(c.one.add(c.one.add(square).sqrt()))))
}

func (c *calc[T]) acosh(x float64) T {
	d := c.of(x).sub(c.one)
	return c.log1p(d.add(d.mul(c.of(x).add(c.one)).sqrt()))
}

func (c *calc[T]) atanh(x float64) T {
	return c.log1p(c.of(2 * x).div(c.one.sub(c.of(x)))).scale(-1)
}

// Asinh returns the inverse hyperbolic sine.
func Asinh(t num.Type, x float64) num.Real {
	switch {
	case x == 0 || !finite(x):
		return exact(x)
	case tiny(x * x):
		return near(x, -x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.asinh, quick.asinh, precise.asinh, nil), x)
}

// Acosh returns the inverse hyperbolic cosine.
func Acosh(t num.Type, x float64) num.Real {
	if x < 1 {
		return nan
	}
	return logarithm(t, x, plain.acosh, quick.acosh, precise.acosh)
}

// Atanh returns the inverse hyperbolic tangent.
func Atanh(t num.Type, x float64) num.Real {
	switch {
	case !(math.Abs(x) <= 1):
		return nan
	case math.Abs(x) == 1:
		return exact(x * inf)
	case x == 0:
		return exact(x)
	case tiny(x * x):
		return near(x, x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.atanh, quick.atanh, precise.atanh, nil), x)
}
