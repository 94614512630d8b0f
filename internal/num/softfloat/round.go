// Package softfloat is IEEE 754 arithmetic on bit patterns. It computes with
// integers alone, so every host gives the same bits. A NaN result is always the
// type's quiet NaN.
package softfloat

import (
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
	frac := t.FracBits()
	f := finite{neg: x&t.SignBit() != 0, exp: 1 - t.Bias() - frac, sig: x & (t.MinNormal() - 1)}
	if biased := int(t.Abs(x) >> frac); biased != 0 || t.IsScale() {
		f.exp += biased - 1
		f.sig |= t.MinNormal()
	}
	return f
}

// normalized moves the leading one of a nonzero significand to bit top.
func (f finite) normalized(top int) finite {
	shift := top + 1 - bits.Len64(f.sig)
	return finite{f.neg, f.exp - shift, f.sig << shift}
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

// awayFromZero reports whether a directed mode makes an inexact magnitude grow.
func awayFromZero(mode num.Mode, neg bool) bool {
	return mode == num.RTP && !neg || mode == num.RTN && neg
}

// shiftRound divides a magnitude by 2^shift and rounds it to a whole number.
func shiftRound(sig uint64, shift int, neg bool, mode num.Mode) uint64 {
	const half = 1 << 63
	whole, rest := uint64(0), min(sig, 1)
	if shift <= 64 {
		whole, rest = sig>>shift, sig<<(64-shift)
	}
	var up bool
	switch mode {
	case num.RTE:
		up = rest > half-whole&1
	case num.TiesAway:
		up = rest >= half
	case num.TiesToZero:
		up = rest > half
	default:
		up = rest != 0 && awayFromZero(mode, neg)
	}
	if up {
		whole++
	}
	return whole
}

// round returns f in type t. If f was cut short, its lowest bit must be set and
// lie at least two places below the last bit of the result.
func round(t num.Type, f finite, mode num.Mode) uint64 {
	if f.sig == 0 {
		return signed(t, f.neg, 0)
	}
	f = f.normalized(63)
	frac := t.FracBits()
	biased, shift := f.exp+63+t.Bias(), 63-frac
	switch {
	case t.IsScale() && biased < 0:
		return 0 // its least value
	case t.IsScale():
		f.neg = false
	case biased < 1:
		biased, shift = 1, shift+1-biased
	}
	// The leading one, and a carry out of the significand, add to the exponent.
	abs := uint64(min(biased-1, 2*t.Bias()+2))<<frac + shiftRound(f.sig, shift+t.Padding(), f.neg, mode)<<t.Padding()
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
