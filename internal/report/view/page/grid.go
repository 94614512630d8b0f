package page

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
)

// grid has a row for each source type of the conversions, and a column for each destination.
type grid struct {
	Types []num.Type
	Rows  [][]gridCell
}

type gridCell struct {
	Pair string // as conversion returns it
	result.Counts
}

var conversionOp = regexp.MustCompile(`^(?:convert|implicit)_([a-z]+)(?:_sat)?(?:_rt[ezpn])?_([a-z]+)$`)

// conversion returns "float to int" and the like for the result of a conversion, and "" for any other.
func conversion(r result.Result) string {
	_, test, _ := r.ID.Parts()
	if m := conversionOp.FindStringSubmatch(cmp.Or(r.Op, test)); m != nil {
		return m[2] + " to " + m[1]
	}
	return ""
}

// newGrid returns nil if no result is of a conversion.
func newGrid(results []result.Result) *grid {
	g, cells := &grid{Types: num.Types}, map[string]result.Counts{}
	for _, source := range g.Types {
		var row []gridCell
		for _, destination := range g.Types {
			cell := gridCell{fmt.Sprint(source, " to ", destination), result.Counts{}}
			cells[cell.Pair] = cell.Counts
			row = append(row, cell)
		}
		g.Rows = append(g.Rows, row)
	}
	for _, r := range results {
		if counts, ok := cells[conversion(r)]; ok {
			counts[r.Status]++
		}
	}
	if !slices.ContainsFunc(slices.Concat(g.Rows...), func(c gridCell) bool { return len(c.Counts) > 0 }) {
		return nil
	}
	return g
}

// Class is the cell's colour: that of the worst of its results.
func (c gridCell) Class() string {
	switch missing := c.Counts[result.Missing]; {
	case c.Failed() > missing:
		return "fail"
	case missing > 0:
		return "missing"
	case c.Passed() > 0:
		return "pass"
	case c.Skipped() > 0:
		return "skip"
	}
	return "none"
}
