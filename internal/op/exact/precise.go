package exact

import (
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num/libm"
)

// This file computes math functions to any precision, on finite intervals. A function that is near 1 is 1 plus a
// small term, so that the term keeps all its bits. Special cases are the library's, and may come out unknown here.

// precisely returns a function's value, or unknown if it has no formula here.
func (c *calculator) precisely(name string, operands []interval) interval {
	x, y, one, two := operands[0], operands[len(operands)-1], constant(1), constant(2)
	switch name {
	case "exp":
		return c.exp(x)
	case "exp2":
		return c.pow(two, x)
	case "exp10":
		return c.pow(constant(10), x)
	case "expm1":
		return c.expm1(x)
	case "log":
		return c.log(x)
	case "log2":
		return c.div(c.log(x), c.log(two))
	case "log10":
		return c.div(c.log(x), c.log(constant(10)))
	case "log1p":
		return c.log1p(x)
	case "pow", "pown", "powr":
		return c.pow(x, y)
	case "rootn":
		return c.root(x, y)
	case "cbrt":
		return c.root(x, constant(3))
	case "rcbrt":
		return c.root(x, constant(-3))
	case "rsqrt":
		return c.div(one, c.sqrt(x))
	case "hypot":
		return c.sqrt(c.add(c.square(x), c.square(y)))
	case "sinh":
		return c.sinh(x)
	case "cosh":
		return c.add(one, c.mul(two, c.square(c.sinh(c.div(x, two)))))
	case "tanh":
		return odd(x, c.tanh)
	case "asinh":
		return odd(x, c.asinh)
	case "acosh":
		return c.log(c.add(x, c.sqrt(c.mul(c.sub(x, one), c.add(x, one)))))
	case "atanh":
		return c.div(c.sub(c.log1p(x), c.log1p(x.neg())), two)
	case "sin":
		return c.sin(x)
	case "cos":
		return c.cos(x)
	case "tan":
		return c.div(c.sin(x), c.cos(x))
	case "sinpi", "cospi", "tanpi":
		return c.precisely(name[:3], []interval{c.mul(x, c.pi())})
	case "asin":
		return c.mul(two, c.atan(c.div(x, c.add(one, c.sqrt(c.sub(one, c.square(x)))))))
	case "acos":
		return c.mul(two, c.atan(c.sqrt(c.div(c.sub(one, x), c.add(one, x)))))
	case "atan":
		return c.atan(x)
	case "atan2":
		return c.atan2(x, y)
	case "asinpi", "acospi", "atanpi", "atan2pi":
		return c.div(c.precisely(name[:len(name)-2], operands), c.pi())
	case "erf":
		return odd(x, c.erf)
	case "erfc":
		return c.erfc(x)
	case "erfcx":
		return c.mul(c.exp(c.square(x)), c.erfc(x))
	case "normcdf":
		return c.div(c.erfc(c.div(x.neg(), c.sqrt(two))), two)
	case "lgamma":
		return c.lgamma(x)
	case "tgamma":
		return c.exp(c.lgamma(x))
	}
	return unknown
}

// at returns a primitive's value at a finite number.
func (c *calculator) at(f libm.Primitive, x *big.Float) interval {
	if x.IsInf() {
		return unknown
	}
	mid, radius := f.Enclose(x, c.bits)
	if radius.IsInf() {
		return unknown
	}
	return around(scaled(mid, 0), radius)
}

// monotonic returns the values of a function that only rises or only falls on an interval.
func monotonic(x interval, f func(*big.Float) interval) (v interval) {
	if !x.isNumber() {
		return x
	}
	for _, end := range x.ends() {
		y := f(end)
		if !y.isNumber() {
			return unknown
		}
		v.lo, v.hi = least(v.lo, y.lo), greatest(v.hi, y.hi)
	}
	return v
}

// primitive is monotonic for a primitive.
func (c *calculator) primitive(f libm.Primitive, x interval) interval {
	return monotonic(x, func(x *big.Float) interval { return c.at(f, x) })
}

// odd extends a rising function of magnitudes to negative numbers.
func odd(x interval, f func(interval) interval) interval {
	if x.regular() {
		return f(x.abs()).negatedIf(x.lo.Signbit())
	}
	return monotonic(x, func(x *big.Float) interval { return f(point(x).abs()).negatedIf(x.Signbit()) })
}

// above reports whether all of the value is above a number, and below whether all of it is below.
func (v interval) above(x float64) bool { return v.isNumber() && v.lo.Cmp(big.NewFloat(x)) > 0 }
func (v interval) below(x float64) bool { return v.neg().above(-x) }

func (c *calculator) square(x interval) interval { return c.mul(x.abs(), x.abs()) }

// farLog is the logarithm from which on a number counts as far out. It is above that of 2^farPower.
const farLog, farPower = 3400, 4900

