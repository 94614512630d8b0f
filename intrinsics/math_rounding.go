package intrinsics

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// The functions of the math library that round to a whole number, and those that give what is left.

// Ceil returns the least whole number that is not below x. A zero keeps the sign of x, in each of these functions.
func Ceil[F AnyFloat](x F) F { return through(math.Ceil, x) }

// Floor returns the greatest whole number that is not above x.
func Floor[F AnyFloat](x F) F { return through(math.Floor, x) }

// Trunc returns x without its fraction.
func Trunc[F AnyFloat](x F) F { return through(math.Trunc, x) }

// Rint returns the whole number nearest to x, with ties to even.
func Rint[F AnyFloat](x F) F { return through(math.RoundToEven, x) }

// Round returns the whole number nearest to x, with ties away from zero.
func Round[F AnyFloat](x F) F { return through(math.Round, x) }

func wholeRows(t num.Type) (rows []*op.Row) {
	for _, f := range []struct {
		name, how string
		whole     func(float64) float64
		rounding  ptx.Rounding
	}{
		{"ceil", modeText[num.RTP], math.Ceil, ptx.RPI},
		{"floor", modeText[num.RTN], math.Floor, ptx.RMI},
		{"trunc", modeText[num.RTZ], math.Trunc, ptx.RZI},
		{"rint", modeText[num.RTE], math.RoundToEven, ptx.RNI},
		{"round", "to nearest with ties away from zero", math.Round, ""},
	} {
		ref := lifted(t, f.whole)
		r := exactRow(f.name, t, 1, "a rounded to a whole number, "+f.how+".", ref)
		r.Inputs = inputs.Whole
		if f.rounding != "" {
			r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Cvt, f.rounding, lower.Type(t), lower.Type(t))
		}
		if f.name == "rint" {
			also(r, "nearbyint")
		}
		rows = append(rows, r)
		if t != num.Half && f.name[0] == 'r' {
			rows = append(rows, longRow(f.name, t, ref))
		}
	}
	return rows
}

// longRow declares llrint or llround. On Linux, lrint and lround are the same.
func longRow(name string, t num.Type, whole op.Ref) *op.Row {
	r := exactRow("ll"+name, t, 1, name+"(a), as a long. Unspecified for NaN, and if that is out of range.",
		func(x op.Args) uint64 {
			n, _ := softfloat.ToInteger(num.Long, t, num.RTZ, whole(x))
			return n
		})
	r.Result, r.Inputs = num.Long, inputs.Whole
	r.Set(op.Form{}, dialect.OpenCL)
	r.Domain = func(x op.Args) bool {
		_, inRange := softfloat.ToInteger(num.Long, t, num.RTZ, whole(x))
		return inRange
	}
	also(r, "l"+name)
	return r
}

// Modf splits x into a fraction and a whole number, both with its sign. An infinity's fraction is zero.
func Modf[F AnyFloat](x F) (fraction, whole F) { return through(fractionOf, x), Trunc(x) }

func fractionOf(v float64) float64 {
	if math.IsInf(v, 0) {
		return math.Copysign(0, v)
	}
	return math.Copysign(v-math.Trunc(v), v)
}

func modfRow(t num.Type) *op.Row {
	r := exactRow("modf", t, 1, "The fraction of a, with its sign, and trunc(a) in out2.", lifted(t, fractionOf))
	r.Inputs = inputs.Whole
	storing(r, t, lifted(t, math.Trunc))
	return r
}

// Fract returns x - Floor(x), rounded but never to 1, and Floor(x). A zero or an infinity gives a zero of its sign.
func Fract[F AnyFloat](x F) (fraction, whole F) {
	return fromBits[F](fract(typeOf[F](), num.RTE, toBits(x))), Floor(x)
}

func fract(t num.Type, mode num.Mode, x uint64) uint64 {
	switch {
	case t.IsNaN(x):
		return t.NaN()
	case t.IsZero(x) || t.IsInf(x):
		return x & t.SignBit()
	}
	return min(t.Abs(softfloat.Sub(t, mode, x, number(t, math.Floor(t.Float64(x))))), t.One()-1)
}

func fractRow(t num.Type) *op.Row {
	r := exactRow("fract", t, 1,
		"a - floor(a), rounded but never to 1, and floor(a) in out2. A zero or an infinity gives a zero of its sign.",
		nil)
	roundsByDefault(r, func(mode num.Mode, x op.Args) uint64 { return fract(t, mode, x[0]) })
	r.Inputs = inputs.Whole
	storing(r, t, lifted(t, math.Floor))
	onlyOpenCL(r)
	return r
}
