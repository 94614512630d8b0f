package libm

import (
	"math"
	"math/big"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

// watch calls a function, and shows look each estimate and ball. It turns down those of fewer bits than least.
func (f function) watch(t num.Type, a []float64, least int, look func(bits int, ball any)) {
	audit = func(bits int, ball any) bool { look(bits, ball); return bits >= least }
	defer func() { audit = nil }()
	f.ours(t, a)
}

// parts returns the midpoint and the radius of an estimate or a ball.
func parts(ball any) (mid *big.Float, rad fast) {
	switch x := ball.(type) {
	case float64:
		return bigOf(x), number(math.Abs(x)).scale(-estimateBits - 2) // a quarter of what is relied on
	case fast:
		return x.big(), fast{hi: x.rad, exp: x.exp}
	}
	x := ball.(slow)
	return scaled(new(big.Float).SetInt(x.m), x.exp), x.rad
}

// A radius that is too small misrounds one input in billions, which no sample of results would show.
func TestEachStageHoldsTheValueOfTheNext(t *testing.T) {
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			checked := 0
			for i, a := range append(f.drawn(num.Float, *seed, *samples), f.drawn(num.Double, *seed, *samples)...) {
				least := 160
				if i%50 == 0 {
					least = 640
				}
				var balls []any
				f.watch(num.Float, a, least, func(_ int, ball any) { balls = append(balls, ball) })
				if len(balls) == 0 {
					continue
				}
				best, _ := parts(balls[len(balls)-1])
				if exp := best.MantExp(nil); exp < -90000 || exp > 90000 {
					continue
				}
				for _, ball := range balls[:len(balls)-1] {
					if v, ok := ball.(float64); ok && (math.Abs(v) > 0x1p300 || math.Abs(v) < 0x1p-300) {
						continue
					}
					mid, rad := parts(ball)
					if checked++; finite(rad.hi) && wide(64).Abs(wide(64).Sub(mid, best)).Cmp(rad.big()) > 0 {
						t.Fatalf("%x: %x is not within %x of %s", a, ball, rad, best.Text('p', 0))
					}
				}
			}
			if checked < *samples/4 {
				t.Errorf("only %d balls were seen", checked)
			}
		})
	}
}

func TestOrdinaryOperandsStayFast(t *testing.T) {
	for _, f := range functions {
		for _, typ := range floats {
			inputs, slowOnes := f.drawn(typ, *seed, 5**samples), 0
			for _, a := range inputs {
				f.watch(typ, a, 0, func(bits int, _ any) {
					if bits == 160 {
						slowOnes++
					}
					if bits > 160 {
						t.Errorf("%s_%v%x takes %d bits", f.name, typ, a, bits)
					}
				})
			}
			allowed := len(inputs) / 100
			if f.name == "lgamma" && typ == num.Double { // Many operands lie within 2^-15 of its zeros, 1 and 2.
				allowed *= 4
			}
			if slowOnes > allowed {
				t.Errorf("%s_%v takes the slow path for %d of %d operands", f.name, typ, slowOnes, len(inputs))
			}
		}
	}
}
