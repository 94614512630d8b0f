// Package geometrics generates the suite of OpenCL C's geometric functions, at each width.
package geometrics

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// call is a function on vectors of one type and width.
type call struct {
	*op.Geometric
	width int
}

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, row := range catalog.GroupOps() {
		g, isGeometric := row.Over.(*op.Geometric)
		if !isGeometric {
			continue
		}
		test := manifest.Test{Name: row.Name}
		for _, shape := range gen.Widths() {
			c := call{g, shape.Lanes()}
			if slices.Contains(g.Widths, c.width) {
				k := manifest.Kernel{Label: shape.Label, Requires: row.Requires(), Case: c.statedCase()}
				suite.Print(&test, k, g.Type.String(), c.kernel(row), dialect.OpenCL)
				suite.Print(&test, k, g.Type.String(), c.laneByLane(), dialect.PTX)
			}
		}
		suite.Add(test)
	}
	return suite.Bundle()
}

func (c call) statedCase() *stated.Case {
	const calls = 1024
	random, checked := stated.All(stated.Random), stated.All(stated.Checked)
	out := stated.Arg{Name: "out", Kind: stated.Buffer, Type: c.Type, Count: calls * c.Results(c.width), Want: checked}
	args := []stated.Arg{out}
	for _, name := range c.Operands {
		operand := stated.Arg{Name: name, Kind: stated.Buffer, Type: c.Type, Count: calls * c.width, Data: random}
		args = append(args, operand)
	}
	return &stated.Case{Global: []int{calls}, Rounds: 4, Args: args, Check: c.Function}
}

// kernel calls the function on whole vectors.
func (c call) kernel(row *op.Row) *gen.Func {
	f := &gen.Func{}
	i := f.Item()
	result := gen.VectorAt(f.Output("out", gen.Of(c.Type)), i, c.Results(c.width))
	var operands []gen.Expr
	for _, name := range c.Operands {
		operands = append(operands, gen.VectorAt(f.Input(name, gen.Of(c.Type)), i, c.width))
	}
	f.Set(result, gen.InOpenCL(result.As, row.Form(dialect.OpenCL).Expr, operands...))
	return f
}

// laneByLane computes each lane of the result with its lowering.
func (c call) laneByLane() *gen.Func {
	f, scalar := &gen.Func{}, gen.Of(c.Type)
	i, out := f.Item(), f.Output("out", scalar)
	var operands []gen.Expr
	for _, name := range c.Operands {
		array := f.Input(name, scalar)
		for lane := range c.width {
			operands = append(operands, f.Let("lane", scalar, gen.Strided(array, c.width, i, lane)))
		}
	}
	for lane := range c.Results(c.width) {
		value := gen.Builtin{Result: scalar, Args: operands}
		value.Forms = gen.Forms{dialect.PTX: *c.Lane(c.Type, c.width, lane).Form(dialect.PTX)}
		f.Set(gen.Strided(out, c.Results(c.width), i, lane), value)
	}
	return f
}
