// Package report concludes, writes, reads, merges and compares reports.
package report

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/tally"
)

// New makes the report of a run: it sorts the results and reaches the verdict.
func New(run result.Run, results []result.Result) *result.Report {
	r := &result.Report{Format: result.Format, Run: run, Results: append([]result.Result{}, results...)}
	result.Sort(r.Results)
	r.Gaps = gaps(r)
	switch {
	case slices.ContainsFunc(r.Results, refutes):
		r.Verdict = result.NotConformant
	case len(r.Gaps) > 0:
		r.Verdict = result.Partial
	default:
		r.Verdict = result.Conformant
	}
	return r
}

// refutes reports whether a result shows a fault, however much else was left out.
func refutes(r result.Result) bool { return !r.Status.OK() && r.Status != result.Missing }

func gaps(r *result.Report) []string {
	var all []string
	if r.Filter != "" {
		all = append(all, "only the ids that match "+r.Filter+" were run")
	}
	counts := tally.Count(r.Results)
	if n := counts[result.Missing]; n > 0 {
		all = append(all, "no result for "+tally.Plural(n, "planned kernel"))
	}
	for _, skip := range tally.Skips(r.Results) {
		if skip.Cause == result.SkipUser {
			all = append(all, fmt.Sprintf("%s skipped by choice: %s", tally.Plural(skip.Kernels, "kernel"), skip.Reason))
		}
	}
	if counts.Passed()+counts.Failed() == 0 {
		all = append(all, "nothing was checked")
	}
	return all
}
