package fast

import (
	"golang.org/x/sys/cpu"

	"github.com/bitexact/bitexact/internal/num"
)

// settings is what the vector loop knows of a conversion. A word is 32 bits.
type settings struct {
	// control is the value of the register MXCSR, which the loop sets and then puts back.
	control uint32
	// from and to are the sizes of the source and the destination, and fromFloat and toFloat their kinds.
	from, to           int
	fromFloat, toFloat bool
	// An integer is clamped from low to high, as a signed word once the bias is flipped in it.
	low, high, bias uint32
	// padding is the number of bits that a signed source is extended by.
	padding uint64
	// A float is rounded, and then fits an integer if it is at least least and below beyond.
	least, beyond   float32
	lowest, highest uint64
}

// controls has the value of MXCSR for each mode.
var controls = [...]uint32{num.RTE: 0x1f80, num.RTN: 0x3f80, num.RTP: 0x5f80, num.RTZ: 0x7f80}

// vectorLoop converts n elements, which is a multiple of eight and not zero. open may be nil.
type vectorLoop func(dst, src *byte, open *bool, n int)

// vectorized returns a conversion in vector instructions, or nil. That leaves the last few elements, and returns how
// many it has done.
func (c Conversion) vectorized() func(dst []byte, open []bool, src []byte) int {
	var convert vectorLoop
	switch {
	case c.loop() == nil:
	case c.Src.Size() > 4:
		convert = c.wideLoop()
	case cpu.X86.HasAVX2:
		convert = c.wordLoop()
	}
	if convert == nil {
		return nil
	}
	from, to := c.Src.Size(), c.Dst.Size()
	return func(dst []byte, open []bool, src []byte) int {
		n := len(dst) / to &^ 7
		if len(open) > 0 && n > 0 {
			convert(&dst[0], &src[:n*from][0], &open[:n][0], n)
		} else if n > 0 {
			convert(&dst[0], &src[:n*from][0], nil, n)
		}
		return n
	}
}

// wordLoop returns a conversion from up to 32 bits in AVX2. Every CPU with that converts to half too.
func (c Conversion) wordLoop() vectorLoop {
	s := &settings{
		control: controls[c.Mode],
		from:    c.Src.Size(), to: c.Dst.Size(), fromFloat: c.Src.IsFloat(), toFloat: c.Dst.IsFloat(),
	}
	if c.Dst == num.Double { // which is exact, but whose zero would be negative after a sum that rounds down
		s.control = controls[num.RTE]
	}
	if !s.fromFloat {
		low, high := c.bounds()
		if c.Src.Signed() {
			s.padding = uint64(32 - c.Src.Bits())
		} else {
			s.bias = 1 << 31
		}
		s.low, s.high = uint32(low)^s.bias, uint32(high)^s.bias
	} else if !s.toFloat {
		s.lowest, s.highest = c.Dst.Extend(c.Dst.Min()), c.Dst.Max()
		least, beyond := c.wholes()
		s.least, s.beyond = float32(least), float32(beyond)
	}
	return func(dst, src *byte, open *bool, n int) { convertVectors(dst, src, open, n, s) }
}

//go:noescape
func convertVectors(dst, src *byte, open *bool, n int, s *settings)

// flipVectors flips some bits of each 64, and adds a carry. It returns how many bytes it has done.
func flipVectors(dst, src []byte, flip, carry uint64) int {
	n := len(dst) &^ 31
	if n == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	flipAndAdd(&dst[0], &src[:n][0], n, flip, carry)
	return n
}

//go:noescape
func flipAndAdd(dst, src *byte, n int, flip, carry uint64)

// vectors leaves the last few elements, and returns how many it has done.
func (r Rounded) vectors(out, in []uint32) int {
	n := len(out) &^ 7
	if n == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	roundVectors(&out[0], &in[:n][0], n, controls[r.Mode], r.least(), r.Reciprocal)
	return n
}

//go:noescape
func roundVectors(dst, src *uint32, n int, control, least uint32, reciprocal bool)
