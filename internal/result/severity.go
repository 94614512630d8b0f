package result

import (
	"fmt"
	"math"

	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Sample names the inputs that a run gives each kernel.
type Sample struct {
	Level   inputs.Level
	Seed    uint64
	Version string // of bitexact
}

// Sample names the run's inputs.
func (run Run) Sample() Sample { return Sample{run.Level, run.Seed, run.Version} }

// Severity is how badly a kernel failed, and on which inputs.
type Severity struct {
	Sample
	Status        Status
	Stray         bool
	Wrong, Inputs uint64
	ULP           float64
}

// Severity measures a result that came of these inputs.
func (s Sample) Severity(r Result) Severity {
	ulp := r.MaxULP
	if r.Worst != nil {
		ulp = max(ulp, r.Worst.ULP)
	}
	return Severity{s, r.Status, r.Stray, r.Mismatches, r.Inputs, ulp}
}

// Worse says how a failure is worse than an earlier one of the same kernel, or returns "".
func (s Severity) Worse(was Severity) string {
	switch {
	case s.Status == was.Status || s.Status == Flaky:
	case was.Status == Flaky:
		return "it failed every time"
	case s.Status != Fail:
		return "it was " + was.Status.withArticle()
	default: // it runs to the end now
		return ""
	}
	switch {
	case s.Stray && !was.Stray:
		return "it now writes outside its outputs"
	case s.Status == Flaky && s.Wrong == 0 && !s.Stray && (was.Wrong > 0 || was.Stray):
		return "it now sometimes does not run to the end"
	case s.Status != Fail:
		return ""
	case s.moreWrong(was):
		return fmt.Sprintf("%d of %d wrong, up from %d of %d", s.Wrong, s.Inputs, was.Wrong, was.Inputs)
	case s.sameInputs(was) && was.ULP > 0 && s.ULP > was.ULP:
		return fmt.Sprintf("off by %s ulp, up from %s", FormatULP(s.ULP), FormatULP(was.ULP))
	}
	return ""
}

func (s Status) withArticle() string {
	if s == Error {
		return "an error"
	}
	return "a " + string(s)
}

func (s Severity) sameInputs(other Severity) bool {
	return s.Sample == other.Sample && s.Inputs == other.Inputs
}

// share is the part of the results that is wrong.
func (s Severity) share() float64 { return min(1, float64(s.Wrong)/float64(max(s.Inputs, 1))) }

// moreWrong compares counts where the inputs are the same, and shares where they are not.
func (s Severity) moreWrong(was Severity) bool {
	before, now := was.share(), s.share()
	switch {
	case s.sameInputs(was):
		return s.Wrong > was.Wrong
	case s.Level != was.Level:
		// The levels mix edge values and random ones so differently that one fault has unlike shares in them.
		return before <= 0.5 && now >= 0.9
	}
	// Another seed moves the share by chance. Five standard errors allow for that, and a
	// quarter more for inputs that are not independent.
	m, n := float64(max(was.Inputs, 1)), float64(max(s.Inputs, 1))
	pooled := (before*m + now*n) / (m + n)
	return now-before > 5*math.Sqrt(pooled*(1-pooled)*(1/m+1/n))+min(before, 1-before)/4
}
