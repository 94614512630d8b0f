package library

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// right is a function that makes a library of a text, and that uses nothing.
const right = "__device__ unsigned not_uint(unsigned a) { return ~a; }\n"

// Each way to export a function gets it checked or listed. The summaries leave out not_uint.
var exported = []struct{ text, want string }{
	{"namespace m { __device__ uint clz_uint(uint); }\n__device__ uint m::clz_uint(uint a) {}", "clz_uint/m |"},
	{"namespace a { namespace b {} __device__ uint a::b::clz_uint(uint a) {} }", "clz_uint/a.b |"},
	{"namespace a::b {}\n__device__ uint\na :: b :: clz_uint(uint a) {}", "clz_uint/a.b |"},
	{"inline namespace v1 { __device__ uint clz_uint(uint a) {} }", "clz_uint/v1 |"},
	{`extern "C" { extern "C++" { __device__ uint clz_uint(uint a) {} } }`, "clz_uint/scalar |"},
	{"__device__ auto clz_uint(uint a) noexcept(true) -> uint {}", "clz_uint/scalar |"},
	{"[[nodiscard]] __attribute__((device)) uint clz_uint(uint a) __attribute__((const)) {}", "clz_uint/scalar |"},
	{"#define dev __device__\ndev int other(int a) {}", "| other(int)"},
	{"__device__ auto clz_uint(uint a) { return 7; }", "| clz_uint(uint)"},
	{"__device__ uint (clz_uint)(uint a) { return 7; }", "| k:2"},
	{"__device__ uint clz_uint(uint a = {}) { return 7; }", "| k:2"},
	{"__device__ uint clz_uint(uint a) <% return 7; %>", "| k:2"},
	{"__device__ uint clz_uint(a) uint a; { return 7; }", "| k:2"},

	{"struct S { static __device__ uint clz_uint(uint a) {} };", "| S::clz_uint(uint)"},
	{"class S : public B<int> { public: __device__ uint f(uint a) const {} };", "| S::f(uint)"},
	{"template <class T = int> struct alignas(8) S { __device__ S() : a{1}, b(2) { f(); } };", "| S::S()"},
	{"struct S;\n__device__ uint S::clz_uint(uint a) {}", "| S::clz_uint(uint)"},
	{"template <class T> __device__ T S<T>::clz_uint(T a) {}", "| S::clz_uint(T)"},
	{"template <class T, If<Is<T>{}> * = nullptr> __device__ T clz(T a) {}", "| clz(T)"},
	{"BEGIN namespace m { __device__ uint clz_uint(uint a) {} }", "clz_uint/m |"},
	{"int x = ONE_AND_SEMICOLON void f() { g(); } __device__ uint clz_uint(uint a) {}", "clz_uint/scalar |"},
	{"const char *s = R\"(\"\n{)\"; int n = 1'000; __device__ uint clz_uint(uint a) {}", "clz_uint/scalar |"},
	{"#define DEF(f, body) int f(int a) body\nDEF(clz, { return 7; })", "| k:3"},
	{"__device__ V operator+(V a, V b) {}", "| operator+(V, V)"},
	{"struct S { __device__ uint operator()(uint a) {} };", "| S::operator()(uint)"},
	{"template <> __device__ uint clz<uint>(uint a) {}", "| clz(uint)"},
	{"auto clz_uint = [] __device__ (uint a) { return 7; };", "| clz_uint"},
	{"__device__ uint (*const clz)(uint) = other;", "| clz"},

	{`__device__ uint clz_uint(uint) __attribute__((alias("other")));`, "| k:2"},
	{`__device__ uint other(uint) asm("clz_uint");`, "| k:2"},
	{`asm(".func clz_uint() { ret; }");`, "| k:2"},
	{"#pragma weak clz_uint = other", "| clz_uint"},
	{"#define clz_uint(a) 7", "| clz_uint"},
	{"#define BODY { return 7; }\n__device__ uint clz_uint(uint a) BODY", "| k:3"},
	{"#define HEAD(f) __device__ uint f(uint a)\nHEAD(clz_uint) { return 7; }", "| k:3"},
	{"#define HEAD __device__ uint clz_uint(uint a)\nHEAD { return 7; }", "| k:3"},
	{"FROM_OPTIONS(clz_uint);", "| k:2"},
	{"static void f() {\n#if A\n{\n#else\n{\n#endif\n} }\nuint clz_uint(uint a) {}\n#if 0\n}\n#endif", "| k:2"},

	// These export nothing that goes unchecked.
	{"enum class E : int { a = f(1) }; int t[] = {f(1)}; V v{1}; struct { int min = 1; } x; static_assert(1);", "|"},
	{"struct H { int f() { return 1; } }; namespace { struct D { __device__ int f() {} }; }\n#define MAX(a, b) a", "|"},
	{"struct V { __device__ V(int a) : x(a) {} __device__ int get() { return x; } int x; };\n" +
		"__device__ V operator+(V a, V b) {}\n__device__ int not_int(int a) { return (V(0) + a).get(); }",
		"not_int/scalar |"},
	{"struct S { static __device__ uint clz(uint a) {} };\n__device__ uint clz_uint(uint a) { return S::clz(a); }",
		"clz_uint/scalar | | S::clz(uint)"},
}

