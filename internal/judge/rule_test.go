package judge

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/exact"
	"github.com/bitexact/bitexact/internal/target"
)

var devices = map[string]target.Device{
	"ieee": {OpenCLC: 300},
	"1.2":  {OpenCLC: 120},
	"3.1":  {OpenCLC: 310},
	"flushing": {
		OpenCLC: 300, Float: target.FloatEnv{
			Float: target.FloatConfig{FlushesSubnormals: true}, Half: target.FloatConfig{FlushesSubnormals: true},
		},
	},
	"truncating": {OpenCLC: 300, Float: target.FloatEnv{Float: target.FloatConfig{RoundsToZero: true}}},
	"libclc":     {Via: dialect.PTX, Float: target.FloatEnv{Float: target.FloatConfig{FlushesSubnormals: true}}},
	"embedded":   {OpenCLC: 300, Float: target.FloatEnv{Embedded: true}},
}

// call reads an op, its operands and a result. A quote after the op picks its second result.
func call(t *testing.T, env Env, words ...string) (*Rule, Call) {
	t.Helper()
	name, second := strings.CutSuffix(words[0], "'")
	row, err := catalog.Lookup(name)
	if body, notOne := op.ParseExpr(name, catalog.Lookup); notOne == nil {
		row, err = exact.Stepwise(body, catalog.Find)
	}
	if err != nil {
		t.Fatal(err)
	}
	if second {
		row = row.Further[0]
	}
	var values op.Args
	for i, word := range words[1:] {
		bits, err := softfloat.Parse(row.Types()[i], word)
		if values = append(values, bits); err != nil {
			t.Fatal(err)
		}
	}
	rule := NewRule(row, env, false)
	c := rule.Expect(values[:len(row.Args)])
	c.Got = values[len(row.Args)]
	return rule, c
}

func verdictOf(rule *Rule, c Call) string {
	if !rule.Specified(c.Args, c.Want) {
		return "open"
	}
	return [...]string{"right", "flushed", "undecided", "advised", "wrong"}[rule.Check(c)]
}

func TestAnAbsoluteBoundHoldsAroundZero(t *testing.T) {
	for _, name := range []string{"sin_float", "sin_double"} {
		for _, c := range [][3]string{{"right", "0", "0.9"}, {"right", "1e-320", "-0.9"}, {"wrong", "0", "1.1"},
			{"wrong", "0", "inf"}} {
			rule, made := call(t, Env{Dialect: dialect.OpenCL, Device: devices["ieee"]}, name, c[1], c[2])
			rule.Bound, rule.Prescribed = op.Bound{Absolute: 1}.Always(), nil
			if got := verdictOf(rule, made); got != c[0] {
				t.Errorf("%s %v is %s", name, c, got)
			}
		}
	}
}

