package spir

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// TestConversionInputs uses the three forms that the kernels of Khronos's conversions
// suite take: only a saturating one may meet a float that is out of range, and it must.
func TestConversionInputs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, src := range []num.Type{num.Float, num.Double} {
		for _, dst := range num.Integers {
			for expression, saturates := range map[string]bool{"%.0s": false, "convert_%s_rtn": false,
				"convert_%s4_sat_rte": true} {
				text := fmt.Sprintf(
					"kernel void k(global %s *src, global %s *dest) { size_t i = get_global_id(0); dest[i] = "+
						"%s(src[i]); }",
					src, dst, fmt.Sprintf(expression, dst))
				d := scan([]byte(text)).domainOf(0, true)
				outside, negative := false, false
				for range 500 {
					x := d.draw(src, r)
					negative = negative || x&src.SignBit() != 0
					for _, mode := range num.Modes {
						_, inRange := softfloat.ToInteger(dst, src, mode, x)
						outside = outside || !inRange
					}
				}
				if outside != saturates || negative != (saturates || dst.Signed()) {
					t.Errorf("%s gets values out of range: %t; negative ones: %t", text, outside, negative)
				}
			}
		}
	}
}

func TestOperandsAreInTheirDomains(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	draw := func(call string, position int, typ num.Type) float64 {
		bits := source(call+"(").domainOf(position, !typ.IsFloat()).draw(typ, r)
		switch {
		case typ.IsFloat():
			return typ.Float64(bits)
		case typ.Signed():
			return float64(int64(typ.Extend(bits)))
		}
		return float64(bits)
	}
	for range 200 {
		for _, typ := range num.Types {
			if low, high := draw("clamp", 1, typ), draw("clamp", 2, typ); low > high {
				t.Fatalf("%s clamp gets the limits %g and %g", typ, low, high)
			}
		}
		if a := draw("mix", 2, num.Float); a < 0 || a > 1 {
			t.Fatalf("mix gets %g", a)
		}
		if low, high := draw("smoothstep", 0, num.Float), draw("smoothstep", 1, num.Float); low >= high {
			t.Fatalf("smoothstep gets the edges %g and %g", low, high)
		}
		if signed, unsigned := draw("mul24", 0, num.Int), draw("mad24", 1, num.UInt); signed < -1<<23 ||
			signed >= 1<<23 || unsigned >= 1<<24 {
			t.Fatalf("mul24 gets %g and %g", signed, unsigned)
		}
	}
}
