package stated

import (
	"errors"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

// vload_half wants each float of out to be the half whose bits are that element of a, under the op's own rule.
func init() {
	Register("vload_half", Check{
		Fits: func(c *Case) error {
			out, _ := c.Arg("out")
			if a, _ := c.Arg("a"); !allChecked(out) || out.Type != num.Float || a.Data == nil || a.Type != num.UShort || a.Len() != out.Len() {
				return errors.New(`needs out, of floats that are all "checked", and a, with as many ushorts as its data`)
			}
			return nil
		},
		Judge: func(t *Trial) {
			row, _ := catalog.Find("vload_half")
			rule := judge.NewRule(row, t.env(), false)
			for i, half := range t.Arg("a").Before {
				t.Hold(t.Arg("out"), i, rule, op.Args{half})
			}
		},
	})
}
