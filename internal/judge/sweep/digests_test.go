package sweep

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

func noise(rows int) []byte {
	block := make([]byte, rows*64*4)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(block)
	return block
}

func TestTheVectorFoldIsThePlainOne(t *testing.T) {
	for _, piece := range []num.Type{num.UChar, num.UShort, num.UInt} {
		got, want := make([]uint64, 128), make([]uint64, 128)
		fold(got, noise(60), newKeys(30), piece)
		plainFold(want, noise(60), newKeys(30), piece)
		if !slices.Equal(got, want) {
			t.Errorf("the sums of %v differ", piece)
		}
	}
}

func TestKeysAreDistinctAndInRange(t *testing.T) {
	const n = 1 << 17 // of which two random ones are likely to be the same
	if all := slices.Compact(slices.Sorted(slices.Values(newKeys(n)))); len(all) != n || all[0] == 0 ||
		all[n-1] >= 1<<31 {
		t.Errorf("%d keys from %d to %d", len(all), all[0], all[len(all)-1])
	}
}

func TestEveryChangeOfOneOrTwoPlacesShows(t *testing.T) {
	const columns = 64
	keys := newKeys(4)
	for _, block := range [][]byte{noise(4), make([]byte, 4*columns*4)} {
		sumsOf := func() (s [columns]uint64) {
			fold(s[:], block, keys, num.UInt)
			return s
		}
		words, right := num.View[uint32](block), sumsOf()
		try := func(what string, i, j int, change func()) {
			a, b := words[i], words[j]
			change()
			if (words[i] != a || words[j] != b) && sumsOf() == right {
				t.Errorf("%s in words %d and %d does not show", what, i, j)
			}
			words[j], words[i] = b, a
		}
		for i := range words {
			for bit := range 32 {
				try("a wrong bit", i, i, func() { words[i] ^= 1 << bit })
			}
			for _, j := range []int{i ^ 1, i ^ 2, i ^ columns, i ^ 2*columns, i ^ 3*columns} {
				try("a swap", i, j, func() { words[i], words[j] = words[j], words[i] })
				try("one more and one less", i, j, func() { words[i]++; words[j]-- })
				for _, bit := range []uint32{1, 1 << 15, 1 << 31} {
					try("the same wrong bit", i, j, func() { words[i] ^= bit; words[j] ^= bit })
				}
			}
		}
	}
}
