package intrinsics

import (
	"math"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// The functions of the math library that have one right result, and need no real arithmetic for it.

func exactRows() (rows []*op.Row) {
	for _, t := range floats {
		rows = append(rows, fdimRow(t), frexpRow(t), ilogbRow(t), logbRow(t), ldexpRow("ldexp", t, num.Int), modfRow(t), fractRow(t),
			nextafterRow(t), nanRow(t), madRow(t), magnitudeRow("maxmag", t, softfloat.Max, "greater"), magnitudeRow("minmag", t, softfloat.Min, "lesser"))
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
	if r.Aliases = append(r.Aliases, name+"_"+t.String()); t != num.Half {
		r.Edit(dialect.CUDA).Also = append(r.Form(dialect.CUDA).Also, op.Intrinsic(cName(name, t), len(r.Args)).Spelling)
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

// Frexp splits x into a fraction of a magnitude from 1/2 up to 1, and a power of two.
// A zero, an infinity or NaN is its own fraction, with the exponent 0.
func Frexp[F AnyFloat](x F) (fraction F, exp int) {
	bits, exp := frexp(typeOf[F](), toBits(x))
	return fromBits[F](bits), exp
}

func frexp(t num.Type, x uint64) (fraction uint64, exp int) {
	v, exp := math.Frexp(t.Float64(x))
	return number(t, v), exp
}

func frexpRow(t num.Type) *op.Row {
	r := exactRow("frexp", t, 1, "The fraction of a, from 1/2 up to 1 in magnitude, and its exponent in out2. A zero, an infinity or NaN gives itself and 0.",
		func(x op.Args) uint64 { fraction, _ := frexp(t, x[0]); return fraction })
	exp := storing(r, num.Int, func(x op.Args) uint64 { _, exp := frexp(t, x[0]); return unsigned(int32(exp)) })
	exp.Share(op.Rule{Text: "unspecified for an infinity or NaN", Clause: "C99 F.9.3.4", Domain: func(x op.Args) bool { return t.IsFinite(x[0]) }})
	if exp.Edit(dialect.OpenCL).Rule = (op.Rule{}); t != num.Half {
		r.Edit(dialect.PTX).Lower, exp.Edit(dialect.PTX).Lower = lowerFrexp(t, false), lowerFrexp(t, true)
	}
	return r
}

// lowerFrexp makes a subnormal number normal, and then takes its exponent's bits, or replaces them.
func lowerFrexp(t num.Type, exponent bool) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		const shift = 64
		float, word := lower.Type(t), lower.Bits(t)
		tiny := b.Op(ptx.Testp, ptx.Modifier("subnormal"), float)(x[0])
		normal := b.Op(ptx.Selp, word)(b.Op(ptx.Mul, ptx.RN, float)(x[0], lower.Literal(t, number(t, 1<<shift))), x[0], tiny)
		splits := b.Op(ptx.And, ptx.Pred)(b.Op(ptx.Testp, ptx.Modifier("finite"), float)(x[0]), b.Op(ptx.Setp, ptx.NE, float)(x[0], lower.Literal(t, 0)))
		if !exponent {
			fraction := b.Op(ptx.Or, word)(b.Op(ptx.And, word)(normal, ptx.Int(t.Mask()&^t.Inf())), ptx.Int(number(t, 0.5)))
			return b.Op(ptx.Selp, word)(fraction, x[0], splits)
		}
		biased := b.Op(ptx.Shr, word)(b.Op(ptx.And, word)(normal, ptx.Int(t.Inf())), ptx.Int(t.FracBits()))
		bias := b.Op(ptx.Selp, ptx.S32)(ptx.Int(t.Bias()-1+shift), ptx.Int(t.Bias()-1), tiny)
		return b.Op(ptx.Selp, ptx.S32)(b.Op(ptx.Sub, ptx.S32)(lower.Resize(b, num.UInt, t.Unsigned(), biased), bias), ptx.Int(0), splits)
	}
}

// Ilogb returns the exponent of x. It is the greatest int32 for an infinity, and the least for a zero or NaN.
func Ilogb[F AnyFloat](x F) int32 { return ilogb(value(x)) }

func ilogb(v float64) int32 {
	if math.IsNaN(v) {
		return math.MinInt32
	}
	return int32(math.Ilogb(v))
}

func ilogbRow(t num.Type) *op.Row {
	r := exactRow("ilogb", t, 1, "The exponent of a; INT_MAX for an infinity, and INT_MIN for a zero or NaN.", func(x op.Args) uint64 { return unsigned(ilogb(t.Float64(x[0]))) })
	r.Result, r.Inputs = num.Int, nil
	r.Share(op.Rule{Text: "-INT_MAX for a zero, and INT_MAX for NaN", Clause: "C99 7.12", Allows: func(o op.Outcome) bool {
		return t.IsZero(o.Args[0]) && int32(o.Got) == -math.MaxInt32 || t.IsNaN(o.Args[0]) && o.Got == math.MaxInt32
	}})
	return r
}

// Logb returns the exponent of x as a float: negative infinity for a zero.
func Logb[F AnyFloat](x F) F { return through(math.Logb, x) }

// through applies a function of float64 whose result the type holds exactly.
func through[F AnyFloat](f func(float64) float64, x F) F {
	return fromBits[F](number(typeOf[F](), f(value(x))))
}

// lifted is through for a row.
func lifted(t num.Type, f func(float64) float64) op.Ref {
	return func(x op.Args) uint64 { return number(t, f(t.Float64(x[0]))) }
}

func logbRow(t num.Type) *op.Row {
	return exactRow("logb", t, 1, "The exponent of a, as a float: negative infinity for a zero.", lifted(t, math.Logb))
}

// Ldexp returns x * 2^n, rounded once.
func Ldexp[F AnyFloat](x F, n int64) F { return nearest[F](ldexp(value(x), n)) }

func ldexp(v float64, n int64) num.Real {
	if fraction, exp := math.Frexp(v); !(num.Real{Hi: v}).Special() {
		return num.Real{Hi: fraction, Exp: exp + int(min(max(n, -9999), 9999))}
	}
	return num.Real{Hi: v}
}

func ldexpRow(name string, t, count num.Type) *op.Row {
	r := exactRow(name, t, 2, "a * 2^b, rounded to nearest.", nil)
	roundsByDefault(r, func(mode num.Mode, x op.Args) uint64 {
		return softfloat.FromReal(t, mode, ldexp(t.Float64(x[0]), int64(count.Extend(x[1]))))
	})
	r.Args[1], r.Inputs, r.Edit(dialect.OpenCL).Rule.DefaultRounding = count, r.Inputs.And(inputs.Scale), false
	if count == num.Long {
		r.Edit(dialect.OpenCL).Spelling = op.Spelling{}
	} else {
		also(r, "scalbn")
	}
	return r
}

// Nextafter returns the value of the type that follows x in the direction of y, or y if they are equal.
func Nextafter[F AnyFloat](x, y F) F {
	return fromBits[F](nextafter(typeOf[F](), toBits(x), toBits(y)))
}

func nextafter(t num.Type, x, y uint64) uint64 {
	switch a, b := t.Float64(x), t.Float64(y); {
	case math.IsNaN(a) || math.IsNaN(b):
		return t.NaN()
	case a == b:
		return y
	case a == 0:
		return y&t.SignBit() | 1
	case a < b == (a > 0):
		return x + 1
	}
	return x - 1
}

func nextafterRow(t num.Type) *op.Row {
	r := exactRow("nextafter", t, 2, "The value that follows a in the direction of b, or b if they are equal.", func(x op.Args) uint64 { return nextafter(t, x[0], x[1]) })
	r.Inputs = nil
	// The step toward zero from the least subnormal number is the only one whose sign C99 leaves open.
	reachesZero := func(x op.Args) bool { return t.Abs(x[0]) == 1 && t.IsZero(nextafter(t, x[0], x[1])) }
	should := op.Rule{Text: "a step to zero should keep the sign", Clause: "IEEE 754-2008, 5.3.1"}
	rule := op.Advisory(op.Rule{
		Text:   "a step to zero may give either zero",
		Clause: "C99 7.12.11.3, F.9.8.3",
		Strict: func(x op.Args) bool { return !reachesZero(x) },
		Allows: func(o op.Outcome) bool { return reachesZero(o.Args) && t.IsZero(o.Got) },
	}, should)
	r.Share(rule)
	r.Edit(dialect.OpenCL).Rule.Text = rule.String() + "; a device that flushes subnormal numbers may step over them"
	r.Edit(dialect.OpenCL).Rule.Clause = `OpenCL C, "Edge Case Behavior in Flush to Zero Mode"`
	r.Edit(dialect.OpenCL).Rule.In = func(rule *op.Rule, env op.Env) {
		if !env.Flushes {
			return
		}
		advice, eitherZero := should, rule.Allows
		advice.Allows = func(o op.Outcome) bool {
			return t.IsZero(o.Args[0]) && t.Abs(o.Want) == 1 && o.Got == o.Want-1+t.MinNormal()
		}
		rule.Allows = func(o op.Outcome) bool { return eitherZero(o) || advice.Allows(o) }
		rule.Strict, rule.Should = nil, &advice
	}
	return r
}

func nanRow(t num.Type) *op.Row {
	r := exactRow("nan", t, 1, "A quiet NaN, which may hold bits of a.", func(op.Args) uint64 { return t.NaN() })
	r.Edit(dialect.CUDA).Expr = strings.Replace(r.Form(dialect.CUDA).Expr, "$0", `""`, 1) // C takes the bits as a string
	r.Args[0], r.Inputs, *r.Edit(dialect.HIP) = t.Unsigned(), nil, *r.Form(dialect.CUDA)
	r.Share(op.Rule{Text: "any quiet NaN", NaNBits: true, Allows: func(o op.Outcome) bool { return t.IsNaN(o.Got) && !t.IsSignalling(o.Got) }})
	return r
}

func madRow(t num.Type) *op.Row {
	r := exactRow("mad", t, 3, "a * b + c, with whatever rounding is fastest. The reference rounds once.", nil)
	roundsByDefault(r, func(mode num.Mode, x op.Args) uint64 { return softfloat.FMA(t, mode, x[0], x[1], x[2]) })
	onlyOpenCL(r)
	r.Inputs = inputs.FloatFMA
	r.Share(op.Rule{
		Text:   "in the full profile, one rounding or two: on float from version 2.0, and on every type in SPIR-V; otherwise anything",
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
		t == num.Half && o.Got == fmaInFloat(o.Args)
}

// fmaInFloat is a * b + c on halves, rounded to float first. The product is exact there.
func fmaInFloat(x op.Args) uint64 {
	wide := func(i int) uint64 { return softfloat.Convert(num.Float, num.Half, num.RTE, x[i]) }
	return softfloat.Convert(num.Half, num.Float, num.RTE, softfloat.FMA(num.Float, num.RTE, wide(0), wide(1), wide(2)))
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

// arithmeticRows declares the functions that are operations of IEEE 754, where the suite float does not have them by that name or on that type.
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
		squareRoot.Edit(dialect.PTX).Lower, *rows[0].Edit(dialect.CUDA), *rows[0].Edit(dialect.HIP) = nil, op.Form{}, op.Form{}
		rows[0].SetRule(op.Advisory(op.Rule{
			Text:   "rounded to float first, since half may be computed in float",
			Clause: `OpenCL C, "Relative Error as ULPs"`, DefaultRounding: true,
			Allows: func(o op.Outcome) bool { return o.Got == fmaInFloat(o.Args) },
		}, op.Rule{Text: `fma on half should be rounded once, as the table of "Relative Error as ULPs" in OpenCL C has it`, DefaultRounding: true}), dialect.OpenCL)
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
