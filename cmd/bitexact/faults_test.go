package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

// fault is a change to a kernel, and what must come of it.
type fault struct {
	label, old, new string
	status          result.Status
	says            string
}

// Each faulty kernel stands between two right ones, in one file and one test.
func checkFaults(t *sandbox, d dialect.Dialect, head, target string, timeout time.Duration, faults []fault) {
	text := head + kernel(t, d, "popc_uint", "first")
	for _, f := range faults {
		text += kernel(t, d, "popc_uint", f.label, f.old, f.new)
	}
	scratch(t, "mine"+d.Suffix(), text+kernel(t, d, "popc_uint", "last")+kernel(t, d, "clz_uint", "other"))
	timeout = timeOutOnce(t, timeout, []string{"run", "mine" + d.Suffix(), "--target", target}, "PASSED 1 of 2 tests")
	got := results(t, "out")
	for _, f := range faults {
		r := got["mine/popc_uint/"+f.label]
		if told := fmt.Sprint(r.Reason, r.Log, r.Diagnosis); r.Status != f.status || !strings.Contains(told, f.says) {
			t.Errorf("%s: %s, %s; want %s, %s", f.label, r.Status, told, f.status, f.says)
		}
		if f.status == result.Timeout && !strings.Contains(r.Reason, timeout.String()) {
			t.Errorf("%s: %s, with a timeout of %s", f.label, r.Reason, timeout)
		}
	}
	for _, id := range []string{"mine/popc_uint/first", "mine/popc_uint/last", "mine/clz_uint/other"} {
		if got[id].Status != result.Pass || got[id].Inputs == 0 {
			t.Errorf("%s: %+v", id, got[id])
		}
	}
}

func TestEachFaultFailsItsOwnKernelOnSim(test *testing.T) {
	t := parallel(test)
	checkFaults(t, dialect.PTX, ptxHead, "sim", time.Second, []fault{
		{"wrong", "popc.b32", "clz.b32", result.Fail, "matches clz_uint"},
		{"unwritten", "st.global", "@%p0 st.global", result.Fail, "never written"},
		{"overrun", "setp.ge", "setp.gt", result.Fail, "past the end"},
		{"scribble", "\tpopc.b32", "st.global.u32 [%rd2], 0; popc.b32", result.Fail, "wrote to operand a"},
		{"crash", "\tpopc.b32", "trap; popc.b32", result.Crash, "trap"},
		{"endless", "\tpopc.b32", "again: bra again; popc.b32", result.Timeout, "still running"},
		{"unknown", "popc.b32", "popcount.b32", result.Error, "lacks the instruction popcount"},
		{"syntax", "popc.b32", "popc.b32 ,,", result.Error, "mine.ptx:"},
	})
}

func TestEachFaultFailsItsOwnKernelOnPoCL(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	t.Setenv("POCL_MAX_PTHREAD_COUNT", "1") // or the endless kernel would take every core
	checkFaults(t, dialect.OpenCL, "", "opencl", 5*time.Second, []fault{
		{"wrong", "popcount(", "clz(", result.Fail, "matches clz_uint"},
		{"unwritten", "i >= n", "i >= n - 1", result.Fail, "never written"},
		{"overrun", "i >= n", "i > n", result.Fail, "past the end"},
		{"crash", "out[i] =", "((__global volatile uint *)(size_t)n)[0] = out[i] =", result.Crash, "SIGSEGV"},
		{"endless", "out[i] =", "while (((__global volatile uint *)a)[0] != 0x12345678) {} out[i] =", result.Timeout,
			"a launch took"},
		{"syntax", "popcount(", "no_such_function(", result.Error, "no_such_function"},
	})
}

