// Package precise measures errors against results that no float can hold.
package precise

import (
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num"
)

// New returns a number whose arithmetic is far finer than any error bound.
func New(v float64) *big.Float { return new(big.Float).SetPrec(256).SetFloat64(v) }

// Of returns the value of a finite bit pattern.
func Of(t num.Type, bits uint64) *big.Float { return New(t.Float64(bits)) }

// Error returns how far a result lies from an exact value. NaN lies infinitely
// far, and an infinity counts as the power of two that follows the greatest finite number.
func Error(t num.Type, got uint64, exact *big.Float) *big.Float {
	if t.IsNaN(got) {
		return New(math.Inf(1))
	}
	value := Of(t, got)
	if t.IsInf(got) {
		value.SetMantExp(New(float64(value.Sign())), t.Bias()+1)
	}
	return value.Abs(value.Sub(value, exact))
}

// ULPError is Error in units in the last place, as OpenCL C defines them.
func ULPError(t num.Type, got uint64, exact *big.Float) float64 {
	exp := exact.MantExp(nil) - 1
	if exact.MinPrec() == 1 {
		exp-- // At a power of two, the unit is the gap below it.
	}
	if exp = min(max(exp, 1-t.Bias()), t.Bias()); exact.Sign() == 0 {
		exp = 1 - t.Bias()
	}
	distance := Error(t, got, exact)
	ulps, _ := distance.SetMantExp(distance, t.FracBits()-exp).Float64()
	return ulps
}
