package intrinsics

import (
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/ptx"
)

// The functions of the math library that are arithmetic: fdim, mad, fma, sqrt, maxmag, minmag and nan.

// Fdim returns x - y if that is positive, +0 if it is not, and NaN if either is NaN.
func Fdim[F AnyFloat](x, y F) F { return fromBits[F](fdim(typeOf[F](), num.RTE, toBits(x), toBits(y))) }

func fdim(t num.Type, mode num.Mode, x, y uint64) uint64 {
	if t.Float64(x) <= t.Float64(y) {
		return 0
	}
	return softfloat.Sub(t, mode, x, y)
}

func fdimRow(t num.Type) *op.Row {
	r := exactRow("fdim", t, 2, "a - b if a > b, +0 if a <= b, and NaN if either is NaN.", nil)
	roundsByDefault(r, func(mode num.Mode, x op.Args) uint64 { return fdim(t, mode, x[0], x[1]) })
	r.Inputs = inputs.FloatSum
	return r
}

func nanRow(t num.Type) *op.Row {
	r := exactRow("nan", t, 1, "A quiet NaN, which may hold bits of a.", func(op.Args) uint64 { return t.NaN() })
	// C takes the bits as a string.
	r.Edit(dialect.CUDA).Expr = strings.Replace(r.Form(dialect.CUDA).Expr, "$0", `""`, 1)
	r.Args[0], r.Inputs = t.Unsigned(), nil
	r.Set(*r.Form(dialect.CUDA), dialect.HIP)
	r.Share(op.Rule{Text: "any quiet NaN", NaNBits: true, Allows: func(o op.Outcome) bool {
		return t.IsNaN(o.Got) && !t.IsSignalling(o.Got)
	}})
	return r
}

func madRow(t num.Type) *op.Row {
	r := exactRow("mad", t, 3, "a * b + c, with whatever rounding is fastest. The reference rounds once.", nil)
	roundsByDefault(r, func(mode num.Mode, x op.Args) uint64 { return softfloat.FMA(t, mode, x[0], x[1], x[2]) })
	onlyOpenCL(r)
	r.Inputs = inputs.FloatFMA
	r.Share(op.Rule{
		Text: "in the full profile, one rounding or two: on float from version 2.0, and on every type in SPIR-V; " +
			"otherwise anything",
		Clause: `OpenCL C, "Relative Error as ULPs"`,
		In: func(rule *op.Rule, env op.Env) {
			rule.Allows = func(o op.Outcome) bool { return roundedTwice(t, env.Flushes, o) }
			if !env.BoundsMad(t) {
				rule.Should = &op.Rule{
					Text:   "should be a * b + c with one rounding or two, though OpenCL C allows any error here",
					Allows: rule.Allows, DefaultRounding: true,
				}
				rule.Allows = func(op.Outcome) bool { return true }
			}
		},
	})
	return r
}

// roundedTwice reports whether a result of mad is a product, rounded or flushed, and then a sum.
func roundedTwice(t num.Type, flushes bool, o op.Outcome) bool {
	product := softfloat.Mul(t, num.RTE, o.Args[0], o.Args[1])
	adds := func(product uint64) bool {
		sum := softfloat.Add(t, num.RTE, product, o.Args[2])
		return t.Same(o.Got, sum) || flushes && t.IsZero(o.Got) && t.IsSubnormal(sum)
	}
	return adds(product) || flushes && t.Abs(product) <= t.MinNormal() && (adds(0) || adds(t.SignBit())) ||
		t == num.Half && o.Got == fmaInFloat(t, o.Args)
}

// fmaInFloat is a * b + c on half or bf16, rounded to float first. The product is exact there.
func fmaInFloat(t num.Type, x op.Args) uint64 {
	wide := func(i int) uint64 { return softfloat.Convert(num.Float, t, num.RTE, x[i]) }
	return softfloat.Convert(t, num.Float, num.RTE, softfloat.FMA(num.Float, num.RTE, wide(0), wide(1), wide(2)))
}

// Maxmag returns whichever of x and y has the greater magnitude, and otherwise what Fmax does.
func Maxmag[F AnyFloat](x, y F) F {
	return fromBits[F](byMagnitude(typeOf[F](), softfloat.Max, toBits(x), toBits(y)))
}

// Minmag returns whichever of x and y has the lesser magnitude, and otherwise what Fmin does.
func Minmag[F AnyFloat](x, y F) F {
	return fromBits[F](byMagnitude(typeOf[F](), softfloat.Min, toBits(x), toBits(y)))
}

func byMagnitude(t num.Type, extreme func(num.Type, uint64, uint64) uint64, x, y uint64) uint64 {
	switch size := extreme(t, t.Abs(x), t.Abs(y)); {
	case t.Abs(x) == t.Abs(y) || t.IsNaN(size):
		return extreme(t, x, y)
	case size == t.Abs(x):
		return x
	}
	return y
}

func magnitudeRow(name string, t num.Type, extreme func(num.Type, uint64, uint64) uint64, which string) *op.Row {
	r := exactRow(name, t, 2, "Whichever of a and b has the "+which+" magnitude, and otherwise f"+name[:3]+"(a, b).",
		func(x op.Args) uint64 { return byMagnitude(t, extreme, x[0], x[1]) })
	onlyOpenCL(r)
	r.Inputs = nil
	r.Share(eitherExtreme(t))
	return r
}

// arithmeticRows declares the functions that are operations of IEEE 754, where the suite float does not have them by
// that name or on that type.
func arithmeticRows(t num.Type) []*op.Row {
	fused, squareRoot := fma.row(t, num.RTE), approximated("sqrt", t, "The square root of a", root, inputs.FloatRoot)
	fused.Key.NamesMode = false
	squareRoot.Set(*sqrt.row(t, num.RTE).Form(dialect.PTX), dialect.PTX)
	cLibrary(fused, "fma")
	cLibrary(squareRoot, "sqrt")
	fused.Edit(dialect.OpenCL).Rule.DefaultRounding = true
	rows := []*op.Row{fused}
	switch t {
	case num.Half:
		squareRoot.Edit(dialect.PTX).Lower = nil
		fused.Set(op.Form{}, dialect.CUDA, dialect.HIP)
		squareRoot.Share(withinULP(1.5, 1.5, exactZero))
		rows = append(rows, fabsRow(t), copysignRow(t), remRow(t),
			extremeFloatRow(t, ptx.Min, softfloat.Min, "lesser"), extremeFloatRow(t, ptx.Max, softfloat.Max, "greater"))
		for i := range rows[1:] {
			rows[1+i].Edit(dialect.PTX).Lower = nil
		}
	case num.Float:
		squareRoot.SetRule(withinULP(3, 4, exactZero), dialect.OpenCL)
		divide := div.row(t, num.RTE)
		divide.Key = op.Key{Function: "fdivide", Type: t}
		divide.Edit(dialect.OpenCL).Spelling, divide.Edit(dialect.PTX).Lower = op.Spelling{}, nil
		divide.Set(op.Intrinsic("fdividef", 2), dialect.CUDA, dialect.HIP)
		rows = append(rows, divide)
	default:
		squareRoot.Edit(dialect.OpenCL).Rule.In = embeddedSPIRV(root, 4)
	}
	rows = append(rows, squareRoot)
	for i := range rows {
		rows[i].Family = "math"
	}
	return rows
}