// Each kind of fault that libraries have shipped fails at the quick level, and the right kernel passes.
func TestQuickFindsEachKindOfFault(test *testing.T) {
	t := parallel(test)
	testenv.PoCL(t)
	kinds := []struct{ op, right, wrong, diagnosis string }{
		{"hadd_uint", "hadd(a[i], b[i])", "(a[i] + b[i]) >> 1", ""},
		{"popc_ulong", "popcount(a[i])", "popcount(a[i] & ~(1ul << 32))", "off by one"},
		{"mad_sat_int", "mad_sat(a[i], b[i], c[i])",
			"a[i] * b[i] + c[i] == 0 && a[i] < 0 ? INT_MIN : mad_sat(a[i], b[i], c[i])", ""},
		{"rotate_uint", "rotate(a[i], b[i])", "b[i] == 32 ? 0 : rotate(a[i], b[i])", ""},
		{"rotate_ulong", "rotate(a[i], b[i])", "b[i] == 1ul << 40 ? 0 : rotate(a[i], b[i])", ""},
		{"mulhi_ulong", "mul_hi(a[i], b[i])", "mul_hi(a[i], b[i]) - (a[i] * b[i] == 0 && a[i] > 1 && b[i] > 1)",
			"off by one"},
		{"step_float", "step(a[i], b[i])", "isnan(a[i]) && signbit(a[i]) ? 0 : step(a[i], b[i])", "only NaN inputs"},
		{"convert_uint_sat_float", "convert_uint_sat(a[i])", "a[i] == 0x1p32f ? 0 : convert_uint_sat(a[i])", ""},
		{"convert_ushort_sat_float", "convert_ushort_sat(a[i])", "a[i] >= 0x1p16f ? 0 : convert_ushort_sat(a[i])",
			"limit"},
		{"convert_long_sat_rte_double", "convert_long_sat_rte(a[i])", "convert_long_sat(round(a[i]))", "only ties"},
		{"convert_int_sat_rtn_float", "convert_int_sat_rtn(a[i])", "convert_int_sat_rtz(a[i])",
			"matches convert_int_sat_rtz_float"},
		{"convert_int_sat_rtp_float", "convert_int_sat_rtp(a[i])",
			"isnormal(a[i]) || isinf(a[i]) ? convert_int_sat_rtp(a[i]) : 0", "only subnormal inputs"},
		{"convert_float_rte_ulong", "convert_float_rte(a[i])", "convert_float_rte(convert_double_rtz(a[i]))",
			"off by one"},
		{"fma_rte_float", "fma(a[i], b[i], c[i])", "(float)((double)a[i] * b[i] + c[i])", "off by one"},
		{"mul_rte_float", "a[i] * b[i]", "fabs(a[i] * b[i]) < FLT_MIN ? copysign(0.0f, a[i] * b[i]) : a[i] * b[i]",
			"subnormal"},
		{"sub_rte_double", "a[i] - b[i]", "a[i] == b[i] && isnormal(a[i]) ? -0.0 : a[i] - b[i]", "only the sign"},
		{"neg_float", "-a[i]", "a[i] == 0 ? 0.0f : -a[i]", "only the sign"},
	}
	var text string
	for _, k := range kinds {
		text += kernel(t, dialect.OpenCL, k.op, "right") + kernel(t, dialect.OpenCL, k.op, "wrong", k.right, k.wrong)
	}
	scratch(t, "mine.cl", text)
	bitexact(t, 1, "run mine.cl --target opencl --out out")
	got := results(t, "out")
	for _, k := range kinds {
		right, wrong := got["mine/"+k.op+"/right"], got["mine/"+k.op+"/wrong"]
		if right.Status != result.Pass || wrong.Status != result.Fail ||
			!strings.Contains(fmt.Sprint(wrong.Diagnosis), k.diagnosis) {
			t.Errorf("%s: the right kernel is a %s, and the fault a %s with %q", k.op, right.Status, wrong.Status,
				wrong.Diagnosis)
		}
	}
}

