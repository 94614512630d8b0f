package libm

import (
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num"
)

// MaxOrder is the greatest order of [Jn] and [Yn]. Past it they return NaN, which is no reference for anything.
const MaxOrder = 128

// bessel is the order of a Bessel function, and an argument that is positive.
type bessel struct {
	n int
	x float64
}

// asymptotic reports whether the terms of Hankel's expansion, which fall to e^(-2x), get small enough.
func (c *calc[T]) asymptotic(x float64) bool { return x > 0.4*float64(c.bits) }

// hankel adds up the terms of Hankel's expansion of order 0 or 1, apart by their index modulo 4.
// The first term left out is below 2^-(bits+4).
func (c *calc[T]) hankel(n int, x float64) [4]T {
	zero := c.of(0)
	sums := [4]T{zero, zero, zero, zero}
	eightX := c.of(x).scale(3)
	for k, term := 1, c.one; term.top() > -c.bits-4; k++ {
		sums[(k-1)%4] = sums[(k-1)%4].add(term)
		term = term.mul(c.of(float64(4*n*n - (2*k-1)*(2*k-1)))).div(eightX.mul(c.of(float64(k))))
	}
	return sums
}

// besselPair returns J0 and J1, or Y0 and Y1, for an asymptotic x.
func (c *calc[T]) besselPair(x float64, secondKind bool) (f [2]T) {
	q, r := c.reduce(x)
	sin, cos := c.sine(q, r), c.sine(q+1, r)
	// The phase is x - pi/4, and falls by a quarter turn for the second kind and for each order.
	cos, sin = cos.add(sin), sin.sub(cos)
	if secondKind {
		cos, sin = sin, cos.neg()
	}
	root := c.pi.mul(c.of(x)).sqrt()
	for n := range f {
		s := c.hankel(n, x)
		f[n] = s[0].sub(s[2]).mul(cos).sub(s[1].sub(s[3]).mul(sin)).div(root)
		cos, sin = sin, cos.neg()
	}
	return f
}

// miller returns J0, J1 and so on, past order n and until they stop mattering, each times norm.
// It runs the recurrence downward, the way in which it is stable for J.
func (c *calc[T]) miller(n int, x float64) (j []T, norm T) {
	// Past order x, J[k] / J[k-1] is less than x / (k + sqrt(k^2 - x^2)).
	last := max(n, int(x)+1)
	for size := 1.0; size > pow2(-c.bits-4); {
		last++
		k := float64(last)
		size *= x / (k + math.Sqrt((k-x)*(k+x)))
	}
	j = make([]T, last+2)
	j[last+1], j[last], norm = c.of(0), c.one, c.of(0)
	twoOverX := c.of(2).div(c.of(x))
	for k := last; k > 0; k-- {
		j[k-1] = twoOverX.mul(c.of(float64(k))).mul(j[k]).sub(j[k+1]).mid()
		if k%2 == 0 {
			norm = norm.add(j[k])
		}
	}
	return j, norm.scale(1).add(j[0]) // J0 + 2*J2 + 2*J4 + ... = 1
}

// neumann returns Y0 and Y1 from their series in the J of every order.
func (c *calc[T]) neumann(x float64) [2]T {
	j, norm := c.miller(1, x)
	even, odd := c.of(0), c.of(0)
	for k := 1; 2*k+1 < len(j); k++ {
		signed := k * (1 - k%2*2)
		even = even.add(j[2*k].div(c.of(float64(signed))))
		odd = odd.add(j[2*k+1].mul(c.of(float64(2*k + 1))).div(c.of(float64(signed * (k + 1)))))
	}
	log := c.log(c.of(x).scale(-1)).add(c.euler())
	norm = norm.mul(c.pi).scale(-1)
	return [2]T{
		log.mul(j[0]).sub(even.scale(1)).div(norm),
		log.sub(c.one).mul(j[1]).sub(j[0].div(c.of(x))).sub(odd).div(norm),
	}
}

// upward returns order n from orders 0 and 1. That is stable for Y, and for J up to order x.
func (c *calc[T]) upward(f [2]T, a bessel) T {
	twoOverX := c.of(2).div(c.of(a.x))
	for k := 1; k < a.n; k++ {
		f[0], f[1] = f[1], twoOverX.mul(c.of(float64(k))).mul(f[1]).sub(f[0]).mid()
	}
	return c.bounded(f[min(a.n, 1)], a)
}

