package inputs

import "github.com/bitexact/bitexact/internal/num"

// chunk is how many inputs Fill makes at a time: few enough to stay in the cache.
const chunk = 512

// Fill writes n inputs, from number first on, to one little-endian array per operand.
func (s *Source) Fill(operands [][]byte, first uint64, n int) { s.FillMarking(operands, first, n, nil) }

// Restricted reports whether the inputs are those of a region.
func (s *Source) Restricted() bool { return s.sampler != nil }

// FillMarking is Fill, and also marks each input that only holds the place of one outside the region.
func (s *Source) FillMarking(operands [][]byte, first uint64, n int, repeats []bool) {
	clear(repeats)
	s.fill(operands, first, n)
	if s.Restricted() {
		s.restrict(operands, first, n, repeats)
	}
}

func (s *Source) fill(operands [][]byte, first uint64, n int) {
	done := 0
	if s.Exhaustive && first < s.period {
		done = int(min(uint64(n), s.period-first))
		s.enumerate(operands, first, done)
	}
	if done == n {
		return
	}
	d := drawing{Source: s, columns: make([]column, len(operands)), x: make(Args, len(s.spec.Args))}
	for _, t := range s.spec.Args {
		d.varied = append(d.varied, variedBits(t))
	}
	for ; done < n; done += chunk {
		size := min(chunk, n-done)
		d.fill(first+uint64(done), size)
		for j, t := range s.spec.Args {
			t.StoreAll(operands[j][done*t.Size():], d.columns[j][drawRun:][:size])
		}
	}
}

// column holds one operand of a chunk's inputs, from place drawRun on. A run may reach past either end of those.
type column [chunk + 2*drawRun]uint64

// drawing makes the inputs that are not enumerated.
type drawing struct {
	*Source
	columns []column
	varied  []*[drawRun]uint64
	x       Args
	random  Rand
}

// fill makes a chunk of inputs.
func (d *drawing) fill(first uint64, n int) {
	k := 0
	for ; k < n && first+uint64(k) < max(d.chosen, ownDraws*drawRun); k++ {
		i, input := first+uint64(k), d.x
		if i < d.chosen {
			input = d.choose(i%d.period, d.x)
		} else {
			d.random.state = d.key + i*inputStride
			d.draws[i/drawRun%uint64(len(d.draws))](&d.random, d.x)
		}
		for j := range d.x {
			d.columns[j][drawRun+k] = input[j]
		}
	}
	if k < n {
		d.fillRuns(first+uint64(k), k, n)
	}
	for k := drawRun; d.confine != nil && k < drawRun+n; k++ {
		for j := range d.x {
			d.x[j] = d.columns[j][k]
		}
		d.confine(d.x)
		for j := range d.x {
			d.columns[j][k] = d.x[j]
		}
	}
}

// fillRuns makes a chunk's inputs from k up to n, the first of which has a number, from one draw for each run.
func (d *drawing) fillRuns(number uint64, k, n int) {
	run, member := number/drawRun, int(number%drawRun)
	before := make([][drawRun]uint64, 0, 4) // what the start of the first run covers
	for j := range d.x {
		before = append(before, [drawRun]uint64(d.columns[j][k:]))
	}
	for at, turn := k-member, int(run%uint64(len(d.draws))); at < n; at, run = at+drawRun, run+1 {
		d.random.state = d.key + run*drawRun*inputStride
		d.draws[turn](&d.random, d.x)
		for j, value := range d.x {
			vary((*[drawRun]uint64)(d.columns[j][drawRun+at:]), value, d.random.Bits(), d.varied[j])
		}
		turn++
		if turn == len(d.draws) {
			turn = 0
		}
	}
	for j := range before {
		copy(d.columns[j][k:], before[j][:])
	}
}

// choose returns an input that is not drawn, and may make it in x.
func (s *Source) choose(i uint64, x Args) Args {
	listed := uint64(len(s.directed))
	switch {
	case s.Exhaustive: // a pair's second pass: each input in the other lane, and far from its partner
		number := i + 1
		if i&1 == 1 {
			number = ^i
		}
		for j, t := range s.spec.Args {
			x[j], number = number, number>>t.Bits()
		}
	case i < listed:
		return s.directed[i]
	case i < listed+s.series.Count:
		x[0] = s.series.At(i - listed)
	default: // which makes the period odd
		return s.directed[0]
	}
	return x
}

// ownDraws is how many runs have a draw for each input: about two million inputs.
// A draw costs more than most kernels do, so each later run varies a single one.
const ownDraws = 160_000

// variedBits returns the lowest bits that change in each member of a run: none in the first, and more and more of
// them up to three quarters.
func variedBits(t num.Type) *[drawRun]uint64 {
	var masks [drawRun]uint64
	for member := range masks {
		masks[member] = ones(member * t.Bits() / 16)
	}
	return &masks
}

// vary fills a run with a value, some of whose bits take noise. It is written out, since a loop takes twice as long.
func vary(run *[drawRun]uint64, value, noise uint64, bits *[drawRun]uint64) {
	member := func(i int) uint64 { return value ^ noise>>i&bits[i] }
	run[0], run[1], run[2], run[3], run[4] = value, member(1), member(2), member(3), member(4)
	run[5], run[6], run[7], run[8] = member(5), member(6), member(7), member(8)
	run[9], run[10], run[11], run[12] = member(9), member(10), member(11), member(12)
}
