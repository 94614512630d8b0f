package inputs

import (
	"math/bits"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// scaled returns a float of either sign whose significand is sig, cut to fit, and
// whose exponent is exp.
func (r *Rand) scaled(t num.Type, sig uint64, exp int) uint64 {
	return softfloat.Scaled(t, num.RTZ, r.Coin(), sig, exp+1-bits.Len64(sig))
}

// exponent returns an exponent for a result: an ordinary one, or one where results
// turn subnormal, vanish or overflow.
func (r *Rand) exponent(t num.Type) int {
	least := 1 - t.Bias()
	exps := [...]int{
		r.Between(-4, 4), r.Between(least, t.Bias()), r.Between(least-t.FracBits()-3, least), least - r.Below(2),
		t.Bias() + r.Between(-1, 1),
	}
	return exps[r.Below(len(exps))]
}

// split returns two exponents of normal numbers whose sum is exp.
func (r *Rand) split(t num.Type, exp int) (int, int) {
	first := r.Between(max(1-t.Bias(), exp-t.Bias()), min(t.Bias(), exp+t.Bias()-1))
	return first, exp - first
}

// odd returns an odd number of exactly n bits.
func (r *Rand) odd(n int) uint64 { return r.Bits()&ones(n) | 1<<(n-1) | 1 }

// FloatSum is for addition and subtraction: ties and near ties at every gap between
// the exponents, and cancellation of any number of bits.
func FloatSum(p *Plan) {
	t := p.Args[0]
	frac := t.FracBits()
	overlapping := func(r *Rand) (a, b, _ uint64) {
		exp := min(r.exponent(t), t.Bias())
		return r.either(r.Float(t, exp), r.Float(t, exp-r.Below(frac+4)))
	}
	// The lesser operand is half or a quarter of the greater one's last place, or all but that.
	tied := func(r *Rand) (a, b, _ uint64) {
		exp := min(r.exponent(t), t.Bias())
		half := r.scaled(t, 1, exp-frac-r.Between(1, 2))
		return r.either(r.Float(t, exp), half+r.Pick(0, 1, ^uint64(0), 1<<r.Below(frac)))
	}
	distant := func(r *Rand) (a, b, _ uint64) {
		exp := r.exponent(t)
		return r.either(r.Float(t, exp), r.Float(t, exp-r.Between(frac, 6*frac)))
	}
	cancelling := func(r *Rand) (a, b, _ uint64) {
		a = r.Float(t, r.exponent(t))
		return a, a ^ r.Bits()&t.SignBit() ^ r.Pattern(r.Below(frac+1)), 0
	}
	p.add(overlapping, overlapping, tied, tied, distant, cancelling)
}

// either returns two operands in either order.
func (r *Rand) either(x, y uint64) (a, b, c uint64) {
	if r.Coin() {
		return y, x, 0
	}
	return x, y, 0
}

// hardFactors returns two significands whose product is a tie or a representable
// number, or misses one by its very last bits.
func (r *Rand) hardFactors(t num.Type) (x, y uint64) {
	precision := t.FracBits() + 1
	if r.Coin() {
		n := r.Between(1, precision)
		return r.odd(n), r.odd(min(precision, precision+r.Between(1, 2)-n))
	}
	x = r.odd(precision)
	return x, inverse(x)*r.Near(r.Pick(0, 1<<(precision-2)))&ones(precision-1) | 1<<(precision-1)
}

// factors returns two floats whose product has about the given exponent.
func (r *Rand) factors(t num.Type, exp int) (a, b uint64) {
	expA, expB := r.split(t, exp)
	if r.Below(3) == 0 {
		return r.Float(t, expA), r.Float(t, expB)
	}
	x, y := r.hardFactors(t)
	return r.scaled(t, x, expA), r.scaled(t, y, expB)
}

// FloatProduct is for multiplication: ties and near ties, also where the product
// turns subnormal or overflows.
func FloatProduct(p *Plan) {
	t := p.Args[0]
	hard := func(r *Rand) (a, b, _ uint64) { return r.either(r.factors(t, r.exponent(t))) }
	atLimit := func(r *Rand) (a, b, _ uint64) {
		limit := r.Pick(t.MinNormal(), t.Inf()-1, 1)
		a = r.Float(t, r.Between(-8, 8))
		return r.either(a, r.Near(softfloat.Div(t, num.RTZ, limit, t.Abs(a))))
	}
	p.add(hard, hard, hard, hard, atLimit)
}

// FloatQuotient is for division: quotients that are exact, or as near to a tie or
// to a representable number as a quotient can be.
func FloatQuotient(p *Plan) {
	t := p.Args[0]
	precision := t.FracBits() + 1
	// q*y is a tiny remainder away from x * 2^(precision+1), so x/y is all but q.
	hard := func(r *Rand) (a, b, _ uint64) {
		y, rest := r.odd(precision), r.Near(0)
		hi, lo := bits.Mul64(inverse(y)*rest&ones(precision+1), y)
		x := (hi<<(63-precision) | lo>>(precision+1)) + rest>>63
		expA, expB := r.split(t, r.exponent(t))
		return r.scaled(t, max(x, 1), expA), r.scaled(t, y, -expB), 0
	}
	exact := func(r *Rand) (a, b, _ uint64) {
		n := r.Between(1, precision-1)
		y := r.odd(n)
		expA, expB := r.split(t, r.exponent(t))
		return r.scaled(t, y*r.odd(precision-n), expA), r.scaled(t, y, -expB), 0
	}
	patterned := func(r *Rand) (a, b, _ uint64) {
		expA, expB := r.split(t, r.exponent(t))
		return r.Float(t, expA), r.Float(t, -expB), 0
	}
	p.add(hard, hard, exact, patterned, patterned)
}

// FloatRoot is for the square root: perfect squares, and numbers whose root is as
// near to a tie or to a representable number as a root can be.
func FloatRoot(p *Plan) {
	t := p.Args[0]
	precision := t.FracBits() + 1
	// square returns q*q to the nearest float, times a power of four.
	square := func(r *Rand, q uint64) uint64 {
		hi, lo := bits.Mul64(q, q)
		dropped := bits.Len64(hi)
		exp := r.Between(1-t.Bias()-t.FracBits(), t.Bias()) - 2*bits.Len64(q)
		return softfloat.Scaled(t, num.RTE, false, hi<<(64-dropped)|lo>>dropped, exp&^1+dropped)
	}
	perfect := func(r *Rand) (a, _, _ uint64) { return r.Near(square(r, r.odd(r.Between(1, precision/2)))), 0, 0 }
	// q*q is a small number modulo a power of two: it all but fits a float.
	hard := func(r *Rand) (a, _, _ uint64) {
		n, rest, q := precision+r.Below(2), uint64(1+8*r.Between(-256, 256)), uint64(1)
		for bit := 3; bit <= n; bit++ {
			q += (q*q - rest) & (1 << bit) >> 1
		}
		return square(r, r.Pick(q, -q)&ones(n-1)|1<<(n-1)), 0, 0
	}
	positive := func(r *Rand) (a, _, _ uint64) { return t.Abs(r.Value(t)), 0, 0 }
	p.add(perfect, hard, hard, positive)
}

// FloatFMA is for the fused multiply-add: sums that go wrong if the product is
// rounded, or if the sum is rounded to a wider type first.
func FloatFMA(p *Plan) {
	t := p.Args[0]
	frac := t.FracBits()
	// The addend is far below a product that is a tie, and alone decides the rounding.
	sticky := func(r *Rand) (a, b, c uint64) {
		exp := r.exponent(t)
		a, b = r.factors(t, exp)
		return a, b, r.Pick(r.Float(t, exp-r.Between(frac, 6*frac)), r.Float(t, -t.Bias()), r.Bits()&t.SignBit())
	}
	cancelling := func(r *Rand) (a, b, c uint64) {
		a, b = r.factors(t, r.exponent(t))
		return a, b, r.Near(softfloat.Mul(t, num.RTZ, a, b) ^ t.SignBit())
	}
	overlapping := func(r *Rand) (a, b, c uint64) {
		exp := r.exponent(t)
		a, b = r.factors(t, exp)
		return a, b, r.Float(t, exp+r.Between(-2*frac-3, frac+3))
	}
	// The product is all but half of the addend's last place.
	tied := func(r *Rand) (a, b, c uint64) {
		exp := min(max(r.exponent(t), 1-t.Bias()), t.Bias())
		expA, expB := r.split(t, exp-frac-1)
		one, nudge := uint64(1)<<frac, uint64(r.Below(1<<r.Below(frac/2)))
		b = r.scaled(t, one-nudge, expB-int(min(nudge, 1)))
		return r.scaled(t, one+nudge, expA), b, r.Float(t, exp-r.Below(2))
	}
	distant := func(r *Rand) (a, b, c uint64) {
		exp := r.exponent(t)
		a, b = r.factors(t, max(exp-r.Between(frac, 6*frac), 2-2*t.Bias()))
		return a, b, r.Float(t, exp)
	}
	p.add(sticky, sticky, cancelling, cancelling, overlapping, overlapping, tied, distant)
}

// FloatRemainder is for the remainder: dividends beside a multiple of the divisor,
// and quotients on both sides of the largest whole number that a float holds.
func FloatRemainder(p *Plan) {
	t := p.Args[0]
	frac := t.FracBits()
	multiple := func(r *Rand) (a, b, _ uint64) {
		b = r.scaled(t, r.odd(r.Between(1, frac+1)), r.exponent(t))
		times := softfloat.Scaled(t, num.RTZ, r.Coin(), r.odd(r.Between(1, frac+1)), 0)
		return r.Near(softfloat.Mul(t, num.RTE, b, times)), b, 0
	}
	apart := func(r *Rand) (a, b, _ uint64) {
		exp := r.exponent(t)
		return r.Float(t, exp+r.Between(-1, 3*frac)), r.Float(t, exp), 0
	}
	p.add(multiple, multiple, apart, apart)
}

// HalfQuotient is for a remainder to nearest: quotients at and beside a whole number and a half.
func HalfQuotient(p *Plan) {
	t := p.Args[0]
	tied := func(r *Rand) (a, b, _ uint64) {
		n := r.Between(1, t.FracBits())
		b = r.scaled(t, r.odd(n), r.exponent(t))
		return r.Near(softfloat.Mul(t, num.RTE, b,
			softfloat.Scaled(t, num.RTZ, r.Coin(), r.odd(r.Between(1, t.FracBits()+1-n)), -1))), b, 0
	}
	p.add(tied, tied)
}

// Whole is for rounding to a whole number: both sides of each tie and each whole number, at every magnitude that has a
// fraction.
func Whole(p *Plan) {
	result := p.Result
	p.Result = num.Long
	Conversion(p)
	p.Result = result
}

// Scale is for multiplication by a power of two: results that turn subnormal, with ties among them, vanish or overflow.
func Scale(p *Plan) {
	t := p.Args[0]
	reaching := func(r *Rand) (a, b, _ uint64) {
		exp := r.Between(1-t.Bias()-t.FracBits(), t.Bias())
		return r.scaled(t, r.odd(r.Between(1, t.FracBits()+1)), exp), uint64(r.exponent(t) - exp), 0
	}
	p.add(reaching, reaching, reaching, reaching)
}
