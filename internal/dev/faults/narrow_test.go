package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/result"
)

// kernelText loads a thread's operand to x, runs a body, and stores y. A byte is loaded to 16 bits.
const kernelText = `.version 8.6
.target sm_100a
.address_size 64
.visible .entry k(.param .u64 out, .param .u64 a, .param .u32 n)
{
	.reg .pred p; .reg .b8 byte; .reg .b16 h, h2; .reg .b32 i, f, f2; .reg .b64 at; .reg .b%[3]d x; .reg .b%[4]d y;
	mov.u32 i, %%ctaid.x; mov.u32 f, %%ntid.x; mov.u32 f2, %%tid.x; mad.lo.u32 i, i, f, f2;
	ld.param.u32 f, [n]; setp.ge.u32 p, i, f; @p ret;
	ld.param.u64 at, [a]; mad.wide.u32 at, i, %[1]d, at; ld.global.u%[5]d x, [at];
	%[7]s
	ld.param.u64 at, [out]; mad.wide.u32 at, i, %[2]d, at; st.global.u%[6]d [at], y;
	ret;
}`

func quickBody(t *testing.T, name string, lanes int, body string) result.Result {
	t.Helper()
	row := findRow(t, name)
	in, out := lanes*row.Args[0].Size(), lanes*row.Result.Size()
	return quick(t, row.Shape(lanes),
		fmt.Sprintf(kernelText, in, out, max(8*in, 16), max(8*out, 16), 8*in, 8*out, body))
}

func TestQuickCatchesFaultsInNarrowConversions(t *testing.T) {
	const toE4M3 = "cvt.rn.satfinite.e4m3x2.f32 y, x, x;"
	for _, c := range []struct {
		fault, op string
		lanes     int
		body      string // with the fault in brackets
	}{
		{"a detour through float", "convert_bf16_rte_double", 1,
			"[cvt.rn.f32.f64 f, x; cvt.f64.f32 x, f;] cvt.rn.bf16.f64 y, x;"},
		{"an integer's detour through float", "convert_bf16_rte_int", 1,
			"cvt.rn.bf16.s32 y, x; [cvt.rn.f32.s32 f, x; cvt.rn.bf16.f32 y, f;]"},
		{"a detour through half", "convert_e4m3_sat_rte_float", 1, "[cvt.rn.f16.f32 h, x; cvt.f32.f16 x, h;]" + toE4M3},
		{"ties away from zero", "convert_e4m3_sat_rte_float", 1,
			"[testp.finite.f32 p, x; @p or.b32 x, x, 1;]" + toE4M3},
		{"ties to even, where they go away", "convert_tf32_rna_float", 1,
			"cvt.rna.tf32.f32 y, x; [cvt.rn.tf32.f32 y, x;]"},
		{"one wrong tie", "convert_bf16_rte_float", 1,
			"[setp.eq.b32 p, x, 0xd2368000; @p or.b32 x, x, 1;] cvt.rn.bf16.f32 y, x;"},
		{"a lost sign of zero", "convert_e4m3_sat_rte_float", 1, "[add.rn.f32 x, x, 0f00000000;]" + toE4M3},
		{"a lost sign of zero, in the upper lane alone", "convert_half_e5m2", 2,
			"cvt.rn.f16x2.e5m2x2 y, x; [shr.u32 f, y, 16; setp.eq.u32 p, f, 0x8000; @p and.b32 y, y, 0xffff;]"},
		{"a NaN code read as a number", "convert_half_e4m3", 1,
			"cvt.rn.f16x2.e4m3x2 f, x; mov.b32 {y, h}, f; [setp.eq.u16 p, x, 0x7f; @p mov.b16 y, 0x5f80;]"},
		{"a NaN scale read as infinity", "convert_bf16_e8m0", 1,
			"cvt.rn.bf16x2.ue8m0x2 f, x; mov.b32 {y, h}, f; [setp.ne.u16 p, x, 0; @p shl.b16 y, x, 7;]"},
		{"the top binade of e4m3 left out", "convert_e4m3_sat_rte_float", 1,
			"[setp.gt.f32 p, x, 240.0; @p mov.f32 x, 240.0;]" + toE4M3},
		{"swapped lanes", "convert_e4m3_sat_rte_float", 2,
			"mov.b64 {f, f2}, x; [mov.b64 {f2, f}, x;] cvt.rn.satfinite.e4m3x2.f32 y, f2, f;"},
		{"one lane twice", "convert_bf16_rte_float", 2,
			"mov.b64 {f, f2}, x; [mov.b32 f2, f;] cvt.rn.bf16x2.f32 y, f2, f;"},
		{"bits set above a 4-bit result", "convert_e2m1_sat_rte_float", 1,
			"mov.b32 f, 0; [mov.b32 f, x;] cvt.rn.satfinite.e2m1x2.f32 byte, f, x; cvt.u16.u8 y, byte;"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			before, rest, _ := strings.Cut(c.body, "[")
			fault, after, _ := strings.Cut(rest, "]")
			if r := quickBody(t, c.op, c.lanes, before+after); r.Status != result.Pass {
				t.Errorf("without the fault: %s: %s", r.Status, r.Reason)
			}
			if r := quickBody(t, c.op, c.lanes, before+fault+after); r.Status != result.Fail {
				t.Errorf("with the fault: %s: %s", r.Status, r.Reason)
			}
		})
	}
}
