package inputs

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

// Region is the only inputs that a kernel may be given.
type Region struct {
	Holds func(x Args) bool
	// Seeds lists some inputs that may lie in it, for a region that draws would seldom hit.
	Seeds func() []Args
}

const (
	// samples bounds the known inputs of a region that come from the directed cases, and those from the draws.
	samples = 128
	// cornerSearches is how often the way to the edges is followed from a known input.
	cornerSearches = 128
	// proposals is how many values are tried for each operand of a draw.
	proposals = 4
)

// sampler draws inputs from a region. It moves one operand of a known input at a time, as far as the region allows.
type sampler struct {
	holds func(Args) bool
	types []num.Type
	free  []int // the operands that the kernel reads
	known []Args
	// edges holds the known inputs that the plan does not have: the seeds, and those at which the region ends.
	edges []Args
}

// newSampler returns nil if it finds no input in the region.
func newSampler(spec Spec, plan Plan) *sampler {
	s := &sampler{types: spec.Args}
	for j := range spec.Args {
		if !slices.Contains(spec.Fixed, j) {
			s.free = append(s.free, j)
		}
	}
	r, drawn := NewRand(0), make([]Args, 16*samples)
	for i := range drawn {
		drawn[i] = make(Args, len(spec.Args))
		plan.Draws[i%len(plan.Draws)](r, drawn[i])
	}
	seeds, directed := spec.Region.Seeds(), plan.directed(spec.Fixed)
	// What the plan confines stays so, unless the region has nothing else.
	for _, s.holds = range []func(Args) bool{confined(spec.Region.Holds, plan.Confine), spec.Region.Holds} {
		s.edges = s.inside(seeds)
		s.known = slices.Concat(s.edges, s.inside(directed), s.inside(drawn))
		if len(s.known) > 0 {
			s.findEdges(r)
			return s
		}
	}
	return nil
}

func confined(holds func(Args) bool, confine func(Args)) func(Args) bool {
	if confine == nil {
		return holds
	}
	return func(x Args) bool {
		changed := slices.Clone(x)
		confine(changed)
		return slices.Equal(changed, x) && holds(x)
	}
}

// inside returns an even sample of the inputs that lie in the region.
func (s *sampler) inside(inputs []Args) (sample []Args) {
	var all []Args
	for _, input := range inputs {
		x := make(Args, len(input))
		for _, j := range s.free {
			x[j] = input[j] & s.types[j].Mask()
		}
		if s.holds(x) {
			all = append(all, x)
		}
	}
	for i := 0; i < len(all); i += 1 + len(all)/samples {
		sample = append(sample, all[i])
	}
	return sample
}

// findEdges pushes each operand of some known inputs up or down in turn, which ends in a corner.
func (s *sampler) findEdges(r *Rand) {
	seen := map[string]bool{}
	for range cornerSearches {
		x, first := s.pick(r), r.Below(len(s.free))
		for n := range s.free {
			j := s.free[(first+n)%len(s.free)]
			x = s.toEdge(x, j, r.Pick(0, s.types[j].Mask()))
			if key := fmt.Sprint(x); !seen[key] {
				seen[key] = true
				s.edges, s.known = append(s.edges, x), append(s.known, x)
			}
		}
	}
}

// toEdge returns an input with operand j at an edge of the region, on the way to the value that has a rank.
func (s *sampler) toEdge(from Args, j int, outside uint64) Args {
	x, t := slices.Clone(from), s.types[j]
	holdsAt := func(rank uint64) bool {
		x[j] = t.Unrank(rank)
		return s.holds(x)
	}
	if !holdsAt(outside) {
		inside, _ := Bisect(t.Rank(from[j]), outside, holdsAt)
		x[j] = t.Unrank(inside)
	}
	return x
}

func (s *sampler) pick(r *Rand) Args { return s.known[r.Below(len(s.known))] }

// draw makes in x an input of the region, which takes after one that lies outside. It reports whether that is a new
// one.
func (s *sampler) draw(r *Rand, x, outside Args) (moved bool) {
	copy(x, s.pick(r))
	before, first := make(Args, len(x)), r.Below(len(s.free))
	for n := range s.free {
		j := s.free[(first+n)%len(s.free)]
		copy(before, x)
		for range proposals {
			value, together := s.propose(r, j, before[j], outside[j]), r.Below(4) == 0
			for _, k := range s.free { // a region may hold only operands that are equal
				if k == j || together && before[k] == before[j] && s.types[k] == s.types[j] {
					x[k] = value
				}
			}
			if value != before[j] && s.holds(x) {
				moved = true
				break
			}
			copy(x, before)
		}
	}
	return moved
}

// propose returns a value to try for operand j. The bits of a drawn one carry its op's ties and carries into the
// region.
func (s *sampler) propose(r *Rand, j int, now, drawn uint64) uint64 {
	t, other, low := s.types[j], s.pick(r)[j], ones(1+r.Below(s.types[j].Bits()))
	least := min(t.Rank(now), t.Rank(other))
	step, _ := bits.Mul64(r.Bits(), max(t.Rank(now), t.Rank(other))-least)
	between := t.Unrank(least + step)
	switch r.Below(6) {
	case 0:
		return between&^low | drawn&low
	case 1:
		return now&^low | r.Bits()&low
	case 2:
		return now&low | drawn&^low
	case 3:
		if t.IsFloat() && t.IsFinite(now) && t.IsFinite(other) { // evenly by value, and not by binade
			part := float64(r.Bits()>>11) * 0x1p-53
			value := float64(t.Float64(now)*part) + float64(t.Float64(other)*(1-part))
			return softfloat.Convert(t, num.Double, num.RTE, math.Float64bits(value))
		}
	}
	return between
}

// restrict replaces each input of some arrays that lies outside the region, and marks the replacements that only repeat
// another input.
func (s *Source) restrict(operands [][]byte, first uint64, n int, repeats []bool) {
	made, x := make(Args, len(operands)), make(Args, len(operands))
	for k := range n {
		for j, t := range s.spec.Args {
			made[j] = t.Load(operands[j], k)
		}
		if s.sampler.holds(made) {
			continue
		}
		i, moved := first+uint64(k), false
		if s.Exhaustive && i < s.Count {
			copy(x, s.sampler.known[0])
		} else {
			moved = s.sampler.draw(&Rand{mix(s.key, i)}, x, made)
		}
		for j, t := range s.spec.Args {
			t.Store(operands[j], k, x[j])
		}
		if len(repeats) > 0 {
			repeats[k] = !moved && i < s.Count
		}
	}
}
