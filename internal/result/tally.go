package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/usertext"
)

// Core stands in for the extension of kernels that need none.
const Core = "core"

// Counts is how many kernels have each status, as it is shown.
type Counts map[Status]int

// Count counts results by status.
func Count(results []Result) Counts {
	counts := Counts{}
	for _, r := range results {
		counts[r.Shown()]++
	}
	return counts
}

// Passed counts the passes.
func (c Counts) Passed() int { return c[Pass] }

// Skipped counts the skips.
func (c Counts) Skipped() int { return c[Skip] }

// Failed counts the kernels that show a fault.
func (c Counts) Failed() int { return c[Fail] + c[Crash] + c[Timeout] + c[Error] + c[Flaky] }

// Unchecked counts the kernels that should have been checked, and were not.
func (c Counts) Unchecked() int { return c[Missing] + c[NotChecked] }

// String lists the statuses that occur, such as "40 pass, 2 fail".
func (c Counts) String() string {
	var parts []string
	for _, status := range append(slices.Clip(Statuses), NotChecked) {
		if c[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", c[status], status))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// Row is the counts of one suite or extension.
type Row struct {
	Name string
	Counts
}

// BySuite counts the kernels of each suite, sorted by name.
func BySuite(results []Result) []Row {
	return rows(results, func(r Result) []string { return []string{r.ID.Suite()} })
}

// ByExtension counts the kernels that need each extension, Core first. A kernel
// that needs two is in both rows.
func ByExtension(results []Result) []Row {
	all := rows(results, Extensions)
	return toFront(all, slices.IndexFunc(all, func(r Row) bool { return r.Name == Core }))
}

// Extensions names the rows of ByExtension that count a result.
func Extensions(r Result) []string {
	if len(r.Requires) == 0 {
		return []string{Core}
	}
	return Strings(r.Requires)
}

func rows(results []Result, namesOf func(Result) []string) []Row {
	byName := map[string]Counts{}
	for _, r := range results {
		for _, name := range namesOf(r) {
			if byName[name] == nil {
				byName[name] = Counts{}
			}
			byName[name][r.Shown()]++
		}
	}
	return Map(slices.Sorted(maps.Keys(byName)), func(name string) Row { return Row{name, byName[name]} })
}

// Tests counts tests, where Counts counts kernels.
type Tests struct {
	Ran     int // with a kernel that was not skipped
	Passed  int // of those, the ones whose kernels all passed or were skipped
	Skipped int // with every kernel skipped
}

// CountTests counts the tests that results belong to.
func CountTests(results []Result) Tests {
	var tests Tests
	for _, test := range rows(results, func(r Result) []string { return []string{r.ID.Test()} }) {
		switch {
		case test.Failed()+test.Unchecked() > 0:
			tests.Ran++
		case test.Passed() > 0:
			tests.Ran++
			tests.Passed++
		default:
			tests.Skipped++
		}
	}
	return tests
}

// String is the line that ends a run.
func (t Tests) String() string { return fmt.Sprintf("PASSED %d of %d tests", t.Passed, t.Ran) }

// Inputs adds up the inputs checked.
func Inputs(results []Result) uint64 { return sum(results, func(r Result) uint64 { return r.Inputs }) }

// SkipGroup is the kernels that were skipped for one reason.
type SkipGroup struct {
	Cause   SkipCause
	Reason  string
	Kernels int
}

// String counts the kernels, and gives the reason.
func (g SkipGroup) String() string { return usertext.Plural(g.Kernels, "kernel") + ": " + g.Reason }

// Skips groups the skips by reason, the commonest first.
func Skips(results []Result) []SkipGroup {
	kernels := map[SkipGroup]int{}
	for _, r := range results {
		if r.Status == Skip {
			kernels[SkipGroup{Cause: r.Skip, Reason: r.Reason}]++
		}
	}
	var skips []SkipGroup
	for skip, n := range kernels {
		skip.Kernels = n
		skips = append(skips, skip)
	}
	slices.SortFunc(skips, func(a, b SkipGroup) int {
		return cmp.Or(b.Kernels-a.Kernels, cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Cause, b.Cause))
	})
	return skips
}

// Paths says how the inputs were checked, unless all of them were read back.
func Paths(results []Result) string {
	digested := sum(results, func(r Result) uint64 { return r.Digested })
	if all := Inputs(results); digested > 0 {
		return fmt.Sprintf("%d checked, %d of them by digests on the device and %d on the host", all, digested,
			all-digested)
	}
	return ""
}

// DigestNotes lists what went wrong with digests, each with the number of its kernels.
func DigestNotes(results []Result) []string {
	noted := Where(results, func(r Result) bool { return r.DigestNote != "" })
	byNote := Split(noted, func(r Result) string { return r.DigestNote })
	return Map(slices.Sorted(maps.Keys(byNote)), func(note string) string {
		return usertext.Plural(len(byNote[note]), "kernel") + ": " + note
	})
}
