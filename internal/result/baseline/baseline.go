// Package baseline reads, applies and updates a list of known failures, in
// deqp-runner's form: name,Status, with # comments. Comments of a set form record
// how each kernel failed, so that a worse failure is news.
package baseline

import (
	"slices"

	"github.com/bitexact/bitexact/internal/result"
)

// Baseline is a list of known failures. The nil Baseline expects none.
type Baseline struct {
	lines   []line
	expects map[result.ID]Status
	// records says how kernels failed, at each level that they were run at. An entry may have none.
	records map[result.ID][]result.Severity
}

// line is a line of the file as it was read. A comment has no id.
type line struct {
	text   string
	id     result.ID
	record bool
}

// Expects returns the failure that the baseline lists for a kernel, if it lists one.
func (b *Baseline) Expects(id result.ID) (Status, bool) {
	if b == nil {
		return "", false
	}
	status, ok := b.expects[id]
	return status, ok && status != Pass
}

// Len counts the failures that the baseline lists.
func (b *Baseline) Len() int {
	n := 0
	for _, status := range b.expects {
		if status != Pass {
			n++
		}
	}
	return n
}

// Mark sets the Known and Fixed of a result that came of a sample of inputs.
func (b *Baseline) Mark(sample result.Sample, r result.Result) result.Result {
	expected, listed := b.Expects(r.ID)
	r.Fixed = listed && r.Status == result.Pass && expected != Flake
	r.Known = listed && r.Failed() && b.Departure(sample, r) == ""
	return r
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
	record := records[max(0, slices.IndexFunc(records, func(s result.Severity) bool { return s.Level == sample.Level }))]
	if r.Status != record.Status && r.Status != result.Flaky {
		return "recorded as " + string(record.Status)
	}
	return sample.Severity(r).Worse(record)
}

// recordsOf leaves out the records that an edit of their entry has outdated.
func (b *Baseline) recordsOf(id result.ID) []result.Severity {
	return slices.DeleteFunc(slices.Clone(b.records[id]), func(s result.Severity) bool { return plain[s.Status] != b.expects[id] })
}
