package sim

// The conversions whose types no other instruction here has.

import (
	"math"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
	"github.com/bitexact/bitexact/ptx"
)

const (
	tf32      ptx.Type = "tf32"
	scalePair ptx.Type = "ue8m0x2"

	narrowTypes = "e4m3x2 e5m2x2 e2m3x2 e3m2x2 e2m1x2 ue8m0x2"
)

// narrowPairs gives each pair's format, and the bits that each of its two numbers takes up.
var narrowPairs = map[ptx.Type]struct {
	fp.Small
	width int
}{
	"e4m3x2": {fp.E4M3, 8}, "e5m2x2": {fp.E5M2, 8}, "e2m3x2": {fp.E2M3, 8}, "e3m2x2": {fp.E3M2, 8},
	"e2m1x2":  {fp.E2M1, 4},
	scalePair: {width: 8},
}

// toNarrow converts two floats, or a pair of 16-bit ones, to a narrow pair.
func (d *decoder) toNarrow(to, from ptx.Type) {
	pair, f := narrowPairs[to], format(from)
	direction, saturates, relu := directions[d.need("rn rz rp")], d.has("satfinite"), d.has("relu")
	one := func(a uint64) uint64 {
		switch v := f.Value(a); {
		case to == scalePair:
			return fp.Scale(v, direction, saturates)
		case relu && v <= 0:
			return 0
		default:
			return pair.Nearest(v)
		}
	}
	if from == ptx.F32 {
		d.simple(binaryOp(func(a, b uint64) uint64 { return one(a)<<pair.width | one(b) }), from, from)
	} else {
		d.simple(unary(func(a uint64) uint64 { return one(a>>16)<<pair.width | one(a&0xffff) }), from)
	}
}

// fromNarrow converts a narrow pair to a pair of 16-bit floats, which is exact.
func (d *decoder) fromNarrow(to, from ptx.Type) {
	pair, f := narrowPairs[from], format(to)
	value, clamp, results := pair.Value, d.clamp(f), make([]uint64, 1<<pair.width)
	d.need("rn")
	if from == scalePair {
		value = fp.ScaleValue
	}
	for code := range results {
		results[code] = clamp.apply(f.Nearest(value(uint64(code))))
	}
	d.simple(unary(func(a uint64) uint64 { return results[a>>pair.width]<<16 | results[a&mask(pair.width)] }), from)
}

// toTF32 rounds a float to its upper 19 bits, and clears the rest.
func (d *decoder) toTF32() {
	const unit, f = 1 << 13, fp.Single
	rounding, clamp := d.need("rn rna rz"), d.clamp(f)
	bias, ifOdd := map[string]uint64{"rn": unit/2 - 1, "rna": unit / 2}[rounding], truth(rounding == "rn")
	d.simple(unary(func(a uint64) uint64 {
		if f.IsNaN(a) {
			return f.Nearest(math.NaN()) &^ (unit - 1)
		}
		return clamp.apply((a+bias+a/unit&ifOdd)&^(unit-1)) &^ (unit - 1)
	}), ptx.F32)
}

// packedIntegers gives the types that cvt.pack saturates to.
var packedIntegers = map[string]integer{
	"u2": newInteger(2, false), "s2": newInteger(2, true), "u4": newInteger(4, false), "s4": newInteger(4, true),
	"u8": newInteger(8, false), "s8": newInteger(8, true), "u16": newInteger(16, false), "s16": newInteger(16, true),
}

// pack decodes cvt.pack.
func (d *decoder) pack() {
	d.need("sat")
	n, types := packedIntegers[d.need("u2 s2 u4 s4 u8 s8 u16 s16")], []ptx.Type{d.typed("s32"), ptx.S32}
	if d.has("b32") {
		types = append(types, ptx.B32)
	}
	one := func(a uint64) uint64 { return uint64(n.saturate(signed(a, 32))) & n.mask }
	x := append(d.sources(types...), d.literal(0))
	d.set(d.destination(),
		ternary(func(a, b, c uint64) uint64 { return ((c<<n.width|one(a))<<n.width | one(b)) & mask(32) }), x[:3]...)
}
