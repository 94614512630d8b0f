package softfloat

import (
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num"
)

// FromReal returns a real number as a float of type t, rounded once.
func FromReal(t num.Type, mode num.Mode, r num.Real) uint64 {
	hi := math.Float64bits(r.Hi)
	if r.Special() {
		return Convert(t, num.Double, mode, hi)
	}
	f := unpack(num.Double, hi)
	if r.Lo != 0 {
		lo := unpack(num.Double, math.Float64bits(r.Lo))
		f = sum(wide{f.neg, f.exp, 0, f.sig}, wide{lo.neg, lo.exp, 0, lo.sig}).narrow()
	}
	f.exp += r.Exp
	return round(t, f, mode)
}

// RealOf returns a number as a Real that rounds to every type as the number itself does.
func RealOf(x *big.Float) num.Real {
	var fraction, rest big.Float
	exp := x.MantExp(&fraction)
	hi, _ := fraction.Float64()
	if x.IsInf() || x.Sign() == 0 {
		return num.Real{Hi: hi}
	}
	rest.SetPrec(53).SetMode(big.ToZero).Sub(&fraction, big.NewFloat(hi))
	lo, _ := rest.Float64()
	if lo == 0 && rest.Sign() != 0 { // too small for a float64, but it still says on which side of Hi the number lies
		lo = math.Copysign(0x1p-1000, lo)
	}
	return num.Real{Hi: hi, Lo: lo, Exp: exp}
}
