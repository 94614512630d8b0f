// Package baseline reads, applies and updates a list of known failures, in
// deqp-runner's form: name,Status, with # comments. Comments of a set form record
// how each kernel failed, so that a worse failure is news, and what was checked, so that
// checking less is news too. A name with a * is a pattern.
package baseline

import (
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
)

// Baseline is a list of known failures. The nil Baseline expects none.
type Baseline struct {
	lines   []line
	expects map[result.ID]Status
	// patterns has the longest first.
	patterns []*pattern
	// records says how kernels failed, at each level that they were run at. An entry may have none.
	records  map[result.ID][]result.Severity
	coverage coverage
}

// line is a line of the file as it was read. A comment has neither an id nor a pattern.
type line struct {
	text    string
	id      result.ID
	pattern string
	record  bool
}

// Expects returns the failure that the baseline lists for a kernel, by its id or by a pattern, if it lists one.
func (b *Baseline) Expects(id result.ID) (Status, bool) {
	if b == nil {
		return "", false
	}
	status, ok := b.expects[id]
	if p := b.patternOf(id); p != nil {
		status, ok = p.status, true
	}
	return status, ok && status != Pass
}

// Idle counts the kernels that are listed by their ids as failures, and that none of the results has checked.
func (b *Baseline) Idle(results []result.Result) int {
	idle := maps.Clone(b.expects)
	maps.DeleteFunc(idle, func(_ result.ID, status Status) bool { return status == Pass })
	for _, r := range results {
		if r.Status != result.Skip && !r.Incomplete() {
			delete(idle, r.ID)
		}
	}
	return len(idle)
}

// Mark sets the Known and Fixed of a result that came of a sample of inputs.
func (b *Baseline) Mark(sample result.Sample, r result.Result) result.Result {
	expected, listed := b.Expects(r.ID)
	r.Fixed = listed && r.Status == result.Pass && expected != Flake &&
		b.patternOf(r.ID) == nil && // a pattern takes in kernels that never failed
		!b.failsOnlyBeyond(sample.Level, r.ID)
	r.Known = listed && r.Failed() && b.Departure(sample, r) == ""
	return r
}

// failsOnlyBeyond reports whether a kernel's records are all of deeper levels, so that a pass at this one shows no fix.
func (b *Baseline) failsOnlyBeyond(level inputs.Level, id result.ID) bool {
	records, deeper := b.recordsOf(id), inputs.Levels[slices.Index(inputs.Levels, level)+1:]
	return len(records) > 0 && !slices.ContainsFunc(records, func(s result.Severity) bool {
		return !slices.Contains(deeper, s.Level)
	})
}

// Departure says how the failure of a listed kernel is not the expected one, or returns "".
func (b *Baseline) Departure(sample result.Sample, r result.Result) string {
	switch expected, _ := b.Expects(r.ID); {
	case r.Status == result.Flaky, expected == plain[r.Status], expected == ExpectedFail:
	case expected == Flake:
		return "listed as Flake, but it failed every time"
	default:
		return "listed as " + string(expected)
	}
	records := b.recordsOf(r.ID)
	if len(records) == 0 {
		return ""
	}
	atLevel := func(s result.Severity) bool { return s.Level == sample.Level }
	record := records[max(0, slices.IndexFunc(records, atLevel))]
	if r.Status != record.Status && r.Status != result.Flaky {
		return "recorded as " + string(record.Status)
	}
	return sample.Severity(r).Worse(record)
}

// recordsOf leaves out the records that an edit of their entry has outdated.
func (b *Baseline) recordsOf(id result.ID) []result.Severity {
	return slices.DeleteFunc(slices.Clone(b.records[id]), func(s result.Severity) bool {
		return plain[s.Status] != b.expects[id]
	})
}
