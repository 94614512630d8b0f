package op

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// This file changes an op to what a user asks of their own kernel.

// MaxOwnBound is more steps than a double has.
const MaxOwnBound = 1e20

// wide lists the floats that have math functions.
var wide = []num.Type{num.Half, num.BF16, num.Float, num.Double}

// CheckBound refuses a user's bound in ulp on a type.
func CheckBound(t num.Type, ulp float64) error {
	if !(ulp > 0 && ulp <= MaxOwnBound) {
		return fmt.Errorf("a bound is a number above zero and at most %g; 0.5 means correctly rounded", MaxOwnBound)
	}
	return CheckTolerance(t, 0)
}

// CheckTolerance refuses a user's atol or rtol on a type.
func CheckTolerance(t num.Type, tolerance float64) error {
	switch {
	case !(tolerance >= 0 && tolerance <= math.MaxFloat64):
		return errors.New("a tolerance is a finite number that is not below zero, such as 1e-5")
	case !t.IsFloat():
		return fmt.Errorf("a bound is for a result of a floating-point type, and this one is %s", t)
	}
	return nil
}

// Text writes a user's bound.
func (b Bound) Text() string {
	var parts, terms []string
	if b.ULP != 0 {
		parts = append(parts, fmt.Sprintf("%g ulp", b.ULP))
	}
	if b.Atol != 0 {
		terms = append(terms, fmt.Sprintf("%g", b.Atol))
	}
	if b.Rtol != 0 {
		terms = append(terms, fmt.Sprintf("%g * |exact|", b.Rtol))
	}
	if terms != nil {
		parts = append(parts, strings.Join(terms, " + "))
	}
	return strings.Join(parts, " or ")
}

// AimAtEdges adds the inputs of a math function, if the op is like one: those at which its reference overflows,
// saturates or leaves its domain.
func (r *Row) AimAtEdges() {
	floats := slices.DeleteFunc(slices.Clone(r.Args), func(t num.Type) bool { return !t.IsFloat() })
	if len(floats) > 0 && !slices.ContainsFunc(append(floats, r.Result),
		func(t num.Type) bool { return !slices.Contains(wide, t) }) {
		ref := r.Ref // asked afresh each time, since a program's own may have panicked
		r.Inputs = inputs.Recipe(func(p *inputs.Plan) { inputs.Function(ref)(p) }).And(r.Inputs)
	}
}

// changed returns a copy of the op with a change made to each of its results, at every width.
func (r *Row) changed(change func(result *Row)) *Row {
	c := r.Clone()
	if r.Vector != nil {
		c.Vector = func(wide *Row, lanes int) { *wide = *r.At(lanes).changed(change) }
	}
	for _, result := range c.Results() {
		change(result)
	}
	return c
}

// dropShortcuts takes away what knows the catalog's domain and rule alone.
func (r *Row) dropShortcuts() { r.Fast, r.Shortcut, r.Meaning = nil, nil, "" }

// Within returns the op with a user's bound in place of every dialect's, on each result that
// has an exact value. What a dialect leaves unspecified, or fixes in a special case, stays.
func (r *Row) Within(bound Bound) *Row {
	return r.changed(func(result *Row) {
		result.dropShortcuts()
		if result.Exact == nil {
			return
		}
		for _, rule := range result.Rules() {
			*rule = rule.within(result.Result, bound)
		}
	})
}

// InLibrary returns the op as a user's own function must compute it. A vendor may call its bound
// merely observed, but a library that takes the function's name is held to it.
func (r *Row) InLibrary() *Row {
	require := func(rule *Rule, _ Env) {
		if should := rule.Should; should != nil && should.Bound != nil && !should.Informal {
			rule.Text, rule.Clause = "what a library is held to: it "+should.Text, should.Clause
			rule.Bound = should.Bound
		}
	}
	return r.changed(func(result *Row) {
		for _, rule := range result.Rules() {
			rule.Amend(require)
		}
	})
}

// OwnBound returns the rule that is a user's bound in ulp, and nothing else.
func OwnBound(ulp float64) Rule { return Bound{ULP: ulp}.Rule() }

// Rule returns the rule that is a user's bound, and nothing else.
func (b Bound) Rule() Rule {
	return Rule{Text: "within " + b.Text() + ", the test's own bound", Bound: b.Always(), Own: true}
}

func (r Rule) within(t num.Type, bound Bound) Rule {
	own := bound.Rule()
	own.In = func(rule *Rule, env Env) {
		*rule = r
		if r.In != nil {
			env.Math = 0 // which would narrow the bound's range to that of the specification's
			r.In(rule, env)
		}
		rule.Text, rule.Clause, rule.Bound, rule.Should, rule.Own = own.Text, "", own.Bound, nil, true
		if allows := rule.Allows; allows != nil {
			rule.Allows = func(o Outcome) bool {
				return (t.IsZero(o.Want) && t.IsZero(o.Got) || !t.IsFinite(o.Want)) && allows(o)
			}
		}
	}
	return own
}
