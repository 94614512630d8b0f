package intrinsics

import (
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// The tests of floats. Each gives an int 1 for true, but in a vector every bit of a lane as wide as the operand's.

var onlyInOpenCL = []string{"isequal", "isnotequal", "isordered"}

func relationalRows() (rows []*op.Row) {
	for _, t := range floats {
		compare := func(name, doc string, how ptx.Modifier, holds func(a, b float64) bool) {
			r := testRow(name, t, 2, doc, func(x op.Args) bool { return holds(t.Float64(x[0]), t.Float64(x[1])) },
				lower.Instruction(ptx.Setp, how, lower.Type(t)))
			r.Set(op.Form{}, dialect.CUDA)
			if t != num.Float || slices.Contains(onlyInOpenCL, name) {
				r.Set(op.Form{}, dialect.HIP)
			}
			rows = append(rows, r)
		}
		compare("isgreater", "a > b", ptx.GT, func(a, b float64) bool { return a > b })
		compare("isgreaterequal", "a >= b", ptx.GE, func(a, b float64) bool { return a >= b })
		compare("isless", "a < b", ptx.LT, func(a, b float64) bool { return a < b })
		compare("islessequal", "a <= b", ptx.LE, func(a, b float64) bool { return a <= b })
		compare("islessgreater", "a < b or a > b", ptx.NE, func(a, b float64) bool { return a < b || a > b })
		compare("isunordered", "a or b is NaN", ptx.Unordered, func(a, b float64) bool {
			return math.IsNaN(a) || math.IsNaN(b)
		})
		compare("isordered", "neither a nor b is NaN", "num", func(a, b float64) bool {
			return !math.IsNaN(a) && !math.IsNaN(b)
		})
		if t != num.Half { // whose rows are among the arithmetic on halves
			compare("isequal", "a == b", ptx.EQ, func(a, b float64) bool { return a == b })
			compare("isnotequal", "a != b, or either is NaN", ptx.NEU, func(a, b float64) bool { return a != b })
		}

		classify := func(name, doc string, class ptx.Modifier, holds func(x uint64) bool) *op.Row {
			var test lower.Func
			if t != num.Half && class != "" {
				test = lower.Instruction(ptx.Testp, class, lower.Type(t))
			}
			rows = append(rows, testRow(name, t, 1, doc, func(x op.Args) bool { return holds(x[0]) }, test))
			return rows[len(rows)-1]
		}
		classify("isnan", "a is NaN", "notanumber", t.IsNaN)
		classify("isinf", "a is infinite", "infinite", t.IsInf)
		classify("isfinite", "a is neither infinite nor NaN", "finite", t.IsFinite)
		classify("signbit", "the sign bit of a is set", "", func(x uint64) bool { return x&t.SignBit() != 0 })
		// PTX's testp.normal holds for zeros too.
		normal := classify("isnormal", "a is a normal number", "", func(x uint64) bool {
			return t.IsFinite(x) && t.Abs(x) >= t.MinNormal()
		})
		normal.Set(op.Form{}, dialect.CUDA)
		if t != num.Float {
			normal.Set(op.Form{}, dialect.HIP)
		}
	}
	return rows
}

// testRow declares a test. Its lowering, if it has one, gives a predicate.
func testRow(name string, t num.Type, n int, doc string, holds op.Domain, test lower.Func) *op.Row {
	giving := func(truth uint64) op.Ref {
		return func(x op.Args) uint64 {
			if holds(x) {
				return truth
			}
			return 0
		}
	}
	r := newRow("math", name, t, n,
		"1 if "+doc+", and 0 otherwise. In a vector, true is -1, in a lane as wide as the operand's.", giving(1))
	r.Result = num.Int
	r.Set(op.Call(name, n), dialect.OpenCL)
	r.Vector = func(r *op.Row, _ int) {
		r.Result = num.IntegerOf(t.Bits(), true)
		r.Ref = giving(r.Result.Mask())
	}
	if t != num.Half {
		r.Set(op.Spelled(r.Form(dialect.OpenCL).Expr+" ? 1 : 0"), dialect.CUDA) // C promises only that true is not zero
		r.Set(*r.Form(dialect.CUDA), dialect.HIP)
	}
	if test != nil {
		r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			return b.Op(ptx.Selp, ptx.S32)(ptx.Int(1), ptx.Int(0), test(b, x...))
		}
	}
	return r
}

// floatComparisonRows declares the operators on floats, which composed ops need.
func floatComparisonRows() (rows []*op.Row) {
	for _, t := range []num.Type{num.Float, num.Double} {
		for _, c := range []struct {
			name, symbol string
			how          ptx.Modifier
			holds        func(a, b float64) bool
		}{
			{"eq", "==", ptx.EQ, func(a, b float64) bool { return a == b }},
			{"ne", "!=", ptx.NEU, func(a, b float64) bool { return a != b }},
			{"lt", "<", ptx.LT, func(a, b float64) bool { return a < b }},
			{"le", "<=", ptx.LE, func(a, b float64) bool { return a <= b }},
			{"gt", ">", ptx.GT, func(a, b float64) bool { return a > b }},
			{"ge", ">=", ptx.GE, func(a, b float64) bool { return a >= b }},
		} {
			holds := func(x op.Args) bool { return c.holds(t.Float64(x[0]), t.Float64(x[1])) }
			test := lower.Instruction(ptx.Setp, c.how, lower.Type(t))
			rows = append(rows, comparisonRow("combined", c.name, c.symbol, t, holds, test))
		}
	}
	return rows
}
