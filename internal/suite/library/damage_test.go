package library

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Whatever stands before or after it, a wrong function is never passed over in silence.
func TestNoNeighbourHidesAFunction(t *testing.T) {
	const wrong = "\n__device__ uint brev_uint(uint a) { return 7; }\n"
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return exported[random.IntN(len(exported))].text }
	for range 300 {
		text := pick() + "\n;" + wrong + pick()
		if got := summary(read(dialect.CUDA, text)); !strings.Contains(got, "brev_uint") && !strings.Contains(got, "k:") {
			t.Errorf("%s\ngives %s", text, got)
		}
		cut := random.IntN(len(text))
		read(dialect.CUDA, text[:cut]+text[cut+random.IntN(len(text)-cut):]).Source() // it must not panic
	}
}
