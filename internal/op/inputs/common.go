package inputs

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// fixed returns n * 2^-12.
func fixed(t num.Type, n int) uint64 {
	return softfloat.Scaled(t, num.RTZ, n < 0, uint64(max(n, -n)), -12)
}

func fixedList(t num.Type, ns ...int) []uint64 {
	values := make([]uint64, len(ns))
	for i, n := range ns {
		values[i] = fixed(t, n)
	}
	return values
}

// Blend is for mix: moderate ends and a weight from 0 to 1, many of them with an exact result.
func Blend(p *Plan) {
	t := p.Args[0]
	ends := fixedList(t, 0, 1<<12, -1<<12, 3<<11, 1<<17, -1<<22)
	p.Literals = [][]uint64{ends, ends, fixedList(t, 0, 1<<12, 1<<11, 3<<10, 1)}
	rounded := func(r *Rand) (a, b, c uint64) {
		return r.Float(t, r.Between(-12, 9)), r.Float(t, r.Between(-12, 9)), t.Abs(r.Float(t, -r.Between(1, 12)))
	}
	exact := func(r *Rand) (a, b, c uint64) {
		return fixed(t, r.Between(-1<<22, 1<<22)), fixed(t, r.Between(-1<<22, 1<<22)), fixed(t, r.Below(1<<12+1))
	}
	p.Draws = p.Draws[:2]
	p.add(rounded, exact, rounded, exact, rounded, exact)
}

// Threshold is for smoothstep: a value between, at and beside two edges.
func Threshold(p *Plan) {
	t := p.Args[0]
	p.Literals = [][]uint64{
		fixedList(t, 0, -1<<12, 1<<11), fixedList(t, 1<<12, 2<<12, 3<<12), fixedList(t, 0, 1<<10, 1<<11, 1<<12),
	}
	rounded := func(r *Rand) (a, b, c uint64) {
		exp := r.Between(-20, 20)
		width := t.Abs(r.Float(t, exp))
		a = r.Float(t, exp+r.Between(-8, 8))
		b = softfloat.Add(t, num.RTE, a, width)
		between := softfloat.FMA(t, num.RTE, width, fixed(t, r.Below(1<<12)), a)
		return a, b, r.Near(r.Pick(a, b, between, between, between, between))
	}
	exact := func(r *Rand) (a, b, c uint64) {
		low, width := r.Between(-1<<14, 1<<14), 1<<r.Below(17)
		return fixed(t, low), fixed(t, low+width), fixed(t, low+r.Between(-2, width+2))
	}
	p.Draws = p.Draws[:2]
	p.add(rounded, exact, rounded, exact, rounded, exact)
}

// Scaling is for multiplication by a constant, given as a value of the operand's type:
// products at and just below a power of two, where an error counts for the most ulps.
func Scaling(factor uint64) Recipe {
	return func(p *Plan) {
		t := p.Args[0]
		// reaching returns the operand whose product is about 2^exp.
		reaching := func(exp int) uint64 {
			below := softfloat.Div(t, num.RTE, softfloat.Scaled(t, num.RTZ, false, 1, exp-1), factor)
			return softfloat.Add(t, num.RTE, below, below)
		}
		for _, exp := range []int{-t.Bias(), 1 - t.Bias(), 2 - t.Bias(), 0, 1, t.Bias() + 1} {
			for step := range uint64(9) {
				a := reaching(exp) + step - 4
				p.Directed = append(p.Directed, Args{a}, Args{a ^ t.SignBit()})
			}
		}
		below := func(r *Rand) (a, _, _ uint64) {
			return reaching(r.exponent(t)) - r.Bits()&ones(r.Below(t.FracBits()-3)) ^ r.Bits()&t.SignBit(), 0, 0
		}
		p.add(below, below)
	}
}

// Field is for an op on a bit field: every position with every length, to past the width.
// The position and the length are its last two operands, or else the low bytes of its last.
func Field(packed bool) Recipe {
	return func(p *Plan) {
		t := p.Args[0]
		width := uint64(t.Bits())
		with := func(a, b, position, length uint64) (uint64, uint64, uint64) {
			if packed {
				return a, b, position | length<<8
			}
			return a, position, length
		}
		counts := []uint64{0, 1, 8, width - 1, width, width + 4, 255}
		p.Literals[2] = []uint64{0, 0x0100, 0x0808, 0x0514, width << 8, 0x0800 | (width - 1), 0x0100 | width, 0xff03}
		if !packed {
			p.Literals[1], p.Literals[2] = counts, counts
		}
		for position := range width + 2 {
			for length := range width + 2 {
				for _, data := range []uint64{0x89ab_cd6f_f7e6_5544, ^uint64(0x89ab_cd6f_f7e6_5544)} {
					a, b, c := with(data, ^data, position, length)
					p.Directed = append(p.Directed, Args{a, b, c})
				}
			}
		}
		field := func(r *Rand) (a, b, c uint64) {
			count := func() uint64 { return r.Pick(r.Bits()%(width+2), r.Bits()%(width+2), r.Bits()%256) }
			return with(r.Value(t), r.Value(t), count(), count())
		}
		p.Draws = p.Draws[:2]
		p.add(field, field, field, field)
	}
}
