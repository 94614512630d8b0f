package inputs

import (
	"math/bits"
	"slices"
)

// Quotient is for an integer division. A GPU divides through a float reciprocal and then corrects the quotient,
// so it aims at the multiples of the divisor and their neighbours, around the 24 bits that a float holds and at the
// type's limit.
func Quotient(p *Plan) {
	t := p.Args[0]
	size := t.Bits()
	if t.Signed() {
		size--
	}
	// The widths at which a compiler or a library changes its method.
	widths := append(slices.DeleteFunc([]int{8, 15, 16, 22, 23, 24, 25, 31, 32, 53},
		func(n int) bool { return n >= size }), size)
	signs := []uint64{1}
	if t.Signed() {
		signs = append(signs, ones(64))
	}
	p.Literals[0], p.Literals[1] = []uint64{1, 1000, t.Max(), t.SignBit()}, nil
	// Powers of two, divisors whose magic multiplier does and does not fit a word, factors of 2^32 + 1 and 2^64 + 1,
	// and large ones.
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
			a = r.Pick(r.Bits()|1<<(width-1), ^(r.Bits()>>r.Between(64-width/2, 63))) & ones(width) / b * b
			return (a + r.Pick(0, 0, ones(64), ones(64), 1, b-1)) * r.Pick(signs...), b * r.Pick(signs...), 0
		}
	}
	uniform := multiple(func(r *Rand, width int) uint64 { return r.Bits() >> (64 - r.Between(1, width)) })
	p.add(uniform, uniform, uniform, uniform,
		multiple(func(r *Rand, width int) uint64 { return r.Pattern(r.Between(1, width)) }),
		multiple(func(r *Rand, _ int) uint64 { return r.Pick(p.Literals[1]...) & t.Max() }))
}

// Shift is for C's shifts, which CUDA C and HIP define only where the count is small and, to the left, no set bit is
// lost.
func Shift(p *Plan) {
	Count(p)
	t := p.Args[0]
	width := uint64(t.Bits())
	p.Literals[1] = []uint64{0, 1, 7, width / 2, width/2 + 3, width - 1, width, width + 4, p.Args[1].Mask()}
	p.add(func(r *Rand) (a, b, c uint64) {
		count := r.Below(t.Bits())
		return r.Pattern(t.Bits() - count), uint64(count), 0
	})
}

// Condition is for a choice by the last operand: it draws those that are true as a scalar and false in a vector, and
// zeros.
func Condition(p *Plan) {
	t, condition := p.Args[0], p.Args[2]
	p.Literals[2] = []uint64{0, 1, condition.SignBit(), condition.Mask()}
	p.add(func(r *Rand) (a, b, c uint64) {
		return r.Value(t), r.Value(t), r.Pick(0, 0, condition.Mask(), condition.SignBit(), 1<<r.Below(condition.Bits()))
	})
}

// OddLaneOut is for a test of the top bits of a vector. In any lane of any width, it has one top bit
// that differs from all the others, and it has vectors in which none does.
func OddLaneOut(p *Plan) {
	const widest = 16
	t, r := p.Args[0], NewRand(0)
	p.Grouped = true
	for _, others := range []func() uint64{func() uint64 { return 0 }, t.Mask, r.Bits} {
		for _, top := range []uint64{0, t.SignBit()} {
			// The odd ones lie a prime apart, so that they come in each lane, and never two in a vector.
			for i := range (widest + 1) * (widest + 4) {
				x := others()&^t.SignBit() | top
				if i%(widest+1) == widest && i < (widest+1)*widest {
					x ^= t.SignBit()
				}
				p.Directed = append(p.Directed, Args{x})
			}
		}
	}
}

// LaneNumber is for a shuffle, whose last operand picks a lane. It draws lanes that can be told apart, and numbers with
// one further bit.
func LaneNumber(p *Plan) {
	last := len(p.Args) - 1
	p.Grouped = true
	p.Draws = append(p.Draws, p.Each(func(r *Rand, i int) uint64 {
		if i < last {
			return r.Bits()
		}
		return uint64(r.Below(32)) | r.Pick(0, 1<<r.Below(p.Args[last].Bits()))
	}))
}

// TruthTable is for lop3: it tries every table on operands that have every row of it in every place.
func TruthTable(p *Plan) {
	for table := range uint64(256) {
		for turn := range 8 {
			column := func(x uint8) uint64 { return uint64(bits.RotateLeft8(x, turn)) * 0x01010101 }
			p.Directed = append(p.Directed, Args{column(0xf0), column(0xcc), column(0xaa), table})
		}
	}
}

// TwoCounts is for an op whose two operands count bits: it crosses every count to past the width with those that are
// small only in their low bits.
func TwoCounts(p *Plan) {
	t := p.Args[0]
	var counts []uint64
	for n := range uint64(t.Bits()) + 2 {
		counts = append(counts, n, 1<<(n%uint64(t.Bits()))|5)
	}
	p.Directed = append(p.Directed, cross([][]uint64{counts, counts})...)
	p.Literals[0] = []uint64{0, 5, uint64(t.Bits() - 1), uint64(t.Bits()), uint64(t.Bits() + 4)}
	p.Literals[1] = p.Literals[0]
}

// Carries is for a chain of two steps on four operands. Given a and b, limits returns the c and
// the d at which the steps begin to carry, and it draws those and their neighbours.
func Carries(limits func(a, b uint64) (c, d uint64)) Recipe {
	return func(p *Plan) {
		t := p.Args[0]
		draw := func(r *Rand, x Args) {
			x[0], x[1] = r.Value(t), r.Value(t)
			c, d := limits(x[0], x[1])
			x[2], x[3] = r.Pick(r.Near(c), r.Bits()), r.Near(d)
		}
		p.Draws = append(p.Draws, draw, draw)
	}
}
