package library

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

func read(d dialect.Dialect, text string) *Library {
	l, err := Read(target.Source{Name: "k", Dialect: d, Text: []byte(text)}, Earlier{})
	if err != nil {
		return &Library{}
	}
	return l
}

// summary lists the ids with the dialects of their rules, then a bar and what is not checked, then a bar and the
// helpers.
func summary(l *Library) string {
	var words []string
	for _, f := range l.Checked {
		words = append(words, strings.TrimSuffix(f.Row.Name+"/"+f.Label+":"+string(f.Rules), ":"))
	}
	words = append(words, "|")
	for _, f := range l.Unchecked {
		words = append(words, f.Name)
	}
	for _, title := range l.Helpers {
		words = append(words, "| "+title)
	}
	return strings.Join(words, " ")
}

// fn writes a function in PTX, given the types of its result and its parameters.
func fn(name string, types ...string) string {
	var params []string
	for i, t := range types[1:] {
		params = append(params, fmt.Sprintf(".param .%s p%d", t, i))
	}
	return fmt.Sprintf(".visible .func (.param .%s r) %s(%s) { ret; }\n", types[0], name, strings.Join(params, ", "))
}

const wide = ".address_size 64\n"

var cases = []struct {
	dialect.Dialect
	text, want string
}{
	{dialect.PTX, fn("_Z3clzj", "b32", "b32") + fn("_Z3clzc", "b32", "b32") + fn("_ZN2my3clzEl", "b64", "b64"),
		"clz_uint/clz:opencl clz_char/clz:opencl clz_long/my.clz:opencl |"},
	{dialect.PTX, fn("sinf", "b32", "b32") + fn("sin", "b64", "b64") + fn("fminf", "b32", "b32", "b32") +
		fn("abs", "b32", "b32") + fn("__popc__fast", "b32", "b32"),
		"sin_float/sinf sin_double/sin fmin_float/fminf:cuda abs_int/abs:cuda popc_uint/fast:cuda |"},
	{dialect.PTX, fn("_Z4sqrtf", "b32", "b32") + fn("_ZN2my4sqrtEf", "b32", "b32") + fn("sqrt_float", "b32", "b32"),
		"sqrt_float/sqrt:opencl sqrt_float/my.sqrt:cuda sqrt_float/scalar |"},
	// Neither the name nor the sizes settle these, and C's nan takes a string.
	{dialect.PTX, fn("clz", "b32", "b32") + fn("min", "b32", "b32", "b32") + fn("sin", "b32", "b32") +
		fn("nan", "b64", "b64"), "| clz min sin nan"},
	{dialect.PTX, fn("clz_ulong", "b32", "b64") + fn("clz_uint", "b32", "b32", "b32") + fn("popc_uint", "b32", "f32") +
		fn("ilogb_float", "f32", "f32") + fn("_Z3clzf", "b32", "b32") + fn("_Z3clzm", "b32", "b64"),
		"| clz_ulong clz_uint popc_uint ilogb_float clz(float) clz(ulong)"},
	{dialect.PTX, wide + fn("_Z5frexpfPi", "b32", "b32", "b64") + fn("_Z5frexpfPU3AS1i", "b32", "b32", "b64") +
		fn("_Z5frexpfPU3AS3i", "b32", "b32", "b64") + fn("_Z5frexpfPl", "b32", "b32", "b64") +
		fn("frexpf", "b32", "b32", "b32"),
		"frexp_float/frexp:opencl frexp_float/frexp.global:opencl | frexp(float, int AS3*) frexp(float, long*) frexpf"},
	{dialect.PTX, ".func (.reg .b32 r) popc_uint(.reg .b32 x) { ret; }\n.visible .func f() { call popc_uint; }",
		"| f | popc_uint"},
	{dialect.PTX, ".func {", "| k"},

	{dialect.LLVM,
		"define noundef range(i32 0, 33) i32 @\"_Z3clzj\"(i32 %0) #0 {\n}\n; define i32 @abs_int(i32) {\n" +
			"define i32 @clz(i32) {\n}\ndefine float @sin(float) {\n}",
		"clz_uint/clz:opencl sin_float/sin | clz"},
	{dialect.LLVM,
		"define i8 @abs_uchar(i8 signext %x) {\n}\ndefine i32 @sin_float(i32 %x) {\n}\n" +
			"define i32 @popc_uint(ptr byval(i32) %x) {\n}", "| abs_uchar sin_float popc_uint"},
	{dialect.LLVM, "define double @lgamma_r(double, ptr) {\n}\ndefine float @_Z8lgamma_rfPi(float, ptr) {\n}",
		"lgamma_r_double/lgamma_r lgamma_r_float/lgamma_r:opencl |"},
	{dialect.LLVM, "define i32 @abs(i32) {\n}\ndefine i32 @min(i32, i32) {\n}", "abs_int/abs:cuda | min"},
	{dialect.LLVM, "define void @popc_uint(ptr %p) {\n}\n!0 = !{ptr @popc_uint, !\"kernel\", i32 1}", "|"},

	{dialect.OpenCL,
		"uint clz(uint x);\n// uint abs(int x) {}\nstatic inline uchar16 clz(const uchar16 x) { if (x) {} }\n" +
			"static float4 convert_float4_rtz(int4) {}",
		"clz_uchar/clz.v16 convert_float_rtz_int/convert_float4_rtz.v4 |"},
	{dialect.OpenCL,
		"int inner(int x) {} int outer(int x) { inner(x); } static int unused() {} int other() {} uint abs_int(int " +
			"x) { outer(x); }", "abs_int/scalar | other()"},
	{dialect.OpenCL,
		"static float mix(float a, float b, float c) {} float sin_float(float x) { mix(x, x, x); } kernel void k() {}",
		"sin_float/scalar | | mix(float, float, float)"},
	{dialect.OpenCL,
		"int4 min(int4 a, int b) {} uint hadd_uint(int a, int b) {} uint add_rte_float(uint a, uint b) {} ushort " +
			"neg_half(ushort x) {} long double sin(long double) {}",
		"neg_half/scalar | min(int4, int) hadd_uint(int, int) add_rte_float(uint, uint) sin(long double)"},
	{dialect.OpenCL,
		"#if A\ntypedef float real;\n#else\ntypedef double real;\n#endif\n" +
			"typedef uint u; typedef u v; real sin(real x) {} v clz(v x) {}", "clz_uint/clz | sin(real)"},
	{dialect.OpenCL,
		"#define ONE(t) t clz(t x) { return 0; }\n#define ALL ONE(int)\nconstant int t[] = {1};\n" +
			"struct s { int abs; };\nALL\n", "| k:5"},
	{dialect.OpenCL, "#if A\nfloat sin(float x) {\n#else\nfloat sin(float y) {\n#endif\n}\nuint clz(uint x) {}",
		"| k:2"},

	{dialect.CUDA,
		"#ifdef X\n__host__ __device__\n#endif\nfloat sinf(float x) {}\n" +
			"extern \"C\" { API std::uint32_t __popc(unsigned long long) {} HD void sincosf(float x, float *s, " +
			"float *c) {} }",
		"sin_float/sinf sincos_float/sincosf | __popc(unsigned long long)"},
	{dialect.CUDA,
		"__device__ __half __hadd(__half a, __half b) {} __device__ int __hadd(int a, int b) {} __device__ __half2 " +
			"__hadd2(__half2 a, __half2 b) {} __device__ int mul24(int a, int b) {}",
		"add_rte_half/hadd hadd_int/hadd add_rte_half/hadd2 mul24_int/mul24:opencl |"},
	{dialect.CUDA,
		"float cosf(float x) {} int main() {} namespace { __device__ float tanf(float x) {} } namespace a::b { " +
			"__device__ float sinf(float) {} } struct V { V min() {} }; V V::max() const {}\n" +
			"auto clz(int x) -> std::int32_t {}",
		"sin_float/a.b.sinf | cosf(float) tanf(float) clz(int)"},
}

