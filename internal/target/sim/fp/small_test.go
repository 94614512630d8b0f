package fp_test

import (
	"math"
	"testing"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
)

func TestTheSmallFormatsRoundBetweenEveryPairOfNeighbours(t *testing.T) {
	for name, c := range map[string]struct {
		fp.Small
		least, greatest float64
		top, sign       uint64
	}{
		"e4m3": {fp.E4M3, 0x1p-9, 448, 0x7e, 0x80}, "e5m2": {fp.E5M2, 0x1p-16, 57344, 0x7b, 0x80},
		"e2m3": {fp.E2M3, 0.125, 7.5, 0x1f, 0x20}, "e3m2": {fp.E3M2, 0.0625, 28, 0x1f, 0x20},
		"e2m1": {fp.E2M1, 0.5, 6, 7, 8},
	} {
		if c.Value(1) != c.least || c.Value(c.top|c.sign) != -c.greatest || c.Nearest(math.NaN()) != c.sign-1 {
			t.Errorf("%s runs from %v to %v, and makes %#x of a NaN", name, c.Value(1), c.Value(c.top),
				c.Nearest(math.NaN()))
		}
		cases := map[float64]uint64{c.greatest: c.top, 1.2 * c.greatest: c.top, math.Inf(1): c.top, 0x1p-1074: 0}
		for bits := range c.top {
			middle := (c.Value(bits) + c.Value(bits+1)) / 2
			cases[c.Value(bits)], cases[middle] = bits, bits+bits&1
			cases[math.Nextafter(middle, 0)], cases[math.Nextafter(middle, 2*middle)] = bits, bits+1
		}
		for v, want := range cases {
			if c.Nearest(v) != want || c.Nearest(-v) != want|c.sign {
				t.Errorf("%s: ±%v gives %#x and %#x, want %#x", name, v, c.Nearest(v), c.Nearest(-v), want)
			}
		}
	}
	if !math.IsNaN(fp.E4M3.Value(0xff)) || !math.IsInf(fp.E5M2.Value(0xfc), -1) || !math.IsNaN(fp.E5M2.Value(0x7d)) {
		t.Error("a code that is no number reads as one")
	}
}

func TestScalesRoundToPowersOfTwo(t *testing.T) {
	for code := range uint64(fp.ScaleNaN) {
		v := fp.ScaleValue(code)
		above := math.Nextafter(v, 2*v)
		got := [...]uint64{
			fp.Scale(v, fp.Up, false), fp.Scale(-1.9*v, fp.Zero, false), fp.Scale(above, fp.Up, false),
			fp.Scale(above, fp.Up, true),
		}
		if want := [...]uint64{code, code, code + 1, min(code+1, 254)}; got != want {
			t.Errorf("around %v the codes are %v, want %v", v, got, want)
		}
	}
	got := [...]uint64{
		fp.Scale(1, fp.Zero, false), fp.Scale(0, fp.Up, false), fp.Scale(math.Inf(1), fp.Zero, true),
		fp.Scale(math.NaN(), fp.Zero, true),
	}
	if got != [...]uint64{127, 0, 254, 255} || !math.IsNaN(fp.ScaleValue(fp.ScaleNaN)) {
		t.Errorf("1, 0, infinity and NaN give %v", got)
	}
}
