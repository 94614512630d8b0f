package exact

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// The library is held to MPFR, and the formulas to the library and to each other.
func TestEachPreciseFunctionAgreesWithTheLibrary(t *testing.T) {
	for _, name := range strings.Fields(`exp exp2 exp10 expm1 log log2 log10 log1p pow pown powr rootn cbrt rcbrt rsqrt hypot
		sinh cosh tanh asinh acosh atanh sin cos tan sinpi cospi tanpi asin acos atan atan2 asinpi acospi atanpi atan2pi
		erf erfc erfcx normcdf lgamma tgamma`) {
		row, _ := catalog.Find(name + "_double")
		r, narrow := inputs.NewRand(5), 0
		for n := range 60 {
			var x []interval
			for _, typ := range row.Args {
				switch {
				case typ == num.Int:
					x = append(x, constant(float64(r.Between(-5, 5))))
				case n%4 == 0:
					x = append(x, valueOf(typ, r.Value(typ)))
				default:
					x = append(x, valueOf(typ, r.Float(typ, r.Between(-5, 5))))
				}
			}
			rough := function{row}.byLibrary(x)
			if !rough.isNumber() || rough.isPoint() {
				continue
			}
			fine, finer := (&calculator{bits: 320}).precisely(name, x), unknown
			if n < 12 {
				finer = (&calculator{bits: 1280}).precisely(name, x)
			}
			for _, other := range []interval{rough, finer} {
				if fine.isNumber() && other.isNumber() && (fine.lo.Cmp(other.hi) > 0 || fine.hi.Cmp(other.lo) < 0) {
					t.Errorf("%s of %.17g lies from %.30g to %.30g, and from %.30g to %.30g", name, x[0].lo, fine.lo, fine.hi, other.lo, other.hi)
				}
			}
			if fine.regular() && fine.log == nil && fine.width().MantExp(nil) < fine.lo.MantExp(nil)-250 {
				narrow++
			}
		}
		if narrow < 8 {
			t.Errorf("%s has 250 bits on only %d inputs", name, narrow)
		}
	}
}
