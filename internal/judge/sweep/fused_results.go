package sweep

// This file judges a fused kernel's own results, where they are not the plain kernel's.

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
)

// judgeFused judges a block that has another digest in the fused kernel than in the plain one. That takes a launch for
// each row, so the fused kernel runs no more after it.
func (b *block) judgeFused(i int) error {
	f, k := b.fused, b.kernels[i]
	ignored, digest := f.expected[b.number-f.first].ignored.Value(), k.digests[b.number-f.first]
	var plain []*tally
	judge.OffDriverThread(func() { plain = b.compareAll(result.Map(b.out[i], (*judge.Buffer).Bytes)) })
	if b.hasOpenSums(ignored) || slices.ContainsFunc(plain, func(t *tally) bool { return len(t.wrong) > 0 }) {
		return nil // the two may well differ, or the kernel has failed as it is
	}
	outputs, err := b.fusedResults(k)
	if outputs == nil {
		return err
	}
	k.unfuse(fmt.Sprintf("from input %d on, the fused kernel was given up, since its results are not the plain one's",
		b.first))
	judge.OffDriverThread(func() {
		wrong, advised := b.compareAll(outputs), make([]*tally, len(outputs))
		for n, t := range wrong {
			t.advised = slices.DeleteFunc(t.advised, func(element int) bool {
				_, counted := slices.BinarySearch(plain[n].advised, element)
				return counted
			})
			advised[n], wrong[n] = &tally{got: t.got, advised: t.advised}, &tally{got: t.got, wrong: t.wrong}
		}
		k.add(b, advised)
		own := &record{shape: k.Shape, blocks: int(b.Blocks) - 1} // of which the others had no wrong result
		own.add(b, wrong)
		if own.wrong() || f.digestOf(outputs, ignored) != digest {
			k.onlyFused = own
		}
	})
	return nil
}

func (b *block) compareAll(outputs [][]byte) (tallies []*tally) {
	for n, got := range outputs {
		tallies = append(tallies, b.compare(n, got, nil))
	}
	return tallies
}

// hasOpenSums reports whether an unspecified result goes into the block's digest.
func (b *block) hasOpenSums(ignored string) bool {
	open := 0
	for n, o := range b.Outputs {
		_, each := o.piece()
		open += count(b.expected[n].open) * each
	}
	return open > len(b.fused.keys)*bytes.Count([]byte(ignored), []byte{1})
}

// fusedResults returns the outputs that a fused kernel sums up in the block. With a key of 1 for a row, and 0 for the
// others, the sums are that row's results. They come from the very code that gave the digest, which a store would
// change. An element keeps its poison if its sum cannot be a result. There are no outputs if a launch fails.
func (b *block) fusedResults(k *running) (outputs [][]byte, err error) {
	f := b.fused
	keys := f.buffers[len(f.buffers)-1]
	for _, e := range b.expected {
		outputs = append(outputs, bytes.Clone(e.Poison))
	}
	for row := range f.keys {
		only := make([]uint32, len(f.keys))
		only[row] = 1
		keys.SetInput(num.Bytes(only))
		if err := f.launch(k, b.number, 1); err != nil {
			return nil, err
		}
		keys.SetInput(num.Bytes(f.keys))
		if k.err != nil {
			return nil, nil
		}
		for n, sums := range f.readSums(0).outputs {
			piece, _ := b.Outputs[n].piece()
			for column, sum := range sums {
				if sum <= piece.Mask() {
					piece.Store(outputs[n], row*len(sums)+column, sum)
				}
			}
		}
	}
	return outputs, nil
}
