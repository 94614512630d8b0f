package sim

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// A row of one lane takes the Go loop, so each long row is checked against it lane by lane.
func TestARowAgreesWithItsLanes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...uint64) uint64 { return values[r.IntN(len(values))] }
	for range 3000 {
		n := 1 + r.IntN(21)
		draw := func() []uint64 {
			row := make([]uint64, n)
			for i := range row {
				row[i] = pick(0, 1, 1<<31, 1<<32-1, 1<<63, ^uint64(0), r.Uint64(), r.Uint64()>>32)
			}
			return row
		}
		a, b, c := draw(), draw(), draw()
		keep, word := pick(mask(16), mask(32), mask(64)), newInteger(32, r.IntN(2) == 1)
		for name, f := range map[string]compute{
			"multiplyAddWords": multiplyAddWords(keep),
			"compareIntegers":  compareIntegers(pick(0, 1<<15, 1<<31, 1<<63), r.Uint64N(16)),
			"loadWords": func(d, a, _, _ []uint64) {
				var data []byte
				for _, x := range a {
					data = binary.LittleEndian.AppendUint32(data, uint32(x))
				}
				loadWords(d, data, word, keep)
			},
		} {
			got, want := make([]uint64, n+1), make([]uint64, n+1)
			f(got[:n], a, b, c)
			for i := range n {
				f(want[i:i+1], a[i:], b[i:], c[i:])
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s(%x, %x, %x) = %x, want %x", name, a, b, c, got, want)
			}
		}

		first, step := a[0], b[0]
		count(c, first, step)
		for i, x := range c {
			if x != first+uint64(i)*step {
				t.Fatalf("count(%#x, %#x) = %x", first, step, c)
			}
		}
		if !counts(c, step) {
			t.Fatalf("%x counts by %#x", c, step)
		}
		if c[r.IntN(n)] ^= 1 << r.IntN(64); n > 1 && counts(c, step) {
			t.Fatalf("%x does not count by %#x", c, step)
		}
	}
}
