package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// arctan takes an x in [0, 1].
func (c *calc[T]) arctan(x T) T {
	// atan x = atan a + atan((x-a) / (1 + xa))
	j := math.RoundToEven(x.float() * 64)
	if j != 0 {
		a := c.of(j / 64)
		x = x.sub(a).div(c.one.add(x.mul(a)))
	}
	return c.atans[int(j)]().add(x.mul(c.series(atanhSeries, x.mul(x).neg())))
}

// angle returns the angle, in [0, pi], of a point other than the origin whose y is not negative.
func (c *calc[T]) angle(y, x T) T {
	rough := x.float()
	if rough < 0 {
		x = x.neg()
	}
	var v T
	if y.float() > math.Abs(rough) {
		v = c.pi.scale(-1).sub(c.arctan(x.div(y)))
	} else {
		v = c.arctan(y.div(x))
	}
	if rough < 0 {
		return c.pi.sub(v)
	}
	return v
}

// leg returns sqrt(1 - x^2).
func (c *calc[T]) leg(x float64) T { return c.one.sub(c.of(x)).mul(c.one.add(c.of(x))).sqrt() }

type ray struct{ y, x float64 }

func (c *calc[T]) asin(x float64) T   { return c.angle(c.of(x), c.leg(x)) }
func (c *calc[T]) acos(x float64) T   { return c.angle(c.leg(x), c.of(x)) }
func (c *calc[T]) atan2(p ray) T      { return c.angle(c.of(p.y), c.of(p.x)) }
func (c *calc[T]) asinpi(x float64) T { return c.asin(x).div(c.pi) }
func (c *calc[T]) acospi(x float64) T { return c.acos(x).div(c.pi) }
func (c *calc[T]) atan2pi(p ray) T    { return c.atan2(p).div(c.pi) }

// Asin returns the inverse sine.
func Asin(t num.Type, x float64) num.Real {
	switch {
	case !(math.Abs(x) <= 1):
		return nan
	case x == 0:
		return exact(x)
	case tiny(x * x):
		return near(x, x)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.asin, quick.asin, precise.asin, nil), x)
}

// Asinpi returns asin(x) / pi.
func Asinpi(t num.Type, x float64) num.Real {
	switch {
	case !(math.Abs(x) <= 1):
		return nan
	case isInteger(x):
		return exact(x / 2)
	}
	return timesSign(evaluate(t, math.Abs(x), plain.asinpi, quick.asinpi, precise.asinpi, nil), x)
}

// Acos returns the inverse cosine.
func Acos(t num.Type, x float64) num.Real {
	switch {
	case !(math.Abs(x) <= 1):
		return nan
	case x == 1:
		return exact(0)
	}
	return evaluate(t, x, plain.acos, quick.acos, precise.acos, nil)
}

// Acospi returns acos(x) / pi.
func Acospi(t num.Type, x float64) num.Real {
	switch {
	case !(math.Abs(x) <= 1):
		return nan
	case isInteger(x):
		return exact((1 - x) / 2)
	case tiny(x):
		return near(0.5, -x)
	}
	return evaluate(t, x, plain.acospi, quick.acospi, precise.acospi, nil)
}

// Atan returns the inverse tangent.
func Atan(t num.Type, x float64) num.Real { return Atan2(t, x, 1) }

// Atanpi returns atan(x) / pi.
func Atanpi(t num.Type, x float64) num.Real { return Atan2pi(t, x, 1) }

// direction returns a finite point, other than the origin, whose angle is that of (x, |y|).
func direction(y, x float64) ray {
	y = math.Abs(y)
	switch {
	case y == inf && !finite(x):
		return ray{1, math.Copysign(1, x)}
	case y == inf:
		return ray{1, 0}
	case y == 0 || !finite(x):
		return ray{0, math.Copysign(1, x)}
	}
	return ray{y, x}
}

// Atan2 returns the angle of the point (x, y). As in C, y comes first.
func Atan2(t num.Type, y, x float64) num.Real {
	if math.IsNaN(y) || math.IsNaN(x) {
		return nan
	}
	p := direction(y, x)
	if slope := p.y / p.x; p.x > 0 && tiny(slope*slope) {
		if p.y == 0 {
			return timesSign(exact(0), y)
		}
		if slope := number(p.y).div(number(p.x)); slope.lo == 0 { // The quotient is exact.
			return timesSign(beside(slope, -1), y)
		}
	}
	return timesSign(evaluate(t, p, plain.atan2, quick.atan2, precise.atan2, nil), y)
}

// Atan2pi returns atan2(y, x) / pi.
func Atan2pi(t num.Type, y, x float64) num.Real {
	var r num.Real
	switch p := direction(y, x); {
	case math.IsNaN(y) || math.IsNaN(x):
		return nan
	case p.y == 0:
		r = exact((1 - p.x) / 2)
	case p.y == math.Abs(p.x):
		r = exact(0.5 - math.Copysign(0.25, p.x))
	case tiny(p.x / p.y):
		r = near(0.5, -p.x)
	case p.x < 0 && tiny(p.y/p.x):
		r = near(1, -1)
	default:
		r = evaluate(t, p, plain.atan2pi, quick.atan2pi, precise.atan2pi, nil)
	}
	return timesSign(r, y)
}
