package stated

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// geometric judges a function of whole vectors, of which each work-item has its own.
type geometric struct{ *op.Geometric }

func (g geometric) fits(c *Case) error {
	out, _ := c.Arg("out")
	a, _ := c.Arg("a")
	calls := target.Items(c.Global)
	n := a.Len() / calls
	for _, name := range g.Operands {
		if operand, _ := c.Arg(name); operand.Data == nil || operand.Type != out.Type || operand.Len() != n*calls {
			return fmt.Errorf("needs %v, with data of the type of out: one vector for each work-item", g.Operands)
		}
	}
	switch {
	case !slices.Contains(g.Types, out.Type):
		return fmt.Errorf("has no form for %s", out.Type)
	case !slices.Contains(g.Widths, n):
		return fmt.Errorf("has no form for vectors of %d", n)
	case out.Len() != calls*g.Results(n) || !allChecked(out):
		return errors.New(`needs out, all "checked": one result for each work-item`)
	}
	return nil
}

// vectors returns the elements of each operand, and how many of them a work-item has.
func (g geometric) vectors(t *Trial) (operands []op.Args, n int) {
	operands = result.Map(g.Operands, func(name string) op.Args { return t.Arg(name).Before })
	return operands, len(operands[0]) / target.Items(t.Global)
}

func (g geometric) prepare(t *Trial) {
	operands, n := g.vectors(t)
	g.Draw.Fill(inputs.NewRand(t.Rand.Uint64()), t.Arg("out").Type, n, operands)
}

func (g geometric) judge(t *Trial) {
	operands, n := g.vectors(t)
	out, lanes := t.Arg("out"), g.Results(n)
	for lane := range lanes {
		rule := judge.NewRule(g.Lane(out.Type, n, lane), t.Env, false)
		for call := range target.Items(t.Global) {
			var x op.Args
			for _, operand := range operands {
				x = append(x, operand[call*n:][:n]...)
			}
			t.judgeCall(out, call*lanes+lane, rule, x)
		}
	}
}
