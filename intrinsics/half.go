package intrinsics

// OpenCL C's loads and stores of halves, which need no arithmetic on them.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func halfRows() []*op.Row {
	row := func(c conversion, operation, call string) *op.Row {
		r := c.row(operation)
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
	rows := []*op.Row{row(conversion{dst: num.Float, src: num.Half}, "vload", "vload_half")}
	for _, src := range []num.Type{num.Float, num.Double} {
		plain := row(conversion{dst: num.Half, src: src}, "vstore_half", "vstore_half")
		plain.Edit(dialect.OpenCL).Rule.DefaultRounding = true
		rows = append(rows, plain)
		for _, mode := range num.Modes {
			name := "vstore_half_" + mode.String()
			rows = append(rows, row(conversion{dst: num.Half, src: src, mode: mode}, name, name))
		}
	}
	return rows
}
