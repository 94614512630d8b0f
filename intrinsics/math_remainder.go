package intrinsics

// The remainder that IEEE 754 defines, alone and with its quotient.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Remquo returns x - n*y, where n is the whole number nearest to x/y, with ties to even. That is
// C's remainder. It also returns the low seven bits of |n|, with the sign of x/y, or 0 beside a NaN.
func Remquo[F AnyFloat](x, y F) (remainder F, quotient int32) {
	bits, quotient := remquo(typeOf[F](), toBits(x), toBits(y))
	return fromBits[F](bits), quotient
}

// remquo is a long division, in which every difference is exact.
func remquo(t num.Type, x, y uint64) (remainder uint64, n int32) {
	if !t.IsFinite(x) || t.IsNaN(y) || t.IsZero(y) {
		return t.NaN(), 0
	}
	divisor := t.Float64(t.Abs(y))
	rest := math.Float64frombits(softfloat.Mod(num.Double, math.Float64bits(t.Float64(t.Abs(x))),
		math.Float64bits(128*divisor)))
	for bit := int32(64); bit > 0; bit /= 2 {
		if part := float64(float64(bit) * divisor); rest >= part {
			rest, n = rest-part, n+bit
		}
	}
	if rest > divisor-rest || rest == divisor-rest && n%2 == 1 {
		rest, n = rest-divisor, (n+1)%128
	}
	if (x^y)&t.SignBit() != 0 {
		n = -n
	}
	return number(t, rest) ^ x&t.SignBit(), n
}

func remainderRows(t num.Type) []*op.Row {
	const doc = "a - n * b, where n is the whole number nearest to a / b, with ties to even."
	ref := func(x op.Args) uint64 { remainder, _ := remquo(t, x[0], x[1]); return remainder }
	plain := exactRow("remainder", t, 2, doc, ref)
	both := exactRow("remquo", t, 2, doc+" out2 has the low seven bits of |n|, with the sign of a / b.", ref)
	plain.Inputs = inputs.Recipe(inputs.FloatRemainder).And(inputs.HalfQuotient)
	both.Inputs = plain.Inputs
	quotient := storing(both, num.Int, func(x op.Args) uint64 { _, n := remquo(t, x[0], x[1]); return unsigned(n) })
	lowBits := func(bits int) func(op.Outcome) bool {
		return func(o op.Outcome) bool {
			got, negative := int32(o.Got), (o.Args[0]^o.Args[1])&t.SignBit() != 0
			return !t.IsNaN(ref(o.Args)) && (got-int32(o.Want))%(1<<bits) == 0 && (got == 0 || got < 0 == negative)
		}
	}
	quotient.Share(op.Rule{
		Text:   "the sign and the low three bits count; unspecified beside a NaN",
		Clause: "C99 7.12.10.3", Allows: lowBits(3),
		Domain: func(x op.Args) bool { return !t.IsNaN(ref(x)) },
	})
	quotient.SetRule(op.Rule{Text: "the sign and the low seven bits count; 0 beside a NaN",
		Clause: `OpenCL C, "Math Functions"`, Allows: lowBits(7)}, dialect.OpenCL)
	return []*op.Row{plain, both}
}
