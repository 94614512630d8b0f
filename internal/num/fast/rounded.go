package fast

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
)

// Rounded is the square root of a float, or its reciprocal.
type Rounded struct {
	Reciprocal bool
	Mode       num.Mode
	// Flushes means that a subnormal operand or result counts as a zero of its sign.
	Flushes bool
}

// Batch is its fast form. Without vector instructions it goes through a double, which has so many more places that its
// own rounding never reaches a float or a tie.
func (r Rounded) Batch(dst []byte, _ []bool, operands [][]byte) {
	out, in := num.View[uint32](dst), num.View[uint32](operands[0])
	done := r.vectors(out, in)
	wide := make([]byte, 8*(len(out)-done))
	for i, doubles := 0, num.View[float64](wide); i < len(doubles); i++ {
		if x := float64(math.Float32frombits(r.flush(in[done+i]))); r.Reciprocal {
			doubles[i] = 1 / x
		} else {
			doubles[i] = math.Sqrt(x)
		}
	}
	reformat[float32, int32, float64](Conversion{Dst: num.Float, Mode: r.Mode}, dst[4*done:], nil, wide)
	for i := done; i < len(out); i++ {
		out[i] = r.flush(out[i])
	}
}

// least returns the bits of the least magnitude that is not flushed.
func (r Rounded) least() uint32 { return binade * uint32(truth(r.Flushes)) }

func (r Rounded) flush(bits uint32) uint32 {
	if bits&^signBit < r.least() {
		return bits & signBit
	}
	return bits
}
