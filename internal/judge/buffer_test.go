package judge

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/target/targets"
)

func TestGuardsDifferAndShowEachStrayByte(t *testing.T) {
	var all Buffers
	for _, name := range []string{"out", "a"} {
		_, err := all.Add(targets.OpenSim(), name, []byte{1, 2, 3}, 0)
		testenv.Must(t, err)
	}
	if bytes.Equal(all[0].BackGuard()[:8], all[1].BackGuard()[:8]) || all[0].Damage() != "" {
		t.Fatal("the guards are alike, or damaged from the start")
	}
	for offset, want := range map[int]string{-frontGuard: "before the start of out, at byte -4096", -1: "at byte -1",
		3: "past the end of out, at byte 3 of 3", frontGuard + 2: "at byte 4098"} {
		all[0].Set([]byte{1, 2, 3})
		all[0].memory.Bytes()[frontGuard+offset] = 0
		if damage := all[0].Damage(); !strings.Contains(damage, want) {
			t.Errorf("a write at %d: %q", offset, damage)
		}
	}
	testenv.Must(t, all.Free())
}

func TestPoisonIsNeverTheAnswerAndDoesNotFollowIt(t *testing.T) {
	for _, typ := range []num.Type{num.UChar, num.Half, num.Float, num.Long} {
		const n = 5003
		fill := func(want []byte, other bool) []byte {
			out := make([]byte, len(want))
			Poison(typ, out, want, other)
			return out
		}
		random, zeros := make([]byte, n*typ.Size()), make([]byte, n*typ.Size())
		_, _ = rand.NewChaCha8([32]byte{}).Read(random)
		usual := fill(zeros, false)
		for _, want := range [][]byte{random, usual, fill(zeros, true)} {
			one, other, changed := fill(want, false), fill(want, true), 0
			for i := range n {
				if a, b := typ.Load(one, i), typ.Load(other, i); a == typ.Load(want, i) || b == typ.Load(want, i) ||
					a == b {
					t.Fatalf("%s: element %d is %#x and %#x, for %#x", typ, i, a, b, typ.Load(want, i))
				} else if a != typ.Load(usual, i) && typ.Load(usual, i) != typ.Load(want, i) {
					changed++
				}
			}
			if changed > 0 {
				t.Errorf("%s: %d elements depend on the answer", typ, changed)
			}
		}
	}
}
