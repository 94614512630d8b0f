package stated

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

// drawing is the choice of one work-group's elements of an argument, which start as random ones.
type drawing struct {
	*rand.Rand
	t         num.Type
	x         []uint64
	workGroup int
	// finite means that the device has no infinities.
	finite bool
}

func (f collective) prepare(t *Trial) {
	groups := product(t.Global) / product(t.Local)
	for _, a := range []struct {
		name string
		draw func(drawing)
	}{{"x", f.draw}, {"b", drawing.sources}, {"c", drawing.bounds}, {"width", drawing.widths}, {"masks", drawing.masks}} {
		e := t.Arg(a.name)
		if e == nil || a.draw == nil || !allRandom(e.Arg) {
			continue
		}
		n := len(e.Before) / groups
		for g := range groups {
			a.draw(drawing{t.Rand, e.Type, e.Before[g*n:][:n], g + t.Round*groups, t.Device.Float.Of(e.Type).NoInfNaN})
		}
	}
}

func (d drawing) fill(element func(i int) uint64) {
	for i := range d.x {
		d.x[i] = element(i) & d.t.Mask()
	}
}

func (d drawing) pick(values ...uint64) uint64 { return values[d.IntN(len(values))] }

// kind is one of five kinds of x.
func (d drawing) kind() int { return d.workGroup % 5 }

func (drawing) anything() {}

func (d drawing) widths() { d.fill(func(int) uint64 { return 1 << (d.workGroup % 7) }) }

// sources are lanes and distances: small ones, those around a power of two, any in a wave, and some far out of range.
func (d drawing) sources() {
	d.fill(func(int) uint64 {
		return d.pick(d.Uint64N(4), d.Uint64N(8), 1<<d.IntN(7)-d.Uint64N(2), d.Uint64N(32), d.Uint64N(64), d.pick(d.Uint64(), -d.Uint64N(33)))
	})
}

// bounds are shfl's operand c: the whole warp, a width as compilers encode it, or any.
func (d drawing) bounds() {
	d.fill(func(int) uint64 {
		return d.pick(0, 32-1<<d.IntN(6), d.Uint64N(32))<<8 | d.pick(0, 31, d.Uint64N(32))
	})
}

// masks are disjoint sets of lanes. Sub-groups may be small, so each byte has a pattern of its own.
func (d drawing) masks() {
	const bytes = 0x0101010101010101
	first := d.Uint64()
	switch d.workGroup % 3 {
	case 0: // nearly all
		first |= d.Uint64() | d.Uint64()
	case 1:
		lane := d.pick(0, 31, 63, d.Uint64N(32), d.Uint64N(8))
		first = d.pick(0x55*bytes, 0xaa*bytes, 0xf0*bytes, 0xffff0000ffff0000, 1<<lane, ^(1 << lane), 1<<lane-1, ^uint64(0)<<lane)
	}
	second := ^first & d.pick(^uint64(0), d.Uint64()|d.Uint64())
	d.fill(func(i int) uint64 { return []uint64{first, second}[i] })
}

// scatter gives most work-items the usual value, and some an odd one: none of them, one in the work-group,
// one in every 32 or in every 8, or half. A lone one is often at an end.
func (d drawing) scatter(usual, odd func() uint64) {
	d.fill(func(int) uint64 { return usual() })
	every := []int{0, len(d.x), 32, 8, 2}[d.kind()]
	for first := 0; every > 0 && first < len(d.x); first += every {
		n := uint64(min(every, len(d.x)-first))
		d.x[first+int(d.pick(0, n-1, d.Uint64N(n), d.Uint64N(n)))] = odd() & d.t.Mask()
	}
}

// predicates have true values that are not 1, and that have no bit in common.
func (d drawing) predicates() {
	no := func() uint64 { return 0 }
	yes := func() uint64 { return d.pick(1, d.t.Mask(), d.t.SignBit(), 1<<d.IntN(d.t.Bits())) }
	if d.workGroup%2 == 0 {
		no, yes = yes, no
	}
	d.scatter(no, yes)
}

