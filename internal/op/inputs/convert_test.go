package inputs

import (
	"math"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

// byLane returns the quick level's values of an op's one operand, in the even places and in the odd ones.
func byLane(spec Spec) [2]map[uint64]bool {
	s, t, lanes := New(spec, Quick, 0), spec.Args[0], [2]map[uint64]bool{{}, {}}
	array := make([]byte, int(s.Count)*t.Size())
	s.Fill([][]byte{array}, 0, int(s.Count))
	for i := range int(s.Count) {
		lanes[i%2][t.Load(array, i)] = true
	}
	return lanes
}

func TestAPairHasEveryNarrowInputInEachLane(t *testing.T) {
	for _, src := range []num.Type{num.E2M1, num.E3M2, num.E8M0, num.BF16} {
		for lane, seen := range byLane(Spec{Args: []num.Type{src}, Result: num.Float, Recipe: Conversion, Pair: true}) {
			for x := range src.Mask() + 1 {
				if !seen[x] || len(seen) != 1<<src.Bits() {
					t.Fatalf("%s, lane %d: %d values; has %#x: %v", src, lane, len(seen), x, seen[x])
				}
			}
		}
	}
}

func TestAPairHasEveryTieInEachLane(t *testing.T) {
	for _, dst := range []num.Type{num.E2M1, num.E4M3, num.E5M2FNUZ, num.Half} {
		lanes := byLane(Spec{Args: []num.Type{num.Double}, Result: dst, Recipe: EveryBoundary(num.RTE), Pair: true})
		for code := range dst.Greatest() {
			tie := math.Float64bits((dst.Float64(code) + dst.Float64(code+1)) / 2)
			for _, x := range []uint64{tie - 1, tie, tie + 1} {
				if negative := x | 1<<63; !lanes[0][x] || !lanes[1][x] || !lanes[0][negative] || !lanes[1][negative] {
					t.Fatalf("%s: %#x is missing in a lane or a sign", dst, x)
				}
			}
		}
	}
}
