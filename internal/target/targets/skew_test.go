package targets

import (
	"testing"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/sim"
)

func TestASkewMeansTheSameToTheInterpreter(t *testing.T) {
	ours := [...]int{target.SkewTruncated, target.SkewNearest, target.SkewLeast, target.SkewGreatest, target.SkewMixed}
	its := [...]int{sim.SkewTruncated, sim.SkewNearest, sim.SkewLeast, sim.SkewGreatest, sim.SkewMixed}
	if ours != its {
		t.Errorf("%v are %v to the interpreter", ours, its)
	}
}
