package intrinsics

import (
	"math"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// span is the numbers from one to another.
type span struct{ low, high float64 }

func upTo(size float64) span { return span{-size, size} }

// hipRanges holds the ranges of the operands on which HIP's math API states an error, by function, on float and
// double. The last range holds for any further operand. HIP states no error for other functions.
var hipRanges = map[string][]span{
	"erf": {upTo(4)}, "erfc": {upTo(4)}, "erfcx": {upTo(2)}, "lgamma": {{0.5, 20}}, "tgamma": {{0.5, 15}},
	"exp": {upTo(10)}, "exp2": {upTo(10)}, "exp10": {upTo(4)}, "expm1": {upTo(10)},
	"log": {{1e-6, 1e6}}, "log2": {{1e-6, 1e6}}, "log10": {{1e-6, 1e6}}, "log1p": {{-0.9, 10}},
	"hypot": {upTo(10), {0, 10}}, "rhypot": {upTo(100), {-10, 100}},
	"norm3d": {upTo(10)}, "norm4d": {upTo(10)}, "rnorm3d": {upTo(10)}, "rnorm4d": {upTo(10)},
	"cbrt": {upTo(100)}, "rcbrt": {upTo(100)}, "rsqrt": {{0.01, 100}},
	"pow": {upTo(4), upTo(2)}, "pown": {upTo(10), upTo(4)},
	"acos": {upTo(1)}, "asin": {upTo(1)}, "atan": {upTo(10)}, "atan2": {upTo(4), upTo(2)},
	"acosh": {{1, 100}}, "asinh": {upTo(10)}, "atanh": {upTo(0.9)},
	"cosh": {upTo(5)}, "sinh": {upTo(5)}, "tanh": {upTo(5)},
	"cos": {upTo(math.Pi)}, "sin": {upTo(math.Pi)}, "sincos": {upTo(3)}, "tan": {upTo(1.47 * math.Pi)},
	"cospi": {upTo(0.3)}, "sinpi": {upTo(0.625)}, "sincospi": {upTo(0.3)},
	"fast_cos": {upTo(math.Pi)}, "fast_sin": {upTo(math.Pi)}, "fast_sincos": {upTo(3)}, "fast_exp": {upTo(10)},
	"fast_exp10": {upTo(4)},
	"fast_log":   {{1e-6, 1e6}}, "fast_log2": {{1e-6, 1e6}}, "fast_log10": {{1e-6, 1e6}},
}

// noteHIPRanges says where HIP itself documents an error, in each rule that advises CUDA's bound.
func noteHIPRanges(r *op.Row) {
	ranges := hipRanges[r.Key.Function]
	documented := func(x op.Args) bool {
		for i, t := range r.Args {
			value := float64(int32(x[i]))
			if t.IsFloat() {
				value = t.Float64(x[i])
			}
			if s := ranges[min(i, len(ranges)-1)]; !(s.low <= value && value <= s.high) {
				return false
			}
		}
		return true
	}
	if ranges == nil || r.Key.NamesMode || r.Key.Type.Size() < 4 {
		documented = op.Nowhere
	}
	for _, result := range r.Results() {
		if should := result.Form(dialect.HIP).Rule.Should; r.In(dialect.HIP) && should != nil && should.Bound != nil {
			should = new(*should)
			should.Documented, result.Edit(dialect.HIP).Rule.Should = documented, should
		}
	}
}
