// Package inputs chooses the operands that an op is tried on. Input i is a pure
// function of the op, the seed and i, so any case can be replayed and any range
// run on its own.
//
// Where a level covers every input, input i is the bits of i. Otherwise the
// directed cases come first, which no seed changes, and seeded draws follow.
package inputs

import (
	"hash/fnv"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// Args holds an op's operands. Those that it lacks are zero.
type Args [3]uint64

// Spec is what inputs depend on.
type Spec struct {
	Name   string
	Args   []num.Type
	Result num.Type
	Recipe Recipe
	// Fixed marks the operands that a kernel does not read.
	Fixed [3]bool
}

// Plan is the makings of an op's inputs. Values may have bits set beyond their types.
type Plan struct {
	Args   []num.Type
	Result num.Type
	// Edges holds for each operand the values that are crossed with every other operand's.
	Edges [3][]uint64
	// Literals holds for each operand the values worth compiling into a kernel.
	Literals [3][]uint64
	Directed []Args
	// Draws take turns; list one twice to give it more.
	Draws []Draw
}

// Draw makes one input from random numbers.
type Draw func(r *Rand) (a, b, c uint64)

// Recipe adds what suits an op to the plan that suits its types.
type Recipe func(p *Plan)

// Plan returns the plan for the op, less the crossing of its edges.
func (s Spec) Plan() Plan {
	p := plain(s.Args, s.Result)
	if s.Recipe != nil {
		s.Recipe(&p)
	}
	return p
}

// The levels' sizes, in input bits.
const (
	quickBits      = 16
	fullBits       = 25
	exhaustiveBits = 32
)

// quickDraws is how many draws follow the directed cases at the quick level, for each operand.
const quickDraws = 8192

// drawRun is how many inputs in a row share a Draw. It is odd, so that runs start
// in every lane of a vector, and short, so that vectors hold unlike values.
const drawRun = 13

// Source is an op's inputs at one level.
type Source struct {
	// Count is how many inputs the level asks for. Later ones exist too, as filler.
	Count uint64
	// Exhaustive means that the first Count inputs are all there are.
	Exhaustive bool

	spec     Spec
	key      uint64
	directed []Args
	draws    []Draw
}

// New returns an op's inputs.
func New(spec Spec, level Level, seed uint64) *Source {
	name := fnv.New64a()
	name.Write([]byte(spec.Name))
	plan := spec.Plan()
	s := &Source{spec: spec, key: mix(name.Sum64(), seed), draws: plan.Draws}
	free := 0
	for i, t := range spec.Args {
		if !spec.Fixed[i] {
			free += t.Bits()
		}
	}
	budget := map[Level]int{Quick: quickBits, Full: fullBits, Exhaustive: exhaustiveBits}[level]
	if free <= budget {
		s.Count, s.Exhaustive = 1<<free, true
		return s
	}
	s.directed, s.Count = plan.directed(spec.Fixed), 1<<budget
	if level == Quick {
		s.Count = uint64(len(s.directed) + quickDraws*len(spec.Args))
	}
	return s
}

// directed lists the crossed edges, each operand's landmarks against a few edges
// of the others, and the recipe's own cases.
func (p Plan) directed(fixed [3]bool) []Args {
	columns := [3][]uint64{{0}, {0}, {0}}
	var free []int
	for i := range p.Args {
		if !fixed[i] {
			columns[i], free = p.Edges[i], append(free, i)
		}
	}
	cases := cross(columns)
	for _, i := range free {
		sweep := columns
		for _, j := range free {
			sweep[j] = columns[j][:min(len(columns[j]), [...]int{0, 0, 12, 3}[len(free)])]
		}
		sweep[i] = landmarks(p.Args[i])
		cases = append(cases, cross(sweep)...)
	}
	return slices.Concat(cases, p.Directed)
}

func cross(columns [3][]uint64) []Args {
	cases := make([]Args, 0, len(columns[0])*len(columns[1])*len(columns[2]))
	for _, c := range columns[2] {
		for _, b := range columns[1] {
			for _, a := range columns[0] {
				cases = append(cases, Args{a, b, c})
			}
		}
	}
	return cases
}

// chunk is how many inputs Fill makes at a time: few enough to stay in the cache.
const chunk = 512

// Fill writes n inputs, from number first on, to one little-endian array per operand.
func (s *Source) Fill(operands [][]byte, first uint64, n int) {
	done := 0
	if s.Exhaustive && first < s.Count {
		done = int(min(uint64(n), s.Count-first))
		s.enumerate(operands, first, done)
	}
	var columns [3][chunk]uint64
	r := new(Rand)
	for ; done < n; done += chunk {
		size := min(chunk, n-done)
		for k := 0; k < size; {
			i := first + uint64(done+k)
			if i < uint64(len(s.directed)) {
				columns[0][k], columns[1][k], columns[2][k] = s.directed[i][0], s.directed[i][1], s.directed[i][2]
				k++
				continue
			}
			run := i / drawRun
			draw, end := s.draws[run%uint64(len(s.draws))], min(size, k+int(drawRun-i%drawRun))
			if run >= ownDraws {
				r.state = s.key + run*drawRun*inputStride
				var drawn Args
				drawn[0], drawn[1], drawn[2] = draw(r)
				for j, t := range s.spec.Args {
					vary(columns[j][k:end], drawn[j], r.Bits(), i%drawRun, t)
				}
				k = end
			}
			for ; k < end; k, i = k+1, i+1 {
				r.state = s.key + i*inputStride
				columns[0][k], columns[1][k], columns[2][k] = draw(r)
			}
		}
		for j, t := range s.spec.Args {
			t.StoreAll(operands[j][done*t.Size():], columns[j][:size])
		}
	}
}

// ownDraws is how many runs have a draw for each input: about two million inputs.
// A draw costs more than most kernels do, so each later run varies a single one.
const ownDraws = 160_000

// vary fills a run, from its member first on, with a value whose lowest bits change:
// none in member 0, and more and more of them up to three quarters.
func vary(run []uint64, value, noise, first uint64, t num.Type) {
	step := uint64(t.Bits())
	for k := range run {
		member := first + uint64(k)
		run[k] = value ^ noise>>(member&63)&(1<<(member*step/16&63)-1)
	}
}

// enumerate deals the bits of each input's number out to the operands.
func (s *Source) enumerate(operands [][]byte, first uint64, n int) {
	shift := 0
	for j, t := range s.spec.Args {
		array := operands[j][:n*t.Size()]
		switch {
		case s.spec.Fixed[j]:
			clear(array)
			continue
		case t.Size() == 1:
			count(array, first, shift)
		case t.Size() == 2:
			count(num.View[uint16](array), first, shift)
		default: // no level enumerates a word and another operand
			countWords(array, uint32(first))
		}
		shift += t.Bits()
	}
}

func count[T num.Integer](array []T, first uint64, shift int) {
	for i := range array {
		array[i] = T((first + uint64(i)) >> (shift & 63))
	}
}

// countWords is count for the long sweeps. It writes eight words at a time, in pairs.
func countWords(array []byte, first uint32) {
	const two = 2<<32 | 2
	pairs, pair := num.View[uint64](array), uint64(first+1)<<32|uint64(first)
	for ; len(pairs) >= 4; pairs, pair = pairs[4:], pair+4*two {
		pairs[0], pairs[1], pairs[2], pairs[3] = pair, pair+two, pair+2*two, pair+3*two
	}
	whole := len(array) / 32 * 8
	count(num.View[uint32](array)[whole:], uint64(first)+uint64(whole), 0)
}
