package sim_test

import (
	"slices"
	"testing"
)

// The answers in this file are worked out by hand from the ISA's text.

// words returns the cell that puts r in %r and s in %s.
func words(r, s uint64) uint64 { return s<<32 | r }

const (
	one32, two32, three32 = 0x3f800000, 0x40000000, 0x40400000
	minus32, inf32, nan32 = 0x80000000, 0x7f800000, 0x7fffffff
)

func TestPackedAndMixedArithmetic(t *testing.T) {
	each(t, map[string][]uint64{
		"add.s16x2 %r, %r, %s":      {words(0x0001ffff, 0x7fff0001), 0x80000000},
		"min.s16x2 %r, %r, %s":      {words(0x8000_0005, 0x0001_ffff), 0x8000_ffff},
		"min.u16x2 %r, %r, %s":      {words(0x8000_0005, 0x0001_ffff), 0x0001_0005},
		"max.relu.s16x2 %r, %r, %s": {words(0x8000_0005, 0xfffe_ffff), 0x0000_0005},

		"add.f32x2 %d, %d, %d":        {words(minus32|one32, 1), words(minus32|two32, 2)},
		"add.ftz.f32x2 %d, %d, %d":    {words(minus32|1, one32), words(minus32, two32)},
		"mul.rp.f32x2 %d, %d, %d":     {words(one32+1, 1), words(one32+3, 1)},
		"fma.rz.f32x2 %d, %d, %d, %d": {words(one32, 0x7f000000), words(two32, inf32-1)},

		"add.f32.f16 %r, %h, %s":        {words(0x3c00, two32), three32, words(1, 0), 0x33800000},
		"sub.rm.f32.bf16 %r, %h, %s":    {words(0x3f80, 1), one32 - 1, words(0x3f80, one32), minus32},
		"add.sat.f32.bf16 %r, %h, %s":   {words(0x3f80, two32), one32, words(0x7fc0, 0), 0},
		"fma.rn.f32.f16 %r, %h, %h, %s": {words(0x3c01, minus32|one32), 0x3b001000},
		"fma.rn.relu.f16x2 %r, %r, %r, %s": {
			words(0x3c00_4000, 0xc000_bc00), 0x0000_4200, words(0xfe00_0000, 0), 0x7fff_0000,
		},
	})
}

func TestMinAndMaxWithSignsNaNsAndThreeSources(t *testing.T) {
	each(t, map[string][]uint64{
		"min.xorsign.abs.f32 %r, %r, %s": {
			words(minus32|two32, one32), minus32 | one32, words(minus32|two32, minus32|one32), one32,
			words(minus32|nan32, one32), minus32 | one32, words(minus32|nan32, nan32), nan32,
		},
		"max.NaN.xorsign.abs.bf16x2 %r, %r, %s": {words(0xffc0_c000, 0x3f80_3f80), 0x7fff_c000},
		"max.ftz.xorsign.abs.f16x2 %r, %r, %s":  {words(0x8001_3c00, 0x0002_c000), 0x8000_c000},
		"min.f32 %r, %r, %s, 2.0": {
			words(nan32, nan32), two32, words(three32, one32), one32, words(0, minus32), minus32,
		},
		"max.NaN.f32 %r, 1.0, %r, %s":  {words(two32, 0xffc00000), nan32, words(two32, three32), three32},
		"max.abs.f32 %r, %r, %s, -2.0": {words(one32, 0), two32, words(minus32|three32, nan32), three32},
	})
}

func TestComparisonsOfPairs(t *testing.T) {
	const flags = "; selp.b32 %r, 1, 0, %p; @%q add.u32 %r, %r, 2"
	each(t, map[string][]uint64{
		"set.lt.f16x2.f16x2 %r, %r, %s":      {words(0x3c00_4000, 0x4000_3c00), 0x3c00_0000},
		"set.neu.bf16x2.bf16x2 %r, %r, %s":   {words(0x8000_7fc0, 0x0000_7fc0), 0x0000_3f80},
		"set.ge.u32.bf16x2 %r, %r, %s":       {words(0x8000_7fc0, 0x0000_7fc0), 0xffff_0000, 0, 0xffff_ffff},
		"set.eq.ftz.s32.f16x2 %r, %r, %s":    {words(0x0400_0001, 0x0000_8002), 0x0000_ffff},
		"set.eq.xor.u32.f16x2 %r, %r, %s, 1": {words(0x3c00_4000, 0x3c00_3c00), 0x0000_ffff},

		"mov.b32 %r, %r; setp.gt.f16x2 %p|%q, %r, %s" +
			flags: {0x3c00_0000, 2, 0x0000_3c00, 1, 0x3c00_3c00, 3, 0x7e00_7e00, 0},
		"mov.b32 %r, %r; setp.eq.u32 %p, 0, 0; setp.nan.and.bf16x2 %p|%q, %r, %s, %p" + flags:  {0x7fc0_7f80, 2},
		"mov.b32 %r, %r; setp.eq.u32 %p, 0, 0; setp.nan.and.bf16x2 %p|%q, %r, %s, !%p" + flags: {0x7fc0_7fc0, 0},
	})
}

