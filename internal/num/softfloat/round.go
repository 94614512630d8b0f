// Package softfloat is IEEE 754 arithmetic on bit patterns. It computes with
// integers alone, so every host gives the same bits. A NaN result is always the
// type's quiet NaN.
package softfloat

import (
	"math"
	"math/bits"

	"github.com/bitexact/bitexact/internal/num"
)

// finite is the value sig * 2^exp, negated if neg.
type finite struct {
	neg bool
	exp int
	sig uint64
}

// unpack splits a finite number.
func unpack(t num.Type, x uint64) finite {
	// A subnormal number has the exponent of the least normal one. A scale, which has no sign, has none.
	frac, abs := t.FracBits(), t.Abs(x)
	above := max(abs>>frac, min(t.SignBit(), 1)) - 1
	return finite{abs != x, int(above) + 1 - t.Bias() - frac, abs - above<<frac}
}

// normalized moves the leading one of a nonzero significand to bit top.
func (f finite) normalized(top int) finite {
	shift := top + 1 - bits.Len64(f.sig)
	return finite{f.neg, f.exp - shift, f.sig << (shift & 63)}
}

// signed gives a magnitude its sign. A type may have only one zero.
func signed(t num.Type, neg bool, abs uint64) uint64 {
	if abs == 0 && t.Beyond() == num.UnsignedNaN {
		return 0
	}
	return sign(t, neg) | abs
}

// overflow returns what stands for an infinity: itself, or else NaN, or else the greatest number.
func overflow(t num.Type, neg bool) uint64 {
	if t.Beyond() == num.Nothing {
		return sign(t, neg) | t.Greatest()
	}
	return sign(t, neg) | t.Inf()
}

func sign(t num.Type, neg bool) uint64 {
	if neg {
		return t.SignBit()
	}
	return 0
}

// half is that of the last place, in the 64 bits below it.
const half = 1 << 63

// mostDropped has, for each mode, the most below the last place that a positive number and a negative one lose without
// growing. To nearest even, it is one less for an odd number.
var mostDropped = [8]struct{ positive, negative, lessIfOdd uint64 }{
	num.RTE: {half, half, 1}, num.TiesAway: {half - 1, half - 1, 0}, num.TiesToZero: {half, half, 0},
	num.RTZ: {math.MaxUint64, math.MaxUint64, 0}, num.RTP: {0, math.MaxUint64, 0}, num.RTN: {math.MaxUint64, 0, 0},
}

// roundWhole rounds a magnitude, given the 64 bits below its point.
func roundWhole(whole, rest uint64, neg bool, mode num.Mode) uint64 {
	most := &mostDropped[mode&7]
	limit := most.positive
	if neg {
		limit = most.negative
	}
	_, up := bits.Sub64(limit-whole&most.lessIfOdd, rest, 0)
	return whole + up
}

// split divides a magnitude by 2^shift, which is more than one. It returns the 64 bits on either side of the point.
func split(sig uint64, shift int) (whole, rest uint64) {
	switch {
	case shift < 64:
		return sig >> (shift & 63), sig << (-shift & 63)
	case shift == 64:
		return 0, sig
	}
	return 0, sticky(sig)
}

// round returns f in type t. If f was cut short, its lowest bit must be set and
// lie at least two places below the last bit of the result.
func round(t num.Type, f finite, mode num.Mode) uint64 {
	if f.sig == 0 {
		return signed(t, f.neg, 0)
	}
	f = f.normalized(63)
	frac := t.FracBits()
	above, shift := f.exp+62+t.Bias(), 63-frac+t.Padding() // above the least normal exponent
	switch {
	case t.IsScale() && above < -1:
		return 0 // its least value
	case t.IsScale():
		f.neg = false
	case above < 0:
		above, shift = 0, shift-above
	}
	// The leading one, and a carry out of the significand, add to the exponent.
	whole, rest := split(f.sig, shift)
	abs := uint64(min(above, 2*t.Bias()+2))<<frac + roundWhole(whole, rest, f.neg, mode)<<t.Padding()
	if abs >= t.Inf() {
		if mode == num.RTZ || mode == num.RTP && f.neg || mode == num.RTN && !f.neg {
			return sign(t, f.neg) | t.Greatest()
		}
		return overflow(t, f.neg)
	}
	return signed(t, f.neg, abs)
}

// sticky returns one if any bit was lost.
func sticky(lost uint64) uint64 { return min(lost, 1) }
