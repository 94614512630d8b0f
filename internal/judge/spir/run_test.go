package spir

import (
	"cmp"
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

func bitcode(t *testing.T, source string) []byte {
	t.Helper()
	clang := exec.CommandContext(t.Context(), testenv.Tool(t, "clang-19"),
		"-x", "cl", "-cl-std=CL1.2", "-cl-kernel-arg-info", "-target", "spir64", "-O0", "-emit-llvm", "-c", "-o", "-",
		"-")
	var log strings.Builder
	clang.Stdin, clang.Stderr = strings.NewReader(source), &log
	out, err := clang.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	return out
}

// TestRun stands in for a faulty SPIR consumer with binaries made from a changed source.
func TestRun(t *testing.T) {
	testenv.Intel(t)
	runtime.LockOSThread()
	device, err := targets.Open("opencl", targets.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()

	mapping := func(in, out, expression string) string {
		return "kernel void k(global " + in + " *a, global " + in + " *b, global " + in + " *c, global " + out +
			" *out) {" +
			" size_t i = get_global_id(0); out[i] = " + expression + "; }"
	}
	const parameters = `typedef struct { float4 v; int n; } pair; typedef float4 alias;
		kernel void k(pair p, alias q, constant pair *r, local short3 *s,
			read_only image1d_array_t t, sampler_t u, global int *v) {}`
	const copyImage = `kernel void k(read_only image2d_t in, write_only image2d_t out) {
		int2 at = (int2)(get_global_id(0), 1); write_imageui(out, at, read_imageui(in, at)); }`
	for _, c := range []struct {
		name, source string
		old, new     string // what the binary has in place of the source's text
		needs        Needs
		want         result.Status
		reason       string
		unchecked    bool
	}{
		{name: "the same", source: mapping("int4", "int4", "rotate(a[i], b[i])"), want: result.Pass},
		{name: "wrong on negative values", source: mapping("int", "int", "max(a[i], b[i])"), old: "max(a[i], b[i])",
			new: "max((uint)a[i], (uint)b[i])", want: result.Fail, reason: "differs"},
		{name: "wrong rounding", source: mapping("float", "int", "convert_int_rte(a[i])"), old: "convert_int_rte(a[i])",
			new: "round(a[i])", want: result.Fail, reason: "differs"},
		{name: "no saturation", source: mapping("float", "char", "convert_char_sat(a[i])"), old: "convert_char_sat",
			new: "(char)(int)", want: result.Fail, reason: "differs"},
		{name: "other results out of range", source: mapping("float", "uchar", "convert_uchar_rtp(a[i])"),
			old: "uchar_rtp", new: "uchar_sat_rtp", want: result.Pass},
		{name: "other results for crossed limits", source: mapping("short", "short", "clamp(a[i], b[i], c[i])"),
			old: "clamp(a[i], b[i], c[i])", new: "max(min(a[i], c[i]), b[i])", want: result.Pass},
		{name: "within the bound", source: mapping("float", "float", "degrees(a[i])"), old: "degrees(a[i])",
			new: "nextafter(degrees(a[i]), 0)", want: result.Pass},
		{name: "beyond the bound", source: mapping("float", "float", "degrees(a[i])"), old: "degrees(a[i])",
			new: "57.2957f * a[i]", want: result.Fail, reason: "differs"},
		{name: "left to the implementation", source: mapping("float", "float", "native_sin(a[i])"),
			old: "native_sin(a[i])", new: "0",
			want: result.Skip, reason: "native_sin", unchecked: true},
		{name: "left open beside a kernel that passes",
			source: "kernel void a(global int *p) { *p = 1; }" + mapping("float", "float", "native_sin(a[i])"),
			old:    "native_sin(a[i])", new: "42", want: result.Skip, reason: "native_sin", unchecked: true},
		{name: "no evidence beside a kernel that passes",
			source: "kernel void a(local int *p) { *p = 1; }" + mapping("int", "int", "a[i]"),
			want:   result.Pass, unchecked: true},
		{name: "an overrun", source: mapping("int4", "int4", "a[i]"), old: "a[i];", new: "out[32] = a[i];",
			want: result.Fail, reason: "wrote past the end of out"},
		{name: "no evidence", source: "kernel void k(local int *p) { *p = 1; }",
			want: result.Skip, reason: "nothing to compare", unchecked: true},
		{name: "parameters alone", source: parameters, want: result.Pass},
		{name: "another parameter", source: parameters, old: "global int", new: "constant int", want: result.Fail,
			reason: "constant int* in the binary"},
		{name: "another kernel", source: parameters, old: "void k", new: "void other", want: result.Fail,
			reason: "other"},
		{name: "a wrong pixel", source: copyImage, old: "(in, at)", new: "(in, at).xywz", want: result.Fail,
			reason: "differs"},
		{name: "a missing extension", source: parameters, needs: Needs{Listed: []string{"cles_khr_core", "cl_no_such"}},
			want: result.Skip, reason: "lacks cl_no_such"},
	} {
		files := map[string][]byte{
			"k.cl": []byte(c.source), "k.bc64": bitcode(t, strings.Replace(c.source, c.old, c.new, 1)),
		}
		test := Test{Source: "k.cl", Binary64: "k.bc64", Files: files, Needs: c.needs}
		got, err := test.Run(t.Context(), device, Options{Level: inputs.Quick, Seed: 1})
		if err != nil || got.Status != c.want || !strings.Contains(got.Reason, c.reason) ||
			c.want == result.Pass && got.Inputs == 0 {
			t.Errorf("%s: got %+v, %v; want %s: %s", c.name, got, err, c.want, cmp.Or(c.reason, "with inputs"))
		}
		if got.Unchecked.Total() > 0 != c.unchecked {
			t.Errorf("%s leaves %v unchecked", c.name, got.Unchecked)
		}
	}

	files := map[string][]byte{"k.cl": []byte(parameters), "k.bc64": []byte("no bitcode")}
	_, err = Test{Source: "k.cl", Binary64: "k.bc64", Files: files}.Run(t.Context(), device,
		Options{Level: inputs.Quick})
	if refusal, ok := errors.AsType[*target.BuildError](err); !ok || !strings.HasPrefix(refusal.Log, "k.bc64") {
		t.Errorf("a damaged binary gives %v", err)
	}
}