func TestWhichFunctionsAreChecked(t *testing.T) {
	for _, c := range cases {
		if got := summary(read(c.Dialect, c.text)); got != c.want {
			t.Errorf("%s\ngives %s\n  not %s", c.text, got, c.want)
		}
	}
}

// Overloads are told apart by their types alone, so no two ops may answer to one declaration with different results.
func TestEachOfOpenCLsFunctionsFindsItsOp(t *testing.T) {
	found := 0
	for _, row := range catalog.All() {
		name := row.Form(dialect.OpenCL).Function()
		if name == "" || row.Group > 0 ||
			!(meaning{row: row, lanes: 1, spelling: row.Form(dialect.OpenCL).Spelling}).isCall(name) {
			continue
		}
		l := read(dialect.OpenCL, strings.Replace(row.Signature(), row.Name, name, 1)+" {}")
		if found++; len(l.Checked) != 1 ||
			l.Checked[0].Row != row && row.Name != strings.Replace(l.Checked[0].Row.Name, name, name+"_rte", 1) {
			t.Errorf("%s as %s gives %s", row.Signature(), name, summary(l))
		}
	}
	if found < 1000 {
		t.Errorf("only %d functions", found)
	}
}

func TestEveryOpAnswersToItsOwnName(t *testing.T) {
	for _, row := range catalog.All() {
		var params []string
		for _, t := range row.Args {
			params = append(params, dialect.CUDA.Type(t).Name)
		}
		for _, further := range row.Further {
			params = append(params, dialect.CUDA.Type(further.Result).Name+" *")
		}
		text := fmt.Sprintf("__device__ %s %s(%s) {}", dialect.CUDA.Type(row.Result).Name, row.Name,
			strings.Join(params, ", "))
		if got := summary(read(dialect.CUDA, text)); row.Group == 0 && got != row.Name+"/scalar |" {
			t.Errorf("%s gives %s", text, got)
		}
	}
}

