package page

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/result"
)

// grid has a row for each source type of the conversions, and a column for each destination.
type grid struct {
	Types []string
	Rows  [][]gridCell
}

type gridCell struct {
	Pair string // as conversion returns it
	result.Counts
}

// conversion returns "float to int" and the like for the result of a conversion, and "" for any other.
func conversion(r result.Result) string {
	row, ok := catalog.Find(r.Function())
	if !ok || row.Key.ReLU || row.Key.Mode == num.TiesAway {
		return ""
	}
	if key := row.Key; key.Function == "convert" || key.Function == "implicit" {
		return fmt.Sprint(key.Type, " to ", key.To)
	}
	return ""
}

// newGrid returns nil if no result is of a conversion.
func newGrid(results []result.Result) *grid {
	byPair, seen := result.Split(results, conversion), map[string]bool{}
	for pair := range byPair {
		if source, destination, ok := strings.Cut(pair, " to "); ok {
			seen[source], seen[destination] = true, true
		}
	}
	if len(seen) == 0 {
		return nil
	}
	g := &grid{}
	for _, t := range num.Types {
		g.Types = append(g.Types, fmt.Sprint(t))
		delete(seen, fmt.Sprint(t))
	}
	g.Types = append(g.Types, slices.Sorted(maps.Keys(seen))...)
	for _, source := range g.Types {
		var row []gridCell
		for _, destination := range g.Types {
			pair := source + " to " + destination
			row = append(row, gridCell{pair, result.Count(byPair[pair])})
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

// Class is the cell's colour: that of the worst of its results.
func (c gridCell) Class() string {
	switch {
	case c.Failed() > 0:
		return "fail"
	case c.Unchecked() > 0:
		return "missing"
	case c.Passed() > 0:
		return "pass"
	case c.Skipped() > 0:
		return "skip"
	}
	return "none"
}
