package libm

import (
	"math"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

func miss(x float64) float64 {
	_, f := fastQuarterTurns(x)
	return math.Abs(f.hi)
}

func TestNearMultiplesAreTheNearest(t *testing.T) {
	// A search of the whole binade needs a short significand, but it can have any exponent.
	for exp := -10; exp <= 1023-10; exp++ {
		best := math.Ldexp(float64(nearestMultiple(exp, 1024)), exp)
		for m := 1024.0; m < 2048; m++ {
			if x := math.Ldexp(m, exp); miss(x) < miss(best) {
				t.Fatalf("%x is nearer than %x", x, best)
			}
		}
	}
	for _, typ := range floats {
		values := NearMultiplesOfHalfPi(typ)
		if len(values) != typ.Bias()+1 {
			t.Errorf("%v has %d values", typ, len(values))
		}
		for binade, x := range values {
			if math.Ilogb(x) != binade || typ.Float64(bitsOf(typ, x)) != x || miss(x) > math.Ldexp(1, -typ.FracBits()/2) {
				t.Errorf("%v has %x in binade %d", typ, x, binade)
			}
		}
	}
	// The nearest of all doubles is well known.
	if got := NearMultiplesOfHalfPi(num.Double)[849]; got != 6381956970095103*0x1p797 {
		t.Errorf("binade 849 has %x", got)
	}
}
