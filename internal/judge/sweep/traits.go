package sweep

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
)

// kind is what a trait is about.
type kind int

const (
	ofWriting kind = iota
	ofInput
	ofResult
)

// trait is something that a wrong result may have.
type trait struct {
	kind  kind
	text  string
	holds func(call) bool
}

// traitsOf lists the traits that an op's results can have, the most telling first.
func traitsOf(row *op.Row) []trait {
	t := row.Result
	operand := func(is func(num.Type, uint64) bool) func(call) bool {
		return func(c call) bool {
			for j, t := range row.Args {
				if is(t, c.Args[j]) {
					return true
				}
			}
			return false
		}
	}
	differ := func(one, other num.Mode) func(call) bool {
		if row.Rounded == nil {
			return nil
		}
		f, g := row.Rounded(one), row.Rounded(other)
		return func(c call) bool {
			x, y := f(c.Args), g(c.Args)
			return x != y && (!t.IsZero(x) || !t.IsZero(y))
		}
	}
	return slices.DeleteFunc([]trait{
		{ofWriting, "the wrong elements were never written", func(c call) bool { return c.unwritten }},

		{ofInput, "only NaN inputs", operand(num.Type.IsNaN)},
		{ofInput, "only infinite inputs", operand(num.Type.IsInf)},
		{ofInput, "only subnormal inputs", operand(num.Type.IsSubnormal)},
		{ofInput, "only where the right result is subnormal", func(c call) bool { return t.IsSubnormal(c.Want) }},
		{ofInput, "only ties", differ(num.TiesAway, num.TiesToZero)},
		{ofInput, "only where an operand is zero", operand(num.Type.IsZero)},
		{ofInput, "only where the right result is a limit of its type", func(c call) bool {
			if t.IsFloat() {
				return t.Abs(c.Want) == t.Inf() || t.Abs(c.Want) == t.Inf()-1
			}
			return c.Want == t.Min() || c.Want == t.Max()
		}},
		{ofInput, "only inexact results", differ(num.RTP, num.RTN)},
		{ofInput, "only where an operand is negative", operand(func(t num.Type, x uint64) bool {
			return (t.Signed() || t.IsFloat()) && x&t.SignBit() != 0
		})},

		{ofResult, "only the sign is wrong", func(c call) bool { return t.IsFloat() && c.Got^c.Want == t.SignBit() }},
		{ofResult, "off by one in the last place", func(c call) bool {
			gap := int64(t.Extend(c.Got) - t.Extend(c.Want))
			if t.IsFloat() {
				gap = softfloat.Rank(t, c.Got) - softfloat.Rank(t, c.Want)
			}
			return (gap == 1 || gap == -1) && !t.IsNaN(c.Got) && !t.IsNaN(c.Want)
		}},
	}, func(t trait) bool { return t.holds == nil })
}
