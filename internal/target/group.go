package target

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Group is what an entry point declares of its work-groups. The zero Group declares nothing.
type Group struct {
	// Required is the one shape that it may be launched in, as .reqntid and reqd_work_group_size give it.
	// Make it with Require.
	Required []int
	// Most bounds the work-items in all, as .maxntid and __launch_bounds__ do.
	Most int
}

// Require returns the Group that requires a shape. It leaves out the last dimensions if they are 1.
// A shape with a 0, which is how drivers say that there is none, requires nothing.
func Require(shape ...int) Group {
	if len(shape) == 0 || slices.Min(shape) < 1 {
		return Group{}
	}
	for len(shape) > 1 && shape[len(shape)-1] == 1 {
		shape = shape[:len(shape)-1]
	}
	return Group{Required: shape}
}

// Items counts the work-items of a shape. A count that no device has stops at math.MaxInt32.
func Items(shape []int) int {
	items := 1
	for _, n := range shape {
		items = min(items*min(n, math.MaxInt32), math.MaxInt32)
	}
	return items
}

// Shape chooses a work-group for a launch that could take any. A kernel that declares a bound may count on
// reaching it, so it gets that many work-items. One that declares nothing gets the usual power of two.
func (g Group) Shape(usual int, limits Limits) []int {
	switch {
	case g.Required != nil:
		return g.Required
	case g.Most != 0 && (limits.GroupSize == 0 || g.Most <= limits.GroupSize):
		return []int{g.Most}
	}
	for limits.GroupSize != 0 && usual > limits.GroupSize {
		usual /= 2
	}
	return []int{usual}
}

// Fits returns an *Unsupported if the device cannot run the shape that is required.
func (g Group) Fits(limits Limits) error {
	if items := Items(g.Required); limits.GroupSize != 0 && items > limits.GroupSize {
		const format = "requires %d work-items in a work-group; the device allows %d"
		return &Unsupported{Reason: fmt.Sprintf(format, items, limits.GroupSize)}
	}
	return nil
}

// Admit returns a *Misfit if an entry point may not be launched in work-groups of a shape.
func (g Group) Admit(entry string, shape []int) error {
	spell := func(shape []int) string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", " x ") }
	var declared string
	switch {
	case g.Required != nil && !slices.Equal(g.Required, Require(shape...).Required):
		declared = "requires work-groups of " + spell(g.Required)
	case g.Most != 0 && Items(shape) > g.Most:
		declared = fmt.Sprint("takes work-groups of at most ", g.Most)
	default:
		return nil
	}
	return &Misfit{Reason: fmt.Sprintf("%s %s, and the launch has %s", entry, declared, spell(shape))}
}
