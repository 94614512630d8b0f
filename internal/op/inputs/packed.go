package inputs

import "slices"

// laneEdges lists the most telling values of a lane of some bits.
func laneEdges(bits int) []uint64 {
	top, all := uint64(1)<<(bits-1), ones(bits)
	return []uint64{top, top - 1, all, 0, 1, top + 1, all - 1, 2, top >> 1, 0xa5a5a5a5 & all}
}

// packLanes makes a word of a value for each lane, the lowest first.
func packLanes(bits int, lane func(i int) uint64) (word uint64) {
	for i := range 32 / bits {
		word |= lane(i) & ones(bits) << (i * bits)
	}
	return word
}

// lane returns the value of a lane: an edge, or any pattern.
func (r *Rand) lane(bits int, edges []uint64) uint64 {
	if r.Coin() {
		return r.Pick(edges...)
	}
	return r.Pattern(bits)
}

// inLanes adds inputs that put each case in the lowest lane, and those that follow it at some stride in the others.
// Only every step-th case starts an input.
func (p *Plan) inLanes(bits int, cases []Args, stride, step int) {
	for first := 0; first < len(cases); first += step {
		x := make(Args, len(p.Args))
		for j := range x {
			x[j] = packLanes(bits, func(i int) uint64 { return cases[(first+i*stride)%len(cases)][j] })
		}
		p.Directed = append(p.Directed, x)
	}
}

// Lanes is for an op on each lane of 32-bit words. Every crossing of a lane's edges comes in every lane,
// beside neighbours that carry, borrow or saturate in other ways. Every pair of bytes comes in some lane.
func Lanes(bits int) Recipe {
	return func(p *Plan) {
		edges, n := laneEdges(bits), len(p.Args)
		crossed := cross(slices.Repeat([][]uint64{edges}, n))
		for _, stride := range []int{0, 1, 3, 11, 37} {
			p.inLanes(bits, crossed, stride, 1)
		}
		if bits == 8 {
			bytes := make([]uint64, 256)
			for i := range bytes {
				bytes[i] = uint64(i * 167 % 256) // in an order that makes neighbours unlike
			}
			// A stride of 1 modulo 4 takes each lane through another quarter of the pairs.
			p.inLanes(bits, cross(slices.Repeat([][]uint64{bytes}, n)), 1<<8*25+1, n*n)
		}
		for j := range p.Literals {
			p.Literals[j] = []uint64{0, ones(32), packLanes(bits, func(i int) uint64 { return edges[(i+j)%4] })}
		}
		top := edges[0]
		related := func(r *Rand, x Args) {
			clear(x)
			for at := 0; at < 32; at += bits {
				a := r.lane(bits, edges)
				b := r.Pick(a, r.Near(r.Pick(a, -a, top-a, top+a)), r.lane(bits, edges))
				for j, v := range []uint64{a, b, r.Near(r.Pick(a, b, a+b, 0, r.Bits()))}[:n] {
					x[j] |= v & ones(bits) << at
				}
			}
		}
		p.Draws = append(p.Draws[:2], related, related, related)
	}
}

// Dot is for a dot product of lanes of some bits in each of two words, to which a third may be added.
// It makes the largest products of either sign, and puts the sum at each limit.
func Dot(aBits, bBits int, product func(a, b uint64) uint64) Recipe {
	return func(p *Plan) {
		aEdges, bEdges, n := laneEdges(aBits), laneEdges(bBits), len(p.Args)
		for _, pair := range cross([][]uint64{aEdges[:5], bEdges[:5]}) {
			a, b := packLanes(aBits, func(int) uint64 { return pair[0] }), packLanes(bBits, func(int) uint64 {
				return pair[1]
			})
			for _, limit := range laneEdges(32)[:4] {
				p.Directed = append(p.Directed, Args{a, b, limit}[:n], Args{a, b, limit - product(a, b)}[:n])
			}
		}
		for j, bits := range []int{aBits, bBits, 32}[:n] {
			p.Literals[j] = []uint64{
				0, packLanes(bits, func(int) uint64 { return 1 }),
				packLanes(bits, func(i int) uint64 { return laneEdges(bits)[(i+j)%4] }),
			}
		}
		atLimit := func(r *Rand) (a, b, c uint64) {
			a = packLanes(aBits, func(int) uint64 { return r.lane(aBits, aEdges) })
			b = packLanes(bBits, func(int) uint64 { return r.lane(bBits, bEdges) })
			// With the accumulator itself at a limit, a partial sum may pass it where the whole does not.
			return a, b, r.Near(r.Pick(0, 1<<31) - r.Pick(product(a, b), 0))
		}
		p.Draws = p.Draws[:2]
		p.add(atLimit, atLimit, atLimit)
	}
}
