package op

import (
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// KeepNaNBits gives an expression's rule what its ops promise of a NaN. If each op that a float
// passes through on its way to the result keeps a NaN's bits, or should, then so does the whole.
func (e *Expr) KeepNaNBits(rule *Rule, d dialect.Dialect, env Env) {
	if e.Op == nil || !e.Type.IsFloat() {
		return
	}
	must := func(r Rule) bool { return r.NaNBits }
	should := func(r Rule) bool { return r.NaNBits || r.Should != nil && r.Should.NaNBits }
	switch {
	case e.everyFloatOp(d, env, must):
		outer := e.Op.Form(d).Rule
		rule.NaNBits, rule.Text, rule.Clause = true, outer.Text, outer.Clause
	case e.everyFloatOp(d, env, should):
		rule.Should = &Rule{
			Text: "a NaN should keep its bits, but for a sign that is changed", Clause: "IEEE 754, 5.5.1",
			NaNBits: true,
		}
	}
}

// everyFloatOp reports whether something holds of the rule of each call whose float result goes straight into e's.
func (e *Expr) everyFloatOp(d dialect.Dialect, env Env, holds func(Rule) bool) bool {
	if e.Op == nil || !e.Type.IsFloat() {
		return true
	}
	return holds(e.Op.On(env, e.Op.Form(d).Rule)) &&
		!slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.everyFloatOp(d, env, holds) })
}
