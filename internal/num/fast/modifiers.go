package fast

// This file adds what PTX's cvt does to a conversion's result.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// Finished returns the fast form of a conversion to a float whose subnormal results are flushed to zeros of their sign,
// or that is clamped from 0 to 1 with 0 for NaN, or both. It is nil if the conversion has none.
func (c Conversion) Finished(flushes, clamps bool) Batch {
	convert := c.Batch()
	if convert == nil {
		return nil
	}
	f := finish{sign: c.Dst.SignBit(), highest: c.Dst.Mask(), most: c.Dst.Mask()}
	if flushes {
		f.least = c.Dst.MinNormal()
	}
	if clamps {
		f.highest, f.most = c.Dst.Inf(), c.Dst.One()
	}
	each := bySize(c.Dst, nil, finishing[uint16](f).batch, finishing[uint32](f).batch, finishing[uint64](f).batch)
	return func(dst []byte, _ []bool, operands [][]byte) {
		convert(dst, nil, operands)
		each(dst, nil, nil)
	}
}

// finish leaves only the sign of a magnitude below least, makes 0 of bits above highest, and keeps any others to most.
type finish struct{ sign, least, highest, most uint64 }

type finishing[T uint16 | uint32 | uint64] finish

func (f finishing[T]) batch(dst []byte, _ []bool, _ [][]byte) {
	out := num.View[T](dst)
	for i := range out {
		x := uint64(out[i])
		x &= f.sign | -uint64(truth(x&^f.sign >= f.least))
		out[i] = T(min(x, f.most) & -uint64(truth(x <= f.highest)))
	}
}

// WithNaN returns the fast form of a conversion from a double to an integer that gives NaN another result than zero.
func (c Conversion) WithNaN(result uint64) Batch {
	convert := c.Batch()
	return func(dst []byte, _ []bool, operands [][]byte) {
		convert(dst, nil, operands)
		for i, x := range num.View[float64](operands[0])[:len(dst)/c.Dst.Size()] {
			if math.IsNaN(x) {
				c.Dst.Store(dst, i, result)
			}
		}
	}
}

// Copy is the fast form of an op that keeps its operand's bits.
func Copy(dst []byte, _ []bool, operands [][]byte) { copy(dst, operands[0]) }
