package result

import (
	"cmp"
	"slices"
)

// Change is a kernel's results in two reports. Where a report has none, the status is empty.
type Change struct {
	ID       ID
	Old, New Result
}

// Diff is how a report differs from an older one. Each list is in the order of its ids.
type Diff struct {
	Settings []Difference
	// Regressions do not pass now, and were not known to fail before.
	Regressions []Change
	// Fixes pass now, and failed before.
	Fixes []Change
	// Changed fail in both, in different ways.
	Changed []Change
	// Dropped ran before, and do not now.
	Dropped []Change
	// Added pass now, and did not run before.
	Added []Change
}

// Compare finds what changed from one report to another.
func Compare(older, newer *Report) Diff {
	d := Diff{Settings: Differences(older.Run, newer.Run)}
	sameInputs := older.Seed == newer.Seed && older.Level == newer.Level
	for _, c := range pair(older.Results, newer.Results) {
		was, is := c.Old.Status, c.New.Status
		switch {
		case was == Pass && is == Missing, !failed(was) && failed(is):
			d.Regressions = append(d.Regressions, c)
		case failed(was) && is == Pass:
			d.Fixes = append(d.Fixes, c)
		case failed(was) && failed(is):
			if was != is || sameInputs && c.Old.Mismatches != c.New.Mismatches {
				d.Changed = append(d.Changed, c)
			}
		case ran(was) && !ran(is):
			d.Dropped = append(d.Dropped, c)
		case !ran(was) && ran(is):
			d.Added = append(d.Added, c)
		}
	}
	return d
}

func ran(s Status) bool    { return s != "" && s != Skip && s != Missing }
func failed(s Status) bool { return ran(s) && s != Pass }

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
