package inputs

import (
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

func TestLanesCoverPairs(t *testing.T) {
	for _, bits := range []int{8, 16} {
		inSome, inEach := map[[2]uint64]bool{}, map[[3]uint64]bool{}
		for _, x := range (Spec{Args: []num.Type{num.UInt, num.UInt}, Recipe: Lanes(bits)}).Plan().Directed {
			for at := uint64(0); at < 32; at += uint64(bits) {
				a, b := x[0]>>at&ones(bits), x[1]>>at&ones(bits)
				inSome[[2]uint64{a, b}], inEach[[3]uint64{at, a, b}] = true, true
			}
		}
		if bits == 8 && len(inSome) != 1<<16 {
			t.Errorf("only %d pairs of bytes come", len(inSome))
		}
		for _, want := range cross([][]uint64{{0, uint64(32 - bits), 16}, laneEdges(bits), laneEdges(bits)}) {
			if !inEach[[3]uint64(want)] {
				t.Errorf("the %d-bit lane at bit %d never holds %#x", bits, want[0], want[1:])
			}
		}
	}
}