// bounded gives the result of a recurrence its radius. Balls would lose a bit in every few steps,
// since they cannot see errors cancel. But an error made at one order goes on as a mix of J and Y,
// so up to order 128 it grows less than 16-fold beside the wave's height. That height is the value
// itself past order x, and is at most min(1, 4/sqrt(x)) before. Some 200 steps that each lose 2^-101,
// or a start that is 2^-bits off, then stay within 2^(5-bits) of the height.
func (c *calc[T]) bounded(v T, a bessel) T {
	height := v.top()
	if a.x > float64(a.n) {
		height = max(height, min(0, 3-number(a.x).top()/2))
	}
	return v.mid().widen(height + 5 - c.bits)
}

func (c *calc[T]) jn(a bessel) T {
	if c.asymptotic(a.x) && a.x > float64(a.n) {
		return c.upward(c.besselPair(a.x, false), a)
	}
	j, norm := c.miller(a.n, a.x)
	return c.bounded(j[a.n].div(norm), a)
}

func (c *calc[T]) yn(a bessel) T {
	if c.asymptotic(a.x) {
		return c.upward(c.besselPair(a.x, true), a)
	}
	return c.upward(c.neumann(a.x), a)
}

// in takes order 0 or 1.
func (c *calc[T]) in(a bessel) T {
	x := c.of(a.x)
	if c.asymptotic(a.x) {
		// Here the remainder can be 64 times the first term left out, and e^(-2x) is left out too.
		s := c.hankel(a.n, a.x)
		sum := s[0].sub(s[1]).add(s[2]).sub(s[3]).widen(3 - c.bits)
		return sum.mul(c.exp(x)).div(c.pi.mul(x).scale(1).sqrt())
	}
	sum := c.sum(x.mul(x).scale(-2), func(k float64) (float64, float64) { return 1, k * (k + float64(a.n)) })
	if a.n == 1 {
		return sum.mul(x).scale(-1)
	}
	return sum
}

// compare knows that J is less than its first term, (x/2)^n / n!, which can be a breakpoint.
func (a bessel) compare(point fast) (int, bool) {
	if a.x > 1 {
		return 0, false
	}
	factorial := new(big.Float).SetInt(new(big.Int).MulRange(1, int64(a.n)))
	return -1, raised(number(a.x).scale(-1).big(), a.n).Cmp(unrounded().Mul(point.big(), factorial)) <= 0
}

// Jn returns the Bessel function of the first kind, of an order up to [MaxOrder]. It is NaN for a negative order.
func Jn(t num.Type, n int, x float64) num.Real {
	var r num.Real
	switch a := (bessel{n, math.Abs(x)}); {
	case n < 0 || n > MaxOrder || math.IsNaN(x):
		return nan
	case n == 0 && tiny(x*x):
		r = near(1, -a.x)
	case x == 0 || !finite(x):
		r = exact(0)
	case n == 1 && tiny(x*x):
		r = beside(number(a.x).scale(-1), -1)
	default:
		r = evaluate(t, a, nil, quick.jn, precise.jn, a.compare)
	}
	return oddIf(n%2 == 1, r, x)
}

// Yn returns the Bessel function of the second kind, of an order up to [MaxOrder]. It is NaN for a negative order.
func Yn(t num.Type, n int, x float64) num.Real {
	switch {
	case n < 0 || n > MaxOrder || !(x >= 0):
		return nan
	case x == 0:
		return exact(-inf)
	case x == inf:
		return exact(0)
	}
	return evaluate(t, bessel{n, x}, nil, quick.yn, precise.yn, nil)
}

// J0 is [Jn] of order 0.
func J0(t num.Type, x float64) num.Real { return Jn(t, 0, x) }

// J1 is [Jn] of order 1.
func J1(t num.Type, x float64) num.Real { return Jn(t, 1, x) }

// Y0 is [Yn] of order 0.
func Y0(t num.Type, x float64) num.Real { return Yn(t, 0, x) }

// Y1 is [Yn] of order 1.
func Y1(t num.Type, x float64) num.Real { return Yn(t, 1, x) }

// I0 returns the modified Bessel function of the first kind, of order 0.
func I0(t num.Type, x float64) num.Real {
	x = math.Abs(x)
	switch {
	case !finite(x):
		return exact(x)
	case tiny(x * x):
		return near(1, x)
	}
	return evaluate(t, bessel{0, x}, nil, quick.in, precise.in, nil)
}

// I1 returns the modified Bessel function of the first kind, of order 1.
func I1(t num.Type, x float64) num.Real {
	switch {
	case x == 0 || !finite(x):
		return exact(x)
	case tiny(x * x):
		return beside(number(x).scale(-1), x)
	}
	return timesSign(evaluate(t, bessel{1, math.Abs(x)}, nil, quick.in, precise.in, nil), x)
}
