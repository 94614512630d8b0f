package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/runner"
)

const helpers = `#define EACH(T, e) [&] { unsigned word = 0; for (int at = 0; at < 32; at += 8 * sizeof(T)) { \
	long long x = (T)(a >> at), y = (T)(b >> at), z = (T)(c >> at); word |= (unsigned)((e) & ((1ll << 8 * sizeof(T)) - 1)) << at; } return word; }()
#define DOT(A, B, e) [&] { long long s = c; for (int at = 0; at < 32; at += 8) { s += (A)(a >> at) * (B)(b >> at); s = e; } return s; }()
#define CLAMP(v, bits) min(max(v, -(1ll << bits - 1)), (1ll << bits - 1) - 1)
typedef signed char s8; typedef unsigned char u8; typedef unsigned short u16;
`

// Each right kernel passes at the quick level, and fails once a piece of its text is replaced.
func TestQuickFindsEachFaultInPackedLanes(t *testing.T) {
	testenv.CUDA(t)
	text, want := helpers, map[string]string{}
	for _, f := range []struct{ op, fault, right, old, new string }{
		{"__vadd4", "carry_into_the_top_lane", "((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080)",
			"b & 0x7f7f7f7f", "b & 0x7fff7f7f"},
		{"__vsub2", "borrow_between_equal_lanes", "EACH(u16, x - y)", "x - y",
			"x - y - (at && (u16)a == (u16)b && x < y)"},
		{"__vaddss4", "symmetric_saturation", "EACH(s8, CLAMP(x + y, 8))", "x + y", "max(x + y, -127ll)"},
		{"__vsubss2", "negates_the_least_value", "EACH(short, CLAMP(x - y, 16))", "x - y", "x + (short)-y"},
		{"__vsubus4", "one_pair_of_bytes", "EACH(u8, max(x - y, 0ll))", "x - y", "x - y + (x == 0xb3 && y == 0x4d)"},
		{"__vabsss4", "wraps_in_one_lane", "EACH(s8, CLAMP(max(x, -x), 8))", "8)", "8 + (at == 16))"},
		{"__vavgs2", "rounds_halves_up", "EACH(short, x + y + (x + y >= 0) >> 1)", "(x + y >= 0)", "1"},
		{"__vcmpgts4", "subtracts_and_overflows", "EACH(s8, -(x > y))", "x > y", "(s8)(x - y) > 0"},
		{"__vsetgeu2", "one_lane_signed", "EACH(u16, x >= y)", "x >= y", "at ? x >= y : (short)x >= (short)y"},
		{"__vminu4", "lanes_swapped", "EACH(u8, min(x, y))", "EACH(u8, min(x, y))",
			"__byte_perm(EACH(u8, min(x, y)), 0, 0x3120)"},
		{"__viaddmax_s16x2", "sum_does_not_wrap", "EACH(short, max((long long)(short)(x + y), z))", "(short)(x + y)",
			"(x + y)"},
		{"__vimin3_s16x2_relu", "relu_of_the_word", "EACH(short, max(min(min(x, y), z), 0ll))", "0ll",
			"at ? 0ll : -32768ll"},
		{"dp4a_us_int", "signs_swapped", "DOT(u8, s8, s)", "u8, s8", "s8, u8"},
		{"__dp4a", "sum_saturates", "DOT(s8, s8, s)", "DOT(s8, s8, s)", "CLAMP(DOT(s8, s8, s), 32)"},
		{"__dp4a", "pairs_saturate_at_16_bits", "DOT(s8, s8, s)", "s8, s)", "s8, at == 8 ? c + CLAMP(s - c, 16) : s)"},
		{"dot_acc_sat_4x8packed_ss_int", "saturates_at_each_step", "CLAMP(DOT(s8, s8, s), 32)", "s8, s)",
			"s8, CLAMP(s, 32))"},
		{"__fns", "offset_taken_modulo_32", "c < -32 || c > 32 ? -1 : __fns(a, b, c)",
			"c < -32 || c > 32 ? -1 : __fns(a, b, c)", "__fns(a, b, c % 32)"},
		{"__frcp_rz", "rounds_to_nearest", "__fdiv_rz(1, a)", "_rz", "_rn"},
		{"__frsqrt_rn", "rounds_twice", "__frsqrt_rn(a)", "__frsqrt_rn(a)", "__frcp_rn(__fsqrt_rn(a))"},
		{"__saturatef", "nan_gives_one", "a >= 1 ? 1 : a > 0 ? a : 0", "a >= 1", "!(a < 1)"},
		{"__int_as_float", "nan_loses_its_payload", "__int_as_float(a)", "(a)",
			"((a & 0x7fffffff) > 0x7fc00000 ? 0x7fffffff : a)"},
	} {
		row, err := catalog.Lookup(f.op)
		testenv.Must(t, err)
		for status, expr := range map[string]string{"pass": f.right,
			"fail": strings.Replace(f.right, f.old, f.new, 1)} {
			params, loads := dialect.CUDA.Type(row.Result).Name+" *out", ""
			for i, t := range row.Args {
				params += fmt.Sprintf(", const %s *in%d", dialect.CUDA.Type(t).Name, i)
				loads += fmt.Sprintf("auto %s = in%d[i]; ", op.OperandName(i), i)
			}
			want[fmt.Sprintf("mine/%s/%s_%s", row.Name, f.fault, status)] = status
			text += fmt.Sprintf("extern \"C\" __global__ void %s__%s_%s(%s, unsigned n) {\n"+
				"unsigned i = blockIdx.x * blockDim.x + threadIdx.x, b = 0, c = 0; if (i < n) { %sout[i] = %s; } }\n",
				row.Name, f.fault, status, params, loads, expr)
		}
	}
	file := filepath.Join(t.TempDir(), "mine.cu")
	testenv.Must(t, os.WriteFile(file, []byte(text), 0o600))
	results, err := runner.Run(t.Context(), runner.Options{Target: "nvrtc+sim"}, file)
	if err != nil || len(results) != len(want) {
		t.Fatalf("%d results of %d: %v", len(results), len(want), err)
	}
	for _, r := range results {
		if r.Status != want[r.ID] {
			t.Errorf("%s is %s: %s", r.ID, r.Status, r.Detail)
		}
	}
}
