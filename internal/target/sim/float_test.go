package sim_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/target/sim"
	"github.com/bitexact/bitexact/internal/target/sim/fp"
)

var skews = []int{0, 1, 2, 3, -1, -2}

// mapper loads a kernel that replaces each thread's 64-bit cell by what a body makes of it. The body finds
// the cell in %d, its halves in %r and %s, and its low 16 bits in %h; it leaves its result in the one named.
func mapper(t *testing.T, body, result string) (*sim.Module, func(skew int, cells ...uint64) []uint64) {
	t.Helper()
	m, err := sim.Load("t.ptx", fmt.Appendf(nil, `.version 8.8 .target sm_100a .address_size 64
.entry k(.param .u64 p) { .reg .b64 %%a, %%d; .reg .b32 %%r, %%s; .reg .b16 %%h; .reg .b8 %%b; .reg .pred %%p, %%q;
ld.param.u64 %%a, [p]; mov.u32 %%r, %%ctaid.x; mad.wide.u32 %%a, %%r, 8, %%a; ld.b64 %%d, [%%a]; mov.b64 {%%r, %%s}, %%d; cvt.u16.u32 %%h, %%r;
%s; cvt.u64.%s %%d, %s; st.b64 [%%a], %%d; }`, body, map[string]string{"%d": "u64", "%r": "u32", "%h": "u16"}[result], result))
	if err != nil {
		t.Fatal(err)
	}
	return m, func(skew int, cells ...uint64) []uint64 {
		t.Helper()
		data, _ := binary.Append(nil, binary.LittleEndian, cells)
		l := sim.Launch{Entry: "k", Grid: [3]uint32{uint32(len(cells)), 1, 1}, Block: [3]uint32{1, 1, 1}, Args: []sim.Arg{{Bytes: data, Pointer: true}}, Skew: skew}
		if err := new(sim.Machine).Run(t.Context(), m, l); err != nil {
			t.Fatal(err)
		}
		results := make([]uint64, len(cells))
		_, _ = binary.Decode(data, binary.LittleEndian, results)
		return results
	}
}

// each checks bodies, whose result is in the first register that they name, on pairs of an input and its result.
func each(t *testing.T, cases map[string][]uint64) {
	t.Helper()
	for body, pairs := range cases {
		_, apply := mapper(t, body, body[strings.Index(body, "%"):][:2])
		for pair := range slices.Chunk(pairs, 2) {
			for _, skew := range skews {
				if got := apply(skew, pair[0])[0]; got != pair[1] {
					t.Errorf("%s of %#x at skew %d gives %#x, want %#x", body, pair[0], skew, got, pair[1])
				}
			}
		}
	}
}

func TestDoublesKeepTheirNaNs(t *testing.T) {
	const quiet, signalling = 0xfff8_1234_5678_9abc, 0x7ff0_0000_0000_0001
	cases := map[string][]uint64{
		"copysign.f64 %d, 1.0, %d":  {signalling | 1<<63, signalling},
		"copysign.f32 %r, -1.0, %r": {0x7f800001, 0xff800001},
		"neg.f64 %d, %d":            {signalling, signalling | 1<<63},
		"abs.f64 %d, %d":            {signalling, signalling},
		"min.f64 %d, %d, 1.0":       {quiet, 0x3ff << 52},
		"cvt.f64.f32 %d, %r":        {0xff800001, 0xfff8_0000_2000_0000},
		"cvt.sat.f64.f64 %d, %d":    {quiet, 0},
		"add.f32 %r, %r, 1.0":       {0xffc12345, 0x7fffffff},
	}
	for body := range strings.SplitSeq(`add.f64 %d, %d, 1.0|add.rz.f64 %d, 1.0, %d|sub.rm.f64 %d, 1.0, %d|mul.rp.f64 %d, 0.0, %d|div.rn.f64 %d, 1.0, %d|
		fma.rn.f64 %d, 1.0, 1.0, %d|fma.rz.f64 %d, 1.0, %d, 0.0|mad.rn.f64 %d, %d, 1.0, 1.0|rcp.rn.f64 %d, %d|sqrt.rz.f64 %d, %d|rsqrt.approx.f64 %d, %d|
		min.f64 %d, %d, %d|max.f64 %d, %d, %d|cvt.rni.f64.f64 %d, %d|atom.add.f64 %d, [%a], 1.0; ld.f64 %d, [%a]`, "|") {
		cases[body] = []uint64{quiet, quiet, signalling, signalling | 1<<51}
	}
	each(t, cases)
}

