package sweep

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/result"
)

// topic is what a trait is about.
type topic int

const (
	ofWriting topic = iota
	ofInput
	ofResult
)

// trait is something that a wrong result may have.
type trait struct {
	topic topic
	kind  result.TraitKind
	holds func(call) bool
	// readsResult means that it speaks of the value of the op's result.
	readsResult bool
}

// traitsOf lists the traits that an op's results can have, the most telling first.
// How a result is rounded tells nothing unless it must be exact.
func traitsOf(row *op.Row, exact bool) []trait {
	t := row.Result
	operand := func(kind result.TraitKind) trait {
		holds := kind.Operands(row)
		return trait{ofInput, kind, func(c call) bool { return holds(c.Args) }, false}
	}
	differ := func(one, other num.Mode) func(call) bool {
		if row.Rounded == nil || !exact {
			return nil
		}
		f, g := row.Rounded(one), row.Rounded(other)
		return func(c call) bool {
			x, y := f(c.Args), g(c.Args)
			return x != y && (!t.IsZero(x) || !t.IsZero(y))
		}
	}
	offByOne := result.OffByOne
	if t.IsFloat() {
		offByOne = result.OffInLastPlace
	}
	return slices.DeleteFunc([]trait{
		{ofWriting, result.NeverWritten, func(c call) bool { return c.unwritten }, false},

		operand(result.NaNOperand),
		operand(result.InfiniteOperand),
		operand(result.SubnormalOperand),
		{ofInput, result.SubnormalResult, func(c call) bool { return t.IsSubnormal(c.Want) }, true},
		{ofInput, result.Tie, differ(num.TiesAway, num.TiesToZero), false},
		operand(result.ZeroOperand),
		{ofInput, result.LimitResult, func(c call) bool { return isLimit(t, c.Want) }, true},
		{ofInput, result.Inexact, differ(num.RTP, num.RTN), false},
		operand(result.NegativeOperand),
		operand(result.SignBitOperand),

		{ofResult, result.WrongSign, func(c call) bool {
			return t.IsFloat() && c.Got^c.Want == t.SignBit() && t.IsNaN(c.Got) == t.IsNaN(c.Want)
		}, true},
		{ofResult, offByOne, func(c call) bool { return !c.garbled && adjacent(t, c.Got, c.Want) }, true},
	}, func(t trait) bool { return t.holds == nil })
}

func isLimit(t num.Type, x uint64) bool {
	if t.IsFloat() {
		return t.IsInf(x) || t.Abs(x) == t.Greatest()
	}
	return x == t.Min() || x == t.Max()
}

// adjacent reports whether two numbers of a type have none between them. The two ends of an integer type are not
// adjacent.
func adjacent(t num.Type, x, y uint64) bool {
	if t.IsFloat() {
		return !t.IsNaN(x) && !t.IsNaN(y) && t.Steps(x, y) == float64(int(1)<<t.Padding())
	}
	x, y = x^t.Min(), y^t.Min()
	return max(x, y)-min(x, y) == 1
}
