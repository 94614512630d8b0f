package source

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

// In each case, what must go is marked by the word PRIVATE, and what must stay by a word that starts with "need".
var trims = []struct {
	name    string
	d       dialect.Dialect
	text    string
	headers map[string]string
	// want, if set, is the whole result.
	want string
}{
	{name: "calls, however indirect", d: dialect.OpenCL,
		text: "#define F(x) c(x)\nint a(int x) { return x; }\nint b(int x) { return a(x); }\n\n#line 2\n\n" +
			"int c(int x) { return x; }\n" +
			"int d(void) { return 1; }\nint e(void) { if (1) { return d(); } }\nkernel void k(global int *p) {\n" +
			"    *p = b(F(1));\n}\nkernel void k2(void) {}\n",
		want: "#define F(x) c(x)\nint a(int x) { return x; }\nint b(int x) { return a(x); }\n\n" +
			"int c(int x) { return x; }\n" +
			"kernel void k(global int *p) {\n    *p = b(F(1));\n}\n"},
	{name: "comments", d: dialect.OpenCL,
		text: "/* PRIVATE\n */\n// PRIVATE \\\nPRIVATE\n#define A 1 /* PRIVATE\n */ + 2 // it's PRIVATE\r\n" +
			"kernel void k() { f(\"/* need1 */\", '\"', A)/**/; // PRIVATE\n  // PRIVATE\n}",
		want: "#define A 1   + 2\nkernel void k() { f(\"/* need1 */\", '\"', A) ;\n}\n"},
	{name: "types and tables", d: dialect.OpenCL, text: `
struct __attribute__((packed)) PRIVATE_s { int a; };
typedef struct { int need1; } pair;
typedef float PRIVATE_v __attribute__((ext_vector_type(4)));
enum PRIVATE_e { PRIVATE_A };
enum { need2 = 1 << 3, SIZE };
constant int PRIVATE_t[f(1)] = {1, 2};
constant pair table[SIZE] = {{need3}}, need4 = (pair){1};
int PRIVATE_p(int), PRIVATE_q(int a);
int (*PRIVATE_f)(int);
_Static_assert(1, "PRIVATE");
#pragma OPENCL EXTENSION need5 : enable
#pragma message("PRIVATE")
#define PRIVATE_M 3
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k() { table[0]; }`},
	{name: "what macros make", d: dialect.OpenCL, text: `
#define CAT(a, b) a##b
#define JOIN(a, b) CAT(a, b)
#define EXPORT
#define T int
#define DEFINE(name, ...) EXPORT T JOIN(name##_, T)(T x) { return __VA_ARGS__; }
#define one_int_scale need1
DEFINE(one, CAT(one_int, _scale))
DEFINE(PRIVATE, 1, 2)
DEFINE(two, need2);
int PRIVATE_f() {
#define A need3
#pragma unroll PRIVATE
}
#define KERNEL(name) kernel void name() { one_int(A); CAT(two, _int)(1); }
KERNEL(PRIVATE_k)
KERNEL(k)`},
	{name: "conditions", d: dialect.OpenCL, text: `
#define need1 1
#if need1
int f() { return need2; }
#elif need3
int f() { return need4; }
#else
int PRIVATE_g() {}
#endif
#ifdef PRIVATE_C
int PRIVATE_h() {}
#endif
kernel void k() { f(); }`},
	{name: "headers", d: dialect.CUDA,
		text: "#include \"PRIVATE.h\"\n#include \"lib/all.h\"\n#include <need1.h>\n#define T int\n" +
			"#include \"body.inc\"\n" +
			"__global__ void k() { f(); of_int(); }",
		headers: map[string]string{
			"PRIVATE.h": "#pragma once\nint PRIVATE_a() { return 1; }",
			"lib/all.h": "#ifndef need2\n#define need2\n#include \"f.h\"\n#include \"PRIVATE2.h\"\n#endif",
			"lib/f.h": "#pragma once\n// PRIVATE\nint t[] = {\n#include \"t.inc\"\n};\nint PRIVATE_b;\n" +
				"int f() { return t[need3]; }",
			"lib/t.inc": "need4, 2 // PRIVATE",
			"body.inc": "#define CAT(a, b) a##b\n#define OF(t) CAT(of_, t)\nT OF(T)() { need5; }\n" +
				"T PRIVATE_c() {}",
			"PRIVATE2.h":    "#ifndef PRIVATE_H\n#define PRIVATE_H\n#include \"lib/f.h\"\n#endif",
			"unreachable.h": "PRIVATE",
		}},
	{name: "C++", d: dialect.CUDA, text: `
#define __CUDA_need0 1
namespace PRIVATE_n { int PRIVATE_f() { return 1'000; } }
namespace lib { inline namespace v1 {
template <class T, int N = 2> struct PRIVATE_s { T a[N]; };
template <class T> struct box final : need1<T> {
public:
    T need2;
    __device__ box(T x) : need2{x}, need3(1) {}
    __device__ T get() const { return need4; }
    __device__ T PRIVATE_m() const { return PRIVATE_t[0]; }
    __device__ T PRIVATE_o();
    static constexpr int PRIVATE_t[2] = {1, 2};
    virtual void need5() {}
};
template <class T> T box<T>::PRIVATE_o() { return R"x( } PRIVATE )x"; }
template <> __device__ auto twice<int>(int x) noexcept -> int { return need6; }
enum class PRIVATE_e : unsigned int { PRIVATE_A };
using PRIVATE_u = box<int>;
} }
using namespace lib;
extern "C" {
__global__ void __launch_bounds__(64) PRIVATE_k() {}
__global__ void __launch_bounds__(64) k(unsigned int n) { twice(box<int>(1).get()); }
}`},
	{name: "PTX", d: dialect.PTX, text: `// PRIVATE
.version 6.0
.target sm_53, debug
.address_size 64
.file 1 "/PRIVATE/k.cu"
.extern .func (.param .b32 r) PRIVATE_e(.param .b32 a);
.global .align 4 .b8 PRIVATE_t[2] = {1, 2};
.const .u32 need1[1] = {1};
.global .u64 table[] = {generic(need1)};
.func (.reg .b32 r) PRIVATE_f(.reg .b32 a) { ret; }
.func need2() .pragma "nounroll"; { ld.global.u32 %r1, [table]; ret; }
.func x() { PRIVATE; }
.visible .entry PRIVATE_k() .maxntid 64, 1, 1 { ret; }
.visible .entry _Z1kPi(.param .u64 p)
{
	.loc 1 2 3, function_name PRIVATE, inlined_at 1 2 3
	mov.u32 %r1, %tid.x; /* PRIVATE */
	call need2;
}
.section .debug_str { PRIVATE: .b8 1 }`},
	{name: "LLVM IR", d: dialect.LLVM, text: `; PRIVATE
source_filename = "PRIVATE.c"
target triple = "need1"
%PRIVATE = type { i32 }
%pair = type { i32, need2 }
$PRIVATE_c = comdat any
@PRIVATE_t = constant [2 x i32] [
  i32 1, i32 2]
@"a table" = constant %pair c"; need3", !dbg !5
define void @k.2() #1 {
  call void @llvm.PRIVATE()
}
define { i32 } @k() #0 !dbg !5
{
  call void @llvm.dbg.value(metadata !5, PRIVATE)
    #dbg_value(PRIVATE, !5)
  call void @llvm.need4(ptr @"a table"), !dbg !5 ; PRIVATE
  br label %x, !llvm.loop !6
}
declare void @llvm.need4() "need5"
declare void @llvm.PRIVATE()
attributes #0 = { need6 }
attributes #1 = { PRIVATE }
!nvvm.annotations = !{!0, !1}
!llvm.module.flags = !{!2}
!llvm.dbg.cu = !{!5}
!0 = !{ptr @k.2, !"PRIVATE", i32 1}
!1 = !{ptr @k, !"need7", i32 1}
!2 = !{i32 1, !"need8", i32 1}
!5 = !DIFile(filename: "PRIVATE")
!6 = distinct !{!6, !5, !"need9"}`},
}