// The special cases are those of the ISA's tables.
func TestApproximationsAreExactInExactCases(t *testing.T) {
	const inf, nan, minus, one, four = 0x7f800000, 0x7fffffff, 0x80000000, 0x3f800000, 0x40800000
	each(t, map[string][]uint64{
		"rcp.approx.f32 %r, %r":       {minus | inf, minus, minus, minus | inf, 0, inf, inf, 0, nan, nan, four, 0x3e800000, 0x00400000, 0x7f000000},
		"rcp.approx.ftz.f32 %r, %r":   {0x00400000, inf, 0x7f000000, 0, 0x7e800000, 0x00800000},
		"sqrt.approx.f32 %r, %r":      {minus | inf, nan, minus | one, nan, minus, minus, 0, 0, inf, inf, 0x41100000, 0x40400000},
		"sqrt.approx.ftz.f32 %r, %r":  {minus | 1, minus},
		"rsqrt.approx.f32 %r, %r":     {minus | inf, nan, minus | one, nan, minus, minus | inf, 0, inf, inf, 0, four, 0x3f000000, 2, 0x64800000},
		"sin.approx.f32 %r, %r":       {minus | inf, nan, minus, minus, 0, 0, inf, nan, nan, nan, 5, 5},
		"sin.approx.ftz.f32 %r, %r":   {minus | 5, minus},
		"cos.approx.f32 %r, %r":       {minus | inf, nan, minus, one, 0, one, inf, nan},
		"lg2.approx.f32 %r, %r":       {minus | inf, nan, minus | one, nan, minus, minus | inf, 0, minus | inf, inf, inf, one, 0, four, 0x40000000, 1, 0xc3150000},
		"lg2.approx.ftz.f32 %r, %r":   {1, minus | inf},
		"ex2.approx.f32 %r, %r":       {minus | inf, 0, minus, one, 0, one, inf, inf, nan, nan, four, 0x41800000, 0xc3150000, 1, 0x43000000, inf},
		"ex2.approx.ftz.f32 %r, %r":   {0xc2fe0000, 0, 0xc2fc0000, 0x00800000},
		"tanh.approx.f32 %r, %r":      {minus | inf, minus | one, minus, minus, 0, 0, inf, one, nan, nan, 0x007fffff, 0x007fffff},
		"tanh.approx.f16 %h, %h":      {0xfc00, 0xbc00, 0x8000, 0x8000},
		"ex2.approx.f16x2 %r, %r":     {0xfc004000, 0x00004400},
		"div.approx.f32 %r, %r, %s":   {0x7f000000<<32 | minus | four, minus, 0x7f000000<<32 | inf, nan, 0x40400000<<32 | 0x41100000, 0x40400000},
		"div.full.f32 %r, %r, %s":     {0x7f000000<<32 | four, 0x01000000, 1<<32 | 4, four, one, inf, 0, nan},
		"div.full.ftz.f32 %r, %r, %s": {1<<32 | 4, nan},
		"rsqrt.approx.f64 %d, %d":     {0x401 << 52, 0x3fe << 52, 1, 0x618 << 52, 1 << 63, 0xfff << 52, 0x7ff << 52, 0},
		"rcp.approx.ftz.f64 %d, %d":   {0x401<<52 | 0xffffffff, 0x3fd << 52, 1<<63 | 1<<51, 0xfff << 52, 0xfff << 52, 1 << 63, 0xfff8 << 48, nan << 32, 0x7fe << 52, 0},
		"rsqrt.approx.ftz.f64 %d, %d": {0x401<<52 | 0xffffffff, 0x3fe << 52, 1<<63 | 1<<51, 0xfff << 52, 0xfff << 52, nan << 32, 0xfff8 << 48, nan << 32},
	})
}

