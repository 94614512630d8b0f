package intrinsics

// What composed ops need of C's operators, beyond the rows on integers.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func floatComparisonRows() (rows []*op.Row) {
	for _, t := range []num.Type{num.Float, num.Double} {
		for _, c := range []struct {
			name, symbol string
			how          ptx.Modifier
			holds        func(a, b float64) bool
		}{
			{"eq", "==", ptx.EQ, func(a, b float64) bool { return a == b }}, {"ne", "!=", ptx.NEU, func(a, b float64) bool { return a != b }},
			{"lt", "<", ptx.LT, func(a, b float64) bool { return a < b }}, {"le", "<=", ptx.LE, func(a, b float64) bool { return a <= b }},
			{"gt", ">", ptx.GT, func(a, b float64) bool { return a > b }}, {"ge", ">=", ptx.GE, func(a, b float64) bool { return a >= b }},
		} {
			holds := func(x op.Args) bool { return c.holds(t.Float64(x[0]), t.Float64(x[1])) }
			r := testRow(c.name, t, 2, "a "+c.symbol+" b", holds, lower.Instruction(ptx.Setp, c.how, lower.Type(t)))
			r.Family, *r.Edit(dialect.OpenCL), *r.Edit(dialect.CUDA) = "combined", op.Spelled("($0 "+c.symbol+" $1)"), op.Spelled("(int)($0 "+c.symbol+" $1)")
			r.Set(*r.Form(dialect.CUDA), dialect.HIP)
			rows = append(rows, r)
		}
	}
	return rows
}
