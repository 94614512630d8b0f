package judge

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

func measure(t *testing.T, env Env, calls ...[]string) (r result.Result) {
	var all Errors
	for _, words := range calls {
		var one Errors
		rule, c := call(t, env, words...)
		one.Add(rule, c, rule.Check(c))
		all.Merge(&one)
	}
	all.Report(&r, true)
	if _, err := json.Marshal(r); err != nil {
		t.Error(err)
	}
	return r
}

func TestWorstCountsFromTheExactValueAndMaxULPFromTheReference(t *testing.T) {
	r := measure(t, Env{Dialect: dialect.OpenCL}, []string{"div_rte_float", "-8", "2", "-4"},
		[]string{"div_rte_float", "1", "3", "0x3eaaaaad"}, []string{"div_rte_float", "1", "0", "nan"})
	if w := r.Worst; r.MaxULP != 2 || math.Abs(w.ULP-7.0/3) > 1e-6 || w.Bound != 2.5 || w.Args[1].Value != "3" ||
		w.Want.Bits != "0x3eaaaaab" || len(w.Curve) != 2 || w.Curve[0][0] != -8 {
		t.Errorf("%+v, %+v", r, w)
	}
}

func TestAnErrorWithABoundOutranksOneWithout(t *testing.T) {
	r := measure(t, Env{Dialect: dialect.PTX}, []string{"sin_approx_float", "1000", "0"},
		[]string{"sin_approx_float", "1", "0x3f576aa5"})
	if r.Worst.Args[0].Value != "1" || r.Worst.Curve[1][2] != 0 {
		t.Errorf("%+v", r.Worst)
	}
}

func TestHugeErrorsCanBeWritten(t *testing.T) {
	r := measure(t, Env{Dialect: dialect.OpenCL}, []string{"exp_double", "-1e300", "inf"},
		[]string{"atan_double", "-inf", "1e308"}, []string{"exp_double", "1e308", "0"})
	if r.Worst.ULP < 1e300 {
		t.Errorf("%+v", r.Worst)
	}
}

func TestALooserBoundIsMarked(t *testing.T) {
	for bound, want := range map[float64]bool{0: false, 4: false, 4.5: true} {
		if r := measure(t, Env{Dialect: dialect.OpenCL, MaxULP: bound},
			[]string{"sin_float", "1", "0x3f576aa4"}); r.Loosened != want {
			t.Errorf("with the bound %g, loosened is %v", bound, r.Loosened)
		}
	}
}
