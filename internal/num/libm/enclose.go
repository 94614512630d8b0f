package libm

import (
	"math"
	"math/big"
	"sync"
)

// Primitive is a function that Enclose computes, on operands of any length. Other functions are formulas in these.
type Primitive func(c precise, x slow) slow

// The primitives, each with the operands that it takes.
var (
	PreciseExp    Primitive = precise.exp   // below 2^16 in magnitude
	PreciseExpm1  Primitive = precise.expm1 // likewise
	PreciseLog    Primitive = precise.log   // above 0
	PreciseLog1p  Primitive = precise.log1p // above -1
	PreciseErf    Primitive = precise.erf   // up to 1 in magnitude
	PreciseErfcx  Primitive = precise.erfcx // from 0 on
	PreciseSin    Primitive = preciseSin
	PreciseAtan   Primitive = func(c precise, x slow) slow { return c.angle(x, c.one) } // from 0 on
	PreciseLgamma Primitive = preciseLgamma                                             // above 0
)

// calcs holds a *calc[slow] for each precision that Enclose has been asked for.
var calcs sync.Map

// Enclose returns a midpoint, and a radius within which the function's value at a finite x lies. It works with
// some bits, of which the result may have fewer, as the sine of a large number does. The radius may be infinite.
func (f Primitive) Enclose(x *big.Float, bits int) (mid, radius *big.Float) {
	found, ok := calcs.Load(bits)
	if !ok {
		found, _ = calcs.LoadOrStore(bits, newSlowCalc(bits))
	}
	c := found.(precise)
	exp := x.MantExp(nil) - int(x.MinPrec())
	m, _ := new(big.Float).SetMantExp(x, -exp).Int(nil)
	v := f(c, c.one.cut(m, exp, fast{}))
	mid, radius = new(big.Float).SetInt(v.m), big.NewFloat(inf)
	if finite(v.rad.hi) { // twice, since radii are themselves rounded
		radius.SetMantExp(big.NewFloat(math.Abs(v.rad.hi)), v.rad.exp+1)
	}
	return mid.SetMantExp(mid, v.exp), radius
}

func preciseSin(c precise, x slow) slow {
	if x.top() > c.bits-8 {
		return c.of(0).widen(0)
	}
	quarter := c.pi.scale(-1)
	turns := x.div(quarter).add(c.of(0.5)).at(0).mid() // the nearest whole number
	return c.sine(int(new(big.Int).And(turns.m, big.NewInt(3)).Int64()), x.sub(turns.mul(quarter)))
}

func preciseLgamma(c precise, x slow) slow {
	log, divisor := c.stirlingSum(x)
	return log.sub(c.log(divisor))
}
