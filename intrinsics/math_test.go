package intrinsics_test

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

// math.tsv was computed by MPFR.
func TestMathVectors(t *testing.T) {
	if rows := checkRows(t, unzip(t, "../internal/num/libm/testdata/math.tsv.gz")); rows != 3353 {
		t.Errorf("read %d rows", rows)
	}
}

// Each line is a call, then its results, as the specifications prescribe them.
func TestEdgeCases(t *testing.T) {
	for line := range strings.Lines(`frexp_float -inf = -inf 0
		frexp_half 0x0001 = 0.5 -23
		frexp_double -24 = -0.75 5
		fract_float -0 = -0 -0
		fract_float -inf = -0 -inf
		fract_float -1e-30 = 0x3f7fffff -1
		fract_half nan = nan nan
		fract_double 3 = 0 3
		modf_float -3 = -0 -3
		modf_double inf = 0 inf
		remquo_float 5 2 = 1 2
		remquo_float 7 -2 = -1 -4
		remquo_float -255 2 = 1 0
		remquo_double -0 3 = -0 0
		remquo_half 1 0 = nan 0
		lgamma_r_float -2 = inf 0
		lgamma_r_double 2 = 0 1
		sincos_float -0 = -0 1
		sincospi_double 1 = 0 -1
		ilogb_float 0 = -2147483648
		ilogb_half inf = 2147483647
		ilogb_double 0x0000000000000001 = -1074
		logb_float -0 = -inf
		ldexp_float 3 -150 = 0x00000002
		ldexp_float 0x00000001 2147483647 = inf
		scalbln_double -1 -9223372036854775808 = -0
		nextafter_float 0 -0 = -0
		nextafter_half -0 1 = 0x0001
		nextafter_double inf 0 = 0x7fefffffffffffff
		maxmag_float -2 1 = -2
		maxmag_float -2 2 = 2
		minmag_float nan -3 = -3
		fdim_float inf inf = 0
		round_float -0.4 = -0
		llround_float -2.5 = -3
		llrint_double -2.5 = -2
		sqrt_double 0x3fefffffffffffff = 0x3fefffffffffffff
		rcp_approx_ftz_double 0x3fefffffffffffff = 0x3ff0000100000000
		ex2_approx_ftz_float -130 = 0
		rcp_approx_ftz_float 0x80000001 = -inf
		isnan_half nan = 1
		islessgreater_float nan 1 = 0
		isordered_half 1 nan = 0
		isordered_double -inf 0 = 1
		isequal_float -0 0 = 1
		isequal_double nan nan = 0
		isnotequal_float nan nan = 1
		isnotequal_double 0 -0 = 0
		signbit_double -nan = 1
		isnormal_float 0x007fffff = 0`) {
		words := strings.Fields(line)
		row, err := catalog.Lookup(words[0])
		if err != nil {
			t.Fatal(err)
		}
		var values op.Args
		for i, word := range slices.Delete(words[1:], len(row.Args), len(row.Args)+1) {
			bits, err := softfloat.Parse(row.Types()[i], word)
			if values = append(values, bits); err != nil {
				t.Fatal(err)
			}
		}
		for i, r := range row.Results() {
			if got := r.Ref(values[:len(row.Args)]); !r.Result.Same(got, values[len(row.Args)+i]) {
				t.Errorf("%s: result %d is %s", strings.TrimSpace(line), i, r.Result.Decimal(got))
			}
		}
	}
}

func TestRemquoMatchesRationalDivision(t *testing.T) {
	for _, name := range []string{"remquo_half", "remquo_float", "remquo_double"} {
		row, _ := catalog.Find(name)
		f := row.Result
		for _, x := range sample(row, 4, 1500) {
			if !f.IsFinite(x[0]) || !f.IsFinite(x[1]) || f.IsZero(x[1]) {
				continue
			}
			a, b := value(f, x[0]), value(f, x[1])
			n := whole(new(big.Rat).Quo(a, b), "rte")
			rest := a.Sub(a, b.Mul(b, new(big.Rat).SetInt(n)))
			got, quotient := row.Ref(x[:2]), int32(row.Further[0].Ref(x[:2]))
			if value(f, got).Cmp(rest) != 0 || int64(quotient) != new(big.Int).Rem(n, big.NewInt(128)).Int64() || f.IsZero(got) && got != x[0]&f.SignBit() {
				t.Fatalf("%s(%#x) = %#x, %d", name, x[:2], got, quotient)
			}
		}
	}
}

func TestATestGivesEveryBitOfALaneInAVector(t *testing.T) {
	for name, want := range map[string]num.Type{"isnan_half": num.Short, "isnan_float": num.Int, "isnan_double": num.Long} {
		row, _ := catalog.Find(name)
		nan, wide := op.Args{row.Args[0].NaN()}, row.At(4)
		if row.Ref(nan) != 1 || row.Result != num.Int || wide.Ref(nan) != want.Mask() || wide.Result != want || wide.Ref(op.Args{0}) != 0 {
			t.Errorf("%s gives %#x, and %#x as a %s in a vector", name, row.Ref(nan), wide.Ref(nan), wide.Result)
		}
	}
}

// Nothing tells the generator where these lie but the references themselves.
func TestInputsReachEachFunctionsEdges(t *testing.T) {
	for name, edges := range map[string][]float64{
		"exp_double":   {709.782712893384, 709.7827128933841, -708.3964185322641, -745.1332191019411, -745.1332191019412},
		"cosh_double":  {710.4758600739439, -710.4758600739439},
		"sin_double":   {math.Pi, 0x1.6ac5b262ca1ffp+849},
		"lgamma_float": {-2.4570248, 4.0850034e+36},
		"j0_float":     {2.4048254, 30.634606},
		"acosh_float":  {1, 0.99999994},
	} {
		row, _ := catalog.Find(name)
		f, plan := row.Result, row.InputSpec().Plan()
		for _, edge := range edges {
			bits := softfloat.Convert(f, num.Double, num.RTE, math.Float64bits(edge))
			if !slices.ContainsFunc(plan.Directed, func(x op.Args) bool { return x[0] == bits || name == "sin_double" && f.Abs(x[0]) == bits }) {
				t.Errorf("%s is never given %g", name, edge)
			}
		}
	}
}