func TestApproximationsKeepTheISAsBoundsOnEveryHost(t *testing.T) {
	ulps := func(n float64) func(_, v float64) float64 {
		return func(_, v float64) float64 { return math.Ldexp(n, math.Ilogb(v)-23) }
	}
	relative := func(log float64) func(_, v float64) float64 {
		return func(_, v float64) float64 { return math.Abs(v) * math.Exp2(log) }
	}
	absolute := func(log float64) func(_, _ float64) float64 {
		return func(_, _ float64) float64 { return math.Exp2(log) }
	}
	rsqrt, third := func(x float64) float64 { return 1 / math.Sqrt(x) }, func(x float64) float64 { return x / 3 }
	digest := fnv.New64a()
	for _, c := range []struct {
		body      string
		format    fp.Format
		exact     func(float64) float64
		low, high float64 // magnitudes
		bound     func(x, exact float64) float64
	}{
		{"rcp.approx.f32 %r, %r", fp.Single, func(x float64) float64 { return 1 / x }, 0x1p-127, 0x1p126, ulps(1)},
		{"sqrt.approx.f32 %r, %r", fp.Single, math.Sqrt, 0x1p-149, 0x1p127, relative(-23)},
		{"rsqrt.approx.f32 %r, %r", fp.Single, rsqrt, 0x1p-149, 0x1p127, relative(-22.9)},
		{"sin.approx.f32 %r, %r", fp.Single, math.Sin, 0x1p-14, 1e6, ulps(2.001)},
		{"cos.approx.ftz.f32 %r, %r", fp.Single, math.Cos, 0x1p-14, 1e6, ulps(2.001)},
		{"lg2.approx.f32 %r, %r", fp.Single, math.Log2, 0x1p-149, 0x1p127, relative(-22)},
		{"lg2.approx.ftz.f32 %r, %r", fp.Single, math.Log2, 0.5, 2, relative(-22)},
		{"ex2.approx.f32 %r, %r", fp.Single, math.Exp2, 0x1p-26, 126, ulps(2.001)},
		{"tanh.approx.f32 %r, %r", fp.Single, math.Tanh, 0x1p-14, 12, ulps(2.001)},
		{"div.approx.f32 %r, %r, 3.0", fp.Single, third, 0x1p-120, 0x1p127, ulps(2)},
		{"div.full.f32 %r, %r, 3.0", fp.Single, third, 0x1p-120, 0x1p127, ulps(2)},
		{"ex2.approx.f16 %h, %h", fp.Half, math.Exp2, 0x1p-12, 14, relative(-9.9)},
		{"tanh.approx.f16 %h, %h", fp.Half, math.Tanh, 0x1p-24, 16, absolute(-10.987)},
		{"rcp.approx.ftz.f64 %d, %d", fp.Double, func(x float64) float64 { return 1 / x }, 0x1p-1022, 0x1p1022, relative(-19)},
		{"rsqrt.approx.ftz.f64 %d, %d", fp.Double, rsqrt, 0x1p-1022, 0x1p1023, relative(-19)},
	} {
		r, low, high := rand.New(rand.NewPCG(1, 2)), c.format.Nearest(c.low), c.format.Nearest(c.high)
		inputs := make([]uint64, 1<<13)
		for i := range inputs {
			inputs[i] = low + r.Uint64()%(high-low) | c.format.Sign()*uint64(i&1)
		}
		_, apply := mapper(t, c.body, c.body[strings.Index(c.body, "%"):][:2])
		for _, skew := range skews {
			results := apply(skew, inputs...)
			_ = binary.Write(digest, binary.LittleEndian, results)
			for i, bits := range results {
				x, got := c.format.Value(inputs[i]), c.format.Value(bits)
				if want := c.exact(x); math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > c.bound(x, want) {
					t.Fatalf("%s of %x at skew %d gives %x, want %x", c.body, x, skew, got, want)
				}
			}
		}
		if slices.Equal(apply(0, inputs...), apply(1, inputs...)) || slices.Equal(apply(1, inputs...), apply(2, inputs...)) {
			t.Errorf("%s has no choice of results", c.body)
		}
	}
	if got := digest.Sum64(); got != 0xa57db897ea766116 {
		t.Errorf("the results have the digest %#x, which is not that of other hosts", got)
	}
}

func TestTheFarSkewsMoveOnlyALogarithmNearOne(t *testing.T) {
	_, apply := mapper(t, "lg2.approx.f32 %r, %r", "%r")
	for _, skew := range []int{4, -4} {
		got := apply(skew, 0x3f7fc000, 0x3f800000, 0x40000000)
		if off := (fp.Single.Value(got[0]) - math.Log2(1-0x1p-10)) / float64(skew/4); off < 0x1p-24 || off > 0x1p-22 || got[1] != 0 || got[2] != 0x3f800000 {
			t.Errorf("skew %d gives %#x", skew, got)
		}
	}
}

func TestTheReciprocalRootOfADoubleIsWithinAnUlp(t *testing.T) {
	_, apply := mapper(t, "rsqrt.approx.f64 %d, %d", "%d")
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		x := 1 + r.Uint64N(0x7ff<<52-1)
		exact := new(big.Float).SetPrec(200).Sqrt(big.NewFloat(math.Float64frombits(x)))
		near, side := exact.Quo(big.NewFloat(1), exact).Float64()
		nearest, below := math.Float64bits(near), math.Float64bits(near)
		if side == big.Above {
			below--
		}
		if got, want := slices.Concat(apply(0, x), apply(1, x), apply(3, x), apply(-2, x)), []uint64{below, nearest, below + 1, below}; !slices.Equal(got, want) {
			t.Fatalf("%#x gives %#x, want %#x", x, got, want)
		}
	}
}

func TestAKernelSaysWhichApproximationsHadToRound(t *testing.T) {
	m, apply := mapper(t, "ex2.approx.ftz.f32 %s, %s; rcp.approx.f32 %r, %r", "%r")
	if apply(0, 0x40400000<<32|0x40000000); !m.Approximates("k") || m.Inexact("k") != nil {
		t.Errorf("2^3 and 1/2 are exact, but it names %v", m.Inexact("k"))
	}
	if apply(0, 0x40400000<<32|0x40400000); !slices.Equal(m.Inexact("k"), []string{"rcp.approx.f32"}) {
		t.Errorf("only 1/3 is inexact, but it names %v", m.Inexact("k"))
	}
}