func TestEachWayToExportAFunctionIsCheckedOrListed(t *testing.T) {
	for _, c := range exported {
		if got := strings.TrimPrefix(summary(read(dialect.CUDA, right+c.text)), "not_uint/scalar "); got != c.want {
			t.Errorf("%s\ngives %s\n  not %s", c.text, got, c.want)
		}
	}
}

func TestAliasesAndWeakFunctionsAreExported(t *testing.T) {
	const impl = "define internal i32 @impl(i32 %a) {\n  ret i32 7\n}\n"
	for _, c := range []struct {
		dialect.Dialect
		text, want string
	}{
		{dialect.PTX, fn("impl", "b32", "b32") +
			".visible .func (.param .b32 r) clz_uint(.param .b32 p);\n.alias clz_uint, impl;",
			"clz_uint/scalar |"},
		{dialect.PTX, ".weak .func (.reg .b32 r) clz_uint(.reg .b32 x) { ret; }\n.weak .func g() { ret; }\n" +
			".visible .func f() { call clz_uint; }", "clz_uint/scalar | g f"},
		{dialect.LLVM, impl + "@clz_uint = weak alias i32 (i32), ptr @impl\n@data = alias i32, ptr @other",
			"clz_uint/scalar |"},
		{dialect.LLVM, impl + "@clz_uint = ifunc i32 (i32), ptr @impl", "| clz_uint"},
		{dialect.LLVM,
			"define void @f() { call i32 @clz_uint(i32 1) } define linkonce_odr i32 @clz_uint(i32 %a) { ret i32 7 }",
			"clz_uint/scalar | f"},
		{dialect.LLVM, `module asm ".func clz_uint() { ret; }"`, "| k"},
		{dialect.LLVM, `@s = constant [26 x i8] c" define i32 @clz_uint(i32) {"`, "|"},
	} {
		if got := summary(read(c.Dialect, c.text)); got != c.want {
			t.Errorf("%s\ngives %s\n  not %s", c.text, got, c.want)
		}
	}
}

func TestACompilersListHasTheLastWord(t *testing.T) {
	const maker = "#define MAKE(T, f) __device__ T f(T a) { return 7; }\n"
	for _, c := range []struct{ text, symbols, want string }{
		{maker + "MAKE(uint, clz) MAKE(int, other)", "_Z3clzj other", "| clz(uint) other"},
		{maker + "__device__ int clz(int a) {}\nMAKE(uint, clz)", "_Z3clzi _Z3clzj", "clz_int/clz:opencl | clz(uint)"},
		{maker + "MAKE(int, helper)\n;__device__ int not_int(int a) { return helper(a); }",
			"_Z6helperi _Z7not_inti __assert_fail",
			"not_int/scalar |"},
		// No compiler lists an inline function.
		{maker + "#define BOTH(f) inline MAKE(int, f)\nBOTH(clz)", "", "| k:4"},
		{"__device__ int other(int);\nint other(int a) {}", "_Z5otheri", "| other(int)"},
	} {
		l := read(dialect.CUDA, right+c.text)
		l.TakeList(strings.Fields("_Z8not_uintj " + c.symbols))
		if got := strings.TrimPrefix(summary(l), "not_uint/scalar "); got != c.want {
			t.Errorf("%s\ngives %s\n  not %s", c.text, got, c.want)
		}
	}
}
