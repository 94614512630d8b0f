package inputs

// This file chooses the operands of the functions on lanes. It cannot know the sub-groups, so whatever
// must be uniform or in range is so across a whole work-group. Each work-group gets one kind of operands,
// of masks and of width, and the three lists have coprime lengths.

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// WorkGroup is the choice of one work-group's elements of an operand, which start as random ones.
type WorkGroup struct {
	*rand.Rand
	Type num.Type
	X    []uint64
	// Number counts the work-groups, from the first round on.
	Number int
	// Finite means that the device has no infinities.
	Finite bool
}

func (d WorkGroup) fill(element func(i int) uint64) {
	for i := range d.X {
		d.X[i] = element(i) & d.Type.Mask()
	}
}

func (d WorkGroup) pick(values ...uint64) uint64 { return values[d.IntN(len(values))] }

// kind is one of five kinds of x.
func (d WorkGroup) kind() int { return d.Number % 5 }

// Anything leaves the elements random.
func (WorkGroup) Anything() {}

// Widths are the powers of two up to 64.
func (d WorkGroup) Widths() { d.fill(func(int) uint64 { return 1 << (d.Number % 7) }) }

// Sources are lanes and distances: small ones, those around a power of two, any in a wave, and some far out of range.
func (d WorkGroup) Sources() {
	d.fill(func(int) uint64 {
		return d.pick(d.Uint64N(4), d.Uint64N(8), 1<<d.IntN(7)-d.Uint64N(2), d.Uint64N(32), d.Uint64N(64),
			d.pick(d.Uint64(), -d.Uint64N(33)))
	})
}

// Bounds are shfl's operand c: the whole warp, a width as compilers encode it, or any.
func (d WorkGroup) Bounds() {
	d.fill(func(int) uint64 {
		return d.pick(0, 32-1<<d.IntN(6), d.Uint64N(32))<<8 | d.pick(0, 31, d.Uint64N(32))
	})
}

// Masks are disjoint sets of lanes. Sub-groups may be small, so each byte has a pattern of its own.
func (d WorkGroup) Masks() {
	const bytes = 0x0101010101010101
	first := d.Uint64()
	switch d.Number % 3 {
	case 0: // nearly all
		first |= d.Uint64() | d.Uint64()
	case 1:
		lane := d.pick(0, 31, 63, d.Uint64N(32), d.Uint64N(8))
		first = d.pick(0x55*bytes, 0xaa*bytes, 0xf0*bytes, 0xffff0000ffff0000,
			1<<lane, ^(1 << lane), 1<<lane-1, ^uint64(0)<<lane)
	}
	second := ^first & d.pick(^uint64(0), d.Uint64()|d.Uint64())
	d.fill(func(i int) uint64 { return []uint64{first, second}[i] })
}

// scatter gives most work-items the usual value, and some an odd one: none of them, one in the work-group,
// one in every 32 or in every 8, or half. A lone one is often at an end.
func (d WorkGroup) scatter(usual, odd func() uint64) {
	d.fill(func(int) uint64 { return usual() })
	every := []int{0, len(d.X), 32, 8, 2}[d.kind()]
	for first := 0; every > 0 && first < len(d.X); first += every {
		n := uint64(min(every, len(d.X)-first))
		d.X[first+int(d.pick(0, n-1, d.Uint64N(n), d.Uint64N(n)))] = odd() & d.Type.Mask()
	}
}

// Predicates have true values that are not 1, and that have no bit in common.
func (d WorkGroup) Predicates() {
	no := func() uint64 { return 0 }
	yes := func() uint64 { return d.pick(1, d.Type.Mask(), d.Type.SignBit(), 1<<d.IntN(d.Type.Bits())) }
	if d.Number%2 == 0 {
		no, yes = yes, no
	}
	d.scatter(no, yes)
}

// Neighbours are one value, and others that differ from it in one bit of its lower or upper half. All are normal
// numbers.
func (d WorkGroup) Neighbours() {
	base, n := d.X[0], d.Type.Bits()
	upper := base ^ 1<<(n/2+d.IntN(n/2))
	if d.Type.IsFloat() {
		upper = base ^ d.pick(d.Type.SignBit(), d.Type.MinNormal()/2)
	}
	lower := base ^ 1<<d.IntN(n/2)
	d.scatter(func() uint64 { return base }, func() uint64 { return d.pick(lower, upper) })
}

