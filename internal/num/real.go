package num

import "math"

// Real is a real number to more places than any type holds: (Hi + Lo) * 2^Exp. Errors
// are measured from it. Lo is less than a unit in the last place of Hi. Where Hi is a
// zero, an infinity or NaN, that is the value itself, and the other fields are zero.
//
// Exp keeps Hi and Lo far from float64's limits, so a result that overflows or
// underflows every type is still a finite Real that is not zero.
type Real struct {
	Hi, Lo float64
	Exp    int
}

// Special reports whether the value is a zero, an infinity or NaN.
func (r Real) Special() bool { return r.Hi == 0 || math.IsInf(r.Hi, 0) || math.IsNaN(r.Hi) }

// ULPError returns how far a float lies from an exact value that is finite, in units in the
// last place as OpenCL C defines them. An infinity counts as the power of two that follows
// the greatest finite number, or as any value beyond that. NaN lies infinitely far.
func (t Type) ULPError(got uint64, exact Real) float64 {
	if t.IsNaN(got) {
		return math.Inf(1)
	}
	fraction, exp := math.Frexp(exact.Hi)
	if exp += exact.Exp - 1; math.Abs(fraction) == 0.5 && (exact.Lo == 0 || exact.Lo < 0 != (exact.Hi < 0)) {
		exp-- // At a power of two, the unit is the gap below it.
	}
	if exact.Hi == 0 {
		exp = math.MinInt
	}
	scale := t.FracBits() - min(max(exp, 1-t.Bias()), t.Bias())
	value := math.Ldexp(t.Float64(got), scale)
	if t.IsInf(got) {
		if exp > t.Bias() && value < 0 == (exact.Hi < 0) {
			return 0
		}
		value = math.Copysign(math.Ldexp(1, t.Bias()+1+scale), value)
	}
	ulps := math.Abs(value - math.Ldexp(exact.Hi, exact.Exp+scale) - math.Ldexp(exact.Lo, exact.Exp+scale))
	if math.IsNaN(ulps) { // both lie too far out to be scaled
		return math.MaxFloat64
	}
	return min(ulps, math.MaxFloat64)
}
