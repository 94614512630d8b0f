package sweep

// This file sums a block of results up, as gen.Fused does on a device.
//
// A block is rows of inputs, and each row has a key. The keys are random, distinct, and from 1 to 2^31-1. A piece is a
// result, or half of one that has 64 bits. Each column of pieces has the sum of those times their keys, modulo 2^64.
// So:
//
//   - A change in one piece of a column changes its sum, since the product of the change and a key is
//     neither zero nor as large as 2^64. That covers any one wrong result, and lanes that are swapped.
//   - So do changes of the same size in two pieces of a column, such as the same wrong bit or a swap,
//     since neither the sum nor the difference of two keys is zero or as large as 2^32.
//   - Any other changes that do not depend on the keys cancel for at most one value of any one key.

import (
	"crypto/sha256"
	"math/rand/v2"

	"github.com/bitexact/bitexact/internal/num"
)

// rowLength is the number of inputs in a row. It is a multiple of inputs.Period and of every width.
const rowLength = 768

// digest is a hash of a block's sums.
type digest [sha256.Size]byte

func newKeys(rows int) (keys []uint32) {
	for random, taken := rand.New(rand.NewChaCha8([32]byte{})), map[uint32]bool{0: true}; len(keys) < rows; {
		if key := random.Uint32() >> 1; !taken[key] {
			keys, taken[key] = append(keys, key), true
		}
	}
	return keys
}

// piece returns the type of an output's pieces, and how many an element has.
func (o Output) piece() (t num.Type, each int) {
	t = num.IntegerOf(8*min(o.Stored.Size(), 4), false)
	return t, o.Stored.Size() / t.Size()
}

// sums has a block's sums: those of each column of each output.
type sums struct {
	all []uint64
	// outputs has each one's share of them.
	outputs [][]uint64
}

func (s *Stream) newSums() (made sums) {
	ends := []int{0}
	for i, o := range s.Outputs {
		_, each := o.piece()
		ends = append(ends, ends[i]+rowLength*len(s.Calls)*each)
	}
	made.all = make([]uint64, ends[len(s.Outputs)])
	for i := range s.Outputs {
		made.outputs = append(made.outputs, made.all[ends[i]:ends[i+1]])
	}
	return made
}

// digest hashes the sums, once it has cleared those for which ignored has a byte that is not zero.
func (s sums) digest(ignored string) digest {
	for i := range len(ignored) {
		if ignored[i] != 0 {
			s.all[i] = 0
		}
	}
	return sha256.Sum256(num.Bytes(s.all))
}

// digestOf returns the digest of a whole block's outputs.
func (f *fusedSweep) digestOf(outputs [][]byte, ignored string) digest {
	clear(f.sums.all)
	for i, o := range f.Outputs {
		t, _ := o.piece()
		fold(f.sums.outputs[i], outputs[i], f.keys, t)
	}
	return f.sums.digest(ignored)
}

// plainFold adds rows of pieces to their sums.
func plainFold(sums []uint64, rows []byte, keys []uint32, piece num.Type) {
	var some [64]uint64
	for _, key := range keys {
		for from := 0; from < len(sums); from += len(some) {
			piece.LoadAll(some[:], rows)
			rows = rows[len(some)*piece.Size():]
			for i, x := range &some {
				sums[from+i] += x * uint64(key)
			}
		}
	}
}
