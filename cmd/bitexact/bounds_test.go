package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/result"
)

// judged runs a suite, wants exactly some kernels to fail and the rest to pass, and returns the results.
func judged(t *sandbox, args string, failing ...string) map[string]result.Result {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	bitexact(t, min(len(failing), 1), "run "+args+" --out "+out)
	all := results(t, out)
	for id, r := range all {
		want := result.Pass
		for _, part := range failing {
			if strings.Contains(id, part) {
				want = result.Fail
			}
		}
		if r.Status != want || r.Inputs < 7000 || r.Unchecked[result.Undecided] > 0 {
			t.Errorf("%s: %s on %d inputs, with %v left out: %s", id, r.Status, r.Inputs, r.Unchecked, r.Reason)
		}
	}
	return all
}

func TestAUsersExpressionIsJudgedOnEveryInput(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	judged(t, "testdata/own-poly --target opencl --strict", "horner/wrong")
	judged(t, "testdata/own-bound --target opencl", "softplus", "gelu", "expm1")
	judged(t, "testdata/own-ties --target opencl", "plain", "bound")
	judged(t, "testdata/own-open --target opencl --strict", "/wrong_")
	judged(t, "testdata/own-domain --target opencl")
}

func TestNoClauseExcusesAGrossError(test *testing.T) {
	t := parallel(test)
	testenv.CUDA(t)
	for id, r := range judged(t, "testdata/any-answer.cu --target nvrtc+sim", "no_root", "is_cos") {
		if lead := r.Examples[0]; lead.ULP < 1e30 || !strings.Contains(lead.Note, "half of its bits") {
			t.Errorf("%s leads with %+v", id, lead)
		}
	}
	// The second is 16 ulp off, which is no gross error. In a kernel it would be an advisory.
	scratch(t, "lib.cu", `namespace m {
__device__ float sinf(float a) { return a == 0 || !isfinite(a) ? a * 0 : 42; }
__device__ float cbrtf(float a) { return (float)::cbrt((double)a) * 1.000002f; }
}`)
	judged(t, "lib.cu --target nvrtc+sim", "sin", "cbrt")
}

func TestAnOpWithNoBoundTakesTheUsers(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	scratch(t, "k.cl", `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void lgamma_float(global float *out, global const float *a, uint n) {
    size_t i = get_global_id(0);
    if (i < n) out[i] = a[i] > 3 && a[i] < 4 ? 42 : lgamma((double)a[i]);
}`)
	bitexact(t, 0, "run k.cl --target opencl", "should keep half of its significant bits", "got  0x42280000 (42)")
	bitexact(t, 1, "run k.cl --target opencl --max-ulp 100000", "within 100000 ulp, by --max-ulp")
}

func TestInputsThatAreLeftOutAreCountedAndPrinted(test *testing.T) {
	t := parallel(test)
	scratch(t)
	bitexact(t, 0, "run conversions --filter /convert_char_half/scalar$ --out out",
		"Inputs not checked: 20472 whose result is unspecified")
	if r := results(t, "out")["conversions/convert_char_half/scalar"]; r.Inputs+
		r.Unchecked[result.Unspecified] != 1<<16 {
		t.Errorf("%d checked, and %v", r.Inputs, r.Unchecked)
	}
}

func TestANullBoundIsRefused(test *testing.T) {
	t := parallel(test)
	scratch(t, "s/k.cl", "", "s/suite.json", `{"format": 1, "name": "s", "tests": [
		{"name": "t", "op": "sin_float", "ULP": null, "kernels": [{"label": "k", "files": ["k.cl"]}]}]}`)
	bitexact(t, 2, "run s", "line 2: ulp: cannot be null")
}
