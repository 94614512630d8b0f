package judge

import (
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// An error is gross if the result has lost half of its significant bits. No "should" excuses
// that: it is wrong where a bound is documented, and an advisory where none is.

// grossULP returns the error beyond which half of a type's significant bits are lost.
func grossULP(t num.Type) float64 { return math.Sqrt(math.Ldexp(1, t.FracBits()+1)) }

// grossBound returns the bound that only a gross error breaks, given the documented one.
// An absolute bound promises places after the point, of which half must stay.
func grossBound(t num.Type, b op.Bound) op.Bound {
	if !b.Limits() {
		return op.Bound{ULP: grossULP(t)}
	}
	return op.Bound{
		ULP: max(grossULP(t), 2*b.ULP, 2*b.Steps), Relative: 2 * b.Relative,
		Absolute: max(math.Sqrt(b.Absolute), 2*b.Absolute),
	}
}

// coarsened returns the rule that refuses gross errors alone.
func (r *Rule) coarsened() *Rule {
	coarse := *r
	coarse.Advice, coarse.Prescribed, coarse.Clause = nil, nil, ""
	coarse.Text = "should keep half of its significant bits, though no specification bounds this error"
	coarse.Bound = func(x op.Args) op.Bound { return grossBound(r.Row.Result, r.specified(x)) }
	// Under an advised bound, Allows may be what makes that bound a mere "should".
	if r.Advice != nil && r.Advice.Bound != nil {
		coarse.Allows, coarse.Flushes = r.Advice.Allows, slices.Concat(r.Flushes, r.Advice.Flushes)
	}
	return &coarse
}

// gross reports whether a result has a gross error that no required bound allows.
func (r *Rule) gross(c Call) bool {
	return r.coarse != nil && c.Got != c.Want && (r.Bound == nil || !r.Bound(c.Args).Limits()) &&
		r.coarse.check(c) == Wrong
}

// grossAgainstBound reports whether a number has a gross error, where a bound is documented.
func (r *Rule) grossAgainstBound(c Call) bool {
	return r.Advice != nil && !r.Advice.Informal && r.gross(c) && r.specified(c.Args).Limits() &&
		(c.Exact.Hi == 0 || !c.Exact.Special()) && (r.Advice.Documented == nil || r.Advice.Documented(c.Args))
}