func TestTooManyFunctionsAreRefused(t *testing.T) {
	for d, one := range map[dialect.Dialect]string{dialect.PTX: ".func f() {}", dialect.LLVM: "define void @f() {\n}\n",
		dialect.CUDA: "void f() {}"} {
		text := bytes.Repeat([]byte(one), maxFunctions+1)
		if _, err := Read(target.Source{Dialect: d, Text: text}, Earlier{}); err == nil {
			t.Errorf("%s has no limit", d)
		}
	}
}

func TestPtxasAcceptsTheKernels(t *testing.T) {
	ptxas := filepath.Join(testenv.CUDA(t), "bin/ptxas")
	l := read(dialect.PTX, ".version 6.0\n.target sm_53\n"+wide+fn("abs_char", "b32", "b32")+
		fn("abs_ushort", "u32", "u32")+fn("neg_half", "b32", "b32")+
		fn("__clzll", "b32", "b64")+fn("signbit", "b32", "f64")+fn("_Z5frexpfPU3AS1i", "b32", "b32", "b64")+
		fn("_Z3clzDv4_h", "b32", "b32")+`
.visible .func sincosf(.reg .f32 x, .reg .u64 s, .reg .u64 c) { ret; }
.visible .func (.reg .s32 r) clz_char(.reg .u32 x) { ret; }
.visible .func (.param .align 4 .b8 r[4]) _Z3clzDv3_c(.param .align 4 .b8 x[4]) { ret; }
.visible .func (.param .align 16 .b8 r[16]) _Z5isnanDv2_d(.param .align 16 .b8 x[16]) { ret; }`)
	if len(l.Checked) != 11 {
		t.Fatal(summary(l))
	}
	file := filepath.Join(t.TempDir(), "k.ptx")
	testenv.Must(t, os.WriteFile(file, l.Source().Text, 0o644))
	if out, err := exec.Command(ptxas, "-arch=sm_75", "-o", file+".o", file).CombinedOutput(); err != nil {
		t.Errorf("%s%s", out, l.Source().Text)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(uint8(slices.Index(dialect.All, c.Dialect)), c.text)
	}
	for _, c := range exported {
		f.Add(uint8(slices.Index(dialect.All, dialect.CUDA)), c.text)
	}
	f.Fuzz(func(t *testing.T, d uint8, text string) {
		l := read(dialect.All[int(d)%len(dialect.All)], text)
		l.TakeList(strings.Fields(text))
		written := l.Source(l.Clashes()...).Text
		for _, f := range l.Checked {
			if !bytes.Contains(written, []byte(f.Entry+"(")) {
				t.Errorf("%s has no kernel", f.Title)
			}
		}
		for _, f := range l.Unchecked {
			if f.Why() == nil {
				t.Errorf("%s has no reason", f.Name)
			}
		}
	})
}
