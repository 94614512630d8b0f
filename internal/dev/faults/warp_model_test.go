package faults

// The functions without an instruction in PTX are modelled here in CUDA C, on a made-up device whose sub-groups
// have 64 lanes and run backwards through the work-group. Each lane reads the others' operands from memory.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/compilers"
	"github.com/bitexact/bitexact/internal/target/targets"
)

const modelHeader = `#define F(right, wrong) (fault ? (wrong) : (right))
#define AT(l) (g * n + n - 1 - sub * most - (l))
#define X(l) ((unsigned)(l) < size ? xs[AT(l)] : 0)
#define WORD(l, w) xs[words * AT(l) + (w)]
#define BIT(l) (WORD(lane, (l) / 32) >> (l) % 32 & 1)
#define SIDE(l) (sets >> (l) % 32 & 1 ? 1 : sets >> 32 >> (l) % 32 & 1 ? 2 : 0)
#define ACTIVE(l) (SIDE(l) == SIDE(lane))
#define FOR(from, to, start, step) [&] { auto s = start; _Pragma("unroll 1") for (int l = from; l < (int)(to); l++) s = step; return s; }()
#define MASK(test) FOR(32 * w, 32 * w + 32, 0u, s | (unsigned)(test) << l % 32)
`

// modelFault is an expression for word w of a lane's result. F holds what is right, and then what is wrong.
type modelFault struct{ id, fault, expression string }

func modelFaults() []modelFault {
	all := []modelFault{
		{"sub_group_shuffle_long/divergent", "drops the upper 32 bits", "F(X(b % size), (int)X(b % size))"},
		{"sub_group_broadcast_short3/ragged", "moves one element", "WORD(F(b % size, w ? lane : b % size), w)"},
		{"sub_group_shuffle_xor_uchar/full", "reads five bits", "X(lane ^ b % F(size, 32))"},
		{"sub_group_shuffle_up_int/divergent", "goes down", "X(lane + F(-1, 1) * (b % size))"},
		{"sub_group_shuffle_down_double/full", "takes lane 0's distance", "X(lane + F(b, bs[AT(0)]) % size)"},
		{"sub_group_rotate_int/full", "keeps its own value instead of wrapping",
			"X(F((lane + b) % most, lane + b % most < most ? lane + b % most : lane))"},
		{"sub_group_clustered_rotate_int/divergent", "ignores the cluster",
			"X(F(lane / width * width + (lane + b) % width, (lane + b) % most))"},
		{"sub_group_broadcast_first_int/divergent", "reads an inactive lane",
			"X(FOR(0, lane + 1, lane, F(ACTIVE(l), true) && l < s ? l : s))"},
		{"sub_group_elect/divergent", "takes lane 0", "FOR(0, lane, 1, s && !F(ACTIVE(l), true))"},
		{"sub_group_ballot/divergent", "drops the upper 32 lanes",
			"MASK(l < F(size, min(size, 32)) && ACTIVE(l) && X(l))"},
		{"sub_group_non_uniform_all_equal_double/divergent", "counts inactive lanes",
			"FOR(0, size, 1, s && (!F(ACTIVE(l), true) || X(l) == X(lane)))"},
		{"sub_group_inverse_ballot/full", "reads the first word", "BIT(F(lane, lane % 32))"},
		{"sub_group_ballot_bit_extract/full", "reads its own bit", "BIT(F(b % size, lane))"},
		{"sub_group_ballot_bit_count/box", "stops at a short sub-group's size", "FOR(0, F(most, size), 0, s + BIT(l))"},
		{"sub_group_ballot_inclusive_scan/divergent", "leaves out inactive lanes",
			"FOR(0, lane + 1, 0, s + (BIT(l) && F(true, ACTIVE(l))))"},
		{"sub_group_ballot_exclusive_scan/full", "is inclusive", "FOR(0, lane + F(0, 1), 0, s + BIT(l))"},
		{"sub_group_ballot_find_lsb/full", "reads the first word", "FOR(0, F(most, 32), -1, s < 0 && BIT(l) ? l : s)"},
		{"sub_group_ballot_find_msb/full", "reads beyond the sub-group", "FOR(0, F(most, 128), -1, BIT(l) ? l : s)"},
		{"get_sub_group_eq_mask/full", "repeats in each word", "MASK(F(l == lane, l % 32 == lane % 32))"},
		{"get_sub_group_ge_mask/full", "goes beyond the sub-group", "MASK(l >= lane && l < F(most, 128))"},
		{"get_sub_group_gt_mask/divergent", "stops at a short sub-group's size", "MASK(l > lane && l < F(most, size))"},
		{"get_sub_group_le_mask/divergent", "leaves out inactive lanes", "MASK(l <= lane && F(true, ACTIVE(l)))"},
		{"get_sub_group_lt_mask/full", "is le", "MASK(l < lane + F(0, 1))"},
		{"sub_group_clustered_reduce_add_float/full", "ignores the cluster",
			"FOR(0, size, 0.f, F(l / width == lane / width, true) ? s + X(l) : s)"},
		{"sub_group_reduce_add_double/full", "adds floats",
			"FOR(0, size, 0., F(s + X(size - 1 - l), (float)(s + X(l))))"},
		{"ds_bpermute/full", "crosses the halves", "X(F(lane / 32 * 32 + b % 32, b % 32))"},
		{"ds_permute/full", "reads instead of sending",
			"F(FOR(0, size, 0u, l / 32 == lane / 32 && (l + b) % 32 == lane % 32 ? X(l) : s), X(lane / 32 * 32 + " +
				"(lane + b) % 32))"},
		{"ds_swizzle/full", "has or after xor",
			"X(b >> 15 ? lane / 4 * 4 + (b >> 2 * (lane % 4)) % 4 : lane / 32 * 32 + F((lane & b | b / 32) ^ b / " +
				"1024, lane & b ^ b / 1024 | b / 32) % 32)"},
		{"move_dpp/full", "rotates the other way",
			"X(b < 256 ? lane / 4 * 4 + (b >> 2 * (lane % 4)) % 4 : b < 0x110 ? lane + b % 16 : b < 0x120 ? " +
				"lane - b % 16 : " +
				"b < 0x130 ? lane / 16 * 16 + F(lane - b, lane + b) % 16 : b == 0x140 ? lane / 16 * 16 + 15 " +
				"- lane % 16 " +
				": lane / 8 * 8 + 7 - lane % 8)"},
		{"mbcnt_lo/full", "counts its own lane", "FOR(0, min(lane + F(0, 1), 32), b, s + (X(lane) >> l & 1))"},
		{"mbcnt_hi/full", "is mbcnt_lo", "FOR(F(32, 0), lane, b, s + (X(lane) >> l % 32 & 1))"},
	}
	for _, o := range []struct{ name, start, step string }{
		{"add_char", "0", "s + X(l)"}, {"mul_float", "1.f", "s * X(l)"}, {"min_ulong", "~0ull", "min(s, X(l))"},
		{"max_float", "-1 / 0.f", "fmaxf(s, X(l))"},
		{"and_short", "-1", "s & X(l)"}, {"or_long", "0ll", "s | X(l)"}, {"xor_uint", "0u", "s ^ X(l)"},
		{"logical_and", "1", "s && X(l)"}, {"logical_or", "0", "s || X(l)"}, {"logical_xor", "0", "s != !!X(l)"},
	} {
		fold := func(kind, fault, end, counts string) modelFault {
			return modelFault{
				"sub_group_non_uniform_" + kind + o.name + "/divergent", fault,
				fmt.Sprintf("FOR(0, %s, %s, %s ? %s : s)", end, o.start, counts, o.step),
			}
		}
		all = append(all,
			fold("reduce_", "counts inactive lanes", "size", "F(ACTIVE(l), true)"),
			fold("scan_inclusive_", "is exclusive", "lane + F(1, 0)", "ACTIVE(l)"),
			fold("scan_exclusive_", "is inclusive", "lane + F(0, 1)", "ACTIVE(l)"))
	}
	return all
}

