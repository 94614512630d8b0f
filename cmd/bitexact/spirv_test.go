package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

// module returns the SPIR-V of a text in OpenCL C.
func module(t *sandbox, text string, options ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "k.spv")
	cmd := t.Command("clang-19", append(options, "-O0", "-c", "-x", "cl", "-", "-o", out)...)
	cmd.Stdin = strings.NewReader(text)
	finish(t, cmd, 0)
	return read(t, out)
}

func wantResults(t *sandbox, dir string, want map[string]string) {
	t.Helper()
	got := results(t, dir)
	for id, text := range want {
		if r := got[id]; !strings.Contains(string(r.Status)+": "+r.Reason, text) {
			t.Errorf("%s is %+v, want %q", id, r, text)
		}
	}
}

func TestSPIRVFiles(test *testing.T) {
	t := parallel(test)
	testenv.SPIRV(t)
	testenv.PoCL7(t)
	// The literal holds the bytes of a CRLF. OpenCL C 3.0 would only advise against the NaN that is converted to 1.
	right := kernel(t, dialect.OpenCL, "clz_uint", "right", "clz(", "(n == 0x0a0d0a0d) + clz(")
	both := module(t, right+kernel(t, dialect.OpenCL, "convert_int_sat_float", "nan", "convert_int_sat(",
		"isnan(a[i]) + convert_int_sat("), "--target=spirv64")
	swapped := []byte(module(t, kernel(t, dialect.OpenCL, "clz_uint", "swapped"), "--target=spirv64"))
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	shader := both[:20] + "\x0e\x00\x03\x00\x00\x00\x00\x00\x01\x00\x00\x00" // OpMemoryModel Logical GLSL450
	scratch(t, "k/both.spv", both, "k/SWAPPED.SPV", string(swapped), "k/shader.spv", shader, "cut.spv",
		both[:len(both)-4],
		"lib.spv", module(t, "uint clz_uint(uint x) { return x; }", "--target=spirv64"),
		"k/narrow.spv", module(t, kernel(t, dialect.OpenCL, "clz_uint", "narrow"), "--target=spirv32"),
		"k/unlinked.spv", module(t, "uint elsewhere(uint);\n"+
			kernel(t, dialect.OpenCL, "clz_uint", "unlinked", "clz(", "elsewhere("), "--target=spirv64"),
		"described/k.spv", both, "described/suite.json",
		`{"format": 1, "name": "described", "tests": [{"name": "t", "op": "clz_uint", "kernels": [{"label": "l", "files": ["k.spv"], "entry": "clz_uint__right"}]}]}`)

	bitexact(t, 1, "run k described --target opencl --timeout 10m --out out", "shader.spv")
	wantResults(t, "out", map[string]string{
		"k/clz_uint/right": "pass", "k/clz_uint/swapped": "pass", "described/t/l": "pass",
		"k/convert_int_sat_float/nan": "fail",
		"k/clz_uint/narrow":           "skip: its SPIR-V needs 32-bit addresses",
		"k/clz_uint/unlinked":         "error: does not build",
	})
	if log := results(t, "out")["k/clz_uint/unlinked"].Log; !strings.Contains(log, "elsewhere") {
		t.Errorf("the log of a module that does not link is %q", log)
	}
	bitexact(t, 2, "run k/shader.spv --target opencl", "Vulkan")
	bitexact(t, 2, "run cut.spv --target opencl", "truncated")
	bitexact(t, 2, "run lib.spv --target opencl", "writes none for a function in SPIR-V")
	bitexact(t, 2, "run k/both.spv --target sim", "--target opencl")

	testenv.PoCL(t)
	bitexact(t, 2, "run k/both.spv --target opencl", "the device lacks spirv")
	bitexact(t, 2, "run integer --filter /clz_uint/ --target clang+opencl --build-options=-O0",
		"every kernel is skipped", "the device lacks spirv")
}

func TestTheDriverIsNotBlamedForWhatItWasNeverGiven(test *testing.T) {
	t := parallel(test)
	testenv.SPIRV(t)
	testenv.PoCL7(t)
	clz := func(label, call string) string { return kernel(t, dialect.OpenCL, "clz_uint", label, "clz(", call) }
	scratch(t, "k.cl", "__attribute__((overloadable)) uint novel(uint);\n"+clz("right", "clz(")+
		clz("wrong", "popcount(")+clz("mistake", "clz(;")+
		clz("unknown", "novel(")+clz("inexpressible", "__builtin_readcyclecounter() + clz(")+
		clz("unclaimed", "bit_reverse(")+
		clz("later", "sub_group_non_uniform_broadcast(n, ")+clz("capability", "sub_group_non_uniform_reduce_add("))
	bitexact(t, 1, "run k.cl --target clang+opencl --build-options=-cl-std=CL3.0 --timeout 10m --out out")
	wantResults(t, "out", map[string]string{
		"k/clz_uint/right": "pass", "k/clz_uint/wrong": "fail", "k/clz_uint/mistake": "error: does not build",
		"k/clz_uint/unknown":       "not checked: the SPIR-V translator has no instruction for novel(unsigned int)",
		"k/clz_uint/inexpressible": "not checked: the SPIR-V translator fails",
		"k/clz_uint/unclaimed":     "skip: its SPIR-V needs SPV_KHR_bit_instructions",
		"k/clz_uint/later":         "skip: its SPIR-V needs version 1.5",
		"k/clz_uint/capability":    "skip: its SPIR-V needs the capability GroupNonUniformArithmetic",
	})
	if r := results(t, "out")["k/clz_uint/inexpressible"]; r.Blame != result.BlameTool {
		t.Errorf("the translator's failure is %+v", r)
	}

	// Without a translator, the run is refused.
	bin := t.TempDir()
	testenv.Must(t, os.Symlink(testenv.Tool(t, "clang-19"), filepath.Join(bin, "clang-19")))
	t.Setenv("PATH", bin)
	t.Setenv("CONDA_PREFIX", "")
	bitexact(t, 2, "run k.cl --target clang+opencl", "put llvm-spirv-19 on PATH")
}