// Each line is a verdict, a dialect, a device, an op, its operands and a result.
func TestWhatARuleAllows(t *testing.T) {
	for line := range strings.Lines(`right opencl ieee div_rte_float 1 3 0x3eaaaaad
		wrong opencl ieee div_rte_float 1 3 0x3eaaaaae
		wrong opencl ieee div_rte_float 0 3 -0
		wrong ptx ieee div_rte_float 1 3 0x3eaaaaac
		right ptx ieee div_rte_float 0 0 0xffc12345
		wrong opencl ieee add_rte_float 0x1 0x1 0
		flushed opencl flushing add_rte_float 0x1 0x1 -0
		flushed opencl flushing add_rte_float 0x00800000 0x1 0x00800000
		wrong opencl flushing add_rte_float 0x00800000 0x00800000 0
		wrong opencl flushing sub_rte_float 1 1 -0
		flushed opencl flushing mul_rte_float 0x00800000 0x3f7fffff 0
		flushed opencl flushing convert_int_rtp_float 0x1 0
		right opencl truncating convert_float_int 0x7fffffff 0x4effffff
		wrong opencl truncating convert_float_rte_int 0x7fffffff 0x4effffff
		right opencl ieee fmin_float 0 -0 0
		wrong ptx ieee fmin_float 0 -0 0
		right opencl ieee degrees_float 1 0x42652edf
		wrong opencl ieee degrees_float 1 0x42652ee3
		advised opencl ieee convert_int_sat_float nan 0x80000000
		wrong opencl 3.1 convert_int_sat_float nan 0x80000000
		wrong ptx ieee convert_int_sat_float nan 0x80000000
		wrong opencl ieee convert_int_sat_float inf 0x80000000
		flushed opencl libclc add_rte_float 0x1 0x1 0
		wrong llvm libclc add_rte_float 0x1 0x1 0
		advised spirv ieee half_exp2_float 0 0x3f7ffb49
		wrong spirv ieee half_exp2_float 0 0x3f7f0000
		wrong opencl ieee half_exp2_float 0 0x3f7ffb49
		wrong spirv ieee convert_int_sat_float nan 0x80000000
		advised opencl ieee mad_double 2 3 1 8
		wrong spirv 1.2 mad_double 2 3 1 8
		advised spirv embedded mad_double 2 3 1 8
		wrong spirv ieee mad_half 2 3 1 8
		right spirv ieee mad_half 3 683 0x0001 2048
		right spirv embedded div_rte_double 1 3 0x3fd5555555555558
		wrong spirv embedded div_rte_double 1 3 0x3fd5555555555559
		wrong spirv ieee div_rte_double 1 3 0x3fd5555555555556
		wrong opencl embedded div_rte_double 1 3 0x3fd5555555555556
		right spirv embedded sqrt_double 9 0x4008000000000004
		wrong spirv embedded sqrt_rte_double 9 0x4008000000000005
		right spirv embedded cbrt_double 27 0x4008000000000004
		wrong opencl embedded cbrt_double 27 0x4008000000000004
		advised hip ieee convert_int_rte_half 1.75 1
		wrong hip ieee convert_int_rte_half 1.75 3
		wrong cuda ieee convert_int_rte_half 1.75 1
		wrong hip ieee convert_int_rte_float 1.75 1
		right opencl embedded mul_rte_float -1 0 0
		wrong opencl embedded add_rte_float 1 -1 -0
		wrong opencl embedded mul_rte_double -1 0 0
		wrong opencl ieee mul_rte_float -1 0 0
		flushed opencl embedded vload_half 0x0001 0
		flushed opencl embedded vstore_half_float 0x33800000 0
		wrong opencl embedded vstore_half_float 0x38800000 0
		wrong opencl flushing vstore_half_float 0x33800000 0
		advised opencl ieee mix_double 1 3 0.5 2.001
		wrong opencl ieee mix_double 1 3 0.5 nan
		wrong opencl ieee mix_float 1 3 0.5 2.002
		advised opencl embedded mix_float 1 3 0.5 2.002
		advised opencl ieee neg_float 0x7fc12345 0x7fffffff
		right opencl ieee neg_float 0x7f812345 0xffc12345
		advised cuda ieee fabs_float 0xffc00000 0xffc00000
		wrong llvm ieee fabs_float 0xffc00000 0xffc00000
		right ptx ieee fabs_float 0xffc00000 0xffc00000
		wrong ptx ieee copysign_float 0x7fc00000 -1 0x7fc00000
		open ptx ieee jn_double -1 1 -0.44
		open llvm ieee yn_float -1 1 0.78
		wrong cuda ieee jn_double -1 1 -0.44
		wrong ptx ieee jn_double 1 nan 0
		open llvm ieee lgamma_r_double' -3 1
		wrong llvm ieee lgamma_r_double' -2.5 1
		wrong opencl ieee lgamma_r_double' -3 1
		open ptx ieee bfi_ulong 1 0 0x10100 0
		open ptx ieee bfe_long 1 256 1 0
		open ptx ieee cvt_half_ftz_rtp_float 0x1 0x0001
		wrong ptx ieee cvt_half_ftz_rtz_float 0x1 0x0001
		right opencl ieee sin_float 1 0x3f576aa8
		wrong opencl ieee sin_float 1 0x3f576aa9
		wrong ptx ieee sin_float 1 0x3f576aa9
		wrong opencl ieee sin_float -0 0
		wrong opencl ieee sin_float inf 0
		right cuda ieee sin_float 1 0x3f576aa6
		advised cuda ieee sin_float 1 0x3f576aa7
		wrong cuda ieee sin_float 1 nan
		wrong cuda ieee sin_float -0 0
		advised hip ieee sin_float -0 0
		wrong hip ieee sin_float inf 0
		wrong opencl ieee sinpi_float 1 -0
		right cuda ieee sinpi_float 1 -0
		wrong opencl ieee cos_float 0 0x3f7fffff
		right opencl ieee cos_float 0x1 0x3f7fffff
		right opencl ieee acospi_float 0 0x3effffff
		wrong opencl ieee pow_float 1 3 0x3f7fffff
		right opencl ieee pow_float 2 3 0x40ffffff
		open opencl ieee pow_float 0x7f800001 0 nan
		wrong opencl ieee pow_float nan 0 nan
		right opencl ieee pown_float -inf -3 0
		wrong opencl ieee pown_float -0 3 0
		right opencl ieee atan2_float 0 -1 0x40490fdc
		wrong opencl ieee exp_double 709.782712893384 inf
		right opencl ieee cosh_float 89.41599 inf
		right opencl ieee exp2_float -200 -0
		wrong opencl ieee exp2_float -140 0
		flushed opencl flushing exp2_float -140 0
		flushed opencl flushing log_float 0x1 -inf
		wrong opencl ieee cbrt_float 8 0x40000003
		right opencl embedded cbrt_float 9 0x40052015
		wrong opencl ieee cbrt_float 9 0x40052015
		advised opencl ieee lgamma_float 3 100
		wrong opencl ieee lgamma_float 2 -0
		wrong cuda ieee lgamma_float 3 100
		advised cuda ieee lgamma_float -3.5 100
		wrong cuda ieee erfinv_float 2 0
		advised hip ieee erfinv_float 2 0
		advised opencl ieee native_sin_float 0 nan
		wrong opencl ieee half_exp2_float 0 0.9999
		flushed opencl ieee half_sqrt_float 0x1 0
		open opencl ieee half_sin_float 1e5 2
		advised cuda ieee fast_sin_float 1 0.84148
		advised cuda ieee fast_sin_float 100 2
		wrong ptx ieee sin_approx_float 1 0.84148
		right ptx ieee sin_approx_float 100 -0.50635
		wrong ptx ieee ex2_approx_ftz_float -130 0x00080000
		right opencl ieee remquo_float' 1000 1 1000
		wrong opencl ieee remquo_float' 1000 1 8
		right cuda ieee remquo_float' 1000 1 8
		wrong cuda ieee remquo_float' 1000 1 -8
		wrong opencl ieee frexp_float' inf 1
		open cuda ieee frexp_float' inf 1
		right opencl ieee mad_float 0x3f800001 0x3f800001 0xbf800002 0
		wrong opencl ieee mad_float 2 3 1 6
		wrong hip ieee sin_float 1 0.5
		advised hip ieee sin_float 100 0.5
		wrong hip ieee erf_float 1 0.5
		wrong hip ieee erf_double 1 0.5
		wrong hip ieee sincos_float' 1 0.25
		wrong hip ieee fast_exp_float 1 2
		advised hip ieee fast_exp_float -87.5 0
		advised hip ieee j0_float 1 0.5
		advised hip ieee cos_half 1 0.25
		advised opencl 1.2 mad_float 2 3 1 6
		right opencl flushing nextafter_float 0 -1 0x80800000
		wrong opencl ieee nextafter_float 0 -1 0x80800000
		wrong opencl ieee nan_float 1 0x7f800001
		right opencl ieee nan_float 1 0xffc00001`) {
		words := strings.Fields(line)
		if got := verdictOf(call(t, Env{Dialect: dialect.Dialect(words[1]), Device: devices[words[2]]},
			words[3:]...)); got != words[0] {
			t.Errorf("%s: it is %s", strings.TrimSpace(line), got)
		}
	}
}

func TestTheUsersBoundHoldsEveryInexactOp(t *testing.T) {
	for line := range strings.Lines(`right opencl sin_float 1 0x3f576aa4
		wrong opencl sin_float 1 0x3f576aa5
		wrong cuda sin_float 1 0x3f576aa5
		wrong opencl div_rte_float 1 3 0x3eaaaaaa
		wrong opencl native_sin_float 1 0
		wrong cuda lgamma_float -3.5 100
		wrong ptx sin_approx_float 1000 0`) {
		words := strings.Fields(line)
		if got := verdictOf(call(t, Env{Dialect: dialect.Dialect(words[1]), MaxULP: 0.5},
			words[2:]...)); got != words[0] {
			t.Errorf("%s: it is %s", strings.TrimSpace(line), got)
		}
	}
	if verdictOf(call(t, Env{Dialect: dialect.OpenCL, MaxULP: 9}, "add_rte_float", "1", "1", "0x40000001")) != "wrong" {
		t.Error("an exact op was given a bound")
	}
}