// model writes the kernel of a case, with a last parameter that says whether to have the fault.
func model(entry string, c *stated.Case, expression string) string {
	items, groups := c.Args[1].Len()/4, c.Global[0]/c.Local[0]
	params, loads := []string{dialect.CUDA.Type(c.Args[0].Type).Name + " *out", "unsigned *place"},
		"unsigned long long sets = ~0u;\n"
	for _, a := range c.Args[2:] {
		params = append(params, fmt.Sprintf("const %s *%ss", dialect.CUDA.Type(a.Type).Name, a.Name))
		loads += map[string]string{
			"x":     fmt.Sprintf("unsigned words = %d;\n", a.Len()/items),
			"b":     fmt.Sprintf("unsigned b = bs[%s];\n", map[bool]string{true: "g", false: "i"}[a.Len() == groups]),
			"width": "unsigned width = widths[g];\n",
			"masks": "sets = maskss[2 * g] | (unsigned long long)maskss[2 * g + 1] << 32;\n",
		}[a.Name]
	}
	return fmt.Sprintf(`extern "C" __global__ void %s(%s, int fault) {
unsigned n = %d, g = blockIdx.x, item = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, i = g * n + item;
unsigned most = 64, sub = (n - 1 - item) / most, lane = (n - 1 - item) %% most, size = min(most, n - sub * most);
((uint4 *)place)[i] = make_uint4(sub, lane, size, most);
%sif (SIDE(lane)) _Pragma("unroll 1") for (int w = 0; w < %d; w++) out[%[5]d * i + w] = %s;
}
`, entry, strings.Join(params, ", "), items/groups, loads, c.Args[0].Len()/items, expression)
}

// wideWarps is the made-up device.
type wideWarps struct{ target.Target }

func (w wideWarps) Device() target.Device {
	d := w.Target.Device()
	d.WarpSize = 64
	return d
}

func TestEachModelPassesUntilItHasItsFault(t *testing.T) {
	testenv.CUDA(t)
	compiler, err := compilers.OpenNVRTC(target.SM{}, targets.SimCapability)
	testenv.Must(t, err)
	on, text := targets.Join(compiler, targets.OpenSim()), modelHeader
	for i, f := range modelFaults() {
		k, _ := find(t, f.id)
		text += model(fmt.Sprint("model", i), k.Case, f.expression)
	}
	program := testenv.Build(t, on, dialect.CUDA, text)
	for i, f := range modelFaults() {
		k, _ := find(t, f.id)
		for fault, want := range []result.Status{result.Pass, result.Fail} {
			c := *k.Case
			c.Args = append(slices.Clone(c.Args),
				stated.Arg{Name: "fault", Kind: stated.Value, Type: num.Int, Data: stated.Bits(num.Int, uint64(fault))})
			if r := run(t, &c, wideWarps{on}, program, fmt.Sprint("model", i)); r.Status != want {
				t.Errorf("%s, with %d of the fault %q: %s: %s %v", f.id, fault, f.fault, r.Status, r.Reason, r.Examples)
			}
		}
	}
}
