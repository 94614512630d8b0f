package softfloat

import "math/bits"

// wide is a finite value with a significand of 128 bits.
type wide struct {
	neg    bool
	exp    int
	hi, lo uint64
}

func product(a, b finite) wide {
	hi, lo := bits.Mul64(a.sig, b.sig)
	return wide{a.neg != b.neg, a.exp + b.exp, hi, lo}
}

func (w wide) length() int {
	if w.hi != 0 {
		return 64 + bits.Len64(w.hi)
	}
	return bits.Len64(w.lo)
}

// at rewrites w with another exponent. Bits shifted out leave a sticky one.
func (w wide) at(exp int) wide {
	hi, lo := w.hi, w.lo
	switch n := exp - w.exp; {
	case n <= -64:
		hi, lo = lo<<(-n-64), 0
	case n <= 0:
		hi, lo = hi<<-n|lo>>(64+n), lo<<-n
	case n <= 64:
		hi, lo = hi>>n, hi<<(64-n)|lo>>n|sticky(lo<<(64-n))
	case n < 128:
		hi, lo = 0, hi>>(n-64)|sticky(hi<<(128-n)|lo)
	default:
		hi, lo = 0, sticky(hi|lo)
	}
	return wide{w.neg, exp, hi, lo}
}

// narrow keeps the top 64 bits and a sticky one.
func (w wide) narrow() finite {
	w = w.at(w.exp + bits.Len64(w.hi))
	return finite{w.neg, w.exp, w.lo}
}

// sum adds two nonzero values of at most 106 bits. The larger one is placed at
// bit 125, so the smaller one loses bits only when little can cancel.
func sum(a, b wide) wide {
	exp := max(a.exp+a.length(), b.exp+b.length()) - 126
	a, b = a.at(exp), b.at(exp)
	if a.hi < b.hi || a.hi == b.hi && a.lo < b.lo {
		a, b = b, a
	}
	var carry uint64
	if a.neg == b.neg {
		a.lo, carry = bits.Add64(a.lo, b.lo, 0)
		a.hi, _ = bits.Add64(a.hi, b.hi, carry)
	} else {
		a.lo, carry = bits.Sub64(a.lo, b.lo, 0)
		a.hi, _ = bits.Sub64(a.hi, b.hi, carry)
	}
	return a
}
