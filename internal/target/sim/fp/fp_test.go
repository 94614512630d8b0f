package fp_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bitexact/bitexact/internal/target/sim/fp"
)

// Each 16-bit number rounds to itself, and what lies between two of them to the one that the direction names.
func TestTheNarrowFormatsRoundBetweenEveryPairOfNeighbours(t *testing.T) {
	for _, f := range []fp.Format{fp.Half, fp.BFloat} {
		for bits := range f.Inf() {
			low, high := f.Value(bits), f.Value(bits+1)
			if bits+1 == f.Inf() {
				high = 2*low - f.Value(bits-1)
			}
			middle := (low + high) / 2
			for _, c := range []struct {
				x       fp.Exact
				nearest uint64
			}{
				{fp.Exact{Near: low, Side: 1}, bits}, {fp.Exact{Near: middle, Side: -1}, bits},
				{fp.Exact{Near: middle}, bits + bits&1}, {fp.Exact{Near: middle, Side: 1}, bits + 1},
			} {
				for d, want := range map[fp.Direction]uint64{fp.Nearest: c.nearest, fp.Zero: bits, fp.Down: bits,
					fp.Up: bits + 1} {
					if got, same := f.Round(c.x, d), f.Round(fp.Exact{Near: -low}, d); got != want ||
						same != bits|f.Sign() {
						t.Fatalf("format %d, direction %d: %v gives %#x, want %#x; %v gives %#x", f, d, c.x, got, want,
							-low, same)
					}
				}
			}
		}
	}
}

func TestTheSeriesAgreeWithTheHostsLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		x := float64(float32(math.Ldexp(2*r.Float64()-1, r.IntN(40)-32)))
		for name, pair := range map[string][2]float64{
			"sin": {fp.Sin(x), math.Sin(x)}, "cos": {fp.Cos(x), math.Cos(x)}, "tanh": {fp.Tanh(x), math.Tanh(x)},
			"exp2": {fp.Exp2(x), math.Exp2(x)}, "log2": {fp.Log2(math.Abs(x)), math.Log(math.Abs(x)) * math.Log2E},
		} {
			if !(math.Abs(pair[0]-pair[1]) <= 0x1p-44*math.Abs(pair[1])) {
				t.Fatalf("%s(%x) is %x, want %x", name, x, pair[0], pair[1])
			}
		}
	}
}
