package op

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Geometric is a function of whole vectors of floats.
type Geometric struct {
	Function string
	// Type is the op's own, and Types lists all that the function takes.
	Type  num.Type
	Types []num.Type
	// Widths lists the numbers of lanes that it takes.
	Widths []int
	// Operands names the vectors.
	Operands []string
	// Reduces means that the result is a scalar.
	Reduces bool
	// Lane returns one lane of the result on vectors of n, as an op on all the lanes of a and then those of b.
	Lane func(t num.Type, n, lane int) *Row
	// Draw chooses the operands of a launch.
	Draw inputs.Vectors
}

// Results is the number of lanes in the result on vectors of n.
func (g *Geometric) Results(n int) int {
	if g.Reduces {
		return 1
	}
	return n
}

// Params lists the vectors.
func (g *Geometric) Params() (params []Param) {
	for _, name := range g.Operands {
		params = append(params, Param{Name: name, Layout: Layout{g.Type, AnyWidth}})
	}
	return params
}

// Returns is a scalar, or a vector as wide as the operands.
func (g *Geometric) Returns() Layout { return Layout{g.Type, g.Results(AnyWidth)} }

// Eval returns each lane of the exact result, rounded to nearest.
func (g *Geometric) Eval(lists []Args) (answers []Answer, err error) {
	x, n := slices.Concat(lists...), len(lists[0])
	if !slices.Contains(g.Widths, n) || len(x) != n*len(lists) {
		return nil, fmt.Errorf("the vectors must be of one width, from %d to %d", g.Widths[0], slices.Max(g.Widths))
	}
	if slices.ContainsFunc(x, func(lane uint64) bool { return !g.Type.IsFinite(lane) }) {
		return nil, errors.New("the reference takes only finite numbers")
	}
	for lane := range g.Results(n) {
		answers = append(answers, Answer{Bits: g.Lane(g.Type, n, lane).Ref(x)})
	}
	return answers, nil
}
