package inputs

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// distinctBytes holds data in which every byte, and both values of its top bit, can be told apart.
var distinctBytes = []Args{{0x0123_4567_3322_1180, 0xf7e6_5544}, {0xfedc_ba98_89ab_cd6f, 0x0123_c5e7}}

// Count is for an op whose last operand counts bits: it tries every count to past
// twice the width, and counts that are small only once their high bits are dropped.
func Count(p *Plan) {
	last := len(p.Args) - 1
	t := p.Args[last]
	width := uint64(t.Bits())
	with := func(data Args, count uint64) Args {
		x := Args{data[0], data[1], 0}
		x[last] = count
		return x
	}
	for _, data := range append([]Args{{1, 0}, {t.Mask(), 0}, {t.SignBit(), 1}, {0, t.Mask()}}, distinctBytes...) {
		for count := range 2*width + 2 {
			p.Directed = append(p.Directed, with(data, count), with(data, -count))
		}
		for bit := range width {
			for _, low := range []uint64{0, 1, width - 1, width} {
				p.Directed = append(p.Directed, with(data, 1<<bit|low))
			}
		}
	}
	p.Literals[last] = []uint64{0, 1, 8, width/2 - 1, width - 1, width, width + 4, t.Mask()}
	counted := func(r *Rand) (a, b, c uint64) {
		args := with(Args{r.Value(t), r.Value(t)}, uint64(r.Below(2*t.Bits()+2)))
		return args[0], args[1], args[2]
	}
	p.add(counted, counted)
}

// Selector is for a byte permutation: it tries every pair of nibbles in every
// pair of places.
func Selector(p *Plan) {
	for _, data := range distinctBytes {
		for place := range 8 {
			for pair := range uint64(256) {
				s := pair<<(4*place) | 0x3210&^(0xff<<(4*place))
				p.Directed = append(p.Directed, Args{data[0], data[1], s})
			}
		}
	}
	p.Literals[2] = []uint64{0x3210, 0x7654, 0x0123, 0x5140, 0x0100, 0x3218, 0xffff, 0xffff_6420}
}

// Product is for an op that multiplies its first two operands and may add the
// third: it puts the product, and the sum, beside each limit and each carry.
func Product(p *Plan) {
	t := p.Args[0]
	atLimit := func(r *Rand) (a, b, c uint64) {
		a = max(r.Pattern(r.Between(1, t.Bits()-1)), 1)
		b = r.Near(r.Pick(t.Mask(), t.SignBit(), ones(t.Bits()/2)) / a)
		if t.Signed() {
			a, b = r.Pick(a, -a), r.Pick(b, -b)
		}
		if r.Coin() {
			a, b = b, a
		}
		return a, b, r.Near(r.Pick(0, t.SignBit(), ones(t.Bits()/2)) - a*b)
	}
	// The product's low half is all but zero or all ones, so a lost carry shows in its high half.
	carrying := func(r *Rand) (a, b, c uint64) {
		a = r.Bits() | 1
		return a, inverse(a) * r.Near(r.Pick(0, t.SignBit())), r.Near(0)
	}
	cancelling := func(r *Rand) (a, b, c uint64) {
		a, b = r.Value(t), r.Value(t)
		return a, b, r.Near(r.Pick(0, t.SignBit()) - a*b)
	}
	p.add(atLimit, atLimit, carrying, cancelling)
}

// inverse returns the number whose product with an odd x is 1 modulo 2^64.
func inverse(x uint64) uint64 {
	y := x // right in its low three bits; each step doubles that
	for range 5 {
		y *= 2 - x*y
	}
	return y
}

// Product24 is for the 24-bit multiplies: it keeps most operands within 24 bits,
// and crosses the values on both sides of that limit.
func Product24(p *Plan) {
	t := p.Args[0]
	limits := []uint64{1<<23 - 1, 1 << 23, 1<<24 - 1, 1 << 24, 0xff80_0000, 0xff7f_ffff}
	for i := range 2 {
		p.Edges[i] = slices.Concat(p.Edges[i], limits)
		p.Literals[i] = []uint64{32, 7, 0, 1, t.Mask(), limits[0], limits[2], limits[4]}
	}
	fit := func(x uint64) uint64 { return t.Extend(x<<8) >> 8 }
	within := func(r *Rand) (a, b, c uint64) { return fit(r.Pattern(24)), fit(r.Pattern(24)), r.Value(t) }
	p.add(within, within, within, within)
}

// Range is for an op whose last two operands bound a range: it puts them in order,
// and the first operand beside either.
func Range(p *Plan) {
	t := p.Args[0]
	ordered := func(r *Rand) (a, b, c uint64) {
		b, c = r.Value(t), r.Value(t)
		if t.Rank(b) > t.Rank(c) {
			b, c = c, b
		}
		return r.Near(r.Pick(b, c, b/2+c/2, r.Value(t))), b, c
	}
	p.add(ordered, ordered, ordered, ordered)
}

// ConvertedSum is for an op that converts the sum of its operands.
func ConvertedSum(p *Plan) {
	single := Plan{Args: []num.Type{p.Args[0]}, Result: p.Result, Literals: make([][]uint64, 1)}
	Conversion(&single)
	for _, sum := range single.Directed {
		p.Directed = append(p.Directed, Args{sum[0] - 3, 3})
	}
	for _, draw := range single.Draws {
		p.Draws = append(p.Draws, func(r *Rand, x Args) {
			draw(r, x[:1])
			x[1] = r.Value(p.Args[1])
			x[0] -= x[1]
		})
	}
}
