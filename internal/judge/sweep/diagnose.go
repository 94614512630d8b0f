package sweep

import (
	"fmt"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Call is one result of a kernel.
type Call struct {
	Args          inputs.Args
	Got, Want     uint64
	Lane, Variant int
	Unwritten     bool
}

// Common is what is true of every wrong result so far.
type Common struct {
	row      *op.Row
	width    int
	variants []manifest.Variant

	count      uint64
	first      Call
	traits     []trait
	lookalikes []*op.Row // other ops that give what the kernel gave, the nearest name first

	lanesDiffer, variantsDiffer, resultsDiffer bool
}

// enough is how many wrong results it takes for their likeness to be no accident.
const enough = 8

// newCommon starts the diagnosis of a kernel.
func newCommon(row *op.Row, width int, variants []manifest.Variant) *Common {
	c := &Common{row: row, width: width, variants: variants, traits: traitsOf(row)}
	alike := func(a, b num.Type) bool { return a.Size() == b.Size() && a.IsFloat() == b.IsFloat() }
	distance := map[*op.Row]int{}
	for _, other := range catalog.All() {
		if other != row && alike(other.Result, row.Result) && slices.EqualFunc(other.Args, row.Args, alike) {
			c.lookalikes, distance[other] = append(c.lookalikes, other), levenshtein.ComputeDistance(row.Name, other.Name)
		}
	}
	slices.SortStableFunc(c.lookalikes, func(a, b *op.Row) int { return distance[a] - distance[b] })
	return c
}

// Wrong takes a wrong result.
func (c *Common) Wrong(call Call) {
	if c.count++; c.count == 1 {
		c.first = call
	}
	c.lanesDiffer = c.lanesDiffer || call.Lane != c.first.Lane
	c.variantsDiffer = c.variantsDiffer || call.Variant != c.first.Variant
	c.resultsDiffer = c.resultsDiffer || call.Got != c.first.Got
	c.traits = slices.DeleteFunc(c.traits, func(t trait) bool { return !t.holds(call) })
	c.lookalikes = slices.DeleteFunc(c.lookalikes, func(other *op.Row) bool { return !specifies(other, call) || !gives(other, call) })
}

// HasLookalike reports whether Seen can still change the diagnosis. A nil Common has none.
func (c *Common) HasLookalike() bool { return c != nil && len(c.lookalikes) > 0 }

// Seen takes any result, right or wrong: an op that the kernel is said to match must give those too.
func (c *Common) Seen(call Call) {
	c.lookalikes = slices.DeleteFunc(c.lookalikes, func(other *op.Row) bool { return specifies(other, call) && !gives(other, call) })
}

func specifies(row *op.Row, c Call) bool {
	return row.Domain == nil || row.Domain(c.Args[0], c.Args[1], c.Args[2])
}

func gives(row *op.Row, c Call) bool {
	want := row.Ref(c.Args[0], c.Args[1], c.Args[2])
	return want == c.Got || row.Result.IsNaN(want) && row.Result.IsNaN(c.Got)
}

// Lines lists what holds, with only the most telling trait of each kind.
func (c *Common) Lines() []string {
	var lines []string
	said := map[kind]bool{}
	for _, t := range c.traits {
		if !said[t.kind] && !said[ofWriting] {
			lines, said[t.kind] = append(lines, t.text), true
		}
	}
	if !c.resultsDiffer && c.first.Got <= c.row.Result.Mask() && !said[ofWriting] && !said[ofResult] && (c.count >= enough || said[ofInput]) {
		lines = append(lines, "every wrong result is "+c.row.Result.Hex(c.first.Got))
	}
	if c.width > 1 && !c.lanesDiffer && c.count >= enough {
		lines = append(lines, fmt.Sprint("only lane ", c.first.Lane))
	}
	if len(c.variants) > 1 && !c.variantsDiffer && c.count >= enough {
		operands, _ := c.variants[c.first.Variant].MarshalText() // it has no error to return
		lines = append(lines, "only with the operands "+string(operands))
	}
	if len(c.lookalikes) > 0 {
		lines = append(lines, "matches "+c.lookalikes[0].Name)
	}
	return lines
}
