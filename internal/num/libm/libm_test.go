package libm

import (
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"sync"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of the random operands")
	samples = flag.Int("samples", 150, "random operands for each function and type")
)

// The digest is of every field of every result. It changes with the method, but never with the host.
// The functions run at once, to show that they can.
func TestEveryHostGivesTheSameBits(t *testing.T) {
	digests := make([]uint32, len(functions))
	var group sync.WaitGroup
	for i, f := range functions {
		group.Go(func() {
			digest := crc32.NewIEEE()
			for _, typ := range floats {
				for _, a := range append(f.hard(typ), f.drawn(typ, 0, 200)...) {
					fmt.Fprintf(digest, "%x", f.ours(typ, a))
				}
			}
			digests[i] = digest.Sum32()
		})
	}
	group.Wait()
	if got, want := crc32.ChecksumIEEE(fmt.Append(nil, digests)), uint32(0xe679dfe5); got != want {
		t.Errorf("the digest is %#x, not %#x; for each function it is %x", got, want, digests)
	}
}

func TestGammaSign(t *testing.T) {
	for x, want := range map[float64]int{
		inf: 1, 0.5: 1, 0x1p-1074: 1, -0x1p-1074: -1, -0.5: -1, -1.5: 1, -2.5: -1, 0.5 - 1<<52: 1,
		0: 0, -1: 0, -2: 0, -1e300: 0, -inf: 0, math.NaN(): 0,
	} {
		if got := GammaSign(x); got != want {
			t.Errorf("GammaSign(%g) = %d, want %d", x, got, want)
		}
	}
}

func TestOrdersPastTheLimitAreRefused(t *testing.T) {
	for _, n := range []int{MaxOrder + 1, math.MaxInt} {
		if j, y := Jn(num.Double, n, 1), Yn(num.Double, n, 1); !math.IsNaN(j.Hi) || !math.IsNaN(y.Hi) {
			t.Errorf("order %d gives %v and %v", n, j, y)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, f := range functions {
		for _, typ := range floats[1:] {
			var inputs [][]float64
			for _, a := range f.drawn(typ, *seed, 1000) {
				if f.ours(typ, a).Lo != 0 {
					inputs = append(inputs, a)
				}
			}
			b.Run(fmt.Sprint(f.name, "_", typ), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					f.ours(typ, inputs[i%len(inputs)])
				}
			})
		}
	}
}
