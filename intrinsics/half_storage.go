package intrinsics

// OpenCL C's loads and stores of halves, which need no arithmetic on them.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func halfRows() []*op.Row {
	row := func(c conversion, key op.Key, call string) *op.Row {
		r := c.row(key)
		r.Family, r.StoresOnly = "half", []num.Type{num.Half}
		r.Doc += " It is OpenCL C's " + call + ", which works on memory and needs no fp16."
		r.SetRule(op.Rule{
			Text:   "in the embedded profile, subnormal halves may be flushed",
			Clause: `OpenCL API, "OpenCL Embedded Profile"`,
			In: func(rule *op.Rule, env op.Env) {
				if env.Embedded {
					rule.Flushes = []num.Type{num.Half}
				}
			},
		}, dialect.OpenCL)
		return r
	}
	load := row(conversion{dst: num.Float, src: num.Half}, op.Key{Function: "vload", Type: num.Half}, "vload_half")
	load.Key = op.Key{Function: "vload", Variant: "half"} // which has no overloads
	rows := []*op.Row{load}
	for _, src := range []num.Type{num.Float, num.Double} {
		c := conversion{dst: num.Half, src: src}
		plain := row(c, c.key("vstore"), "vstore_half")
		plain.Edit(dialect.OpenCL).Rule.DefaultRounding = true
		rows = append(rows, plain)
		for _, c.mode = range num.Modes {
			rows = append(rows, row(c, c.key("vstore").In(c.mode), "vstore_half_"+c.mode.String()))
		}
	}
	return rows
}