// Ballots are masks of four words, dense or sparse, with bits beyond any sub-group's size.
func (d WorkGroup) Ballots() {
	d.fill(func(int) uint64 {
		return d.pick(d.Uint64(), d.Uint64(), d.Uint64()&d.Uint64(), 1<<d.IntN(32)|1<<d.IntN(4), 0, d.Type.Mask())
	})
}

// OneBallot is the same mask in every lane.
func (d WorkGroup) OneBallot() { d.fill(func(i int) uint64 { return d.X[i%4] }) }

// FewOnes leave a disjunction of 4, 16 or 64 operands far from settled.
func (d WorkGroup) FewOnes() {
	d.fill(func(int) uint64 {
		x := d.Uint64()
		for range 2 + d.kind() {
			x &= d.Uint64()
		}
		return x
	})
}

// FewZeros do the same for a conjunction.
func (d WorkGroup) FewZeros() {
	d.FewOnes()
	d.fill(func(i int) uint64 { return ^d.X[i] })
}

// Ordered are for min and max: rising, falling, with edges, of one sign, or alike in their upper half.
// There is no NaN and no zero among floats, since no specification orders those.
func (d WorkGroup) Ordered() {
	t, base := d.Type, d.X[0]
	switch d.kind() {
	case 0, 1:
		slices.SortFunc(d.X, func(a, b uint64) int { return cmp.Compare(t.Rank(a), t.Rank(b)) * (1 - 2*d.kind()) })
	case 2:
		edges := []uint64{t.SignBit(), t.SignBit() - 1, 0, t.Mask()}
		if t.IsFloat() {
			top := t.Inf()
			if d.Finite {
				top--
			}
			edges = []uint64{top, top | t.SignBit(), t.MinNormal()}
		}
		d.fill(func(i int) uint64 { return d.pick(d.pick(edges...), d.X[i], d.X[i], d.X[i], d.X[i], d.X[i]) })
	case 3:
		d.fill(func(i int) uint64 { return d.X[i]&^t.SignBit() | uint64(d.Number%2)*t.SignBit() })
	case 4:
		d.fill(func(i int) uint64 { return base ^ d.X[i]&(1<<(t.Bits()/2)-1) })
	}
}

// exactBits is how many bits a magnitude may have without overflowing a signed type, or being rounded in a float.
func (d WorkGroup) exactBits() int {
	if d.Type.IsFloat() {
		return d.Type.FracBits() + 1
	}
	return d.Type.Bits() - 1
}

// signed returns magnitude * 2^exp, with a random sign.
func (d WorkGroup) signed(magnitude uint64, exp int) uint64 {
	negative := d.IntN(2) == 0
	switch {
	case magnitude == 0:
		return 0
	case d.Type.IsFloat():
		return softfloat.Scaled(d.Type, num.RTE, negative, magnitude, exp)
	case negative:
		return -magnitude
	}
	return magnitude
}

func (d WorkGroup) shuffle() { d.Shuffle(len(d.X), func(i, j int) { d.X[i], d.X[j] = d.X[j], d.X[i] }) }

// Terms wrap if they are unsigned. Others share out the greatest magnitude, so every partial sum is exact, in any
// order.
func (d WorkGroup) Terms() {
	if !d.Type.IsFloat() && !d.Type.Signed() {
		return
	}
	left, exp := uint64(1)<<d.exactBits()-1, d.IntN(9)-4
	share := max(left/uint64(len(d.X)), 2)
	d.fill(func(i int) uint64 {
		magnitude := min(d.Uint64N(share)+d.Uint64N(share), left)
		if i == 0 && d.kind() == 0 {
			magnitude = left / 2
		}
		left -= magnitude
		return d.signed(magnitude, exp)
	})
	d.shuffle()
}

// Factors are odd if they are unsigned, so that no product settles at zero. Others share out the bits of the greatest
// magnitude.
func (d WorkGroup) Factors() {
	if !d.Type.IsFloat() && !d.Type.Signed() {
		d.fill(func(i int) uint64 { return d.X[i] | 1 })
		return
	}
	left := d.exactBits() - 1
	d.fill(func(int) uint64 {
		magnitude := 1 + d.Uint64N(1<<min(left, []int{1, 2, 3, 8, 40}[d.kind()]))
		left -= bits.Len64(magnitude - 1)
		return d.signed(magnitude, 0)
	})
	d.shuffle()
}
