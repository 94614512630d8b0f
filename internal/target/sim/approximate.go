package sim

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
	"github.com/bitexact/bitexact/ptx"
)

// approximations gives each approximate function, and an error in ulp that is within the ISA's bound for .f32.
// For every other type, the error is under one ulp.
var approximations = map[ptx.Opcode]struct {
	value func(a, b float64) fp.Exact
	ulps  uint64
}{
	ptx.Rcp:   {func(a, _ float64) fp.Exact { return fp.Div(1, a) }, 1},
	ptx.Sqrt:  {func(a, _ float64) fp.Exact { return fp.Sqrt(a) }, 1},
	ptx.Rsqrt: {func(a, _ float64) fp.Exact { return fp.Rsqrt(a) }, 1},
	ptx.Sin:   {inDouble(fp.Sin), 2},
	ptx.Cos:   {inDouble(fp.Cos), 2},
	ptx.Lg2:   {ulps: 2}, // its value depends on the skew
	ptx.Ex2:   {inDouble(fp.Exp2), 2},
	"tanh":    {inDouble(fp.Tanh), 2},
	ptx.Div:   {fp.Div, 2},
}

func inDouble(f func(float64) float64) func(a, _ float64) fp.Exact {
	return func(a, _ float64) fp.Exact { return fp.Exact{Near: f(a)} }
}

// fastQuotient is div.approx, which multiplies by a reciprocal that it flushes to zero.
func fastQuotient(a, b float64) fp.Exact {
	if math.Abs(b) > 0x1p126 {
		return fp.Exact{Near: a * math.Copysign(0, b)}
	}
	return fp.Div(a, b)
}

// approximation is one approximate instruction of a kernel.
type approximation struct {
	mnemonic string
	format   fp.Format
	ulps     uint64
	dropped  int  // low bits of the result that are always zero
	skew     *int // of the launch under way
	inexact  atomic.Bool
}

// round picks one of the results that the ISA allows. An exact result stays exact under every skew, since
// libraries rely on that. A skew of 0 truncates, so that the instruction does not pass for its correctly
// rounded twin. A skew of 1 gives the nearest result, and the others lie around it.
func (a *approximation) round(x fp.Exact) uint64 {
	f := a.format
	nearest := f.Round(x, fp.Nearest)
	if f.IsNaN(nearest) || x.Side == 0 && f.Value(nearest>>a.dropped<<a.dropped) == x.Near {
		return nearest
	}
	if !a.inexact.Load() {
		a.inexact.Store(true)
	}
	// From here on the results are magnitudes, in units of the last bit that is kept.
	sign, binade := nearest&f.Sign(), f.LeastNormal()>>a.dropped
	below := f.Round(x, fp.Zero) &^ sign >> a.dropped
	result := (nearest&^sign + 1<<a.dropped>>1) >> a.dropped
	switch least, most := below+1-a.ulps, min(below+a.ulps, below&^(binade-1)+binade); {
	case least <= binade || below <= binade || most >= f.Inf()>>a.dropped: // no choice decides an underflow or an overflow
	case *a.skew == 0:
		result = below
	default:
		result = min(max(result+uint64(*a.skew-int(truth(*a.skew > 0))), least), most)
	}
	return sign | result<<a.dropped
}

// farSkew is the skew, of either sign, that uses an absolute error where the ISA allows one.
const farSkew = 4

// log2 is lg2.approx. Near 1 the ISA allows an absolute error of 2^-22, and CUDA's hlog relies on the hardware's.
func (a *approximation) log2(x, _ float64) fp.Exact {
	y := fp.Log2(x)
	if x > 0.5 && x < 2 && x != 1 {
		y += float64(float64(*a.skew/farSkew) * 0x1p-23)
	}
	return fp.Exact{Near: y}
}

// approximate decodes the instructions whose last bits PTX leaves open.
func (d *decoder) approximate() {
	function, t, sources := approximations[d.in.Op], d.typed(floatTypes), 1
	a := &approximation{mnemonic: d.in.Mnemonic(), format: format(t), ulps: 1, skew: &d.skew}
	d.approximations = append(d.approximations, a)
	if t == ptx.F32 {
		a.ulps = function.ulps
	}
	if fast := d.need("approx full") == "approx"; d.in.Op == ptx.Div {
		if sources = 2; fast {
			function.value = fastQuotient
		}
	} else if d.in.Op == ptx.Lg2 {
		function.value = a.log2
	}
	f := a.format
	if t != ptx.F64 || !d.has("ftz") {
		d.finish(t, sources, keepingNaN(f, func(x, y, _ uint64) uint64 { return a.round(function.value(f.Value(x), f.Value(y))) }))
		return
	}
	// On a double, .ftz marks the coarse form, which looks at and gives the upper word alone.
	a.dropped = 32
	d.finish(t, 1, func(x, _, _ uint64) uint64 {
		result := a.round(function.value(f.Value(f.Flush(x)&^mask(32)), 0))
		if f.IsNaN(result) {
			return 0x7fffffff << 32
		}
		return f.Flush(result)
	})
}

// Approximates reports whether an entry point can reach an instruction whose last bits PTX leaves open.
func (m *Module) Approximates(entry string) bool {
	k, err := m.decoded(entry)
	return err == nil && len(k.approximations) > 0
}

// Inexact lists, in order of name, the approximate instructions that have had to round in an entry point's launches so far.
func (m *Module) Inexact(entry string) (mnemonics []string) {
	if k := m.kernels[entry]; k != nil {
		for _, a := range k.approximations {
			if a.inexact.Load() {
				mnemonics = append(mnemonics, a.mnemonic)
			}
		}
	}
	slices.Sort(mnemonics)
	return slices.Compact(mnemonics)
}
