package result

import (
	"cmp"
	"math/rand/v2"
	"testing"
)

func TestWhereEachChangeIsListed(t *testing.T) {
	wrong := func(n uint64) Result { return Result{Status: Fail, Inputs: 100, Mismatches: n, MaxULP: 2} }
	pass, skip := Result{Status: Pass, Inputs: 100}, Result{Status: Skip}
	missing, absent := Result{Status: Missing}, Result{}
	crash, unbuilt, lacking := Result{Status: Crash}, Result{Status: Error}, Result{Status: Error, Blame: BlameTool}
	stray, further, flaky := wrong(10), wrong(10), wrong(10)
	stray.Stray, further.MaxULP, flaky.Status = true, 3, Flaky
	loosened, advised, moreAdvised, fewer, unchecked, nan := pass, pass, pass, pass, pass, wrong(10)
	advised.Advisories = []Advisory{{Text: "should", Count: 1}}
	moreAdvised.Advisories = []Advisory{{Text: "should", Count: 2}}
	loosened.Loosened, fewer.Inputs, unchecked.Unchecked, nan.Nonfinite = true, 99, Unchecked{Undecided: 1}, 10
	advisedNaN := advised
	advisedNaN.Nonfinite = 1
	erring := func(r Result, ulp, bound float64) Result {
		r.Worst = &Worst{ULP: ulp, Bound: bound}
		return r
	}
	for want, pairs := range map[string][][2]Result{
		"regressions": {
			{pass, wrong(1)}, {pass, skip}, {pass, missing}, {pass, absent}, {pass, lacking},
			{wrong(10), crash}, {wrong(10), unbuilt}, {wrong(10), {Status: Timeout}}, {wrong(10), wrong(11)}, {wrong(10), stray}, {wrong(10), further},
			{wrong(10), missing}, {wrong(10), lacking}, {wrong(10), {Status: Flaky}}, {flaky, wrong(10)}, {crash, unbuilt}, {unbuilt, crash},
			{absent, crash}, {absent, missing}, {skip, lacking}, {lacking, wrong(1)},
			{pass, advised}, {advised, moreAdvised}, {erring(advised, 1.4, 1), erring(advised, 3e46, 1)},
			{erring(pass, 1.4, 0), erring(pass, 3e46, 0)}, {wrong(10), nan}, {advised, advisedNaN},
		},
		"fixes":   {{wrong(1), pass}, {crash, advised}},
		"changed": {{wrong(10), wrong(9)}, {crash, stray}, {wrong(10), flaky}},
		"reduced": {
			{wrong(1), skip}, {wrong(1), absent}, {wrong(1), loosened}, {pass, loosened},
			{pass, fewer}, {wrong(1), fewer}, {pass, unchecked},
		},
		"added":   {{skip, pass}, {lacking, pass}},
		"advised": {{moreAdvised, advised}, {advised, pass}},
		"errors":  {{erring(pass, 1, 4), erring(pass, 4, 4)}, {erring(pass, 1, 0), erring(pass, 2, 0)}},
		"": {
			{pass, pass}, {stray, stray}, {stray, wrong(10)}, {lacking, lacking}, {loosened, loosened},
			{skip, absent}, {fewer, pass}, {nan, further},
		},
	} {
		for _, p := range pairs {
			d, got := Compare(&Report{Results: p[:1]}, &Report{Results: p[1:]}), ""
			for name, list := range map[string][]Change{
				"regressions": d.Regressions, "fixes": d.Fixes, "changed": d.Changed, "reduced": d.Reduced,
				"added": d.Added, "advised": d.Advised, "errors": d.Errors,
			} {
				if len(list) > 0 {
					got += name
				}
			}
			if got != want {
				t.Errorf("%+v\nto %+v\nis among %q, want %q", p[0], p[1], got, want)
			}
		}
	}
}

func TestARaisedBoundInAManifestIsNoFix(t *testing.T) {
	run := func(bound float64, status Status) *Report {
		worst := &Worst{ULP: 3, Bound: cmp.Or(bound, 4)}
		r := &Report{Results: []Result{{ID: "s/t/k", Status: status, Inputs: 9, Worst: worst}}}
		if bound != 0 {
			r.Archives = []Archive{{Name: "s", Bounds: map[string]float64{"t": bound}}}
		}
		return r
	}
	for _, c := range []struct {
		was, is   *Report
		regressed bool
	}{
		{run(2, Fail), run(3, Pass), true}, {run(0, Pass), run(5, Pass), true}, {run(3, Pass), run(0, Pass), true},
		{run(5, Pass), run(3, Pass), false}, {run(0, Pass), run(4, Pass), false}, {run(5, Pass), run(0, Pass), false},
	} {
		if d := Compare(c.was, c.is); d.Regressed() != c.regressed || d.Fixes != nil {
			t.Errorf("from %v to %v: %+v", c.was.Archives, c.is.Archives, d)
		}
	}
}

func TestAnotherSeedIsWorseOnlyBeyondChance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(share float64) Severity {
		s := Severity{Sample: Sample{Seed: random.Uint64()}, Status: Fail, Inputs: 5000, Wrong: 1, ULP: random.Float64()}
		for range s.Inputs - 1 {
			if random.Float64() < share {
				s.Wrong++
			}
		}
		return s
	}
	for _, shares := range [][2]float64{{0.0005, 0.02}, {0.1, 0.2}, {0.5, 0.75}, {0.95, 1}} {
		for range 50 {
			was := draw(shares[0])
			if why := draw(shares[0]).Worse(was); why != "" {
				t.Errorf("the same fault is worse: %s", why)
			}
			if is := draw(shares[1]); is.Worse(was) == "" {
				t.Errorf("%d wrong is no worse than %d", is.Wrong, was.Wrong)
			}
		}
	}
}
