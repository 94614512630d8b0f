package hiphost

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

const kernels = `
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#include <cstdint>
#define KERNEL extern "C" __global__ void

struct Padded { char c; long long wide; };
__constant__ char text[] = "a@text";
template <class T> __attribute__((noinline)) __device__ T twice(T x) { return x + x; }

KERNEL ids(std::uint32_t *out) {
	unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
	out[y * gridDim.x * blockDim.x + x] = 10 * y + x;
}
KERNEL values(uint32_t *out, char c, Padded s, float f, uint4 v) {
	out[0] = c; out[1] = s.wide >> 32; out[2] = f; out[3] = twice(v.w); out[4] = text[s.c];
}
KERNEL reverse(unsigned *data) {
	extern __shared__ unsigned dynamic[];
	__shared__ unsigned fixed[4];
	unsigned *mine = data + blockIdx.x * 4 + threadIdx.x;
	dynamic[threadIdx.x] = *mine;
	__syncthreads();
	fixed[threadIdx.x] = dynamic[3 - threadIdx.x];
	__syncthreads();
	*mine = fixed[threadIdx.x ^ 1];
}
KERNEL divide(int *d) { d[2] = d[2] / d[1]; d[3] = d[0] / d[1]; d[4] = d[0] / d[4] + (unsigned)d[0] % d[5]; }
KERNEL half_fma(__half *h) { h[0] = __hfma(h[0], h[1], h[2]); }
__attribute__((noinline)) __device__ long long now() { return __builtin_amdgcn_s_memtime(); }
KERNEL timer(long long *t) { t[0] = now(); }
KERNEL assembly(int *i) { asm("v_not_b32 %0, %0" : "+v"(i[0])); }
extern "C" __device__ int elsewhere(int);
KERNEL undefined(int *i) { i[0] = elsewhere(i[0]); }
`

func TestKernels(t *testing.T) {
	testenv.HIP(t)
	host, err := Open("")
	testenv.Must(t, err)
	program := testenv.Build(t, host, dialect.HIP, kernels)
	if entries := program.Entries(); len(entries) != 8 || entries[0] != "ids" {
		t.Errorf("entries are %q", entries)
	}
	check := func(l target.Launch, data []uint32, want ...uint32) {
		t.Helper()
		p := testenv.Words(t, host, data...)
		l.Args = slices.Insert(l.Args, 0, target.Arg(p))
		testenv.Must(t, program.Launch(t.Context(), l))
		if got := testenv.Read(t, host, p)[:len(want)]; !slices.Equal(got, want) {
			t.Errorf("%s gives %#x, want %#x", l.Entry, got, want)
		}
	}
	check(target.Launch{Entry: "ids", Global: []int{4, 2}, Local: []int{2, 1}}, make([]uint32, 8), 0, 1, 2, 3, 10, 11,
		12, 13)
	check(testenv.Line("values", 1, 1, target.Value{7}, testenv.Value(1, 0, 0, 8), testenv.Value(math.Float32bits(9)),
		testenv.Value(1, 2, 3, 5)),
		make([]uint32, 5), 7, 8, 9, 10, '@')
	check(testenv.Line("reverse", 8, 4, target.LocalMemory(16)), []uint32{0, 1, 2, 3, 4, 5, 6, 7}, 2, 3, 0, 1, 6, 7, 4,
		5)
	// The least int by -1, and two divisions by zero, beside a quotient that is defined.
	check(testenv.Line("divide", 1, 1), []uint32{1 << 31, math.MaxUint32, 6, 0, 0, 0}, 1<<31, math.MaxUint32,
		math.MaxUint32-5)
	// 1027 * 1.5 is a tie that the least subnormal breaks. Rounded through float, it goes to even.
	check(testenv.Line("half_fma", 1, 1), []uint32{0x3E00_6403, 0x0001}, 0x3E00_6605)

	scratch := testenv.Words(t, host, 0, 0)
	for entry, want := range map[string]string{"timer": "llvm.amdgcn.s.memtime", "assembly": "assembly code"} {
		err := program.Launch(t.Context(), testenv.Line(entry, 1, 1, scratch))
		if lack, ok := errors.AsType[*target.Unimplemented](err); !ok || !strings.Contains(lack.Reason, want) {
			t.Errorf("%s gives %v, want it unchecked for want of %q", entry, err, want)
		}
	}
	if err := program.Launch(t.Context(), testenv.Line("undefined", 1, 1, scratch)); !errors.As(err,
		new(*target.BuildError)) {
		t.Errorf("a call of an undefined function gives %v", err)
	}
	if err := program.Launch(t.Context(), testenv.Line("values", 1, 1, scratch)); err == nil {
		t.Error("a kernel ran without its arguments")
	}

	_, err = host.Build(t.Context(),
		target.Source{Name: "bad.hip", Dialect: dialect.HIP, Text: []byte("int x = no_such_name;")})
	if refusal, ok := errors.AsType[*target.BuildError](err); !ok || !strings.Contains(refusal.Log, "bad.hip:1:9") {
		t.Errorf("a bad source gives %v", err)
	}
}
