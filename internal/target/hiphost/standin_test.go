package hiphost

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

func TestStandIns(t *testing.T) {
	testenv.HIP(t)
	host, err := Open("")
	testenv.Must(t, err)
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	// Each row is x, y and the result. @ stands for __builtin_amdgcn_.
	cases := []struct {
		call, guess string
		rows        [][3]float64
	}{
		{"@frexp_mant(x)", "", [][3]float64{{-0x3p-1074, 0, -0.75}, {inf, 0, inf}}},
		{"@frexp_expf(x)", "", [][3]float64{{0x1p-149, 0, -148}, {inf, 0, 0}, {0, 0, 0}}},
		{"@fractf(x)", "", [][3]float64{{-1.25, 0, 0.75}, {-0x1p-60, 0, 1 - 0x1p-24}, {inf, 0, nan}}},
		{"@classf(x, y)", "",
			[][3]float64{{0x1p-149, 1 << 7, 1}, {0x1p-149, 1023 - 1<<7, 0}, {-inf, 1 << 2, 1}, {minusZero, 1 << 6, 0}}},
		{"@fmed3f(x, y, 1)", "", [][3]float64{{0.5, 0, 0.5}, {2, 0, 1}, {-2, 0, 0}, {nan, 0, 0}}},
		{"fminf(x, y)", "",
			[][3]float64{{0, minusZero, minusZero}, {minusZero, 0, minusZero}, {nan, 1, 1}, {2, nan, 2}, {2, 1, 1}}},
		{"fmax(x, y)", "", [][3]float64{{0, minusZero, 0}, {minusZero, 0, 0}, {nan, nan, nan}, {2, 1, 2}}},
		{"@trig_preop(x, y)", "", [][3]float64{{1, 0, 0x1.45f306dc9c882p-1}, {1, 31, 0}}},
		// Only exact bits of 2/pi reduce these. The first lies so near a multiple of pi/2 that the
		// 159 bits which ocml reads are too few: they make it ...4238e-19, where the cosine is ...4628e-19.
		{"cos(x)", "", [][3]float64{{0x1.6ac5b262ca1ffp+849, 0, -4.687165924254238e-19}}},
		{"sin(x)", "", [][3]float64{{1e22, 0, -0.8522008497671888}, {math.MaxFloat64, 0, 0.004961954789184062}}},
		{"(float)x / (float)y", "", [][3]float64{{0x1p-126, 2, 0x1p-127}}},

		{"@rcpf(x)", "llvm.amdgcn.rcp.f32",
			[][3]float64{{3, 0, float64(float32(1.0 / 3))}, {-0x1p-127, 0, -inf}, {0x1p127, 0, 0}}},
		{"@rcp(x)", "llvm.amdgcn.rcp.f64", [][3]float64{{0x1p1023, 0, 0x1p-1023}}},
		{"@rsqf(x)", "llvm.amdgcn.rsq.f32", [][3]float64{{4, 0, 0.5}, {0x1p-140, 0, inf}, {-1, 0, nan}}},
		{"@sqrtf(x)", "llvm.amdgcn.sqrt.f32", [][3]float64{{9, 0, 3}, {-0x1p-140, 0, minusZero}}},
		{"@exp2f(x)", "llvm.amdgcn.exp2.f32", [][3]float64{{-126, 0, 0x1p-126}, {-127, 0, 0}}},
		{"@logf(x)", "llvm.amdgcn.log.f32", [][3]float64{{8, 0, 3}, {0x1p-127, 0, -inf}}},
		{"@sinf(x)", "llvm.amdgcn.sin.f32",
			[][3]float64{{100.25, 0, 1}, {0.5, 0, 0}, {0.625, 0, float64(float32(-math.Sqrt2 / 2))}}},
		{"@cosf(x)", "llvm.amdgcn.cos.f32", [][3]float64{{0.25, 0, 0}, {-0.5, 0, -1}, {inf, 0, nan}}},
		{"exp2f(x)", "llvm.exp2.f32", [][3]float64{{-140, 0, 0x1p-140}}},
		{"log2f(x)", "llvm.log2.f32", [][3]float64{{0x1p-140, 0, -140}}},
		{"(float)hexp2((float)x)", "llvm.exp2.f16", [][3]float64{{-20, 0, 0x1p-20}}},
		{"(float)hrsqrt((float)x)", "relaxed fdiv", [][3]float64{{4, 0, 0.5}}},
		{"quotient(x, y)", "relaxed fdiv", [][3]float64{{3, 4, 0.75}}},
	}
	var text strings.Builder
	text.WriteString("__attribute__((noinline)) __device__ float quotient(float x, float y) {\n" +
		"#pragma clang fp reciprocal(on)\nreturn x / y; }\n")
	for i, c := range cases {
		fmt.Fprintf(&text, "__global__ void k%d(double *out, double x, double y) { *out = %s; }\n", i,
			strings.ReplaceAll(c.call, "@", "__builtin_amdgcn_"))
	}
	program := testenv.Build(t, host, dialect.HIP, text.String())
	out := testenv.Words(t, host, 0, 0)
	double := func(x float64) target.Value {
		return testenv.Value(uint32(math.Float64bits(x)), uint32(math.Float64bits(x)>>32))
	}
	for i, c := range cases {
		entry := fmt.Sprint("k", i)
		if got := program.Describe(entry).Guesses; !slices.Equal(got, []string{c.guess}[:min(len(c.guess), 1)]) {
			t.Errorf("%s rests on %q, want %q", c.call, got, c.guess)
		}
		for _, row := range c.rows {
			testenv.Must(t, program.Launch(t.Context(), testenv.Line(entry, 1, 1, out, double(row[0]), double(row[1]))))
			words := testenv.Read(t, host, out)
			if got := math.Float64frombits(uint64(words[1])<<32 |
				uint64(words[0])); fmt.Sprint(got) != fmt.Sprint(row[2]) {
				t.Errorf("%s of %v gives %v, want %v", c.call, row[:2], got, row[2])
			}
		}
	}
}
