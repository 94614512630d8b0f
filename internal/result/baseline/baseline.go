// Package baseline reads, applies and updates a list of known failures, in
// deqp-runner's form: name,Status, with # comments.
package baseline

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
)

// Baseline is a list of known failures. The nil Baseline expects none.
type Baseline struct {
	lines   []line
	expects map[result.ID]Status
}

// line is a line of the file as it was read. A comment has no id.
type line struct {
	text string
	id   result.ID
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

// Mark sets a result's Known and Fixed. A failure of another kind than the listed
// one is not known, and no baseline excuses a missing result.
func (b *Baseline) Mark(r result.Result) result.Result {
	expected, listed := b.Expects(r.ID)
	r.Fixed = listed && r.Status == result.Pass && expected != Flake
	r.Known = listed && !r.Status.OK() && r.Status != result.Missing &&
		(expected == plain[r.Status] || expected == Flake || expected == ExpectedFail || r.Status == result.Flaky)
	return r
}

// MarkAll is Mark for every result, in place.
func (b *Baseline) MarkAll(results []result.Result) {
	for i, r := range results {
		results[i] = b.Mark(r)
	}
}

// Update returns the text of a baseline under which the results are no news. It
// keeps the comments, and the entries of kernels that did not run.
func (b *Baseline) Update(results []result.Result) string {
	news := map[result.ID]result.Result{}
	for _, r := range results {
		if b.Mark(r).News() && r.Status != result.Missing {
			news[r.ID] = r
		}
	}
	var text strings.Builder
	// write writes the entry for a new failure, once, and nothing for a fix.
	written := map[result.ID]bool{}
	write := func(r result.Result, comment string) {
		if r.Status != result.Pass && !written[r.ID] {
			text.WriteString(Name(r.ID) + "," + string(plain[r.Status]) + comment + "\n")
		}
		written[r.ID] = true
	}
	for _, l := range b.lines {
		if r, ok := news[l.id]; ok {
			write(r, trailingComment.FindString(l.text))
		} else {
			text.WriteString(l.text + "\n")
		}
	}
	for _, r := range results {
		if _, ok := news[r.ID]; ok {
			write(r, "")
		}
	}
	return text.String()
}

// ReadOrNew is Read, but for a file that does not exist yet it returns an empty baseline.
func ReadOrNew(path string) (*Baseline, error) {
	b, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Parse("# Known failures, for bitexact run --baseline\n")
	}
	return b, err
}

// Write brings the baseline at path up to date with the results, or creates it.
func Write(path string, results []result.Result) error {
	b, err := ReadOrNew(path)
	if err != nil {
		return err
	}
	return result.WriteFile(path, []byte(b.Update(results)))
}
