package exact

import (
	"math"
	"math/big"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

const (
	// precision holds a*b + c of any three doubles.
	precision = 4400
	// Of a number beyond 2^±farOut, only that much is kept.
	farOut = 5000
)

// interval holds a real number between its ends, or else an infinity as both. Without ends it is NaN, or not known.
type interval struct {
	lo, hi *big.Float
	isNaN  bool
	// log, if set, holds the logarithm of the magnitude of a number that is too far out for its ends to say much.
	log *interval
}

var (
	nan     = interval{isNaN: true}
	unknown = interval{}
)

func number() *big.Float { return new(big.Float).SetPrec(precision) }

func scaled(x *big.Float, exp int) *big.Float { return number().SetMantExp(x, exp).SetPrec(precision) }

func point(x *big.Float) interval { return interval{lo: x, hi: x} }

func valueOf(t num.Type, bits uint64) interval {
	switch {
	case t.Signed():
		return point(number().SetInt64(int64(t.Extend(bits))))
	case !t.IsFloat():
		return point(number().SetUint64(bits))
	case t.IsSignalling(bits): // no dialect needs to support one
		return unknown
	case t.IsNaN(bits):
		return nan
	}
	return point(number().SetFloat64(t.Float64(bits)))
}

// around returns the numbers within a distance of a finite one.
func around(x, radius *big.Float) interval {
	if radius.Sign() == 0 {
		return point(x)
	}
	return interval{
		lo: number().SetMode(big.ToNegativeInf).Sub(x, radius), hi: number().SetMode(big.ToPositiveInf).Add(x, radius),
	}
}

// enclose returns the interval of a number that is right to some bits, or exactly if that is zero.
func enclose(x *big.Float, bits int) interval {
	var v interval
	switch exp := x.MantExp(nil); {
	case exp > farOut:
		v = interval{lo: scaled(big.NewFloat(1), farOut-2), hi: number().SetInf(false)}
	case exp < -farOut:
		v = interval{lo: number(), hi: scaled(big.NewFloat(1), 1-farOut)}
	case bits == 0:
		return point(x)
	default:
		return around(x, scaled(big.NewFloat(1), exp-bits))
	}
	if x.Signbit() {
		return v.neg()
	}
	return v
}

func (v interval) isNumber() bool { return v.lo != nil }

func (v interval) isPoint() bool { return v.isNumber() && order(v.lo, v.hi) == 0 }

func (v interval) isZero() bool { return v.isPoint() && v.lo.Sign() == 0 }

// sign is that of the lower end, or 0 without one.
func (v interval) sign() int {
	if !v.isNumber() {
		return 0
	}
	return v.lo.Sign()
}

func (v interval) has(x *big.Float) bool { return v.lo.Cmp(x) <= 0 && x.Cmp(v.hi) <= 0 }

// between returns the numbers from one float to another.
func between(t num.Type, low, high uint64) interval {
	return interval{lo: valueOf(t, low).lo, hi: valueOf(t, high).hi}
}

func roundTo(t num.Type, mode num.Mode, x *big.Float) uint64 {
	return softfloat.FromReal(t, mode, softfloat.RealOf(x))
}

func (v interval) ends() []*big.Float {
	if v.isPoint() {
		return []*big.Float{v.lo}
	}
	return []*big.Float{v.lo, v.hi}
}

func (v interval) middle() *big.Float { return scaled(number().Add(v.lo, v.hi), -1) }

func (v interval) width() *big.Float { return number().Sub(v.hi, v.lo) }

// order compares two numbers, and puts -0 below +0.
func order(x, y *big.Float) int {
	switch {
	case x.Signbit() == y.Signbit():
		return x.Cmp(y)
	case x.Signbit():
		return -1
	}
	return 1
}

func least(x, y *big.Float) *big.Float {
	if x == nil || order(y, x) < 0 {
		return y
	}
	return x
}

func greatest(x, y *big.Float) *big.Float {
	if x == nil || order(y, x) > 0 {
		return y
	}
	return x
}

func (v interval) neg() interval {
	if !v.isNumber() {
		return v
	}
	return interval{lo: number().Neg(v.hi), hi: number().Neg(v.lo), log: v.log}
}

func (v interval) abs() interval {
	switch {
	case !v.isNumber() || !v.lo.Signbit():
		return v
	case v.hi.Signbit():
		return v.neg()
	}
	return interval{lo: number(), hi: greatest(v.hi, v.neg().hi)}
}

// corners computes an operation that is monotonic in each operand.
func corners(x, y interval, f func(z, x, y *big.Float) *big.Float) (v interval) {
	switch {
	case x.isNaN || y.isNaN:
		return nan
	case !x.isNumber() || !y.isNumber():
		return unknown
	}
	defer func() {
		switch p := recover(); p.(type) {
		case nil:
		case big.ErrNaN: // as for 0/0, which at an end of an interval says nothing of the number within
			v = interval{isNaN: x.isPoint() && y.isPoint()}
		default:
			panic(p)
		}
	}()
	for _, a := range x.ends() {
		for _, b := range y.ends() {
			z, bits := f(number(), a, b), 0
			if z.Acc() != big.Exact {
				bits = int(z.Prec()) - 2
			}
			corner := enclose(z, bits)
			v.lo, v.hi = least(v.lo, corner.lo), greatest(v.hi, corner.hi)
		}
	}
	return v
}

func add(x, y interval) interval { return corners(x, y, (*big.Float).Add) }

func mul(x, y interval) interval { return corners(x, y, (*big.Float).Mul) }

func div(x, y interval, bits int) interval {
	if y.isNumber() && y.lo.Signbit() != y.hi.Signbit() {
		return interval{isNaN: x.isNaN}
	}
	return corners(x, y, func(z, x, y *big.Float) *big.Float { return z.SetPrec(uint(bits)).Quo(x, y) })
}

func sqrt(x interval, bits int) interval {
	switch {
	case !x.isNumber():
		return x
	case x.lo.Sign() < 0:
		return interval{isNaN: x.hi.Sign() < 0}
	}
	root := func(x *big.Float) interval {
		z := new(big.Float).SetPrec(uint(bits)).Sqrt(x)
		if square := number().Mul(z, z); square.Acc() == big.Exact && square.Cmp(x) == 0 {
			return point(z)
		}
		return enclose(z, bits-2)
	}
	if x.isPoint() {
		return root(x.lo)
	}
	return interval{lo: root(x.lo).lo, hi: root(x.hi).hi}
}

// tolerance is the exponent of the part of an ulp to which a value must be known.
const tolerance = -8

// real returns the value, and whether it is known well enough to measure a type's errors from.
func (v interval) real(t num.Type) (_ num.Real, known bool) {
	switch {
	case !v.isNumber():
		return num.Real{Hi: math.NaN()}, v.isNaN
	case v.isPoint():
		return softfloat.RealOf(v.lo), true
	}
	if size := v.abs().lo; size.MantExp(nil) > t.Bias()+2 { // all of it overflows
		if v.lo.Signbit() {
			return softfloat.RealOf(v.hi), true
		}
		return softfloat.RealOf(v.lo), true
	}
	switch {
	case v.lo.IsInf():
		return softfloat.RealOf(v.hi), false
	case v.hi.IsInf():
		return softfloat.RealOf(v.lo), false
	}
	r := softfloat.RealOf(v.middle())
	return r, v.width().MantExp(nil) <= t.ULP(r)+tolerance || v.width().Sign() == 0
}
