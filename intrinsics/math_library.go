package intrinsics

// What the rows of the math library share, where a function has one right result.

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

func exactRows() (rows []*op.Row) {
	for _, t := range floats {
		rows = append(rows, fdimRow(t), frexpRow(t), ilogbRow(t), logbRow(t), ldexpRow("ldexp", t, num.Int), modfRow(t),
			fractRow(t),
			nextafterRow(t), nanRow(t), madRow(t), magnitudeRow("maxmag", t, softfloat.Max, "greater"),
			magnitudeRow("minmag", t, softfloat.Min, "lesser"))
		rows = slices.Concat(rows, wholeRows(t), remainderRows(t), arithmeticRows(t))
		if t != num.Half {
			rows = append(rows, ldexpRow("scalbln", t, num.Long))
		}
	}
	return rows
}

// exactRow starts the row of a function that OpenCL C and the C library both have.
func exactRow(name string, t num.Type, n int, doc string, ref op.Ref) *op.Row {
	r := newRow("math", name, t, n, doc, ref)
	r.Inputs = inputs.Function(ref)
	cLibrary(r, name)
	return r
}

// also gives a row a further name of the C library.
func also(r *op.Row, name string) {
	t := r.Args[0]
	r.Aliases = append(r.Aliases, name+"_"+t.String())
	if t != num.Half {
		r.Edit(dialect.CUDA).Also = append(r.Form(dialect.CUDA).Also,
			op.Intrinsic(cName(name, t), len(r.Args)).Spelling)
		r.Edit(dialect.HIP).Also = r.Form(dialect.CUDA).Also
	}
}

// storing gives a row a further result, which its functions store through their last argument.
func storing(r *op.Row, t num.Type, ref op.Ref) *op.Row {
	r.Further = []*op.Row{{Key: r.Key, Args: r.Args, Result: t, Ref: ref}}
	for _, form := range []*op.Form{r.Edit(dialect.OpenCL), r.Edit(dialect.CUDA), r.Edit(dialect.HIP)} {
		form.Expr = strings.Replace(form.Expr, ")", ", &$R1)", 1)
	}
	return r.Further[0]
}

func onlyOpenCL(r *op.Row) {
	r.Edit(dialect.CUDA).Spelling, r.Edit(dialect.HIP).Spelling = op.Spelling{}, op.Spelling{}
}

// roundsByDefault makes a row one that rounds in the device's default mode.
func roundsByDefault(r *op.Row, in func(mode num.Mode, x op.Args) uint64) {
	r.Rounded = func(mode num.Mode) op.Ref { return func(x op.Args) uint64 { return in(mode, x) } }
	r.Ref, r.Edit(dialect.OpenCL).Rule.DefaultRounding = r.Rounded(num.RTE), true
	r.Inputs = inputs.Function(r.Ref)
}

// through applies a function of float64 whose result the type holds exactly.
func through[F AnyFloat](f func(float64) float64, x F) F {
	return fromBits[F](number(typeOf[F](), f(value(x))))
}

// lifted is through for a row.
func lifted(t num.Type, f func(float64) float64) op.Ref {
	return func(x op.Args) uint64 { return number(t, f(t.Float64(x[0]))) }
}
