package faults

import (
	"regexp"
	"testing"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// Each fault replaces one instruction, whose type is $T, whose result is $d, and whose operands are $a, $b and $c.
func TestQuickCatchesFaultsInHalfArithmetic(t *testing.T) {
	const widen = "cvt.f32.$T f, $a; cvt.f32.$T g, $b; "
	for _, f := range []struct {
		fault, op    string
		lanes        int
		opcode, text string
	}{
		{"rounds to float first", "fma_rte", 1, "fma",
			widen + "cvt.f32.$T h, $c; fma.rn.f32 f, f, g, h; cvt.rn.$T.f32 $d, f;"},
		{"rounds the product", "fma_rte", 2, "fma", "mul.rn.$T $d, $a, $b; add.rn.$T $d, $d, $c;"},
		{"rounds to float first", "fma_relu", 1, "fma",
			widen + "cvt.f32.$T h, $c; fma.rn.f32 f, f, g, h; cvt.rn.relu.$T.f32 $d, f;"},
		{"truncates", "add_rte", 1, "add", widen + "add.rn.f32 f, f, g; cvt.rz.$T.f32 $d, f;"},
		{"rounds the reciprocal", "div_rte", 1, "div",
			"rcp.rn.f32 f, $b; cvt.rn.f16.f32 lo, f; cvt.f32.f16 f, lo; mul.rn.f32 $d, $a, f;"},
		{"loses the sign of zero", "mul_rte", 1, "mul", "mov.b16 lo, 0; fma.rn.$T $d, $a, $b, lo;"},
		{"loses the sign of zero", "neg", 2, "neg", "mov.b32 r, 0; sub.rn.$T $d, r, $a;"},
		{"loses the sign of zero", "ceil", 1, "cvt", "cvt.rpi.$T.$T $d, $a; mov.b16 lo, 0; add.rn.$T $d, $d, lo;"},
		{"does not rank zeros", "fmax", 1, "max", "max.$T $d, $a, $b; setp.eq.$T p, $a, $b; selp.b16 $d, $a, $d, p;"},
		{"has min(+0, -0) = +0 in its low lane", "fmin", 2, "min",
			"min.$T $d, $a, $b; prmt.b32 r, $a, $b, 0x5410; setp.eq.b32 p, r, 0x80000000; @p and.b32 $d, " +
				"$d, 0xffff0000;"},
		{"has min(+0, -0) = +0 in its high lane", "fmin", 2, "min",
			"min.$T $d, $a, $b; prmt.b32 r, $a, $b, 0x7632; setp.eq.b32 p, r, 0x80000000; @p and.b32 $d, $d, 0xffff;"},
		{"passes NaN on", "fmin", 2, "min", "min.NaN.$T $d, $a, $b;"},
		{"drops NaN", "fmax_nan", 2, "max", "max.$T $d, $a, $b;"},
		{"clamps NaN", "fma_relu", 2, "fma", "fma.rn.$T $d, $a, $b, $c; mov.b32 r, 0; max.$T $d, $d, r;"},
		{"holds for NaN", "islessgreater", 1, "setp", "setp.neu.$T $d, $a, $b;"},
		{"tells zeros apart", "isequal", 1, "setp", "setp.eq.$T p, $a, $b; setp.eq.and.b16 $d, $a, $b, p;"},
		{"swaps lanes", "add_rte", 2, "add", "add.rn.$T r, $a, $b; prmt.b32 $d, r, r, 0x1032;"},
		{"repeats a lane", "fabs", 2, "abs", "abs.$T r, $a; prmt.b32 $d, r, r, 0x1010;"},
		{"carries between lanes", "neg", 2, "neg", "add.u32 $d, $a, 0x80008000;"},
		{"spreads a lane's mask", "isless", 2, "set", "set.lt.u32.$T r, $a, $b; prmt.b32 $d, r, r, 0x3232;"},
		{"takes either lane for both", "all_eq", 2, "setp", "setp.ne.b32 $d, $a, 0;"},
		{"reads the low lane alone", "all_neu", 2, "setp", "and.b32 r, $a, 1; setp.ne.b32 $d, r, 0;"},
		{"reads the high lane alone", "all_equ", 2, "setp", "setp.lt.s32 $d, $a, 0;"},
		{"takes the conjugate", "cmadd", 2, "neg", "mov.b16 $d, $a;"},
	} {
		for _, typ := range []num.Type{num.Half, num.BF16} {
			shape := findRow(t, f.op+"_"+typ.String()).Shape(f.lanes)
			right := regexp.MustCompile(`(?s)\.version \S+\s+\.target \w+`).ReplaceAllString(
				gen.Module(gen.Kernel{Entry: "k", Shape: shape}).String(), ".version 7.8\n.target sm_90")
			instruction := regexp.MustCompile(`\b` + f.opcode +
				`[.\w]*\.(?P<T>b?f16|b?f16x2|f32|b32)\s+(?P<d>%\w+), (?P<a>%\w+)(, (?P<b>[-%\w]+))?(, (?P<c>%\w+))?;`)
			wrong := instruction.ReplaceAllString(right,
				"{ .reg .f32 f, g, h; .reg .b16 lo; .reg .b32 r; .reg .pred p; "+f.text+" }")
			if status := quick(t, shape, wrong).Status; status != result.Fail {
				t.Errorf("%s gives %s though it %s", shape.Row.Name, status, f.fault)
			}
		}
	}
}

func TestRulesOfHalfArithmetic(t *testing.T) {
	const one, nan, inf, minus = 0x3c00, 0x7e00, 0x7c00, 0x8000
	tie := op.Args{0x3e00, 0x3c01, 0x8001} // 1.5 * (1 + 2^-10) - 2^-24, which is a tie once it is a float
	for _, c := range []struct {
		op   string
		d    dialect.Dialect
		x    op.Args
		got  uint64
		want judge.Verdict
	}{
		{"__hne", dialect.CUDA, op.Args{nan, one}, 1, judge.Wrong},
		{"__hne", dialect.HIP, op.Args{nan, one}, 1, judge.Advised},
		{"__hne", dialect.HIP, op.Args{one, one}, 1, judge.Wrong},
		{"__hsub", dialect.HIP, op.Args{one, 0}, one + 1, judge.Wrong},
		{"__hsub_sat", dialect.HIP, op.Args{inf, inf}, nan, judge.Advised},
		{"__hsub_sat", dialect.CUDA, op.Args{inf, inf}, nan, judge.Wrong},
		{"__hmul_sat", dialect.CUDA, op.Args{minus, one}, minus, judge.Right},
		{"__hmul_sat", dialect.CUDA, op.Args{minus | one, one}, minus, judge.Wrong},
		{"__hmax", dialect.CUDA, op.Args{minus, 0}, minus, judge.Wrong},
		{"__hmax", dialect.OpenCL, op.Args{minus, 0}, minus, judge.Right},
		{"__hfma", dialect.CUDA, tie, 0x3e02, judge.Wrong},
		{"__hfma", dialect.OpenCL, tie, 0x3e02, judge.Advised},
		{"__hfma", dialect.HIP, tie, 0x3e02, judge.Advised},
		{"__hfma", dialect.OpenCL, tie, 0x3e00, judge.Wrong},
		{"__hdiv", dialect.CUDA, op.Args{one, 0x4200}, 0x3556, judge.Wrong},
		{"__hdiv", dialect.OpenCL, op.Args{one, 0x4200}, 0x3556, judge.Right},
		{"__hdiv", dialect.OpenCL, op.Args{one, 0x4200}, 0x3554, judge.Wrong},
		{"hexp", dialect.CUDA, op.Args{one}, 0x4171, judge.Advised},
		{"hexp", dialect.CUDA, op.Args{0}, one + 1, judge.Wrong},
		{"mix_half", dialect.OpenCL, op.Args{0, one, 0x3800}, 0x3801, judge.Right},
		{"mix_half", dialect.OpenCL, op.Args{0, one, 0x3800}, 0x3840, judge.Advised},
		{"smoothstep_half", dialect.OpenCL, op.Args{0, one, 0x3800}, nan, judge.Wrong},
	} {
		rule := judge.NewRule(findRow(t, c.op), judge.Env{Dialect: c.d}, false)
		call := rule.Expect(c.x)
		if call.Got = c.got; rule.Check(call) != c.want {
			t.Errorf("in %s, %#x for %s(%#x) has verdict %d, want %d", c.d, c.got, c.op, c.x, rule.Check(call), c.want)
		}
	}
}

func TestOpenCLMayTruncateAndFlushHalves(t *testing.T) {
	var frugal target.Device
	frugal.Float.Half = target.FloatConfig{RoundsToZero: true, FlushesSubnormals: true}
	for x, got := range map[[2]uint64]uint64{{0x3c01, 0x1000}: 0x3c01, {1, 1}: 0} {
		for device, allowed := range map[*target.Device]bool{&frugal: true, {}: false} {
			rule := judge.NewRule(findRow(t, "add_rte_half"), judge.Env{Dialect: dialect.OpenCL, Device: *device},
				false)
			call := rule.Expect(x[:])
			if call.Got = got; (rule.Check(call) != judge.Wrong) != allowed {
				t.Errorf("%#x for the sum of %#x: allowed should be %t", got, x, allowed)
			}
		}
	}
}
