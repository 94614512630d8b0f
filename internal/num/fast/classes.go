package fast

// This file speeds up the conversions to narrow floats, which have few results.

import (
	"math/bits"
	"sync/atomic"

	"github.com/bitexact/bitexact/internal/num"
)

// ByClass returns the Shortcut of a conversion from 32 or 64 bits to a float whose range is no wider than a float's.
// Operands are of one class if they agree in their sign, their exponent, the places that the destination has, the next
// one, and whether any further one is set. No rounding tells those apart, so the function is called once for each class.
func ByClass(dst, src num.Type) Shortcut {
	return func(result num.Type, function func() Exact) Batch {
		c := &classes{src: src, places: uint(dst.FracBits()-dst.Padding()) + 1, function: function}
		c.known = make([]atomic.Uint64, 2*exponents<<(c.places+1))
		return bySize(result, lookUp[uint8]{c}.batch, lookUp[uint16]{c}.batch, lookUp[uint32]{c}.batch, nil)
	}
}

type classes struct {
	src      num.Type
	places   uint
	function func() Exact
	// known has each class's result in its lower half, with these flags.
	known []atomic.Uint64
}

const (
	isKnown = 1 << (32 + iota)
	isOpen
)

// A double's exponents have a class each from the one to the other. Those beyond share one on either side, but for that
// of zero and that of infinity.
const (
	leastExponent, greatestExponent = 1023 - 160, 1023 + 129
	exponents                       = greatestExponent - leastExponent + 3
)

// class returns that of a number, given its sign, its exponent and the places below its leading one, from the top down.
func (c *classes) class(sign, exponent, fraction uint64) uint32 {
	places := c.places & 31
	return uint32(((sign*exponents+exponent)<<places|fraction>>(-places&63))<<1 | min(fraction<<places, 1))
}

// classify fills in the classes of an array's first operands.
func (c *classes) classify(all []uint32, operands []byte) {
	switch c.src {
	case num.Float:
		for i, x := range num.View[uint32](operands)[:len(all)] {
			all[i] = c.class(0, uint64(x>>fracBits), uint64(x)<<(64-fracBits))
		}
	case num.Double:
		for i, x := range num.View[uint64](operands)[:len(all)] {
			exp := x >> 52 & 0x7ff
			shared := min(max(exp, leastExponent), greatestExponent) - leastExponent
			all[i] = c.class(x>>63, shared+min(exp, 1)+(exp+1)>>11, x<<12)
		}
	case num.Int:
		classifyIntegers(c, all, num.View[int32](operands))
	case num.UInt:
		classifyIntegers(c, all, num.View[uint32](operands))
	case num.Long:
		classifyIntegers(c, all, num.View[int64](operands))
	default:
		classifyIntegers(c, all, num.View[uint64](operands))
	}
}

func classifyIntegers[T num.Integer](c *classes, all []uint32, operands []T) {
	for i, x := range operands[:len(all)] {
		sign := uint64(truth(x < 0))
		magnitude := uint64(x) ^ -sign + sign
		zeros := uint64(bits.LeadingZeros64(magnitude))
		all[i] = c.class(sign, zeros, magnitude<<(zeros&63)<<1)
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
			if i = recall(out[done:], open[min(done, len(open)):], all, i, l.known); i < len(all) {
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
