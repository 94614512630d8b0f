package inputs

// This file makes the inputs of a sweep that has them all, each from its number.

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
)

// Period is the number of enumerated inputs after which their masks repeat.
const Period = 128

// masks is what the number of an enumerated input is XORed with, by its place in the period. An input whose mask is
// zero stays among its neighbours. No mask changes the place, so every input still comes once.
type masks struct {
	byPlace [Period]uint32
	// start holds the first inputs, as words. Any later ones are those, XORed with the number of their first.
	start [8 * Period]uint32
}

// mixing returns the masks that move the last inputs of each group.
func mixing(last, group int) *masks {
	m, r := new(masks), NewRand(0)
	for i := range m.byPlace {
		if i%group >= group-last {
			m.byPlace[i] = uint32(r.Bits()) &^ (Period - 1)
		}
	}
	count(m.start[:], m, 0, 0)
	return m
}

// One slow lane slows its whole vector, so the sweeps that only the deepest level makes mix fewer.
var halfMixed, sixteenthMixed = mixing(32, 64), mixing(Period/16, Period)

func (s *Source) masks() *masks {
	if s.period > 1<<fullBits {
		return sixteenthMixed
	}
	return halfMixed
}

// enumerate deals the bits of each input's number out to the operands.
func (s *Source) enumerate(operands [][]byte, first uint64, n int) {
	shift, m := 0, s.masks()
	for j, t := range s.spec.Args {
		array := operands[j][:n*t.Size()]
		switch {
		case slices.Contains(s.spec.Fixed, j):
			clear(array)
			continue
		case t.Size() == 1:
			count(array, m, first, shift)
			t.Trim(array)
		case t.Size() == 2:
			count(num.View[uint16](array), m, first, shift)
		default: // no level enumerates a word and another operand
			countWords(num.View[uint32](array), m, uint32(first))
		}
		shift += t.Bits()
	}
}

func count[T num.Integer](array []T, m *masks, first uint64, shift int) {
	for i := range array {
		number := first + uint64(i)
		array[i] = T((number ^ uint64(m.byPlace[number%Period])) >> (shift & 63))
	}
}

// countWords is count for the long sweeps.
func countWords(words []uint32, m *masks, first uint32) {
	const n = uint32(len(m.start))
	for len(words) > 0 {
		rest := m.start[first%n:]
		rest = rest[:min(len(rest), len(words))]
		fast.Flip(words[:len(rest)], rest, first/n*n)
		words, first = words[len(rest):], first+uint32(len(rest))
	}
}

// Enumerated returns how many of the first inputs are made from their numbers, and are all there are.
func (s *Source) Enumerated() uint64 {
	if !s.Exhaustive || s.Restricted() {
		return 0
	}
	return s.period
}

// Mask returns what the number of an enumerated input is XORed with. The operands that are not fixed take the bits of
// that in turn, from the lowest up.
func (s *Source) Mask(number uint64) uint32 { return s.masks().byPlace[number%Period] }