func sourceOf(d dialect.Dialect, text string, headers map[string]string) target.Source {
	src := target.Source{Name: "main", Dialect: d, Text: []byte(text), Headers: map[string][]byte{}}
	for name, text := range headers {
		src.Headers[name] = []byte(text)
	}
	return src
}

func allText(src target.Source) string {
	return string(src.Text) + "\n" + string(bytes.Join(slices.Collect(maps.Values(src.Headers)), []byte("\n")))
}

func TestTrimKeepsWhatTheKernelReachesAndNothingElse(t *testing.T) {
	for _, c := range trims {
		src := sourceOf(c.d, c.text, c.headers)
		trimmed := Trim(src, "k")
		was, got := allText(src), allText(trimmed)
		if strings.Contains(got, "PRIVATE") || c.want != "" && string(trimmed.Text) != c.want {
			t.Errorf("%s: got\n%s", c.name, got)
		}
		for i := range 10 {
			if word := fmt.Sprint("need", i); strings.Count(got, word) != strings.Count(was, word) {
				t.Errorf("%s: %s is lost:\n%s", c.name, word, got)
			}
		}
		if strings.Count(got, "{") != strings.Count(got, "}") ||
			strings.Count(got, "#if") != strings.Count(got, "#endif") {
			t.Errorf("%s: what is left is not balanced:\n%s", c.name, got)
		}
		if again := Divide(trimmed, "k"); again.Spare() != 0 {
			t.Errorf("%s: %d parts are left that nothing reaches:\n%s", c.name, again.Spare(), got)
		}
	}
}

