package fast

// This file speeds up the conversions to narrow floats whose operands are drawn, and so come in no order.

import (
	"math/bits"
	"sync/atomic"

	"github.com/bitexact/bitexact/internal/num"
)

// ByClass returns the Shortcut of a conversion from 64 bits to a narrow float. Operands are of one class if they agree
// in their sign, their exponent, the places that the destination has, the next one, and whether any further one is set.
// No rounding tells those apart, so the function is called once for each class.
func ByClass(dst, src num.Type) Shortcut {
	return func(result num.Type, function func() Exact) Batch {
		c := &classes{src: src, kept: 2 << (dst.FracBits() - dst.Padding()), function: function}
		c.known = make([]atomic.Uint64, 2*exponents*c.kept*2)
		return bySize(result, lookUp[uint8]{c}.batch, lookUp[uint16]{c}.batch, lookUp[uint32]{c}.batch, nil)
	}
}

type classes struct {
	src      num.Type
	kept     uint64
	function func() Exact
	// known has each class's result in its lower half, with these flags.
	known []atomic.Uint64
}

const (
	isKnown = 1 << (32 + iota)
	isOpen
)

// A double's exponents from the one to the other, which lie past a float's, have classes of their own. Those
// beyond share them on either side, but for that of zero and that of infinity.
const (
	leastExponent, greatestExponent = 1023 - 160, 1023 + 129
	exponents                       = greatestExponent - leastExponent + 3
)

var exponentClasses = func() (all [1 << 11]uint16) {
	for exp := 1; exp < len(all); exp++ {
		all[exp] = uint16(1 + min(max(exp, leastExponent), greatestExponent) - leastExponent)
	}
	all[len(all)-1]++
	return all
}()

// class returns that of a number, given its sign, its exponent, the places below its leading one from the top down,
// and how many values the places that count can take.
func class(sign, exponent, fraction, kept uint64) uint32 {
	whole, rest := bits.Mul64(fraction, kept)
	return uint32(((sign*exponents+exponent)*kept+whole)<<1 | (rest|-rest)>>63)
}

// classify fills in the classes of an array's first operands.
func (c *classes) classify(all []uint32, operands []byte) {
	kept, in := c.kept, num.View[uint64](operands)[:len(all)]
	if c.src == num.Double {
		for i, x := range in {
			all[i] = class(x>>63, uint64(exponentClasses[x>>52&0x7ff]), x<<12, kept)
		}
		return
	}
	signed := uint64(truth(c.src.Signed()))
	for i, x := range in {
		sign := x >> 63 & signed
		magnitude := x ^ -sign + sign
		length := uint64(bits.Len64(magnitude))
		all[i] = class(sign, length, magnitude<<(-length&63)<<1, kept)
	}
}

type lookUp[T num.Integer] struct{ *classes }

func (l lookUp[T]) batch(dst []byte, open []bool, operands [][]byte) {
	var some [512]uint32
	out, f := num.View[T](dst), l.function()
	for done := 0; done < len(out); done += len(some) {
		all := some[:min(len(some), len(out)-done)]
		l.classify(all, operands[0][done*l.src.Size():])
		for i := 0; i < len(all); {
			i = recall(out[done:], open[min(done, len(open)):], all, i, l.known)
			if i < len(all) {
				result, outside := f(l.src.Load(operands[0], done+i))
				l.known[all[i]].Store(result | isKnown | isOpen*uint64(truth(outside)))
			}
		}
	}
}

// recall does the elements from i on, as long as their classes are known. It returns the next.
func recall[T num.Integer](out []T, open []bool, all []uint32, i int, known []atomic.Uint64) int {
	for out = out[:len(all)]; i < len(all); i++ {
		entry := known[all[i]].Load()
		if entry == 0 {
			break
		}
		out[i] = T(entry)
		if i < len(open) {
			open[i] = entry&isOpen != 0
		}
	}
	return i
}
