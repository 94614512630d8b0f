package op

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Shape is what an op's kernel does. Its parameters are a pointer for each result, one for
// each operand, and a 32-bit count of threads.
type Shape struct {
	// Row is the op, as it is at this width.
	Row *Row
	// Lanes is how many consecutive elements a thread handles.
	Lanes int
	// Calls lists what is computed from each element. Call k of input i goes to element i*len(Calls) + k of each
	// output.
	Calls []*Expr
}

// Shape returns the kernel that applies the op to loaded operands.
func (r *Row) Shape(lanes int) Shape {
	r = r.At(lanes)
	return Shape{r, lanes, []*Expr{r.Call()}}
}

// IsPlain reports whether the kernel is one that Row.Shape returns.
func (s Shape) IsPlain() bool { return len(s.Calls) == 1 && s.Calls[0].IsPlain() }

// IsPair reports whether the kernel has two lanes, of an op that some dialect has on a packed pair.
func (s Shape) IsPair() bool {
	for _, f := range s.Row.Forms {
		if s.Lanes == 2 && f.Pair != nil {
			return true
		}
	}
	return false
}

// InputSpec returns what the input generator needs to know of the kernel's op.
func (s Shape) InputSpec() inputs.Spec {
	spec := s.Row.InputSpec()
	spec.Pair, spec.Region = s.IsPair(), s.region()
	return spec
}

// Stored returns the type of an output's elements.
func (s Shape) Stored(output int) num.Type {
	if output == 0 {
		return s.Calls[0].Type
	}
	return s.Row.Further[output-1].Result
}

// Computes reports whether another kernel of the same op stores the same elements, from the same inputs.
func (s Shape) Computes(other Shape) bool {
	sameRow := s.Row.Vector == nil || (s.Lanes > 1) == (other.Lanes > 1) && s.Row.Group == other.Row.Group
	return sameRow && s.IsPair() == other.IsPair() && s.Stored(0) == other.Stored(0) &&
		slices.EqualFunc(s.Calls, other.Calls, func(a, b *Expr) bool { return a.String() == b.String() })
}
