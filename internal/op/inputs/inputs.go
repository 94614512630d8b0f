// Package inputs chooses the operands that an op is tried on. Input i is a pure
// function of the op, the seed and i, so any case can be replayed and any range
// run on its own.
//
// A level covers every input if it can. Otherwise the directed cases come first,
// which no seed changes, and seeded draws follow. Either way, some inputs lie among
// their like and some among unlike ones, since vector code takes one path for all its lanes.
package inputs

import (
	"hash/fnv"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// Args holds an op's operands as bit patterns.
type Args []uint64

// Spec is what inputs depend on.
type Spec struct {
	Name   string
	Args   []num.Type
	Result num.Type
	Recipe Recipe
	// Fixed lists the operands that a kernel does not read.
	Fixed []int
	// Pair means that the kernel computes a packed pair, whose lanes each have their own code. The directed
	// cases then come once in each lane, and so does every input if the quick level covers them.
	Pair bool
	// Region, if set, holds every input that is made, unless none can be found in it.
	Region *Region
}

// Plan is the makings of an op's inputs. Values may have bits set beyond their types.
type Plan struct {
	Args   []num.Type
	Result num.Type
	// Edges holds for each operand the values that are crossed with every other operand's.
	Edges [][]uint64
	// Literals holds for each operand the values worth compiling into a kernel.
	Literals [][]uint64
	Directed []Args
	// Series follows Directed, for an op of one operand.
	Series Series
	// Draws take turns; list one twice to give it more.
	Draws []Draw
	// Confine, if set, changes any input on which a right kernel may run for very long.
	Confine func(x Args)
	// Grouped means that a result hangs on neighbouring inputs too, so that no sweep of single inputs covers the op.
	Grouped bool
}

// Series is directed cases that are too many to list.
type Series struct {
	Count uint64
	At    func(i uint64) uint64
}

// Draw fills in one input from random numbers.
type Draw func(r *Rand, x Args)

// add appends draws for an op of at most three operands.
func (p *Plan) add(draws ...func(r *Rand) (a, b, c uint64)) {
	for _, draw := range draws {
		p.Draws = append(p.Draws, func(r *Rand, x Args) {
			a, b, c := draw(r)
			x[0] = a
			if len(x) > 1 {
				copy(x[1:], Args{b, c})
			}
		})
	}
}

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
	series   Series
	// The inputs before number chosen are not drawn. The directed cases and the series repeat after a period.
	chosen, period uint64
	draws          []Draw
	confine        func(Args)
	sampler        *sampler
}

// New returns an op's inputs.
func New(spec Spec, level Level, seed uint64) *Source {
	name := fnv.New64a()
	name.Write([]byte(spec.Name))
	plan := spec.Plan()
	s := &Source{spec: spec, key: mix(name.Sum64(), seed), draws: plan.Draws, confine: plan.Confine}
	if spec.Region != nil && len(spec.Fixed) < len(spec.Args) {
		s.sampler = newSampler(spec, plan)
	}
	if s.sampler != nil {
		plan.Directed = slices.Concat(plan.Directed, s.sampler.edges)
	}
	free := 0
	for i, t := range spec.Args {
		if !slices.Contains(spec.Fixed, i) {
			free += t.Bits()
		}
	}
	budget := map[Level]int{Quick: quickBits, Full: fullBits, Exhaustive: exhaustiveBits}[level]
	if free <= budget && !plan.Grouped {
		s.Count, s.Exhaustive, s.period = 1<<free, true, 1<<free
		if spec.Pair && free <= quickBits {
			s.Count, s.chosen = 2*s.period, 2*s.period
		}
		return s
	}
	s.directed, s.series, s.Count = plan.directed(spec.Fixed), plan.Series, 1<<budget
	s.period = uint64(len(s.directed)) + s.series.Count
	s.chosen = s.period
	if spec.Pair {
		s.period |= 1
		s.chosen = 2 * s.period
	}
	if level == Quick {
		s.Count = s.chosen + uint64(quickDraws*len(spec.Args))
	}
	return s
}

// directed lists the crossed edges, each operand's powers of two against a few edges
// of the others, and the recipe's own cases.
func (p Plan) directed(fixed []int) []Args {
	columns := slices.Repeat([][]uint64{{0}}, len(p.Args))
	var free []int
	for i := range p.Args {
		if !slices.Contains(fixed, i) {
			columns[i], free = p.Edges[i], append(free, i)
		}
	}
	cases := cross(columns)
	for _, i := range free {
		sweep := slices.Clone(columns)
		for _, j := range free {
			sweep[j] = columns[j][:min(len(columns[j]), [...]int{0, 0, 12, 3, 1}[min(len(free), 4)])]
		}
		sweep[i] = nearPowersOfTwo(p.Args[i])
		cases = append(cases, cross(sweep)...)
	}
	return slices.Concat(cases, p.Directed)
}

// cross lists every choice of one value from each column. The first column changes fastest.
func cross(columns [][]uint64) []Args {
	n := 1
	for _, column := range columns {
		n *= len(column)
	}
	all := make(Args, n*len(columns))
	period := 1
	for j, column := range columns {
		for i := range n {
			all[i*len(columns)+j] = column[i/period%len(column)]
		}
		period *= len(column)
	}
	return slices.Collect(slices.Chunk(all, len(columns)))
}

// Beside returns n inputs that lie around the given ones, nearer and nearer to them.
func (s *Source) Beside(centres []Args, n int) *Source {
	near, r := &Source{spec: s.spec, key: s.key, draws: s.draws, confine: s.confine, sampler: s.sampler}, Rand{s.key}
	near.Count, near.chosen, near.period = uint64(n), uint64(n), uint64(n)
	for i := range n {
		x := slices.Clone(centres[i%len(centres)])
		for j, t := range s.spec.Args {
			if t.IsFloat() {
				reach := 2 << (t.FracBits() * 3 / 4 * (n - i) / n)
				x[j] += uint64(r.Between(-reach, reach))
			}
		}
		near.directed = append(near.directed, x)
	}
	return near
}