func TestTheEntryPointMayGoByItsSymbolAndAnOptionMayNameAFunction(t *testing.T) {
	const text = "int mine(int);\nnamespace ns { __global__ void hadd(int *p) {} }\n"
	for _, entry := range []string{"_ZN2ns4haddEPi", "ns::hadd", "hadd"} {
		src := target.Source{Dialect: dialect.CUDA, Text: []byte(text), Options: []string{"-Dclz=mine"}}
		if got := Trim(src, entry).Text; string(got) != text {
			t.Errorf("%s: got %s", entry, got)
		}
	}
}

func TestOverloadsAndShadowedNamesAreDoubtful(t *testing.T) {
	p := Divide(sourceOf(dialect.CUDA, `int f(int) { one; }
int f(long) { two; }
int scale[] = {three};
int sure(int x) { return x; }
V operator+(V a, V b) { four; }
__global__ void k(int scale) { f(sure(scale)); }`, nil), "k")
	if p.Doubtful() != 4 {
		t.Fatalf("%d are doubtful", p.Doubtful())
	}
	const rest = "int sure(int x) { return x; }\nV operator+(V a, V b) { four; }\n" +
		"__global__ void k(int scale) { f(sure(scale)); }\n"
	if got := string(p.Undefined([]int{1, 2}).Text); got != "int f(int) { one; }\nint f(long) ;\n"+rest {
		t.Errorf("undefined:\n%s", got)
	}
	if got := string(p.Without([]int{1, 2}).Text); got != "int f(int) { one; }\n"+rest {
		t.Errorf("without:\n%s", got)
	}
}

func TestBranchesAreTrappedAndEmptied(t *testing.T) {
	b := FindBranches(sourceOf(dialect.OpenCL, "#if A\na\n#ifdef B\nb\n#endif\n#else\nc\n#endif\n",
		map[string]string{"h": "#ifndef H\n#define H\n#endif"}))
	if b.Count() != 3 {
		t.Fatalf("%d branches", b.Count())
	}
	trapped := string(b.Trapped([]int{0, 2}).Text)
	if got := b.Taken(trapped); !slices.Equal(got, []int{0, 2}) || !strings.Contains(trapped, "#else\n#error ") {
		t.Errorf("%v in\n%s", got, trapped)
	}
	if got := string(b.Without([]int{0, 1}).Text); got != "#if A\n#else\nc\n#endif\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestAMacroThatGrowsWithoutEndIsLeftAsItStands(t *testing.T) {
	text := "#define M0(x) x x\n"
	for i := range 40 {
		text += fmt.Sprintf("#define M%d(x) M%d(M%d(x))\n", i+1, i, i)
	}
	text += "kernel void k() { M40(1) }\n"
	if got := Trim(sourceOf(dialect.OpenCL, text, nil), "k").Text; string(got) != text {
		t.Errorf("got\n%s", got)
	}
}

func FuzzTrim(f *testing.F) {
	for _, c := range trims {
		f.Add(c.text, c.headers["lib/f.h"])
	}
	f.Add("\x03\x02\x23\x07\x00\x00\x01\x00"+strings.Repeat("\x00",
		12)+"\x0e\x00\x03\x00\x02\x00\x00\x00\x02\x00\x00\x00", "")
	f.Fuzz(func(t *testing.T, text, header string) {
		for _, d := range []dialect.Dialect{dialect.PTX, dialect.CUDA, dialect.LLVM, dialect.SPIRV} {
			src := sourceOf(d, text, map[string]string{"h": header})
			p, b := Divide(src, "k"), FindBranches(src)
			upTo := func(n int) (all []int) {
				for i := range n {
					all = append(all, i)
				}
				return all
			}
			p.Undefined(upTo(p.Doubtful()))
			b.Without(upTo(b.Count()))
			least, most := p.With(nil), p.With(upTo(p.Spare()))
			if len(least.Text) > len(most.Text) || string(src.Text) != text {
				t.Errorf("%s: %q gives %q, and with all of its parts %q", d, text, least.Text, most.Text)
			}
		}
	})
}
