// Package libm holds the correctly rounded references of the math library.
//
// A function takes the type of its result, and returns a [num.Real] that rounds to that type
// as the true value does, in every mode, and lies within 2^-16 ulp of it. The operands may be
// of any type. Lo is zero only where the Real is the true value itself, and always is where the
// type holds that value. A result far outside the type's range, past 2^±299 for half and float or
// 2^±90000 for double, may be replaced by another that lies as far out.
//
// Special cases follow C99's Annex F, OpenCL C's "Edge Case Behavior" and, for the functions that
// only CUDA has, its Math API.
//
// # Method
//
// Numbers are balls: a midpoint, and a radius that bounds the distance to the true value. Each
// operation adds its rounding error to the radius, and each series what it leaves out, so a
// formula yields its own error bound, cancellation included. Only the Bessel recurrences run on
// midpoints, under a bound that is stated there.
//
// Each formula is written once, over two kinds of ball. It is tried on pairs of float64, with
// series good to 92 bits, and then on big integers at 160, 320 and 640 bits, until the ball is
// narrow and holds no breakpoint: no value of the type, and no tie between two. For half and
// float, most functions first try an estimate in plain float64.
//
// A result that lies on a breakpoint, or closer to one than any precision shows, is recognized
// instead: pow(9, 0.5) by integer arithmetic, and sin(x) for tiny x as just below x.
//
// Every host gives the same bits. Only operations that IEEE 754 fixes are used, and a product
// that feeds a sum is converted to float64, which stops the compiler from fusing the two.
// Constants and tables are computed on first use.
package libm

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// A comparer returns the sign of the true value less a breakpoint that lies very near it, if it can tell.
type comparer func(point fast) (sign int, known bool)

// audit lets tests see each estimate and ball, and turn it down so that the next precision is tried.
var audit func(bits int, ball any) (accept bool)

// evaluate computes a formula at rising precision until its rounding is decided. estimate may
// be nil, and so may compare if the true value is never a breakpoint.
func evaluate[A any](t num.Type, arg A, estimate func(plain, A) float64, first func(quick, A) fast,
	then func(precise, A) slow, compare comparer) num.Real {
	frac := t.FracBits()
	if estimate != nil && frac+17 <= estimateBits {
		if r, ok := settleEstimate(frac, estimate(plainCalc(), arg)); ok {
			return r
		}
	}
	r, ok := settle(frac, fastBits, first(fastCalc(), arg), compare)
	for i := 0; !ok && i < len(slowCalcs); i++ {
		c := slowCalcs[i]()
		r, ok = settle(frac, c.bits, then(c, arg), compare)
	}
	return r
}

// settleEstimate returns an estimate as a Real, and whether it lies clear of every breakpoint.
func settleEstimate(frac int, v float64) (num.Real, bool) {
	switch size := math.Abs(v); {
	case math.IsNaN(v) || audit != nil && !audit(estimateBits, v):
		return nan, false
	case size > 0x1p300:
		return timesSign(outOfRange(1), v), true
	case size < 0x1p-300:
		return timesSign(outOfRange(-1), v), true
	}
	const slack = 1 << (53 - estimateBits) // in units in the last place of v
	past := (math.Float64bits(v) + slack) & (1<<(51-frac) - 1)
	return num.Real{Hi: v, Lo: v * 0x1p-110}, past > 2*slack
}

// outOfRange takes the place of a positive result far above every type's range, or far below it if way is negative.
func outOfRange(way int) num.Real { return num.Real{Hi: 1, Lo: 0x1p-60, Exp: way << 20} }

// settle returns a ball as a Real, and whether that is a good enough result for a type with frac fraction bits.
func settle[T ball[T]](frac, bits int, x T, compare comparer) (num.Real, bool) {
	v := x.narrow()
	size := math.Abs(v.hi)
	if audit != nil && !audit(bits, x) || !(v.rad < size*pow2(-frac-19)) {
		return v.real(), false
	}
	point := breakpoint(frac, v)
	gap := x.minus(point)
	if math.Abs(gap.hi) > 2*gap.rad { // twice, since radii are themselves rounded
		if gap.top() < v.top()-98 {
			return beside(point, gap.hi), true
		}
		if v.lo == 0 {
			v.lo = v.hi * 0x1p-110
		}
		return v.real(), true
	}
	if compare != nil {
		if sign, known := compare(point); known {
			return beside(point, float64(sign)), true
		}
	}
	return v.real(), false
}

// breakpoint returns the number of frac+2 bits that is nearest to x. At a power of two, it
// takes the finer spacing of the binade below.
func breakpoint(frac int, x fast) fast {
	exp := int((math.Float64bits(math.Abs(x.hi))-1)>>52) - 1023 - frac - 1
	step, perStep := pow2(exp), pow2(-exp)
	hi := float64(math.RoundToEven(x.hi*perStep) * step)
	lo := float64(math.RoundToEven((x.hi-hi+x.lo)*perStep) * step)
	hi, lo = twoSum(hi, lo)
	return fast{hi: hi, lo: lo, exp: x.exp}
}

// beside returns a Real that lies just to one side of an exact number, or on it if side is zero.
func beside(x fast, side float64) num.Real {
	if side != 0 {
		x.hi, x.lo = twoSum(x.hi, x.lo+math.Copysign(x.hi*0x1p-100, side))
	}
	return x.real()
}

// tiny reports whether a relative correction is too small to matter, but for its sign.
func tiny(correction float64) bool { return math.Abs(correction) < 0x1p-72 }

// near returns a Real just to one side of x.
func near(x, side float64) num.Real { return beside(number(x), side) }

// exact returns a Real that is x itself.
func exact(x float64) num.Real {
	if x == 0 || !finite(x) {
		return num.Real{Hi: x}
	}
	return number(x).real()
}

// timesSign returns r, negated if sign is negative or -0.
func timesSign(r num.Real, sign float64) num.Real {
	if math.Signbit(sign) && !math.IsNaN(r.Hi) {
		r.Hi, r.Lo = -r.Hi, 0-r.Lo
	}
	return r
}

var (
	nan = num.Real{Hi: math.NaN()}
	inf = math.Inf(1)
)

func finite(x float64) bool    { return math.Abs(x) <= math.MaxFloat64 }
func isInteger(x float64) bool { return x == math.Trunc(x) }
func isOdd(x float64) bool     { return math.Abs(x) < 1<<53 && isInteger(x) && int64(x)&1 == 1 }

func isPowerOfTwo(x float64) bool {
	fraction, _ := math.Frexp(x)
	return math.Abs(fraction) == 0.5
}
