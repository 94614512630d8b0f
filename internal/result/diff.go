package result

import (
	"cmp"
	"slices"
)

// Change is a kernel's results in two reports. Where a report has none, the status is empty.
type Change struct {
	ID       ID
	Old, New Result
	// Why says what is worse, where the statuses do not.
	Why string
}

// Diff is how a report differs from an older one. Each list is in the order of its ids.
type Diff struct {
	Settings []Difference
	// Regressions passed and do not now, or fail anew, or fail worse, or have lost their result.
	Regressions []Change
	// Fixes pass now, and failed before.
	Fixes []Change
	// Changed fail in both, in different ways, and no worse now.
	Changed []Change
	// Dropped failed before, and are not put to the same test now.
	Dropped []Change
	// Added pass now, and did not run before.
	Added []Change
	// Advised pass in both, with other advisories.
	Advised []Change
	// Errors pass in both on the same inputs, with another worst error.
	Errors []Change
	// Ignored lists the entry points that only the new report ignores.
	Ignored []string
}

// Compare finds what changed from one report to another.
func Compare(older, newer *Report) Diff {
	d := Diff{Settings: Differences(older.Run, newer.Run)}
	for _, c := range pair(older.Results, newer.Results) {
		was, is := older.Sample().Severity(c.Old), newer.Sample().Severity(c.New)
		if list := d.listFor(&c, was, is); list != nil {
			*list = append(*list, c)
		}
		if was.Status == Pass && is.Status == Pass && is.sameInputs(was) &&
			c.Old.Worst != nil && c.New.Worst != nil && c.Old.Worst.ULP != c.New.Worst.ULP {
			d.Errors = append(d.Errors, c)
		}
	}
	d.Ignored = slices.DeleteFunc(slices.Clone(newer.Ignored), func(entry string) bool {
		_, before := slices.BinarySearch(older.Ignored, entry)
		return before
	})
	return d
}

// listFor returns the list that a change belongs in, or nil if it is none.
func (d *Diff) listFor(c *Change, was, is Severity) *[]Change {
	loosened := c.New.Loosened && !c.Old.Loosened
	switch {
	case c.Old.Failed() && c.New.Failed():
		if c.Why = is.Worse(was); c.Why != "" {
			return &d.Regressions
		}
		if is.Status != was.Status || is.Sample == was.Sample && is.Wrong != was.Wrong {
			return &d.Changed
		}
	case c.New.Failed(), was.Status == Pass && (is.Status != Pass || loosened), c.New.Incomplete() && is.Status != was.Status:
		return &d.Regressions
	case c.Old.Failed() && is.Status == Pass && !loosened:
		return &d.Fixes
	case c.Old.Failed():
		return &d.Dropped
	case is.Status == Pass && was.Status != Pass:
		return &d.Added
	case is.Status == Pass && !slices.EqualFunc(c.Old.Advisories, c.New.Advisories, func(a, b Advisory) bool {
		return a.Text == b.Text && (a.Count == b.Count || !is.sameInputs(was))
	}):
		return &d.Advised
	}
	return nil
}

func pair(older, newer []Result) []Change {
	var changes []Change
	index := map[ID]int{}
	for _, r := range older {
		index[r.ID] = len(changes)
		changes = append(changes, Change{ID: r.ID, Old: r})
	}
	for _, r := range newer {
		if i, ok := index[r.ID]; ok {
			changes[i].New = r
		} else {
			changes = append(changes, Change{ID: r.ID, New: r})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.ID, b.ID) })
	return changes
}
