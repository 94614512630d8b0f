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
	// Nonfinite is as in Result.
	Nonfinite uint64
}

// Severity measures a result that came of these inputs.
func (s Sample) Severity(r Result) Severity {
	ulp := r.MaxULP
	if r.Worst != nil {
		ulp = max(ulp, r.Worst.ULP)
	}
	return Severity{s, r.Status, r.Stray, r.Mismatches, r.Inputs, ulp, r.Nonfinite}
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
	case s.moreNonfinite(was):
		return "more results are wrong by a NaN or an infinity"
	case s.further(was) && was.ULP > 0 && (was.Nonfinite < was.Wrong || s.Nonfinite >= was.Nonfinite):
		return s.offBy(was) // unless only NaNs were wrong, and they have become numbers
	}
	return ""
}

func (s Severity) offBy(was Severity) string {
	return fmt.Sprintf("off by %s ulp, up from %s", FormatULP(s.ULP), FormatULP(was.ULP))
}

// errorScatter is how many times larger a fault's worst error can be on other inputs.
// It may lie beside a zero of the function.
const errorScatter = 1 << 16

// further reports whether the worst error has grown. A deeper level may find one of any size.
func (s Severity) further(was Severity) bool {
	if s.Sample == was.Sample {
		return s.ULP > was.ULP
	}
	return !lighter(was.Level, s.Level) && s.ULP > errorScatter*max(was.ULP, 1)
}

// moreNonfinite reports whether more results are wrong by more than any count of ulp.
func (s Severity) moreNonfinite(was Severity) bool {
	switch {
	case s.Nonfinite == 0:
		return false
	case !countsNonfinite(was.Version): // but that release's finite errors show if they have gone
		return s.Nonfinite >= s.Wrong && s.Level == was.Level && was.ULP > 2*s.ULP+1 && !was.moreWrong(s)
	case s.sameInputs(was):
		return s.Nonfinite > was.Nonfinite
	case s.Level != was.Level:
		return was.Nonfinite == 0 && (lighter(s.Level, was.Level) || s.Nonfinite > s.Wrong/2)
	}
	return grewBeyondChance(was.Nonfinite, was.Inputs, s.Nonfinite, s.Inputs)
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

// share is the part of some inputs that a count stands for.
func share(count, of uint64) float64 { return min(1, float64(count)/float64(max(of, 1))) }

// moreWrong compares counts where the inputs are the same, and shares where they are not.
func (s Severity) moreWrong(was Severity) bool {
	switch {
	case s.sameInputs(was):
		return s.Wrong > was.Wrong
	case s.Level != was.Level:
		// The levels mix edge values and random ones so differently that one fault has unlike shares in them.
		return share(was.Wrong, was.Inputs) <= 0.5 && share(s.Wrong, s.Inputs) >= 0.9
	}
	return grewBeyondChance(was.Wrong, was.Inputs, s.Wrong, s.Inputs)
}

// grewBeyondChance compares the shares that two counts have of their inputs. Another seed moves a share by chance.
// Five standard errors allow for that, and a quarter more for inputs that are not independent.
func grewBeyondChance(was, wasOf, is, isOf uint64) bool {
	before, now := share(was, wasOf), share(is, isOf)
	m, n := float64(max(wasOf, 1)), float64(max(isOf, 1))
	pooled := (before*m + now*n) / (m + n)
	return now-before > 5*math.Sqrt(pooled*(1-pooled)*(1/m+1/n))+min(before, 1-before)/4
}

// FarFewer reports whether a count of checked inputs has fallen by more than another seed explains,
// or the search around a kernel's worst inputs.
func FarFewer(is, was uint64) bool { return float64(is) < 0.9*float64(was)-5*math.Sqrt(float64(was)) }
