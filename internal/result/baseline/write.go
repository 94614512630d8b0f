package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bitexact/bitexact/internal/result"
)

// Update returns the text of a baseline under which a report's checked kernels are no news, and
// any worse failure is. It keeps the comments, the entries of kernels that were not checked, and
// each pattern until all of its kernels pass.
func (b *Baseline) Update(report *result.Report) string {
	results := map[result.ID]result.Result{}
	for _, r := range report.Results {
		results[r.ID] = r
	}
	var text strings.Builder
	written := map[result.ID]bool{}
	write := func(l line) {
		if !written[l.id] {
			text.WriteString(b.entry(l, report.Sample(), results[l.id]))
		}
		written[l.id] = true
	}
	retired, _ := b.Unused(report)
	for _, l := range b.lines {
		if l.id != "" {
			write(l)
		} else if !l.record && !slices.Contains(retired, l.pattern) {
			text.WriteString(l.text + "\n")
		}
	}
	for _, r := range report.Results {
		if r.Failed() && (b.patternOf(r.ID) == nil || !b.Mark(report.Sample(), r).Known) {
			write(line{id: r.ID})
		}
	}
	return text.String() + b.coverage.update(report)
}

// entry returns a kernel's line as a result leaves it, and then its records.
func (b *Baseline) entry(l line, sample result.Sample, r result.Result) string {
	r = b.Mark(sample, r)
	records := b.recordsOf(l.id)
	switch status := plain[r.Status]; {
	case r.Fixed:
		if p := b.longestMatch(l.id); p != nil && p.status != Pass { // which would hide the failure if it came back
			return Name(l.id) + "," + string(Pass) + trailingComment.FindString(l.text) + "\n"
		}
		return ""
	case lost(r):
		records = nil // with them, the skip would stay news
	case !r.Failed():
	case r.Known && r.Status == result.Flaky && (len(records) > 0 || b.expects[l.id] != Flake):
		// This run tells no more than the entry.
	default:
		if status != b.expects[l.id] {
			l.text = Name(l.id) + "," + string(status) + trailingComment.FindString(l.text)
		}
		records = slices.DeleteFunc(records, func(s result.Severity) bool {
			return s.Level == sample.Level || s.Status != r.Status
		})
		records = append(records, sample.Severity(r))
		slices.SortStableFunc(records, func(a, b result.Severity) int { return cmp.Compare(a.Level, b.Level) })
	}
	text := l.text + "\n"
	for _, record := range records {
		text += formatRecord(l.id, record)
	}
	return text
}

const heading = "# Known failures, for bitexact run --baseline"

// ReadOrNew is Read, but for a file that does not exist yet it returns an empty baseline.
func ReadOrNew(path string) (*Baseline, error) {
	b, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Parse(heading + "\n")
	}
	return b, err
}

// CheckWritable returns an error if Write could not write a file, or would change one that is no baseline.
func CheckWritable(path string) error {
	if err := result.CheckWritable(path); err != nil {
		return err
	}
	b, err := ReadOrNew(path)
	if err != nil {
		return err
	}
	// A header, a script or a page of headings reads as nothing but comments.
	ours := func(l line) bool { return l.id != "" || l.pattern != "" || l.record || l.text == heading }
	named := slices.Contains([]string{"", ".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(path)))
	if len(b.lines) > 0 && !named && !slices.ContainsFunc(b.lines, ours) {
		return fmt.Errorf("%s is there already, and is no baseline", path)
	}
	return nil
}

// Write brings the baseline at path up to date with a report, or creates it.
// Shards and suites that end at once take turns.
func Write(path string, report *result.Report) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// The file is replaced whole, so the lock is on its folder. A cluster's file system may have no locks.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		defer dir.Close()
		_ = unix.Flock(int(dir.Fd()), unix.LOCK_EX)
	}
	b, err := ReadOrNew(path)
	if err != nil {
		return err
	}
	return result.WriteFile(path, []byte(b.Update(report)))
}
