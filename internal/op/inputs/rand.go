package inputs

import "math/bits"

// Rand is the stream of random numbers that belongs to one input.
type Rand struct{ state uint64 }

// NewRand returns a stream for uses other than a Source.
func NewRand(seed uint64) *Rand { return &Rand{mix(seed, 0)} }

const (
	// step is the golden ratio in 64 bits, which spreads a stream's states evenly.
	step = 0x9e3779b97f4a7c15
	// inputStride gives each input 64 numbers of its own.
	inputStride = step * 64 % (1 << 64)
)

func mix(a, b uint64) uint64 {
	r := Rand{a}
	r.state = r.Bits() + b
	return r.Bits()
}

// Bits returns 64 uniform bits.
func (r *Rand) Bits() uint64 {
	r.state += step
	hi, lo := bits.Mul64(r.state, r.state^0xd6e8feb86659fd93)
	return hi ^ lo
}

// Below returns a number from 0 to n-1.
func (r *Rand) Below(n int) int {
	hi, _ := bits.Mul64(r.Bits(), uint64(n))
	return int(hi)
}

// Between returns a number from lo to hi.
func (r *Rand) Between(lo, hi int) int { return lo + r.Below(hi-lo+1) }

// Coin returns true half the time.
func (r *Rand) Coin() bool { return r.Bits()&1 != 0 }

// Near returns x, or a bit pattern at most two away.
func (r *Rand) Near(x uint64) uint64 { return x + uint64(r.Between(-2, 2)) }

// Pick returns one of the values.
func (r *Rand) Pick(values ...uint64) uint64 { return values[r.Below(len(values))] }

// Pattern returns n bits: uniform ones, or a shape that uniform bits never take.
func (r *Rand) Pattern(n int) uint64 {
	choice, x := r.Bits(), r.Bits()
	i, j := choice>>8&0xffff*uint64(n)>>16, choice>>24&0xffff*uint64(n)>>16
	shapes := [8]uint64{
		x, x, x << i, x >> (63 - i), 1 << i, 1<<i | 1<<j, 2<<max(i, j) - 1<<min(i, j),
		x & bits.RotateLeft64(x, 23) & choice,
	}
	return (shapes[choice&7] ^ -(choice >> 3 & 1)) & ones(n)
}

// ones returns a mask of the low n bits.
func ones(n int) uint64 { return 1<<n - 1 }