// neighbours are one value, and others that differ from it in one bit of its lower or upper half. All are normal numbers.
func (d drawing) neighbours() {
	base, n := d.x[0], d.t.Bits()
	upper := base ^ 1<<(n/2+d.IntN(n/2))
	if d.t.IsFloat() {
		upper = base ^ d.pick(d.t.SignBit(), d.t.MinNormal()/2)
	}
	lower := base ^ 1<<d.IntN(n/2)
	d.scatter(func() uint64 { return base }, func() uint64 { return d.pick(lower, upper) })
}

// ballots are masks of four words, dense or sparse, with bits beyond any sub-group's size.
func (d drawing) ballots() {
	d.fill(func(int) uint64 {
		return d.pick(d.Uint64(), d.Uint64(), d.Uint64()&d.Uint64(), 1<<d.IntN(32)|1<<d.IntN(4), 0, d.t.Mask())
	})
}

func (d drawing) oneBallot() { d.fill(func(i int) uint64 { return d.x[i%4] }) }

// fewOnes leave a disjunction of 4, 16 or 64 operands far from settled.
func (d drawing) fewOnes() {
	d.fill(func(int) uint64 {
		x := d.Uint64()
		for range 2 + d.kind() {
			x &= d.Uint64()
		}
		return x
	})
}

func (d drawing) fewZeros() {
	d.fewOnes()
	d.fill(func(i int) uint64 { return ^d.x[i] })
}

// order compares two integers, or two floats that are not NaN.
func order(t num.Type, a, b uint64) int {
	if t.IsFloat() {
		return cmp.Compare(softfloat.Rank(t, a), softfloat.Rank(t, b))
	}
	return cmp.Compare(a^t.Min(), b^t.Min())
}

// ordered are for min and max: rising, falling, with edges, of one sign, or alike in their upper half.
// There is no NaN and no zero among floats, since no specification orders those.
func (d drawing) ordered() {
	t, base := d.t, d.x[0]
	switch d.kind() {
	case 0, 1:
		slices.SortFunc(d.x, func(a, b uint64) int { return order(t, a, b) * (1 - 2*d.kind()) })
	case 2:
		edges := []uint64{t.SignBit(), t.SignBit() - 1, 0, t.Mask()}
		if t.IsFloat() {
			top := t.Inf() - bit(d.finite)
			edges = []uint64{top, top | t.SignBit(), t.MinNormal()}
		}
		d.fill(func(i int) uint64 { return d.pick(d.pick(edges...), d.x[i], d.x[i], d.x[i], d.x[i], d.x[i]) })
	case 3:
		d.fill(func(i int) uint64 { return d.x[i]&^t.SignBit() | uint64(d.workGroup%2)*t.SignBit() })
	case 4:
		d.fill(func(i int) uint64 { return base ^ d.x[i]&(1<<(t.Bits()/2)-1) })
	}
}

// exactBits is how many bits a magnitude may have without overflowing a signed type, or being rounded in a float.
func (d drawing) exactBits() int {
	if d.t.IsFloat() {
		return d.t.FracBits() + 1
	}
	return d.t.Bits() - 1
}

// signed returns magnitude * 2^exp, with a random sign.
func (d drawing) signed(magnitude uint64, exp int) uint64 {
	negative := d.IntN(2) == 0
	switch {
	case magnitude == 0:
		return 0
	case d.t.IsFloat():
		return softfloat.Scaled(d.t, num.RTE, negative, magnitude, exp)
	case negative:
		return -magnitude
	}
	return magnitude
}

func (d drawing) shuffle() { d.Shuffle(len(d.x), func(i, j int) { d.x[i], d.x[j] = d.x[j], d.x[i] }) }

// terms wrap if they are unsigned. Others share out the greatest magnitude, so every partial sum is exact, in any order.
func (d drawing) terms() {
	if !d.t.IsFloat() && !d.t.Signed() {
		return
	}
	left, exp := uint64(1)<<d.exactBits()-1, d.IntN(9)-4
	share := max(left/uint64(len(d.x)), 2)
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

// factors are odd if they are unsigned, so that no product settles at zero. Others share out the bits of the greatest magnitude.
func (d drawing) factors() {
	if !d.t.IsFloat() && !d.t.Signed() {
		d.fill(func(i int) uint64 { return d.x[i] | 1 })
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
