package op

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Compose returns the op that an expression is, so that it is judged and reported like any other.
// Package exact gives it its rules.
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
	for _, inner := range r.Parts() {
		r.Edit(dialect.OpenCL).OpenCLC = max(r.Form(dialect.OpenCL).OpenCLC, inner.Form(dialect.OpenCL).OpenCLC)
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

// Inexact returns an op of the expression whose result a dialect does not fix on a known set of operands, if there is
// one.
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
