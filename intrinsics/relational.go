package intrinsics

import (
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
		compare := func(name, doc string, how ptx.Modifier) {
			r := testRow(name, t, 2, doc, floatRelation(t, how), lower.Instruction(ptx.Setp, how, lower.Type(t)))
			r.Set(op.Form{}, dialect.CUDA)
			if t != num.Float || slices.Contains(onlyInOpenCL, name) {
				r.Set(op.Form{}, dialect.HIP)
			}
			rows = append(rows, r)
		}
		compare("isgreater", "a > b", ptx.GT)
		compare("isgreaterequal", "a >= b", ptx.GE)
		compare("isless", "a < b", ptx.LT)
		compare("islessequal", "a <= b", ptx.LE)
		compare("islessgreater", "a < b or a > b", ptx.NE)
		compare("isunordered", "a or b is NaN", ptx.Unordered)
		compare("isordered", "neither a nor b is NaN", "num")
		if t != num.Half { // whose rows are among the arithmetic on halves
			compare("isequal", "a == b", ptx.EQ)
			compare("isnotequal", "a != b, or either is NaN", ptx.NEU)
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
	r := newRow("math", name, t, n,
		"1 if "+doc+", and 0 otherwise. In a vector, true is -1, in a lane as wide as the operand's.",
		giving(1, holds))
	r.Result = num.Int
	r.Set(op.Call(name, n), dialect.OpenCL)
	r.Vector = func(r *op.Row, _ int) {
		r.Result = num.IntegerOf(t.Bits(), true)
		r.Ref = giving(r.Result.Mask(), holds)
	}
	if t != num.Half {
		// C promises only that true is not zero.
		r.Set(op.Spelled(r.Form(dialect.OpenCL).Expr+" ? 1 : 0"), dialect.CUDA, dialect.HIP)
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
		for _, how := range []ptx.Modifier{ptx.EQ, ptx.NEU, ptx.LT, ptx.LE, ptx.GT, ptx.GE} {
			rows = append(rows, comparisonRow("combined", t, how, floatRelation(t, how)))
		}
	}
	return rows
}
