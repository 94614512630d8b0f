package op

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/mathopt"
)

// Compose returns the op that an expression is, so that it is judged and reported like any other.
// Its rules have their domains only once Rule.In has been called.
func Compose(body *Expr) (*Row, error) {
	r := &Row{Name: body.String(), Body: body, Result: body.Type, Inputs: body.aim}
	for e := range body.All {
		switch {
		case e.Op != nil && e.Op.Further != nil:
			return nil, fmt.Errorf("%s has more than one result", e.Op.Name)
		case e.Op != nil && e.Op.Group > 0:
			return nil, fmt.Errorf("%s reads other lanes", e.Op.Name)
		case e.Operand < 0:
			continue
		}
		r.Args = append(r.Args, make([]num.Type, max(e.Operand+1-len(r.Args), 0))...)
		if t := r.Args[e.Operand]; t != (num.Type{}) && t != e.Type {
			return nil, fmt.Errorf("%s is used both as %s and as %s", OperandName(e.Operand), t, e.Type)
		}
		r.Args[e.Operand] = e.Type
	}
	if r.Args == nil {
		return nil, errors.New("reads no operand; variants make calls on literals alone")
	}
	if i := slices.Index(r.Args, num.Type{}); i >= 0 {
		return nil, fmt.Errorf("reads %s, but not %s", OperandName(len(r.Args)-1), OperandName(i))
	}
	r.Ref = shared(body.Evaluator)
	rule := func(d dialect.Dialect) Rule {
		return Rule{
			Text: "unchecked where the result of any op in it is not one value",
			In: func(rule *Rule, env Env) {
				rule.Domain = setting{d, env, body.Type}.domain(body)
				body.KeepNaNBits(rule, d, env)
			},
		}
	}
	r.PTX.Rule, r.OpenCL.Rule, r.CUDA.Rule = rule(dialect.PTX), rule(dialect.OpenCL), rule(dialect.CUDA)
	r.HIP.Rule, r.LLVM.Rule = rule(dialect.HIP), rule(dialect.LLVM)
	for _, inner := range r.Parts() {
		r.OpenCL.OpenCLC = max(r.OpenCL.OpenCLC, inner.OpenCL.OpenCLC)
	}
	return r, nil
}

// Parts lists the ops that a composed op calls, or else the op itself.
func (r *Row) Parts() (parts []*Row) {
	if r.Body == nil {
		return []*Row{r}
	}
	for e := range r.Body.All {
		if e.Op != nil && !slices.Contains(parts, e.Op) {
			parts = append(parts, e.Op)
		}
	}
	return parts
}

// shared makes a function for any number of goroutines out of functions that are each for one.
func shared[F ~func(Args) T, T any](build func() F) F {
	pool := sync.Pool{New: func() any { return build() }}
	return func(x Args) T {
		f := pool.Get()
		value := f.(F)(x)
		pool.Put(f)
		return value
	}
}

// Inexact returns an op of the expression whose result a dialect does not fix on a known set of operands, if there is one.
func (e *Expr) Inexact(d dialect.Dialect) *Row {
	for call := range e.All {
		for _, env := range []Env{{}, {Embedded: true, Flushes: true}} {
			if call.Op != nil && call.Op.On(env, call.Op.Form(d).Rule).inexact() {
				return call.Op
			}
		}
	}
	return nil
}

func (r Rule) inexact() bool { return r.Bound != nil || r.Allows != nil && r.Strict == nil }

// setting is where an expression is computed. Env.Flushes speaks of the type result alone.
type setting struct {
	dialect dialect.Dialect
	env     Env
	result  num.Type
}

func (s setting) mayFlush(t num.Type) bool {
	return t.IsFloat() && (s.env.Flushes || s.env.Math.Flushes(t) || t != s.result && s.dialect == dialect.OpenCL)
}

// domain returns the set of operands on which each call has one result, or nil if that is all of them.
func (s setting) domain(body *Expr) Domain {
	var calls []*Expr
	var holds [][]Domain
	var visit func(e *Expr, intoArithmetic bool)
	visit = func(e *Expr, intoArithmetic bool) {
		if e.Op == nil {
			return
		}
		for _, arg := range e.Args {
			visit(arg, arg.Type.IsFloat() && (intoArithmetic || isArithmetic(e.Op)))
		}
		if all := append(s.conditions(e, intoArithmetic), s.optimized(e, e != body, intoArithmetic)...); len(all) > 0 {
			calls, holds = append(calls, e), append(holds, all)
		}
	}
	if visit(body, false); calls == nil {
		return nil
	}
	return shared(func() Domain {
		operands := make([]func(Args) Args, len(calls))
		for i, call := range calls {
			operands[i] = call.Operands()
		}
		return func(loaded Args) bool {
			for i, all := range holds {
				x := operands[i](loaded)
				for _, condition := range all {
					if !condition(x) {
						return false
					}
				}
			}
			return true
		}
	})
}

