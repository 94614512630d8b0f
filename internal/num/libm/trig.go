package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// reduce returns q and r, where an x that is not negative is (4k + q) * pi/2 + r, and |r| <= pi/4.
func (c *calc[T]) reduce(x float64) (q int, r T) {
	if x < 0.75 {
		return 0, c.of(x)
	}
	q, f := c.quarterTurns(x)
	return q, f.mul(c.pi).scale(-1)
}

// halves returns q and f, where an x that is not negative is exactly (4k + q)/2 + f, and |f| <= 1/4.
func halves(x float64) (q int, f float64) {
	if x >= 1<<53 {
		return 0, 0
	}
	k := math.RoundToEven(x + x)
	return int(int64(k) & 3), x - float64(k/2)
}

// sine returns sin(q * pi/2 + r), and tangent the tangent.
func (c *calc[T]) sine(q int, r T) T {
	var v T
	if z := r.mul(r).neg(); q&1 == 0 {
		v = r.mul(c.series(sinSeries, z))
	} else {
		v = c.series(cosSeries, z)
	}
	if q&2 != 0 {
		return v.neg()
	}
	return v
}

func (c *calc[T]) tangent(q int, r T) T { return c.sine(q, r).div(c.sine(q+1, r)) }

func (c *calc[T]) sin(x float64) T { return c.sine(c.reduce(x)) }
func (c *calc[T]) tan(x float64) T { return c.tangent(c.reduce(x)) }

func (c *calc[T]) cos(x float64) T {
	q, r := c.reduce(x)
	return c.sine(q+1, r)
}

func (c *calc[T]) reducePi(x float64) (q int, r T) {
	q, f := halves(x)
	return q, c.of(f).mul(c.pi)
}

func (c *calc[T]) sinpi(x float64) T { return c.sine(c.reducePi(x)) }
func (c *calc[T]) tanpi(x float64) T { return c.tangent(c.reducePi(x)) }

func (c *calc[T]) cospi(x float64) T {
	q, r := c.reducePi(x)
	return c.sine(q+1, r)
}

// withinOne is the comparer of a value that lies strictly between -1 and 1.
func withinOne(point fast) (int, bool) {
	v := point.float()
	return -int(v), math.Abs(v) == 1 && point.lo == 0
}

// Sin returns the sine.
func Sin(t num.Type, x float64) num.Real {
	switch {
	case !finite(x):
		return nan
	case x == 0:
		return exact(x)
	case tiny(x * x):
		return near(x, -x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.sin, quick.sin, precise.sin, withinOne), x)
}

// Cos returns the cosine.
func Cos(t num.Type, x float64) num.Real {
	x = math.Abs(x)
	switch {
	case !finite(x):
		return nan
	case tiny(x * x):
		return near(1, -x)
	}
	return evaluate(t, x, plain.cos, quick.cos, precise.cos, withinOne)
}

// Tan returns the tangent.
func Tan(t num.Type, x float64) num.Real {
	switch {
	case !finite(x):
		return nan
	case x == 0:
		return exact(x)
	case tiny(x * x):
		return near(x, x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.tan, quick.tan, precise.tan, nil), x)
}

// Sinpi returns sin(pi * x). At an integer, that is a zero with the sign of x.
func Sinpi(t num.Type, x float64) num.Real {
	if !finite(x) {
		return nan
	}
	if q, f := halves(math.Abs(x)); f == 0 {
		return timesSign(exact([]float64{0, 1, 0, -1}[q]), x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.sinpi, quick.sinpi, precise.sinpi, withinOne), x)
}

// Cospi returns cos(pi * x). Its zeros are positive.
func Cospi(t num.Type, x float64) num.Real {
	x = math.Abs(x)
	if !finite(x) {
		return nan
	}
	if q, f := halves(x); f == 0 {
		return exact([]float64{1, 0, -1, 0}[q])
	}
	return evaluate(t, x, plain.cospi, quick.cospi, precise.cospi, withinOne)
}

// Tanpi returns tan(pi * x). Its zeros and poles have the signs of Sinpi(x) / Cospi(x).
func Tanpi(t num.Type, x float64) num.Real {
	if !finite(x) {
		return nan
	}
	switch q, f := halves(math.Abs(x)); {
	case f == 0:
		return timesSign(exact([]float64{0, inf, math.Copysign(0, -1), -inf}[q]), x)
	case math.Abs(f) == 0.25: // q is even, since ties went to even
		return timesSign(exact(4*f), x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.tanpi, quick.tanpi, precise.tanpi, nil), x)
}
