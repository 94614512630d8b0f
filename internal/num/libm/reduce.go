package libm

import (
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
)

// twoOverPi returns 2/pi * 2^places, to within two.
func twoOverPi(places int) *big.Int {
	c := newPi(places + 10)
	return c.of(2).div(c.pi).at(-places).m
}

// significand returns m and exp, where a positive, normal x is m * 2^exp and m has 53 bits.
func significand(x float64) (m uint64, exp int) {
	b := math.Float64bits(x)
	return b&(1<<52-1) | 1<<52, int(b>>52) - 1075
}

// fastPlaces is enough of 2/pi for 254 places of its product with the greatest double.
const fastPlaces = 1280

var (
	fastTwoOverPi = sync.OnceValue(func() *big.Int { return twoOverPi(fastPlaces) })
	// twoOverPiWords starts with the least significant word, and ends in zeros.
	twoOverPiWords = sync.OnceValue(func() []uint64 {
		words := make([]uint64, fastPlaces/64+2)
		for i := range fastPlaces {
			words[i/64] |= uint64(fastTwoOverPi().Bit(i)) << (i % 64)
		}
		return words
	})
)

// fastQuarterTurns is Payne and Hanek's reduction. It multiplies by only the 256 bits of 2/pi
// that reach from the product's last two integer bits downward, which leaves an error below 2^-200.
func fastQuarterTurns(x float64) (int, fast) {
	m, exp := significand(x)
	first := uint(fastPlaces - exp - 254)
	words, shift := twoOverPiWords()[first/64:], first%64
	var p [4]uint64
	var carry uint64
	for i := range p {
		hi, lo := bits.Mul64(m, words[i]>>shift|words[i+1]<<(64-shift))
		p[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	// Read the fraction as a signed number, and keep 106 bits of its magnitude.
	q := int((p[3] + 1<<61) >> 62)
	flip := uint64(int64(p[3]<<2) >> 63)
	a, b, c := (p[3]<<2|p[2]>>62)^flip, (p[2]<<2|p[1]>>62)^flip, (p[1]<<2|p[0]>>62)^flip
	zeros := bits.LeadingZeros64(a) // No double comes within 2^-62 quarter turns of a whole one.
	a, b = a<<zeros|b>>(64-zeros), b<<zeros|c>>(64-zeros)
	place := float64(int64(flip|1)) * pow2(-53-zeros)
	hi, lo := float64(int64(a>>11)), float64(int64(a<<53>>11|b>>22))*0x1p-53
	return q, join(float64(hi*place), float64(lo*place), pow2(-105-zeros), 0)
}

// slowQuarterTurns returns the reduction for balls that are as precise as one.
func slowQuarterTurns(one slow) func(float64) (int, slow) {
	places := one.prec + 1100
	factor := sync.OnceValue(func() *big.Int { return twoOverPi(places) })
	return func(x float64) (int, slow) {
		m, exp := significand(x)
		point := uint(places - exp)
		product := new(big.Int).Mul(new(big.Int).SetUint64(m), factor())
		whole := new(big.Int).Rsh(product, point-1)
		whole.Rsh(whole.Add(whole, big.NewInt(1)), 1)
		q := int(whole.Bit(1)<<1 | whole.Bit(0))
		return q, one.cut(product.Sub(product, whole.Lsh(whole, point)), exp-places, unit(exp-places+54))
	}
}

// NearMultiplesOfHalfPi returns, for each binade of t from 1 up, the value that lies closest
// to a multiple of pi/2. It takes some milliseconds for double.
func NearMultiplesOfHalfPi(t num.Type) []float64 {
	values := make([]float64, t.Bias()+1)
	for binade := range values {
		exp := binade - t.FracBits()
		values[binade] = math.Ldexp(float64(nearestMultiple(exp, 1<<t.FracBits())), exp)
	}
	return values
}

// nearestMultiple returns the m in [least, 2*least) for which m * 2^exp * 2/pi is closest to an integer.
func nearestMultiple(exp int, least uint64) uint64 {
	// q0 and q1 are denominators of successive convergents of 2^exp * 2/pi. They miss an
	// integer by d0 and d1, in units of 2^-192, and on opposite sides.
	q0, d0 := uint64(0), new(big.Int).Lsh(big.NewInt(1), 192)
	q1, d1 := uint64(1), new(big.Int).Rsh(fastTwoOverPi(), uint(fastPlaces-exp-192))
	d1.Mod(d1, d0)
	var step, rest big.Int
	for {
		room := (2*least - 1 - q0) / q1
		step.QuoRem(d0, d1, &rest)
		if step.IsUint64() && step.Uint64() <= room {
			q0, q1 = q1, q0+step.Uint64()*q1
			d0, d1 = d1, d0.Set(&rest)
			continue
		}
		// The next convergent lies past the binade. The best is then the first multiple
		// of q1 in the binade, or the last step toward that convergent.
		times := (least + q1 - 1) / q1
		d0.Sub(d0, step.Mul(step.SetUint64(room), d1))
		if last := q0 + room*q1; last >= least && d0.Cmp(d1.Mul(d1, step.SetUint64(times))) < 0 {
			return last
		}
		return times * q1
	}
}
