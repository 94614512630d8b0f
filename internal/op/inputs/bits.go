package inputs

import "math/bits"

// NthBit is for fns: it counts from every base, in both directions, to the last set bit and beyond it.
func NthBit(p *Plan) {
	t := p.Args[0]
	width := t.Bits()
	for _, mask := range []uint64{t.Mask(), 0, t.SignBit() | 1, 0x96c3_5a0f_a5a5_3c69 & t.Mask()} {
		for base := range uint64(width) {
			above, below := uint64(bits.OnesCount64(mask>>base)), uint64(bits.OnesCount64(mask<<(63-base)))
			for _, offset := range []uint64{0, 1, 2, above, above + 1, below, below + 1} {
				p.Directed = append(p.Directed, Args{mask, base, offset}, Args{mask, base, -offset})
			}
		}
	}
	p.Edges[1] = []uint64{1, uint64(width - 1), 0, uint64(width / 2)}
	p.Literals[1], p.Literals[2] = p.Edges[1], []uint64{0, 1, 3, ones(32), ones(32) - 2}
	counting := func(r *Rand) (a, b, c uint64) {
		reach := 2 << r.Below(bits.Len(uint(width))-1)
		return r.Value(t), uint64(r.Below(width)), uint64(r.Between(-reach, reach))
	}
	p.Draws = p.Draws[:0]
	p.add(counting, counting, counting, func(r *Rand) (a, b, c uint64) {
		return r.Bits(), uint64(r.Below(width)), r.Value(p.Args[2])
	})
}

// PositionAndLength is for an op whose last two operands place a bit field: it tries every pair, up to the width.
func PositionAndLength(p *Plan) {
	t, data := p.Args[0], len(p.Args)-2
	width := t.Bits()
	field := func(r *Rand, x Args) {
		x[0], x[1] = r.Value(t), r.Value(t)
		position := r.Below(width)
		x[data], x[data+1] = uint64(position), uint64(r.Below(width-position+1))
	}
	r := NewRand(0)
	for position := range uint64(width + 1) {
		for length := range uint64(width + 1) {
			p.Directed = append(p.Directed, append(Args{r.Bits(), r.Bits()}[:data], position, length))
		}
	}
	p.Literals[data], p.Literals[data+1] = []uint64{0, 8, 13}, []uint64{0, 1, 8, 16}
	p.Draws = append(p.Draws[:2], field, field, field)
}
