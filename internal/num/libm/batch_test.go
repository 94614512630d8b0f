package libm_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/num/libm"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

var estimated = flag.Uint64("estimates", 1<<17, "on how many inputs each estimate is checked; 4294967296 is every float")

func TestEstimatesKeepTheirPromise(t *testing.T) {
	for _, c := range []struct {
		name  string
		t     num.Type
		exact func(num.Type, float64) num.Real
	}{{"exp", num.Float, libm.Exp}, {"log", num.Float, libm.Log}, {"sin", num.Float, libm.Sin}, {"cos", num.Float, libm.Cos}, {"exp", num.Double, libm.Exp}} {
		t.Run(c.name+"_"+c.t.String(), func(t *testing.T) {
			const n = 1 << 12
			in, out, rest := make([]byte, 8*n), make([]byte, 8*n), make([]float32, n)
			points := append(libm.NearMultiplesOfHalfPi(num.Float), 0, math.Inf(1), 1, 0.75, 1.5, 87, 88, 89, 120, 708, 709.78, 710, 760, math.Ln2, 0x1p-7, 0x1p-30, 0x1p-48, 0x1p-53, 0x1p-80)
			random, sure, farthest := rand.New(rand.NewPCG(1, 2)), uint64(0), 0.0
			for first := uint64(0); first < n+*estimated; first += n {
				for i := range n {
					switch {
					case first == 0:
						c.t.Store(in, i, softfloat.Convert(c.t, num.Double, num.RTE, math.Float64bits(points[i/16%len(points)]))+uint64(i%8-4)^uint64(i/8%2)*c.t.SignBit())
					case c.t == num.Float:
						c.t.Store(in, i, (first+uint64(i))*0x9e3779b1)
					default:
						c.t.Store(in, i, math.Float64bits(math.Ldexp(random.Float64()-0.5, 12-random.IntN(1+random.IntN(100)))))
					}
				}
				libm.Estimate(c.name, c.t)(out, rest, in)
				for i, r := range rest {
					if !fast.Sure(r) {
						continue
					}
					x, got := c.t.Load(in, i), c.t.Load(out, i)
					exact, off := c.exact(c.t, c.t.Float64(x)), math.Abs(float64(r))
					if sure++; !exact.Special() {
						off = math.Abs(off - c.t.ULPError(got, exact))
						if got%c.t.MinNormal() != 0 { // so that the next float is one unit further
							off = max(off, math.Abs(1-float64(r)-c.t.ULPError(got+1, exact)))
						}
					}
					if farthest = max(farthest, off); got != softfloat.FromReal(c.t, num.RTE, exact) || off > fast.Slack/4 || exact.Lo == 0 && !math.IsNaN(exact.Hi) && c.t.IsFinite(x) {
						t.Fatalf("at %#x: %#x and %g ulp, where the value is %v", x, got, r, exact)
					}
				}
			}
			if t.Logf("sure of %d, and at most %g ulp off", sure, farthest); sure < *estimated*9/10 {
				t.Error("that is too few")
			}
		})
	}
}
