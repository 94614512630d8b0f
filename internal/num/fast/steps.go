package fast

// This file speeds up the exact functions of one float, whose results change seldom or evenly.

import (
	"slices"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
)

// step is a run of floats whose results are value, value+slope and so on, modulo 2^64.
type step struct {
	first, length uint32
	value, slope  uint64
	open          bool
}

func (s *step) has(operand uint32) bool { return operand-s.first < s.length }

// staircase is a function's steps for each sign and exponent, which are found when they are first needed.
type staircase struct {
	function func() Exact
	binades  [binades]struct {
		once sync.Once
		// steps is empty if the function must be called on each float.
		steps []step
	}
}

// Stepwise is the Shortcut of a function of one float, or of an integer with a float's bits, for operands that come
// mostly in order. It calls the function at a few floats of each step, so in each binade of normal floats:
//
//   - A result that has ended must not come back within as many floats as it has lasted.
//   - If the results lie on a line at the first floats and the last, and at some between, they all must.
func Stepwise(result num.Type, function func() Exact) Batch {
	s := &staircase{function: function}
	return bySize(result, walkSteps[uint8]{s}.batch, walkSteps[uint16]{s}.batch, walkSteps[uint32]{s}.batch,
		walkSteps[uint64]{s}.batch)
}

type walkSteps[T num.Integer] struct{ *staircase }

func (w walkSteps[T]) batch(dst []byte, open []bool, operands [][]byte) {
	out, in, f := num.View[T](dst), num.View[uint32](operands[0]), w.function()
	var recent [binades]*step
	for i := followSteps(out, open, in, 0, &recent); i < len(out); i = followSteps(out, open, in, i, &recent) {
		its := in[i] >> fracBits
		recent[its] = w.find(f, in[i])
		for ; recent[its] == nil && i < len(out) && in[i]>>fracBits == its; i++ {
			result, outside := f(uint64(in[i]))
			out[i] = T(result)
			if i < len(open) {
				open[i] = outside
			}
		}
	}
}

// followSteps does the elements from i on, as long as they lie on the recent steps. It returns the next.
func followSteps[T num.Integer](out []T, open []bool, in []uint32, i int, recent *[binades]*step) int {
	for in = in[:len(out)]; i < len(out); {
		s := recent[in[i]>>fracBits]
		if s == nil || !s.has(in[i]) {
			break
		}
		if s.slope == 0 && i+Lanes <= len(out) && s.has(in[i+Lanes-1]) {
			if next := followLevel(out, open, in, i, s); next > i {
				i = next
				continue
			}
		}
		out[i] = T(s.value + uint64(in[i]-s.first)*s.slope)
		if i < len(open) {
			open[i] = s.open
		}
		i++
	}
	return i
}

// followLevel does groups of elements from i on, as long as they lie on a step of one result. It returns the next.
func followLevel[T num.Integer](out []T, open []bool, in []uint32, i int, s *step) int {
	first, v, o := s.first, T(s.value), s.open
	values, flags := [Lanes]T{v, v, v, v, v, v, v, v}, [Lanes]bool{o, o, o, o, o, o, o, o}
	for ; i+Lanes <= len(out); i += Lanes {
		x := (*[Lanes]uint32)(in[i:])
		if max(x[0]-first, x[1]-first, x[2]-first, x[3]-first) >= s.length ||
			max(x[4]-first, x[5]-first, x[6]-first, x[7]-first) >= s.length {
			break
		}
		*(*[Lanes]T)(out[i:]) = values
		if i < len(open) {
			*(*[Lanes]bool)(open[i:]) = flags
		}
	}
	return i
}

// find returns the step that holds an operand, or nil if its binade has none.
func (s *staircase) find(f Exact, operand uint32) *step {
	b := &s.binades[operand>>fracBits]
	b.once.Do(func() { b.steps = f.steps(operand &^ (binade - 1)) })
	if len(b.steps) == 0 {
		return nil
	}
	i, _ := slices.BinarySearchFunc(b.steps, operand, func(s step, operand uint32) int {
		return int(s.first+s.length-1) - int(operand)
	})
	return &b.steps[i]
}

// steps returns those of a binade, unless they are too short to be worth finding.
func (f Exact) steps(first uint32) (steps []step) {
	if exp := first & floatInf; exp == 0 || exp == floatInf {
		return nil
	}
	if line, is := f.line(first); is {
		return []step{line}
	}
	const spare = 4 // steps, since a binade may start with short ones
	for at := first; at < first+binade; at += steps[len(steps)-1].length {
		if len(steps) > spare+int(at-first)/shortest {
			return nil
		}
		steps = append(steps, f.level(at, first+binade-at))
	}
	return steps
}

// line returns the step from a binade's first float, and reports whether that rises or falls to the binade's end.
func (f Exact) line(first uint32) (step, bool) {
	s := step{first: first, length: binade}
	s.value, s.open = f(uint64(first))
	second, _ := f(uint64(first + 1))
	s.slope = second - s.value
	for _, n := range []uint32{1, 2, 3, binade / 3, binade / 2, binade - 2, binade - 1} {
		if result, open := f(uint64(first + n)); result != s.value+uint64(n)*s.slope || open != s.open {
			return s, false
		}
	}
	return s, s.slope != 0
}

// level returns the step of one result that starts at a float, and is no longer than most. It doubles its length until
// that is too much, and then bisects.
func (f Exact) level(first, most uint32) step {
	s := step{first: first, length: 1}
	s.value, s.open = f(uint64(first))
	reaches := func(length uint32) bool {
		if length > most {
			return false
		}
		result, open := f(uint64(first + length - 1))
		return result == s.value && open == s.open
	}
	for reaches(2 * s.length) {
		s.length *= 2
	}
	for more := s.length / 2; more > 0; more /= 2 {
		if reaches(s.length + more) {
			s.length += more
		}
	}
	return s
}