func TestAnApproximateLoweringOfAnExactOpFails(test *testing.T) {
	t := parallel(test)
	scratch(t, "mine.ptx", ptxHead+kernel(t, dialect.PTX, "div_rte_float", "full", "div.rn", "div.full"))
	bitexact(t, 1, "run mine.ptx", "FAIL mine/div_rte_float/full")
}

func TestEachSuiteFailsOnAWrongKernel(test *testing.T) {
	t := parallel(test)
	for _, c := range []struct{ id, file, old, new string }{
		{"atomics/atomic_add_global_uint/contended", "ptx/global32.ptx", `atom.global.add.u32 (%r\d+), (\S+), (%r\d+);`,
			"ld.global.u32 $1, $2; add.u32 $3, $3, $1; st.global.u32 $2, $3;"},
		{"api/vector4_d/args", "ptx/value.ptx", `ld.param.v4.s16 \{(\S+), (\S+),`, "ld.param.v4.s16 {$2, $1,"},
		{"basic/async_copy_local_to_global_int/v4", "ptx/copies_int.ptx", `, 35;`, ", 32;"},
		{"basic/vstore_local_char/v3", "ptx/vectors_char.ptx", `st.shared.s8 \[(%rd\d+)\+2\]`, "st.shared.s8 [$1+3]"},
		{"commonfns/step_float/scalar", "ptx/float.scalar.ptx", `setp.lt`, "setp.le"},
		{"geometrics/length_float/v3", "ptx/float.ptx", `and.b32 (%r\d+), %r\d+, \d+`, "mov.b32 $1, 0x3f800000"},
		{"geometrics/length_half/v2", "ptx/half.ptx", `sqrt.rn.f32 \S+ (%r\d+);\s+mul.rn.f32 (%r\d+), \S+ (%r\d+);`, // the sum of squares, as a half
			"mul.f32 $1, $1, $3; mul.f32 $1, $1, $3; cvt.rn.f16.f32 %rs0, $1; cvt.f32.f16 $1, %rs0; " +
				"sqrt.rn.f32 $2, $1;"},
		{"half/vstore_half_rtp_local_double/scalar", "ptx/local_from_double.ptx", `cvt.rp`, "cvt.rn"},
		{"integer/rotate_uint/const_rhs", "ptx/uint.const_rhs.ptx", `wrap`, "clamp"},
		{"integer/hadd_int/const_all", "ptx/int.const_all.ptx", `shr.s32`, "shr.u32"},
		{"integer/min_short/masked", "ptx/short.masked.ptx", `min.s16`, "min.u16"},
		{"integer/clz_char/chained", "ptx/char.chained.ptx", `, 24;`, ", 23;"},
		{"ptx/prmt_ecl_uint/scalar", "ptx/bits.scalar.ptx", `\.ecl`, ".ecr"},
	} {
		t.Run(c.id, func(t *sandbox) {
			scratch(t)
			bitexact(t, 0, "unpack "+result.ID(c.id).Suite()+" copy")
			run := "run copy --filter ^" + c.id + "$"
			bitexact(t, 0, run, "PASSED 1 of 1 tests")
			write(t, "copy/"+c.file, regexp.MustCompile(c.old).ReplaceAllString(read(t, "copy/"+c.file), c.new))
			bitexact(t, 1, run, "FAIL "+c.id)
		})
	}
}

func TestAKernelThatPassesOnlySometimesIsFlaky(test *testing.T) {
	t := parallel(test)
	// The module's variable outlives a launch, so only the first one is wrong.
	scratch(t, "mine.ptx", ptxHead+".global .u32 ran;\n"+kernel(t, dialect.PTX, "popc_uint", "once",
		"st.global.u32", "ld.u32 %r1, [ran]; st.u32 [ran], 1; setp.ne.u32 %p0, %r1, 0; @%p0 st.global.u32"))
	bitexact(t, 1, "run mine.ptx", "FLAKY mine/popc_uint/once")
}
