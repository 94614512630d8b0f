package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

func summary(results ...result.Result) string {
	return Summary(result.NewReport(result.Run{Device: target.Device{Target: "sim"}}, results), false)
}

func withError(id result.ID, status result.Status, ulp, bound float64, arg string) result.Result {
	return result.Result{ID: id, Status: status, Worst: &result.Worst{ULP: ulp, Bound: bound, Args: []result.Value{{Value: arg}}}}
}

func TestEachFunctionHasALineForItsWorstErrorAboveTheFailures(t *testing.T) {
	got := summary(
		withError("math/sin/scalar", result.Pass, 1, 4, "1"), withError("math/sin/v4", result.Pass, 2.345, 4, "2"), withError("math/sin/v8", result.Pass, 2, 4, "3"),
		withError("math/lgamma/scalar", result.Pass, 1234.5, 0, "-2.5"), withError("math/tan/scalar", result.Pass, 5, 4, "9"),
		withError("math/exp/scalar", result.Pass, 1, 3, "4"), withError("mine/exp/scalar", result.Fail, 3.0001, 3, "5"))
	const want = `Worst errors:
  function  ulp     bound  input
  lgamma    1235    none   -2.5
  math/exp  1       3      4
  mine/exp  3.0001  3      5 (fails)
  sin       2.35    4      2
  tan       5       4      9 (over the bound)

Findings:

FAIL mine/exp/scalar
`
	if !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestManyAdvisoriesTakeFewLines(t *testing.T) {
	var results []result.Result
	for i := range 200 {
		results = append(results, result.Result{
			ID: result.NewID("s", fmt.Sprintf("op%03d", i/2), fmt.Sprint("v", i%2)), Status: result.Pass, Inputs: 9,
			Advisories: []result.Advisory{{Text: "NaN should give 0", Count: 3, Examples: []result.Mismatch{{Index: 7}}}},
		})
	}
	results[199].Advisories[0].Text = "a rare one"
	got := summary(results...)
	for _, want := range []string{
		"ADVISORY s/op000 (2 kernels: v0, v1)\n  v0: on 3 of 9 inputs: NaN should give 0\n    input 7", "s/op041 and 58 more",
		"ADVISORY s/op099/v1\n  on 3 of 9 inputs: a rare one", "PASSED 100 of 100", "Advisories: on 200 kernels",
	} {
		if !strings.Contains(got, want) || strings.Count(got, "\n") > 40 {
			t.Errorf("want %q, and few lines:\n%s", want, got)
		}
	}
}

func TestWhatTheToolLacksIsNotCalledAFailure(t *testing.T) {
	got := summary(result.Result{ID: "s/t/k", Status: result.Error, Blame: result.BlameTool, Reason: "sim lacks mma"})
	want := regexp.MustCompile(`(?s)^NOT CHECKED s/t/k\n  not checked: sim lacks mma.*core +\| +0 \| +0 \| +0 \| +1 \|.*PASSED 0 of 1 tests\nKernels: 1 not checked`)
	if !want.MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}

func TestNothingBuriesTheCausesUnlessDetailsAreAskedFor(t *testing.T) {
	intel, err := result.ReadReport("../result/testdata/intel.json")
	if err != nil {
		t.Fatal(err)
	}
	results := intel.Results
	for i := range 100 {
		r := withError(result.NewID("s", fmt.Sprint("f", i), "scalar"), result.Pass, 1, 4, "1")
		r.Advisories = []result.Advisory{{Text: fmt.Sprint("should ", i), Count: 1}}
		results = append(results, r)
	}
	r := result.NewReport(intel.Run, results)
	brief, full := Summary(r, false), Summary(r, true)
	if lines := strings.Count(brief, "\n"); lines > 30 || strings.Count(brief, "\nFAIL ") != 7 || !strings.Contains(brief, r.Causes[6].String()+"\n\nPASSED") {
		t.Errorf("%d lines:\n%s", lines, brief)
	}
	for text, n := range map[string]int{"\n  f99 ": 1, "should 99": 1, "fails when built alone too": 15, "passes when built alone:": 4, "7 causes:": 1} {
		if got := strings.Count(full, text); got < n {
			t.Errorf("the details have %q %d times, not %d", text, got, n)
		}
	}
	if passes := summary(results[len(intel.Results):]...); !strings.Contains(passes, "\n  f99 ") || !strings.Contains(passes, "should 99") {
		t.Errorf("with no cause to bury:\n%s", passes)
	}
}

func TestAFewFailuresComeWithTheirLogsAndReplayLines(t *testing.T) {
	got := summary(result.Result{ID: "s/t/k", Status: result.Error, Reason: "does not build", Log: "k.cl:3:5: error: no foo\n  foo();", Replay: "bitexact run s"})
	for _, want := range []string{"  |   foo();", "replay: bitexact run s", "1 cause:\nERROR t: does not build. error: no foo ["} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
