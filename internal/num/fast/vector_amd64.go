package fast

import (
	"golang.org/x/sys/cpu"

	"github.com/bitexact/bitexact/internal/num"
)

// vectorized returns a conversion in AVX-512, which takes a multiple of unit
// elements, or nil. It has those from 32 bits whose every result is specified.
func (c Conversion) vectorized() (convert func(dst, src *byte, n int), unit int) {
	switch signed := c.Src == num.Int; {
	case !cpu.X86.HasAVX512F || c.Src.Size() != 4 || c.Dst.Size() > 4 || c.Dst.IsFloat() && c.Dst != num.Float:
	case c.Src == num.Float && c.Dst == num.Int && c.Sat:
		convert = func(dst, src *byte, n int) { floatToInt(dst, src, n, int(c.Mode)) }
	case c.Src == num.Float:
	case c.Dst == num.Float:
		convert = func(dst, src *byte, n int) { wordToFloat(dst, src, n, int(c.Mode)+4*truth(!signed)) }
	default:
		low, high := c.bounds()
		convert = func(dst, src *byte, n int) { clampWords(dst, src, n, c.Dst.Size(), int32(low), uint32(high), signed) }
	}
	return convert, 16
}

//go:noescape
func floatToInt(dst, src *byte, n, mode int)

// wordToFloat takes forms 0 to 3 as the modes on int, and 4 to 7 as those on uint.
//
//go:noescape
func wordToFloat(dst, src *byte, n, form int)

// clampWords clamps each word, and keeps size bytes of it.
//
//go:noescape
func clampWords(dst, src *byte, n, size int, low int32, high uint32, signed bool)
