package num_test

import (
	"math"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

func TestRealSpecial(t *testing.T) {
	for hi, want := range map[float64]bool{0: true, math.Inf(1): true, math.Inf(-1): true, math.NaN(): true, 1: false, -0x1p-1074: false} {
		if got := (num.Real{Hi: hi}).Special(); got != want {
			t.Errorf("%g: got %v", hi, got)
		}
	}
}

func TestULPErrorFromAReal(t *testing.T) {
	for _, typ := range []num.Type{num.Half, num.Float, num.Double} {
		one, sign, ulp := typ.One(), typ.SignBit(), math.Ldexp(1, -typ.FracBits())
		least, top := 1-typ.Bias()-typ.FracBits(), typ.Bias()+1
		for _, c := range []struct {
			name  string
			got   uint64
			exact num.Real
			want  float64
		}{
			{"exact", one, num.Real{Hi: 0.25, Exp: 2}, 0},
			{"a fraction in Lo", one + 3, num.Real{Hi: 1, Lo: ulp * 0x1p-44}, 3 - 0x1p-44},
			{"above a power of two", one + 1, num.Real{Hi: 1}, 2},
			{"below a power of two", one - 1, num.Real{Hi: 1}, 1},
			{"from just above a power of two", one - 1, num.Real{Hi: 1, Lo: 0x1p-200}, 0.5},
			{"from just below a power of two", one + 1, num.Real{Hi: 1, Lo: -0x1p-200}, 2},
			{"the wrong sign", one | sign, num.Real{Hi: 1.5}, 2.5 / ulp},
			{"from zero", 3, num.Real{}, 3},
			{"the other zero", sign, num.Real{}, 0},
			{"subnormal", 5, num.Real{Hi: 2.25, Exp: least}, 2.75},
			{"from the least normal number", typ.MinNormal() + 1, num.Real{Hi: 1, Exp: 1 - typ.Bias()}, 1},
			{"zero for an underflow", 0, num.Real{Hi: 1, Exp: -1 << 20}, 0},
			{"the least number for an underflow", 1, num.Real{Hi: 1, Exp: -1 << 20}, 1},
			{"infinity for the greatest number", typ.Inf(), num.Real{Hi: 2 - ulp, Exp: top - 1}, 1},
			{"infinity for the next power of two", typ.Inf(), num.Real{Hi: 1, Exp: top}, 0},
			{"infinity for an overflow", typ.Inf(), num.Real{Hi: 1, Exp: 1 << 20}, 0},
			{"the greatest number for an overflow", typ.Inf() - 1, num.Real{Hi: 1 + ulp, Exp: top}, 3},
			{"the greatest number for a far overflow", typ.Inf() - 1, num.Real{Hi: 1, Lo: -0x1p-60, Exp: 1 << 20}, math.MaxFloat64},
			{"the wrong infinity", typ.Inf() | sign, num.Real{Hi: 1.5, Exp: top}, 5 / ulp},
			{"NaN", typ.NaN(), num.Real{Hi: 1}, math.Inf(1)},
		} {
			negated := num.Real{Hi: -c.exact.Hi, Lo: -c.exact.Lo, Exp: c.exact.Exp}
			if a, b := typ.ULPError(c.got, c.exact), typ.ULPError(c.got^sign, negated); a != c.want || b != c.want {
				t.Errorf("%v, %s: got %g, and %g when negated; want %g", typ, c.name, a, b, c.want)
			}
		}
	}
}
