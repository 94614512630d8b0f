package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// sample makes a scratch folder with a file of testdata/approximate.
func sample(t *sandbox, name string) {
	t.Helper()
	scratch(t, name, read(t, "testdata/approximate/"+name))
}

const ptx70Head = ".version 7.0\n.target sm_80\n.address_size 64\n"

func TestTheInterpretersOwnChoiceEarnsNoPass(test *testing.T) {
	t := parallel(test)
	sample(t, "tanh-approx.ptx")
	bitexact(t, 1, "run tanh-approx.ptx --max-ulp 1 --strict --out tight", "NOT CHECKED", "tanh.approx.f32",
		"Verdict: partial")
	r := results(t, "tight")["tanh-approx/tanh_float/scalar"]
	if r.Failed() || r.Unchecked[result.Approximate] < r.Inputs || r.Worst.ULP < 4096 {
		t.Errorf("%+v", r)
	}
	bitexact(t, 0, "run tanh-approx.ptx --max-ulp 8192 --out wide",
		"across all that the PTX ISA allows for tanh.approx.f32")
	want := []target.Approximation{{Instruction: "tanh.approx.f32", Range: target.RangeISA}}
	if r := results(t, "wide")["tanh-approx/tanh_float/scalar"]; !slices.Equal(r.Approximations, want) ||
		r.Unchecked != nil {
		t.Errorf("%+v", r)
	}
}

func TestABoundHoldsAcrossEveryInstructionsRange(test *testing.T) {
	t := parallel(test)
	text := read(t, "testdata/approximate/tanh-approx.ptx")
	with := func(entry, body string) string {
		return strings.NewReplacer("tanh_float", entry, "tanh.approx.f32 %f1, %f0;", body).
			Replace(text[strings.Index(text, ".visible"):])
	}
	scratch(t, "mine.ptx", ptx70Head+
		with("exp2_float__bare", "ex2.approx.f32 %f1, %f0;")+
		with("exp2_float__scaled", "ex2.approx.f32 %f1, %f0; mul.rn.f32 %f1, %f1, 1.001;")+
		// The difference of two errors vanishes unless they lie at opposite ends.
		with("exp2_float__opposed",
			`ex2.approx.f32 %f1, %f0; setp.gt.f32 %p, %f0, 1.0; setp.lt.and.f32 %p, %f0, 2.0, %p;
			@%p add.rn.f32 %r5, %f0, 1.0; @%p sub.rn.f32 %r6, %r5, 1.0; @%p ex2.approx.f32 %r5, %r5; @%p ex2.approx.f32 %r6, %r6;
			@%p fma.rn.f32 %r5, %r6, -2.0, %r5; @%p fma.rn.f32 %f1, %r5, 8.0, %f1;`))
	bitexact(t, 1, "run mine.ptx --out out", "across what real GPUs are recorded to give for ex2.approx.f32")
	got := results(t, "out")
	for label, want := range map[string]result.Status{"bare": result.Pass, "scaled": result.Fail,
		"opposed": result.NotChecked} {
		if r := got["mine/exp2_float/"+label]; r.Shown() != want {
			t.Errorf("%s: %s: %s", label, r.Shown(), r.Reason)
		}
	}
}

func TestWhatTheISAPrescribesOfAnApproximationIsRequired(test *testing.T) {
	t := parallel(test)
	var text strings.Builder
	faults := [][]string{
		{"div_approx_float", "full", "div.approx", "div.full"},
		{"div_approx_ftz_float", "full", "div.approx", "div.full"},
		{"div_full_ftz_float", "unflushed", "div.full.ftz", "div.rn"},
		{"rcp_approx_ftz_double", "lower_word", "rcp.approx.ftz", "rcp.rn"},
		{"rsqrt_approx_ftz_double", "lower_word", "rsqrt.approx.ftz", "rsqrt.approx"},
		{"rcp_approx_ftz_double", "root", "rcp.approx.ftz", "rsqrt.approx.ftz"},
	}
	for _, f := range faults {
		text.WriteString(kernel(t, dialect.PTX, f[0], f[1], f[2:]...))
	}
	scratch(t, "mine.ptx", ptx70Head+text.String())
	bitexact(t, 1, "run mine.ptx", "Kernels: 6 fail")
	bitexact(t, 0, "run math --strict --filter /(div|rcp|rsqrt|sin|cos|tanh)_(approx|full).*/scalar")
}

func TestPtxassOwnSequencesAreAccusedOnlyWhereTheyBreakTheISA(test *testing.T) {
	t := parallel(test)
	tf32, fns := read(t, "testdata/approximate/tf32-as-ptxas.ptx"), read(t, "testdata/approximate/fns-as-ptxas.ptx")
	scratch(t, "tf32.ptx", tf32, "fns.ptx", fns,
		"unguarded.ptx", strings.ReplaceAll(tf32, "@!%p1 add", "add"), "one.ptx",
		strings.Replace(fns, "%r8, 0;", "%r8, 1;", 1))
	bitexact(t, 1, "run tf32.ptx", "FAIL tf32/convert_tf32_sat_rna_float/scalar", "only NaN inputs", "1 pass, 1 fail")
	bitexact(t, 0, "run fns.ptx", "ADVISORY fns/fns_uint/scalar")
	bitexact(t, 1, "run unguarded.ptx --filter tf32_rna", "1 fail") // its carry turns a NaN into a zero
	bitexact(t, 1, "run one.ptx", "1 fail")
}

func TestLLVMsFnegAndFabsMustKeepANaNsBits(test *testing.T) {
	t := parallel(test)
	testenv.Clang(t)
	const head = "target triple = \"nvptx64-nvidia-cuda\"\n"
	body := func(name, instruction string) string {
		return "define float @" + name + "(float %x) {\n" + instruction + "\nret float %y\n}\n"
	}
	inPTX := func(name, instruction string) string {
		return body(name, `%y = call float asm "`+instruction+`", "=f,f"(float %x)`)
	}
	scratch(t,
		"wrong.ll", head+inPTX("neg_float", "neg.f32 $0, $1;")+inPTX("fabs_float", "abs.f32 $0, $1;"),
		"right.ll",
		head+inPTX("neg_float", "xor.b32 $0, $1, 0x80000000;")+inPTX("fabs_float", "and.b32 $0, $1, 0x7fffffff;"))
	bitexact(t, 1, "run wrong.ll --target clang+sim", "Kernels: 2 fail", "only NaN inputs")
	bitexact(t, 0, "run right.ll --target clang+sim")
	bitexact(t, 1, "run combined --target clang+sim --filter llvm_(float|double)/(neg|fabs).ir", "Kernels: 4 fail")
}
