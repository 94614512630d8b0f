package exact

import (
	"math/big"
)

// calculator computes on intervals at one precision.
type calculator struct {
	// bits is the precision of quotients and roots, and of the math functions unless it is firstBits.
	bits int
	// signs has a bit for each zero, in the order of the evaluation, that may have either sign. zeros counts them.
	signs uint
	zeros int
}

// The precisions that are tried in turn. At the first, a math function is the library's on doubles.
// The last is enough where the greatest double must cancel down to the least.
const firstBits = 192

var precisions = []int{firstBits, 320, 1280, 2560}

// otherSign reports whether the next zero that may have either sign has the one that the reference does not give it.
func (c *calculator) otherSign() bool {
	c.zeros++
	return c.signs>>(c.zeros-1)&1 == 1
}

func constant(x float64) interval { return point(number().SetFloat64(x)) }

// Numbers too large or too small for an interval's ends are computed by their logarithms,
// so that log(1 + exp(a)) and exp(a) / (1 + exp(a)) have a value for every a.

// regular reports whether the value is finite, and known not to be zero.
func (v interval) regular() bool {
	return v.log != nil || v.isNumber() && v.lo.Sign()*v.hi.Sign() > 0 && !v.lo.IsInf() && !v.hi.IsInf()
}

func (v interval) huge() bool { return v.log != nil && v.log.lo.Sign() > 0 }

// negatedIf returns the value, or its negation.
func (v interval) negatedIf(negate bool) interval {
	if negate {
		return v.neg()
	}
	return v
}

// byLogs reports whether an operation on two values is to be done on their logarithms.
func byLogs(x, y interval) bool { return (x.log != nil || y.log != nil) && x.regular() && y.regular() }

// beside returns what may stand for a value in a product or a quotient with another. A zero
// or an infinity makes the size of a far number irrelevant, and would make NaN of its ends.
func (v interval) beside(other interval) interval {
	if v.log != nil && other.isPoint() && !other.regular() {
		return constant(1).negatedIf(v.lo.Signbit())
	}
	return v
}

func (c *calculator) mul(x, y interval) interval {
	if byLogs(x, y) {
		return c.exp(add(c.log(x.abs()), c.log(y.abs()))).negatedIf(x.lo.Signbit() != y.lo.Signbit())
	}
	return mul(x.beside(y), y.beside(x))
}

func (c *calculator) div(x, y interval) interval {
	if byLogs(x, y) {
		return c.exp(add(c.log(x.abs()), c.log(y.abs()).neg())).negatedIf(x.lo.Signbit() != y.lo.Signbit())
	}
	return div(x.beside(y), y.beside(x), c.bits)
}

func (c *calculator) add(x, y interval) interval {
	if x.log == nil || y.log != nil && y.log.lo.Cmp(x.log.lo) > 0 {
		x, y = y, x
	}
	switch {
	case x.log == nil:
	case y.isPoint() && y.lo.Sign() == 0:
		return x
	case y.isPoint() && y.lo.IsInf():
		return y
	case y.regular() && (x.huge() || y.log != nil):
		return c.mul(x, add(constant(1), c.div(y, x)))
	}
	return add(x, y)
}

func (c *calculator) sub(x, y interval) interval { return c.add(x, y.neg()) }

func (c *calculator) sqrt(x interval) interval {
	if x.log != nil && !x.lo.Signbit() {
		return c.exp(mul(*x.log, constant(0.5)))
	}
	return sqrt(x, c.bits)
}

// extreme is fmin or fmax, which pass over a NaN, and may give either of two zeros.
func (c *calculator) extreme(x, y interval, pick func(x, y *big.Float) *big.Float) interval {
	switch {
	case x.isNaN:
		return y
	case y.isNaN:
		return x
	case !x.isNumber() || !y.isNumber():
		return unknown
	}
	v := interval{lo: pick(x.lo, y.lo), hi: pick(x.hi, y.hi)}
	return v.negatedIf(x.isZero() && y.isZero() && x.lo.Signbit() != y.lo.Signbit() && c.otherSign())
}

func (c *calculator) fdim(x, y interval) interval {
	if x.isNumber() && y.isNumber() && x.hi.Cmp(y.lo) <= 0 {
		return constant(0)
	}
	difference := c.sub(x, y)
	if difference.isNumber() && difference.lo.Signbit() {
		difference.lo = number()
	}
	return difference
}

func copysign(x, sign interval) interval {
	if !sign.isNumber() || sign.lo.Signbit() != sign.hi.Signbit() {
		return interval{isNaN: x.isNaN}
	}
	return x.abs().negatedIf(sign.lo.Signbit())
}