func isArithmetic(r *Row) bool { return r.Result.IsFloat() && r.Rounded != nil && len(r.Args) > 1 }

// conditions lists what a call's operands must meet for it to have one result.
func (s setting) conditions(e *Expr, intoArithmetic bool) []Domain {
	row, t, env := e.Op, e.Type, s.env
	env.Flushes = s.mayFlush(t)
	rule := row.On(env, row.Form(s.dialect).Rule)
	if rule.inexact() {
		return []Domain{Nowhere}
	}
	all := []Domain{row.Domain, rule.Domain, rule.InContext}
	if rule.Allows != nil {
		all = append(all, rule.Strict)
	}
	flushes := func(t num.Type) bool { return s.mayFlush(t) || slices.Contains(rule.Flushes, t) }
	for i, arg := range e.Args {
		if arg.Type.IsFloat() {
			all = append(all, s.plainOperand(e, i, flushes(arg.Type)))
		}
	}
	if t.IsFloat() && (flushes(t) || s.finiteOnly()) {
		all = append(all, s.plainResult(row, flushes(t)))
	}
	// A C compiler may contract arithmetic, and so leave out a rounding. PTX's .rn forbids that, as do CUDA's
	// intrinsics on float and double, and LLVM IR without the flag "contract".
	keptApart := s.dialect != dialect.OpenCL && s.dialect != dialect.HIP && t.Size() >= 4 && !env.Math.Has(mathopt.Contract)
	contracts := intoArithmetic && isArithmetic(row) && !keptApart
	truncates := rule.DefaultRounding && (env.Embedded || t == num.Half)
	if contracts {
		all = append(all, row.unrounded())
	} else if truncates && row.Rounded != nil {
		all = append(all, row.alike(row.Rounded(num.RTZ), row.Ref))
	}
	return slices.DeleteFunc(all, func(holds Domain) bool { return holds == nil })
}

// optimized lists what a call's operands must meet besides, for what the build options allow. An inner call is an operand of another.
func (s setting) optimized(e *Expr, inner, intoArithmetic bool) (all []Domain) {
	row, math := e.Op, s.env.Math
	rewritten := inner && math.Has(mathopt.Relaxed|mathopt.Unbounded) // by any law of real numbers
	switch {
	case isArithmetic(row) && (rewritten || intoArithmetic && math.Has(mathopt.Contract) && s.dialect == dialect.OpenCL && !s.env.BoundsMad(e.Type)):
		return []Domain{Nowhere}
	case rewritten && row.Rounded != nil && e.Type.IsFloat():
		all = append(all, row.unrounded())
	}
	if math.Has(mathopt.NoSignedZeros) {
		all = append(all, row.ignoresSigns())
	}
	return all
}

// finiteOnly reports whether infinities and NaN may be missing.
func (s setting) finiteOnly() bool { return s.env.Embedded || s.env.Math.Has(mathopt.FiniteOnly) }

// plainOperand holds where a call's operand number i is a float that every device takes as it is.
func (s setting) plainOperand(e *Expr, i int, flushes bool) Domain {
	t, computed := e.Args[i].Type, e.Args[i].Op != nil
	return func(x Args) bool {
		switch {
		case t.IsFinite(x[i]):
			return !flushes || !t.IsSubnormal(x[i])
		case s.finiteOnly() || t.IsSignalling(x[i]):
			return false
		case !computed || !t.IsNaN(x[i]):
			return true
		}
		// An op may return any NaN, so neither the sign nor the payload may matter.
		want, other := e.Op.Ref(x), slices.Clone(x)
		return !slices.ContainsFunc([]uint64{x[i] ^ t.SignBit(), t.NaN(), t.Mask()}, func(nan uint64) bool {
			other[i] = nan
			return !e.Type.Same(e.Op.Ref(other), want)
		})
	}
}

// plainResult holds where an op's result is a float that the device is sure to keep.
func (s setting) plainResult(row *Row, flushes bool) Domain {
	t, up, down := row.Result, row.Ref, row.Ref
	if row.Rounded != nil { // a result may be flushed before it is rounded
		up, down = row.Rounded(num.RTP), row.Rounded(num.RTN)
	}
	return func(x Args) bool {
		switch value := row.Ref(x); {
		case !t.IsFinite(value):
			return !s.finiteOnly()
		case !flushes || t.Abs(value) > t.MinNormal():
			return true
		}
		return !t.IsSubnormal(up(x)) && !t.IsSubnormal(down(x))
	}
}
