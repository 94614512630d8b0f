package result

import (
	"slices"

	"github.com/bitexact/bitexact/internal/usertext"
)

// Advisories groups the results' advisories as Findings groups failures: those of one op
// (or one test, if it has no op) with one text belong together. Each has the status Advised,
// with its text as the reason and its count as the mismatches.
func Advisories(results []Result) []Finding {
	var advised []Result
	for _, r := range results {
		for _, a := range r.Advisories {
			advised = append(advised, Result{
				ID: r.ID, Status: Advised, Op: r.Op, Inputs: r.Inputs, Replay: r.Replay,
				Reason: a.Text, Mismatches: a.Count, Examples: a.Examples,
			})
		}
	}
	return Findings(advised)
}

// AdvisoriesByText puts together the Advisories that have one text, as a cause does findings.
func AdvisoriesByText(results []Result) [][]Finding {
	return group(Advisories(results), func(f Finding) []key { return []key{{reason: f.Reason}} })
}

// CountAdvised counts the kernels that have advisories.
func CountAdvised(results []Result) int {
	return len(Where(results, func(r Result) bool { return len(r.Advisories) > 0 }))
}

// Strictly returns a result with its advisories counted as failures. A kernel is then not checked if
// the bits of an approximate instruction decide whether there is one, for more than 1 input in 100.
func Strictly(r Result) Result {
	open := r.Unchecked[Approximate]
	if open > r.Inputs/100 && len(r.Advisories) == 0 && r.Status == Pass {
		r.MarkNotChecked("the hardware's own bits decide whether there is an advisory for " +
			usertext.Plural(open, "input"))
	}
	if len(r.Advisories) == 0 || r.Status != Pass && r.Status != Fail {
		return r
	}
	reasons, traits := []string{r.detail()}, slices.Clone(r.Traits)
	for i := range traits {
		traits[i].AdvisoriesAside = true
	}
	r.SetTraits(traits)
	for _, a := range r.Advisories {
		reasons = append(reasons, a.Text)
		r.Mismatches += a.Count
		r.Examples = slices.Concat(r.Examples, a.Examples)
	}
	WorstFirst(r.Examples)
	r.Status, r.Reason, r.ReasonKind, r.Detail, r.Advisories = Fail, join("; ", reasons...), "", "", nil
	return r
}
