package fast

import "golang.org/x/sys/cpu"

// wideSettings is what the vector loop knows of a conversion from 64 bits.
type wideSettings struct {
	// control, to, fromFloat and toFloat are as in settings.
	control            uint32
	to                 int
	fromFloat, toFloat bool
	// signed is true of the source if that is an integer, and otherwise of the destination.
	signed bool
	// An integer is clamped from low to high. Those also stand for a double that, once rounded, is below least or is
	// not below beyond.
	low, high     uint64
	least, beyond float64
}

// wideLoop returns a conversion from 64 bits in AVX-512, or nil.
func (c Conversion) wideLoop() vectorLoop {
	if !hasAVX512 || !cpu.X86.HasAVX512VL || !cpu.X86.HasAVX512BW {
		return nil
	}
	s := &wideSettings{
		control: controls[c.Mode], to: c.Dst.Size(), fromFloat: c.Src.IsFloat(), toFloat: c.Dst.IsFloat(),
	}
	if !s.fromFloat {
		low, high := c.bounds()
		s.signed, s.low, s.high = c.Src.Signed(), uint64(low), high
	} else if !s.toFloat {
		s.signed, s.low, s.high = c.Dst.Signed(), c.Dst.Extend(c.Dst.Min()), c.Dst.Max()
		s.least, s.beyond = c.wholes()
	}
	return func(dst, src *byte, open *bool, n int) { convertWide(dst, src, open, n, s) }
}

//go:noescape
func convertWide(dst, src *byte, open *bool, n int, s *wideSettings)
