package inputs

import "slices"

// Quotient is for an integer division. A GPU divides through a float reciprocal and then corrects the quotient,
// so it aims at the multiples of the divisor and their neighbours, around the 24 bits that a float holds and at the type's limit.
func Quotient(p *Plan) {
	t := p.Args[0]
	size := t.Bits()
	if t.Signed() {
		size--
	}
	// The widths at which a compiler or a library changes its method.
	widths := append(slices.DeleteFunc([]int{8, 15, 16, 22, 23, 24, 25, 31, 32, 53}, func(n int) bool { return n >= size }), size)
	signs := []uint64{1}
	if t.Signed() {
		signs = append(signs, ones(64))
	}
	p.Literals[0], p.Literals[1] = []uint64{1, 1000, t.Max(), t.SignBit()}, nil
	// Powers of two, divisors whose magic multiplier does and does not fit a word, factors of 2^32 + 1 and 2^64 + 1, and large ones.
	for _, d := range []uint64{1, 2, 3, 7, 10, 14, 32, 255, 641, 1000, 274177, 1<<24 - 1, 1_000_000_007, 1<<32 + 1} {
		if d < t.Max() {
			p.Literals[1] = append(p.Literals[1], d)
		}
	}
	p.Literals[1] = append(p.Literals[1], t.Max()/2+2, t.SignBit()-1, t.SignBit(), t.Mask()-7, t.Mask()-6, t.Mask())
	for _, d := range p.Literals[1] {
		if t.Signed() && d&t.SignBit() != 0 {
			d = -d & t.Mask()
		}
		for _, width := range widths {
			last := ones(width) / d * d
			for _, a := range []uint64{last - d - 1, last - d, last - 1, last, last + 1} {
				for _, sign := range cross([][]uint64{signs, signs}) {
					p.Directed = append(p.Directed, Args{a * sign[0], d * sign[1]})
				}
			}
		}
	}
	multiple := func(divisor func(r *Rand, width int) uint64) func(*Rand) (a, b, c uint64) {
		return func(r *Rand) (a, b, c uint64) {
			width := widths[r.Below(len(widths))]
			b = max(divisor(r, width), 1)
			a = r.Pick(r.Bits()|1<<(width-1), ^(r.Bits() >> r.Between(64-width/2, 63))) & ones(width) / b * b
			return (a + r.Pick(0, 0, ones(64), ones(64), 1, b-1)) * r.Pick(signs...), b * r.Pick(signs...), 0
		}
	}
	uniform := multiple(func(r *Rand, width int) uint64 { return r.Bits() >> (64 - r.Between(1, width)) })
	p.add(uniform, uniform, uniform, uniform,
		multiple(func(r *Rand, width int) uint64 { return r.Pattern(r.Between(1, width)) }),
		multiple(func(r *Rand, _ int) uint64 { return r.Pick(p.Literals[1]...) & t.Max() }))
}

// Shift is for C's shifts, which CUDA C and HIP define only where the count is small and, to the left, no set bit is lost.
func Shift(p *Plan) {
	Count(p)
	t := p.Args[0]
	width := uint64(t.Bits())
	p.Literals[1] = []uint64{0, 1, 7, width / 2, width/2 + 3, width - 1, width, width + 4, t.Mask()}
	p.add(func(r *Rand) (a, b, c uint64) {
		count := r.Below(t.Bits())
		return r.Pattern(t.Bits() - count), uint64(count), 0
	})
}

// Condition is for a choice by the last operand: it draws those that are true as a scalar and false in a vector, and zeros.
func Condition(p *Plan) {
	t, condition := p.Args[0], p.Args[2]
	p.Literals[2] = []uint64{0, 1, condition.SignBit(), condition.Mask()}
	p.add(func(r *Rand) (a, b, c uint64) {
		return r.Value(t), r.Value(t), r.Pick(0, 0, condition.Mask(), condition.SignBit(), 1<<r.Below(condition.Bits()))
	})
}
