package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// fast is the ball (hi + lo ± rad) * 2^exp. It has about 104 bits, and neither overflows nor
// underflows: exp takes over when |hi| + rad leaves [2^-300, 2^300].
type fast struct {
	hi, lo, rad float64
	exp         int
}

// number returns a finite x, exactly.
func number(x float64) fast { return fast{hi: x}.normal() }

// pow2 returns 2^n, which must be a normal number.
func pow2(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// twoSum returns a + b, and the error of rounding it.
func twoSum(a, b float64) (sum, err float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

// join returns a ball around hi + lo, where lo is the smaller.
func join(hi, lo, rad float64, exp int) fast {
	sum := hi + lo
	return fast{sum, lo - (sum - hi), rad, exp}
}

func (x fast) size() float64 { return math.Abs(x.hi) + x.rad }

func (x fast) normal() fast {
	if size := x.size(); size > 0x1p300 || size < 0x1p-300 {
		return x.rescaled()
	}
	return x
}

func (x fast) rescaled() fast {
	if x.size() == 0 {
		return fast{}
	}
	_, exp := math.Frexp(x.size())
	return x.at(x.exp + exp)
}

// at returns the same ball with another exp.
func (x fast) at(exp int) fast {
	n := x.exp - exp
	if n < -1000 || n > 1000 {
		return fast{math.Ldexp(x.hi, n), math.Ldexp(x.lo, n), math.Ldexp(x.rad, n), exp}
	}
	f := pow2(n)
	return fast{float64(x.hi * f), float64(x.lo * f), float64(x.rad * f), exp}
}

func (x fast) add(y fast) fast {
	if x.exp != y.exp {
		if x.exp < y.exp {
			x, y = y, x
		}
		if x.size() == 0 {
			return y
		}
		y = y.at(x.exp)
		y.rad += 0x1p-900 // for what underflowed
	}
	hi, err := twoSum(x.hi, y.hi)
	tails := x.lo + y.lo
	hi, lo := twoSum(hi, tails+err)
	rad := math.FMA(math.Abs(tails)+math.Abs(err), 0x1p-52, x.rad+y.rad)
	return fast{hi, lo, rad, x.exp}.normal()
}

func (x fast) mul(y fast) fast {
	hi := float64(x.hi * y.hi)
	lo := math.FMA(x.hi, y.lo, math.FMA(x.lo, y.hi, math.FMA(x.hi, y.hi, -hi)))
	rad := math.FMA(x.rad, y.size(), math.FMA(y.rad, math.Abs(x.hi), math.Abs(hi)*0x1p-103))
	return join(hi, lo, rad, x.exp+y.exp).normal()
}

func (x fast) div(y fast) fast {
	hi := x.hi / y.hi
	lo := math.FMA(-hi, y.lo, math.FMA(-hi, y.hi, x.hi)+x.lo) / y.hi
	rad := math.FMA(math.Abs(hi), y.rad, x.rad) / max(math.Abs(y.hi)-y.rad, 0)
	return join(hi, lo, math.FMA(math.Abs(hi), 0x1p-102, rad), x.exp-y.exp).normal()
}

func (x fast) sqrt() fast {
	if x.size() == 0 {
		return x
	}
	x = x.at(x.exp &^ 1)
	hi := math.Sqrt(x.hi)
	lo := (math.FMA(-hi, hi, x.hi) + x.lo) / (2 * hi)
	return join(hi, lo, math.FMA(hi, 0x1p-103, x.rad/hi), x.exp/2)
}

func (x fast) scale(n int) fast {
	x.exp += n
	if -300 < x.exp && x.exp < 300 {
		return x.at(0).normal() // Sums are quickest where exp is zero.
	}
	return x
}

func (x fast) top() int {
	if x.hi == 0 {
		return topOfZero
	}
	return int(math.Float64bits(x.hi)>>52&0x7ff) - 1022 + x.exp
}

func (x fast) float() float64 {
	if x.exp == 0 {
		return x.hi
	}
	return math.Ldexp(x.hi, x.exp)
}

func (x fast) widen(n int) fast  { return x.add(fast{rad: 1}.scale(n)) }
func (x fast) sub(y fast) fast   { return x.add(y.neg()) }
func (x fast) neg() fast         { return fast{-x.hi, -x.lo, x.rad, x.exp} }
func (x fast) mid() fast         { return fast{x.hi, x.lo, 0, x.exp} }
func (fast) of(x float64) fast   { return number(x) }
func (x fast) narrow() fast      { return x }
func (x fast) minus(y fast) fast { return x.sub(y) }
func (x fast) real() num.Real    { return num.Real{Hi: x.hi, Lo: x.lo + 0, Exp: x.exp} }

// polynomial is a series cut short, which is within 2^-bits of the whole over the series' reach.
type polynomial struct {
	// The terms of tail are below 2^(46-bits), so plain float64 arithmetic loses less than
	// 2^-(bits+4) on them. What is left out is below 2^-(bits+3), and head loses less than 2^-100.
	head, tail []fast
	reach, err float64
}

func newPolynomial(s series, bits int) polynomial {
	p := polynomial{reach: s.reach, err: pow2(-bits)}
	coefficient, power := number(1), 1.0
	for k := 1.0; coefficient.hi*power > pow2(-bits-4); k++ {
		if coefficient.hi*power > pow2(46-bits) {
			p.head = append(p.head, coefficient)
		} else {
			p.tail = append(p.tail, coefficient)
		}
		above, below := s.ratio(k)
		coefficient, power = coefficient.mul(number(above)).div(number(below)), power*s.reach
	}
	return p
}

// at evaluates the series, whose slope must be less than one, by Horner's rule.
func (p *polynomial) at(x fast) fast {
	if x.exp != 0 {
		x = x.at(0)
	}
	if !(x.size() <= p.reach) {
		return fast{hi: 1, rad: inf}
	}
	var hi, lo float64
	for i := len(p.tail) - 1; i >= 0; i-- {
		hi = math.FMA(hi, x.hi, p.tail[i].hi)
	}
	for i := len(p.head) - 1; i >= 0; i-- {
		c, product := &p.head[i], float64(hi*x.hi)
		err := math.FMA(hi, x.lo, math.FMA(hi, x.hi, -product))
		hi = c.hi + product
		lo = math.FMA(lo, x.hi, c.hi-hi+product+c.lo+err)
	}
	return join(hi, lo, p.err+x.rad, 0)
}
