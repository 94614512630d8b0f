// Package fast computes the conversions and the functions of long runs with the host's own
// instructions. Each function gives the plain reference's bits on every input, which
// its tests hold it to. The judge still asks the plain reference about any mismatch.
package fast

import (
	"fmt"
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

type float interface{ float32 | float64 }

// Batch computes an op over little-endian arrays, for as many elements as dst holds.
// For an op with a domain, it sets open to whether each input lies outside that. Otherwise open is nil.
type Batch func(dst []byte, open []bool, operands [][]byte)

// Conversion is a conversion between two types.
type Conversion struct {
	Dst, Src num.Type
	Mode     num.Mode
	Sat      bool
}

// Batch returns the conversion's fast form, or nil if it has none.
func (c Conversion) Batch() Batch {
	rest, wide := c.loop(), c.vectorized()
	if rest == nil {
		return nil
	}
	return func(dst []byte, open []bool, operands [][]byte) {
		n := 0
		if wide != nil {
			n = wide(dst, open, operands[0])
		}
		rest(c, dst[n*c.Dst.Size():], open[min(n, len(open)):], operands[0][n*c.Src.Size():])
	}
}

// loop converts an array. None is a closure, within which the compiler would inline less.
type loop func(c Conversion, dst []byte, open []bool, src []byte)

func (c Conversion) loop() loop {
	if c.Dst == num.Half { // whose other sources have few inputs
		return pick(c.Src, nil, nil, nil, nil, toHalf[int32], toHalf[uint32], toHalf[int64], toHalf[uint64],
			toHalf[float32], toHalf[float64])
	}
	return pick(c.Dst, toInteger[int8](c), toInteger[uint8](c), toInteger[int16](c), toInteger[uint16](c),
		toInteger[int32](c), toInteger[uint32](c), toInteger[int64](c), toInteger[uint64](c),
		toFloat[float32, int32](c), toFloat[float64, int64](c))
}

// native lists the types that Go has.
var native = append(slices.Clone(num.Integers), num.Float, num.Double)

// pick takes one loop for each native type, and returns that of t, if there is one.
func pick(t num.Type, loops ...loop) loop {
	if i := slices.Index(native, t); i >= 0 {
		return loops[i]
	}
	return nil
}

func toInteger[D num.Integer](c Conversion) loop {
	return pick(c.Src,
		resize[D, int8], resize[D, uint8], resize[D, int16], resize[D, uint16], resize[D, int32], resize[D, uint32],
		resize[D, int64], resize[D, uint64], truncate[D, float32], truncate[D, float64],
	)
}

func toFloat[D float, B num.Integer](c Conversion) loop {
	return pick(c.Src,
		approximate[D, B, int8], approximate[D, B, uint8], approximate[D, B, int16], approximate[D, B, uint16],
		approximate[D, B, int32], approximate[D, B, uint32], approximate[D, B, int64], approximate[D, B, uint64],
		reformat[D, B, float32], reformat[D, B, float64],
	)
}

// bounds returns the range of source values that an integer conversion keeps.
func (c Conversion) bounds() (low int64, high uint64) {
	low, high = int64(c.Src.Extend(c.Src.Min())), c.Src.Max()
	if c.Sat {
		return max(low, int64(c.Dst.Extend(c.Dst.Min()))), min(high, c.Dst.Max())
	}
	return low, high
}

// wholes returns the least whole number that an integer destination holds, and the least one above those.
func (c Conversion) wholes() (least, beyond float64) {
	return float64(int64(c.Dst.Extend(c.Dst.Min()))), 2 * float64(c.Dst.Max()/2+1)
}

func resize[D, S num.Integer](c Conversion, dst []byte, _ []bool, src []byte) {
	least, greatest := c.bounds()
	out, low, high := num.View[D](dst), S(least), S(greatest)
	for i, x := range num.View[S](src)[:len(out)] {
		out[i] = D(min(max(x, low), high))
	}
}

func truncate[D num.Integer, S float](c Conversion, dst []byte, open []bool, src []byte) {
	least, beyond := c.wholes()
	lowest, highest := D(c.Dst.Min()), D(c.Dst.Max())
	out := num.View[D](dst)
	for i, x := range num.View[S](src)[:len(out)] {
		v := float64(x)
		switch c.Mode {
		case num.RTE:
			v = math.RoundToEven(v)
		case num.RTZ:
			v = math.Trunc(v)
		case num.RTP:
			v = math.Ceil(v)
		default:
			v = math.Floor(v)
		}
		var whole D
		inRange := v >= least && v < beyond
		switch {
		case inRange:
			whole = D(v)
		case v > 0:
			whole = highest
		case v < 0:
			whole = lowest
		}
		out[i] = whole
		if len(open) > 0 {
			open[i] = !inRange
		}
	}
}

// steps gives what to add to the nearest float's bits, by whether it is negative,
// and by whether the exact value lies below, at or above it.
func steps[B num.Integer](mode num.Mode) [2][3]B {
	inward := ^B(0)
	return [...][2][3]B{
		num.RTE: {},
		num.RTZ: {{inward, 0, 0}, {0, 0, inward}},
		num.RTP: {{0, 0, 1}, {0, 0, inward}},
		num.RTN: {{inward, 0, 0}, {1, 0, 0}},
	}[mode]
}

func truth(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func approximate[D float, B, S num.Integer](c Conversion, dst []byte, _ []bool, src []byte) {
	step, beyond := steps[B](c.Mode), 2*D(c.Src.Max()/2+1)
	out, bits := num.View[D](dst), num.View[B](dst)
	for i, x := range num.View[S](src)[:len(out)] {
		near := D(x)
		out[i] = near
		if c.Mode != num.RTE {
			side := 0
			if near < beyond {
				side = truth(x >= S(near)) + truth(x > S(near))
			}
			bits[i] += step[truth(x < 0)][side]
		}
	}
}

func reformat[D float, B num.Integer, S float](c Conversion, dst []byte, _ []bool, src []byte) {
	step, nan := steps[B](c.Mode), B(c.Dst.NaN())
	out, bits := num.View[D](dst), num.View[B](dst)
	for i, x := range num.View[S](src)[:len(out)] {
		out[i] = D(x)
		exact, near := float64(x), float64(out[i])
		bits[i] += step[truth(bits[i] < 0)][truth(exact >= near)+truth(exact > near)]
		if math.IsNaN(exact) {
			bits[i] = nan
		}
	}
}

// toHalf goes through a double, which holds every value exactly that is not far beyond a half's range.
func toHalf[S num.Integer | float](c Conversion, dst []byte, _ []bool, src []byte) {
	const inf, cut = 0x7c00, 52 - 10
	out := num.View[uint16](dst)
	for i, x := range num.View[S](src)[:len(out)] {
		bits := math.Float64bits(float64(x))
		sign, exp, digits := bits>>63, int(bits>>52&0x7ff)-1023, bits%(1<<52)|1<<52
		shift := min(cut+max(-14-exp, 0), 63)
		bias, most := uint64(1)<<shift-1, uint64(inf)
		if c.Mode == num.RTE {
			bias = bias/2 + digits>>shift&1
		} else if c.Mode != [2]num.Mode{num.RTP, num.RTN}[sign] {
			bias, most = 0, inf-1
		}
		size := min((digits+bias)>>shift+uint64(max(exp+14, 0))<<10, most)
		switch {
		case x == 0:
			size = 0
		case exp > 1023 && digits > 1<<52:
			sign, size = 0, num.Half.NaN()
		case exp > 1023:
			size = inf
		}
		out[i] = uint16(sign<<15 | size)
	}
}

// Negation returns the fast form of flipping a float's sign, or of an integer's two's complement.
func Negation(t num.Type) Batch {
	flip, carry := t.Mask(), uint64(1)
	if t.IsFloat() {
		flip, carry = t.SignBit(), 0
	}
	return func(dst []byte, _ []bool, operands [][]byte) {
		done := 0
		if t.IsFloat() || t.Size() == 8 { // so that no carry leaves an element
			done = flipVectors(dst, operands[0], flip*(math.MaxUint64/t.Unsigned().Mask()), carry)
		}
		for i := done / t.Size(); i < len(dst)/t.Size(); i++ {
			t.Store(dst, i, (t.Load(operands[0], i)^flip+carry)&t.Mask())
		}
	}
}

// Flip copies words, with the bits of a mask flipped in each.
func Flip(dst, src []uint32, mask uint32) {
	for i := flipVectors(num.Bytes(dst), num.Bytes(src), uint64(mask)*(1<<32|1), 0) / 4; i < len(dst); i++ {
		dst[i] = src[i] ^ mask
	}
}

// Meaning names what the conversion computes. It leaves out the mode where nothing is ever rounded.
func (c Conversion) Meaning() string {
	if !c.Src.IsFloat() && !c.Dst.IsFloat() || c.Dst == num.Double && c.Src.Size() <= 4 || c.Dst == c.Src {
		c.Mode = num.RTE
	}
	return fmt.Sprint(c.Dst, c.Src, c.Mode, c.Sat)
}