func TestNarrowConversions(t *testing.T) {
	const nibbles = "mov.b32 %r, %r; cvt.rn.satfinite.e2m1x2.f32 %b, %r, %s; cvt.u32.u8 %r, %b"
	each(t, map[string][]uint64{
		// 448 is the greatest e4m3, and 17 and 19 are ties.
		"cvt.rn.satfinite.e4m3x2.f32 %h, %r, %s": {
			words(one32, minus32), 0x3880, words(0x43e00000, minus32|inf32), 0x7efe, words(0xffc00000, 0x3b000000),
			0x7f01,
			words(0x41880000, 0x41980000), 0x585a, words(0x41880001, 0x3a800000), 0x5900,
		},
		"cvt.rn.relu.satfinite.e5m2x2.f16x2 %h, %r": {0x7c00_bc00, 0x7b00, 0xfe00_3c81, 0x7f3d},
		"cvt.rn.satfinite.e2m3x2.f32 %h, %r, %s":    {words(minus32|one32, 0xffc00000), 0x281f},
		"cvt.rn.satfinite.e3m2x2.f32 %h, %r, %s":    {words(one32, minus32|inf32), 0x0c3f},
		nibbles: {
			words(0x40a00000, minus32|one32), 0x6a, words(0xffc00000, 0x3e800000), 0x70,
		},

		"cvt.rn.f16x2.e4m3x2 %r, %h":                                    {0x7e81, 0x5f00_9800, 0xff78, 0x7fff_5c00},
		"cvt.rn.relu.f16x2.e5m2x2 %r, %h":                               {0x7cfc, 0x7c00_0000, 0xfd01, 0x7fff_0100},
		"cvt.rn.f16x2.e2m3x2 %r, %h":                                    {0x1f21, 0x4780_b000},
		"cvt.rn.f16x2.e3m2x2 %r, %h":                                    {0x1f21, 0x4f00_ac00},
		"mov.b32 %r, %r; cvt.u8.u32 %b, %r; cvt.rn.f16x2.e2m1x2 %r, %b": {0x79, 0x4600_b800},

		"cvt.rz.ue8m0x2.f32 %h, %r, %s": {words(three32, minus32|one32), 0x807f, words(inf32, 0), 0xff00},
		"cvt.rp.ue8m0x2.f32 %h, %r, %s": {
			words(one32+1, 0x7f000001), 0x80ff, words(0x00400000, 0x00400001), 0x0001,
		},
		"cvt.rp.satfinite.ue8m0x2.bf16x2 %h, %r": {0x7f01_7fc0, 0xfeff},
		"cvt.rn.bf16x2.ue8m0x2 %r, %h":           {0x7f00, 0x3f80_0040, 0xfffe, 0x7fff_7f00},

		"cvt.rna.tf32.f32 %r, %r": {
			one32 | 0x1000, one32 | 0x2000, minus32 | 0x0fff, minus32, inf32 - 1, inf32, inf32 + 1, 0x7fffe000,
		},
		"cvt.rn.tf32.f32 %r, %r": {
			one32 | 0x1000, one32, one32 | 0x3000, one32 | 0x4000, one32 | 0x1001, one32 | 0x2000,
		},
		"cvt.rz.relu.tf32.f32 %r, %r": {
			one32 | 0x1fff, one32, minus32 | one32, 0, 0xffc00000, 0x7fffe000,
		},
		"cvt.rna.satfinite.tf32.f32 %r, %r": {minus32 | inf32, 0xff7fe000, inf32 - 1, 0x7f7fe000},
		"cvt.pack.sat.s16.s32 %r, %r, %s": {
			words(0x8000, 0xffff0000), 0x7fff_8000, words(0xffffffff, 5), 0xffff_0005,
		},
		"cvt.pack.sat.u8.s32.b32 %r, %r, %s, 0x12345678": {words(256, 0xffffffff), 0x5678_ff00},
		"cvt.pack.sat.s2.s32.b32 %r, %r, %s, 0x12345678": {words(2, 0xfffffffd), 0x2345_6786},
	})
}

