package libm

import (
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num"
)

// Norm returns the square root of the sum of the squares. An infinite operand beats a NaN.
func Norm(t num.Type, x ...float64) num.Real {
	first, second := greatest(x)
	switch {
	case second == 0 || !finite(first):
		return exact(first)
	case tiny(second / first * (second / first) * float64(len(x))):
		return near(first, 1)
	}
	return evaluate(t, x, plain.norm, quick.norm, precise.norm, func(point fast) (int, bool) {
		return squares(x).Cmp(raised(point.big(), 2)), true
	})
}

// Rnorm returns the reciprocal of [Norm].
func Rnorm(t num.Type, x ...float64) num.Real {
	if first, _ := greatest(x); first == 0 || !finite(first) {
		return exact(1 / first)
	}
	return evaluate(t, x, plain.rnorm, quick.rnorm, precise.rnorm, func(point fast) (int, bool) {
		return big.NewFloat(1).Cmp(unrounded().Mul(squares(x), raised(point.big(), 2))), true
	})
}

// greatest returns the two greatest magnitudes. The first is infinite or else NaN, if any is.
func greatest(x []float64) (first, second float64) {
	for _, v := range x {
		v = math.Abs(v)
		if v == inf {
			return inf, 0
		}
		first, second = max(first, v), max(second, min(first, v))
	}
	return first, second
}

func squares(x []float64) *big.Float {
	sum := unrounded()
	for _, v := range x {
		sum.Add(sum, raised(big.NewFloat(v), 2))
	}
	return sum
}

func (c *calc[T]) norm(x []float64) T {
	sum := c.of(0)
	for _, v := range x {
		sum = sum.add(c.of(v).mul(c.of(v)))
	}
	return sum.sqrt()
}

func (c *calc[T]) rnorm(x []float64) T { return c.one.div(c.norm(x)) }