func (c *calculator) exp(x interval) interval {
	v := monotonic(x, func(end *big.Float) interval {
		switch x := point(end); {
		case x.above(farLog):
			return interval{lo: scaled(big.NewFloat(1), farPower), hi: number().SetInf(false)}
		case x.below(-farLog):
			return interval{lo: number(), hi: scaled(big.NewFloat(1), -farPower)}
		case x.abs().below(1):
			return add(constant(1), c.at(libm.PreciseExpm1, end))
		}
		return c.at(libm.PreciseExp, end)
	})
	if x.abs().above(farLog) && x.abs().below(math.Inf(1)) {
		v.log = &x
	}
	return v
}

func (c *calculator) expm1(x interval) interval {
	if x.abs().below(1) {
		return c.primitive(libm.PreciseExpm1, x)
	}
	return c.sub(c.exp(x), constant(1))
}

func (c *calculator) log(x interval) interval {
	if x.log != nil && !x.lo.Signbit() {
		return *x.log
	}
	return monotonic(x, func(end *big.Float) interval {
		switch x := point(end); {
		case end.Signbit():
			return unknown
		case end.Sign() == 0:
			return constant(math.Inf(-1))
		case end.IsInf():
			return x
		case x.above(0.5) && x.below(1.5):
			return c.primitive(libm.PreciseLog1p, add(x, constant(-1)))
		}
		return c.at(libm.PreciseLog, end)
	})
}

func (c *calculator) log1p(x interval) interval {
	if x.abs().below(0.5) {
		return c.primitive(libm.PreciseLog1p, x)
	}
	return c.log(c.add(constant(1), x))
}

// parity reports whether the value is a whole number, and whether it is an odd one.
func (v interval) parity() (whole, isOdd bool) {
	whole = v.isPoint() && v.lo.IsInt()
	return whole, whole && !scaled(v.lo, -1).IsInt()
}

func (c *calculator) pow(x, y interval) interval {
	whole, isOdd := y.parity()
	if !x.regular() || x.lo.Signbit() && !whole {
		return unknown
	}
	return c.exp(c.mul(y, c.log(x.abs()))).negatedIf(isOdd && x.lo.Signbit())
}

func (c *calculator) root(x, n interval) interval {
	_, isOdd := n.parity()
	if !x.regular() || x.lo.Signbit() && !isOdd {
		return unknown
	}
	return c.exp(c.div(c.log(x.abs()), n)).negatedIf(x.lo.Signbit())
}

func (c *calculator) sinh(x interval) interval {
	return c.div(c.sub(c.expm1(x), c.expm1(x.neg())), constant(2))
}

func (c *calculator) tanh(x interval) interval {
	two := constant(2)
	e := c.expm1(c.mul(x, two))
	if x.below(1) {
		return c.div(e, c.add(e, two))
	}
	return c.sub(constant(1), c.div(two, c.add(e, two)))
}

func (c *calculator) asinh(x interval) interval {
	one, square := constant(1), c.square(x)
	return c.log1p(c.add(x, c.div(square, c.add(one, c.sqrt(c.add(one, square))))))
}

// sin moves no faster than its operand does.
func (c *calculator) sin(x interval) interval {
	whole := interval{lo: big.NewFloat(-1), hi: big.NewFloat(1)}
	if !x.isNumber() {
		return x
	}
	if x.lo.IsInf() || x.hi.IsInf() {
		return whole
	}
	v := add(c.at(libm.PreciseSin, x.middle()), around(number(), x.width()))
	if !v.isNumber() {
		return whole
	}
	return interval{lo: greatest(v.lo, whole.lo), hi: least(v.hi, whole.hi)}
}

func (c *calculator) cos(x interval) interval {
	return c.sub(constant(1), c.mul(constant(2), c.square(c.sin(c.mul(x, constant(0.5))))))
}

func (c *calculator) pi() interval { return mul(constant(4), c.atan(constant(1))) }

func (c *calculator) atan(x interval) interval {
	return odd(x, func(x interval) interval {
		if x.above(1) {
			return c.sub(mul(c.pi(), constant(0.5)), c.primitive(libm.PreciseAtan, c.div(constant(1), x)))
		}
		return c.primitive(libm.PreciseAtan, x)
	})
}

func (c *calculator) atan2(y, x interval) interval {
	if x.regular() && x.lo.Signbit() {
		return c.add(c.atan(c.div(y, x)), copysign(c.pi(), y))
	}
	return c.atan(c.div(y, x))
}

func (c *calculator) erf(x interval) interval {
	if x.below(1) {
		return c.primitive(libm.PreciseErf, x)
	}
	return c.sub(constant(1), c.erfc(x))
}

func (c *calculator) erfc(x interval) interval {
	switch {
	case x.abs().below(1):
		return c.sub(constant(1), c.primitive(libm.PreciseErf, x))
	case x.below(0):
		return c.sub(constant(2), c.erfc(x.neg()))
	case x.above(0):
		return c.mul(c.primitive(libm.PreciseErfcx, x), c.exp(c.square(x).neg()))
	}
	return unknown
}

// lgamma takes a positive interval on one side of its minimum, which is near 1.4616.
func (c *calculator) lgamma(x interval) interval {
	if !x.above(0) || !x.isPoint() && !x.below(1.4616) && !x.above(1.4617) {
		return unknown
	}
	return c.primitive(libm.PreciseLgamma, x)
}