func TestVideoInstructionsSelectSaturateAndMerge(t *testing.T) {
	each(t, map[string][]uint64{
		"vadd4.u32.u32.u32 %r, %r, %s, %r":     {words(0x01ff80ff, 0x02018001), 0x03000000},
		"vadd4.s32.s32.u32.sat %r, %r, %s, %r": {words(0x80ff7f01, 0x00ff0102), 0x807f7f03},
		"vsub2.u32.s32.s32.sat %r, %r, %s, %r": {words(0x7fff_0001, 0x8000_0002), 0xffff_0000},
		"vavrg4.s32.s32.s32 %r, %r, %s, %r":    {words(0x01ff7f80, 0x02fe7f80), 0x02fe7f80},
		"vabsdiff4.u32.u32.u32.add %r, %r, %s, %s": {
			words(0x00ff0a01, 0x01000005), 0x01000005 + 1 + 255 + 10 + 4,
		},
		"vsub2.s32.u32.u32.add %r.h1, %r, %s, %r":          {words(0x0001_0009, 0x0004_0001), 0x0001_0006},
		"vmin2.s32.s32.s32 %r.h0, %r.h01, %s.h22, %s":      {words(0xfffe_0001, 0x1234_0003), 0x1234_fffe},
		"vmax4.u32.u32.u32 %r.b31, %r.b4567, %s.b0000, %r": {words(0xaabbcc02, 0x04030201), 0x02bb0302},
		"vset4.s32.u32.lt %r, %r, %s, %r":                  {words(0xff010280, 0xff010300), 0x01000101},
		"vset2.u32.u32.ne.add %r, %r, %s, %r":              {words(0x0001_0002, 0x0003_0004), 0x0001_0004},
		"vset2.u32.u32.ge %r.h1, %r, %s, %r":               {words(0x0005_0002, 0x0005_0004), 0x0001_0002},
	})
}

func TestFindingTheNthSetBit(t *testing.T) {
	const nothing = 0xffffffff
	each(t, map[string][]uint64{
		"fns.b32 %r, 0xaaaaaaaa, %r, %s": {
			words(3, 1), 3, words(3, nothing), 3, words(2, 1), 3, words(2, nothing), 1, words(2, 0), nothing,
			words(3, 0), 3,
			words(0, 16), 31, words(0, 17), nothing, words(31, 1<<32-16), 1, words(31, minus32), nothing,
			words(32, nothing), nothing,
		},
	})
}

func TestWarpsMatchReduceAndElect(t *testing.T) {
	const odd, flag = "and.b32 %r1, %i, 1; ", " @%p0 add.u32 %r0, %r0, 100;"
	const floats = "cvt.rn.f32.u32 %r1, %i; neg.f32 %r1, %r1; setp.eq.u32 %p0, %i, 1; @%p0 mov.b32 %r1, 0xffc00000; "
	for body, want := range map[string][]uint32{
		odd + "match.any.sync.b32 %r0, %r1, -1;": {
			5, 2, 5,
		},
		odd + "mov.b64 %d0, {0, %r1}; match.all.sync.b64 %r0|%p0, %d0, -1;" +
			flag: {0, 0, 0},
		odd + "shl.b32 %r2, 5, %r1; match.all.sync.b32 %r0|%p0, %r1, %r2;" +
			flag: {105, 102, 105},
		"setp.eq.u32 %p0, %i, 1; mov.u32 %r1, 1; @!%p0 redux.sync.add.u32 %r1, 5, 5; redux.sync.add.u32 %r0, %r1, 7;": {
			21, 21, 21,
		},
		"redux.sync.add.u32 " +
			"%r0, %i, -1;": append(slices.Repeat([]uint32{496}, 32), 65, 65),
		"sub.u32 %r1, %i, 1; redux.sync.min.s32 %r0, %r1, 7;": {
			0xffffffff, 0xffffffff, 0xffffffff,
		},
		"sub.u32 %r1, %i, 1; redux.sync.min.u32 %r0, %r1, 7;": {
			0, 0, 0,
		},
		"add.u32 %r1, %i, 4; redux.sync.xor.b32 %r0, %r1, 7;": {
			7, 7, 7,
		},
		floats + "redux.sync.min.f32 %r0, %r1, 7;": {
			minus32 | two32, minus32 | two32, minus32 | two32,
		},
		floats + "redux.sync.max.NaN.f32 %r0, %r1, 7;": {
			nan32, nan32, nan32,
		},
		floats + "shl.b32 %r2, 1, %i; redux.sync.max.abs.f32 %r0, %r1, %r2;": {
			0, nan32, two32,
		},
		"mov.u32 %r0, 9; setp.ne.u32 %p1, %i, 0; setp.eq.u32 %p0, 0, 1; @%p1 elect.sync %r0|%p0, 6;" +
			flag: {9, 101, 1},
	} {
		if got, err := run(t.Context(), module(64, "", body), len(want)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %#x, %v; want %#x", body, got, err, want)
		}
	}
}
