package judge

import (
	"math"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
)

// pattern is what poison is made of. Its length is a prime number of words, so that it keeps in step with no input.
var pattern = sync.OnceValue(func() []byte { return noise("poison", 8*2039) })

// Poison fills an output with what stands in it until a kernel writes it. That says nothing
// of the wanted values, except that no element equals its own. With other set, every element
// also differs from the usual poison, so that two launches tell any result from a missing store.
func Poison(t num.Type, out, want []byte, other bool) {
	for done := 0; done < len(out); {
		done += copy(out[done:], pattern())
	}
	if other {
		for i := range out {
			out[i] ^= 0xff
		}
	}
	avoid := func(from, to int) {
		for i := from / t.Size(); i < to/t.Size(); i++ {
			if t.Load(out, i) == t.Load(want, i) {
				out[i*t.Size()] ^= 0x11
			}
		}
	}
	// A word has an equal element only if subtracting one from each element of the difference borrows.
	lows := math.MaxUint64 / t.Unsigned().Mask()
	highs, wants := lows*t.Unsigned().SignBit(), num.View[uint64](want)
	for i, word := range num.View[uint64](out)[:len(wants)] {
		word ^= wants[i]
		if (word-lows)&^word&highs != 0 {
			avoid(8*i, 8*i+8)
		}
	}
	avoid(8*len(wants), len(want))
}

// PoisonNaN is the poison of a float whose value is open: a signalling NaN, which no arithmetic returns.
func PoisonNaN(t num.Type) uint64 { return t.Inf() | 0x1a5a5a5a5a5a5a5a&(t.MinNormal()/2-1) }

// PoisonBytes may each fill an output whose poison must be short to write down, as in a reproducer.
var PoisonBytes = [...]byte{0xa5, 0x5a, 0xc3, 0x3c}
