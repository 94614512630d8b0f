package softfloat

import (
	"math/bits"

	"github.com/bitexact/bitexact/internal/num"
)

// Convert returns the float x of type src as a float of type dst. A type without NaN gives
// its greatest number for one, and a scale takes the magnitude.
func Convert(dst, src num.Type, mode num.Mode, x uint64) uint64 {
	switch {
	case src.IsNaN(x) && dst.Beyond() == num.Nothing:
		return dst.Greatest()
	case src.IsNaN(x):
		return dst.NaN()
	case src.IsInf(x):
		return overflow(dst, x != src.Inf())
	}
	return round(dst, unpack(src, x), mode)
}

// ToFinite returns the float or the integer x of type src as a float of type dst, where
// overflow and infinity give the finite number of the greatest magnitude.
func ToFinite(dst, src num.Type, mode num.Mode, x uint64) uint64 {
	convert := Convert
	if !src.IsFloat() {
		convert = FromInteger
	}
	if result := convert(dst, src, mode, x); dst.IsFinite(result) || src.IsNaN(x) {
		return result
	}
	return sign(dst, (src.IsFloat() || src.Signed()) && x&src.SignBit() != 0) | dst.Greatest()
}

// FromInteger returns the integer x of type src as a float of type dst.
func FromInteger(dst, src num.Type, mode num.Mode, x uint64) uint64 {
	f := finite{neg: src.Signed() && x&src.SignBit() != 0, sig: src.Extend(x)}
	if f.neg {
		f.sig = -f.sig
	}
	return round(dst, f, mode)
}

// Scaled returns sig * 2^exp, negated if neg, as a float of type t.
func Scaled(t num.Type, mode num.Mode, neg bool, sig uint64, exp int) uint64 {
	return round(t, finite{neg, exp, sig}, mode)
}

// ToInteger rounds the float x of type src to a whole number, and reports whether
// the integer type dst holds it. If not, the result is dst's nearest value, or
// zero for NaN.
func ToInteger(dst, src num.Type, mode num.Mode, x uint64) (result uint64, inRange bool) {
	if src.IsNaN(x) {
		return 0, false
	}
	f := unpack(src, x)
	limit := dst.Max()
	if f.neg {
		limit = dst.Min()
	}
	var whole uint64
	switch {
	case src.IsInf(x) || f.exp+bits.Len64(f.sig) > 64:
		return limit, false
	case f.exp >= 0:
		whole = f.sig << f.exp
	default:
		above, below := split(f.sig, -f.exp)
		whole = roundWhole(above, below, f.neg, mode)
	}
	// The bit pattern of a type's least value is also that value's magnitude.
	if whole > limit {
		return limit, false
	}
	if f.neg {
		whole = -whole & dst.Mask()
	}
	return whole, true
}
