package stated

import (
	"fmt"
	"slices"
	"strings"
)

// laneCall is what a reference knows: one lane's call, and which element of its result is asked for.
type laneCall struct {
	subGroup
	lane, word int
	// active lists the lanes that make the call together, in order.
	active []int
	// b and c are 32 bits, unsigned. The width is the greatest size of a sub-group, if the case gives none or a greater one.
	b, c, width int
	in, out     layout
	xs          []uint64
}

// answer is an element of a lane's result.
type answer struct {
	bits uint64
	// open holds the bits that may differ.
	open      uint64
	undefined bool
	// from lists the lanes whose x it depends on.
	from []int
}

var undefined = answer{undefined: true}

func (c *laneCall) String() string {
	return fmt.Sprintf("lane %d of %d in sub-group %d of work-group %d", c.lane, len(c.items), c.number, c.workGroup)
}

func (c *laneCall) wordOf(lane, word int) uint64 { return c.xs[c.items[lane]*c.in.words+word] }

func (c *laneCall) x(lane int) uint64 { return c.wordOf(lane, 0) }

// between returns the active lanes from one up to, but not including, another.
func (c *laneCall) between(from, to int) []int {
	first, _ := slices.BinarySearch(c.active, from)
	end, _ := slices.BinarySearch(c.active, to)
	return c.active[first:end]
}

// first is the first lane of the segment, or the cluster, that the caller is in.
func (c *laneCall) first() int { return c.lane - c.lane%c.width }

// read returns a lane's x, which is undefined unless that lane is active.
func (c *laneCall) read(lane int) answer {
	from := c.between(lane, lane+1)
	if len(from) == 0 {
		return undefined
	}
	return answer{bits: c.wordOf(lane, c.word%c.in.words), from: from}
}

// readIf returns a lane's x if the condition holds, and otherwise the caller's own.
func (c *laneCall) readIf(inRange bool, lane int) answer {
	if !inRange {
		lane = c.lane
	}
	return c.read(lane)
}

// maskOf returns the word that is asked for of a mask with a bit for each lane.
func (c *laneCall) maskOf(lanes []int, set func(lane int) bool) answer {
	a, bits := answer{from: lanes}, c.out.Bits()
	if c.most > bits*c.out.words {
		return undefined
	}
	for _, lane := range lanes {
		if lane/bits == c.word && set(lane) {
			a.bits |= 1 << (lane % bits)
		}
	}
	return a
}

// lanesShown is the most lanes whose operands a failure lists.
const lanesShown = 16

// explain lists the operands that an answer comes from.
func (c *laneCall) explain(a answer) string {
	var parts []string
	if a.open != 0 {
		parts = append(parts, "the bits "+c.out.Hex(a.open)+" are open")
	}
	if c.xs != nil && len(a.from) > 0 {
		var lanes []string
		for _, lane := range a.from[:min(len(a.from), lanesShown)] {
			lanes = append(lanes, fmt.Sprintf("%s in lane %d", c.in.Hex(c.wordOf(lane, c.word%c.in.words)), lane))
		}
		if more := len(a.from) - lanesShown; more > 0 {
			lanes = append(lanes, fmt.Sprintf("and %d more", more))
		}
		parts = append(parts, "x is "+strings.Join(lanes, ", "))
	}
	if len(c.active) < len(c.items) {
		parts = append(parts, fmt.Sprint("the active lanes are ", c.active))
	}
	return strings.Join(parts, "; ")
}
