package judge

// This file finds, from an estimate, the few results of a block that the plain reference must judge.

import (
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
)

// Screen lists, in order, the elements that need to be checked and measured, and those that are so far off as to be
// wrong for certain. Any other is right, or unspecified. One that is not listed has no larger an error than a listed
// one whose operand has the same sign and exponent. It reports false if it can leave none out.
func (e *Estimator) Screen(block Estimated, poison, got []byte) (listed, wrong []int, ok bool) {
	t := e.Row.Result
	s := screening{
		Estimator: e, Estimated: block, t: t, poison: poison, got: got, x: make(op.Args, 1),
		found: make([]*binadeErrors, len(e.binades)),
	}
	if t == num.Float {
		s.floats()
	} else {
		for i := range block.Rest {
			s.element(i)
		}
	}
	if e.Requires != nil {
		s.doubtUnflushed()
	}
	for _, i := range s.worst() {
		// An error that is not measured does not stand for those that are. That of a zero is too small to matter.
		s.x[0] = t.Load(block.Operand, i)
		if o := (op.Outcome{Args: s.x, Want: t.Load(block.Want, i), Got: t.Load(got, i)}); o.Got != o.Want &&
			!t.IsZero(o.Want) && s.excuses(o) {
			return nil, nil, false
		}
		s.doubtful = append(s.doubtful, i)
	}
	return slices.Compact(slices.Sorted(slices.Values(s.doubtful))), s.wrong, true
}

type screening struct {
	*Estimator
	Estimated
	t           num.Type
	poison, got []byte
	x           op.Args

	// doubtful holds the elements that may not be right, and wrong those that cannot be.
	doubtful, wrong []int
	// found has an entry for each sign and exponent of the operand that there is a result for.
	found []*binadeErrors
	// These are the most steps from the reference's result, and what the wrong results need most of a user's tolerance.
	steps, atol, rtol peak
}

// run is n elements in a row from one on, or else that lane of the first n groups.
type run struct {
	at, n  int
	groups []int
}

func (r run) element(k int) int {
	if r.groups != nil {
		return r.groups[k] + r.at
	}
	return r.at + k
}

// peak is the largest measure in a run.
type peak struct {
	value float64
	run
}

func peakAt(i int, value float64) peak { return peak{value, run{at: i, n: 1}} }

func (p *peak) raise(to peak) {
	if to.value > p.value {
		*p = to
	}
}

// peaks holds the largest errors, the worst first. They are several, since the estimate cannot tell which is the worst
// of those that lie within its slack of each other.
type peaks [4]peak

func (all *peaks) add(p peak) {
	i := len(all)
	for ; i > 0 && (p.value > all[i-1].value || all[i-1].n == 0); i-- {
		if i < len(all) {
			all[i] = all[i-1]
		}
	}
	if i < len(all) {
		all[i] = p
	}
}

// negligible is the error in ulp below which those within the estimate's slack of each other are not told apart.
const negligible = 0x1p-6

// contenders returns those that may hold the worst error.
func (all *peaks) contenders() []peak {
	n, least := 0, all[0].value*(1-0x1p-20)-2*fast.Slack
	for n < len(all) && all[n].n > 0 && (n == 0 || all[n].value >= max(least, negligible)) {
		n++
	}
	return all[:n]
}

// binadeErrors is the largest errors of the operands that have one sign and exponent.
type binadeErrors struct {
	right peaks
	// atPowers has those whose exact value is so near a power of two that its last place may be twice what is assumed.
	atPowers peaks
	wrong    peak
}

func (s *screening) errorsAt(operand uint64) *binadeErrors {
	found := &s.found[operand>>s.t.FracBits()]
	if *found == nil {
		*found = new(binadeErrors)
	}
	return *found
}

var allOpen = [fast.Lanes]bool(slices.Repeat([]bool{true}, fast.Lanes))

// floats lets the vector loop pass what it can.
func (s *screening) floats() {
	r := fast.Results{
		Operands: num.View[uint32](s.Operand), Want: num.View[uint32](s.Want), Poison: num.View[uint32](s.poison),
		Got: num.View[uint32](s.got), Rest: s.Rest,
	}
	gathered, groups := new(fast.Gathered), make([]int, 0, fast.MostMixed)
	for i := 0; i < len(r.Rest); {
		switch {
		case i%fast.Lanes == 0 && i+fast.Lanes <= len(s.Open) && [fast.Lanes]bool(s.Open[i:]) == allOpen:
			i += fast.Lanes
			continue
		case !fast.Mixed(r.Operands, i):
			i += s.pass(&r, i, run{at: i})
			continue
		}
		groups, i = append(groups, i), i+fast.Lanes
		if len(groups) < fast.MostMixed {
			continue
		}
		byLane := gathered.Gather(&r, (*[fast.MostMixed]int)(groups))
		for k := 0; k < len(byLane.Rest); {
			k += s.pass(&byLane, k, run{at: k / fast.MostMixed, groups: groups[k%fast.MostMixed:]})
		}
		groups = make([]int, 0, fast.MostMixed)
	}
	for _, first := range groups {
		for lane := range fast.Lanes {
			s.element(first + lane)
		}
	}
	slices.Sort(s.wrong)
}

// doubtUnflushed lists the floats that the rule's Requires may refuse, however small their errors are.
func (s *screening) doubtUnflushed() {
	const sign, leastNormal = 1 << 31, 1 << 23
	wants := num.View[uint32](s.Want)
	for i, got := range num.View[uint32](s.got)[:len(wants)] {
		if (got&^sign-1 < leastNormal-1 || got^wants[i] >= sign) && !s.t.IsNaN(uint64(got)) &&
			(len(s.Open) == 0 || !s.Open[i]) {
			s.doubtful = append(s.doubtful, i)
		}
	}
}

// pass screens one of some results and as many more as it can, which are the start of a run. It returns how many.
func (s *screening) pass(r *fast.Results, from int, elements run) int {
	operand := r.Operands[from]
	b, most := &s.binades[operand>>23], fast.MostMixed
	if elements.groups != nil {
		most = len(elements.groups)
	}
	var passed fast.Passed
	if b.specified == 2 || len(s.Open) == 0 {
		passed = r.Pass(from, most, &b.allowed)
	}
	if passed.N == 0 {
		s.element(elements.element(0))
		return 1
	}
	elements.n = passed.N
	s.errorsAt(uint64(operand)).right.add(peak{float64(passed.ULP), elements})
	s.steps.raise(peak{float64(passed.Steps), elements})
	return passed.N
}

// element screens one result.
func (s *screening) element(i int) {
	if len(s.Open) > 0 && s.Open[i] {
		return
	}
	t, ulp := s.t, math.Abs(float64(s.Rest[i]))
	operand, got, want := t.Load(s.Operand, i), t.Load(s.got, i), t.Load(s.Want, i)
	same := got == want || t.IsNaN(got) && t.IsNaN(want)
	switch b := &s.binades[operand>>t.FracBits()]; {
	case got == t.Load(s.poison, i):
	case same && ulp < float64(b.allowed.ULP):
		s.errorsAt(operand).right.add(peakAt(i, ulp))
		return
	case !same && t.IsFinite(got) && t.IsFinite(want) && s.differs(i, &b.allowed, operand, got, want):
		return
	}
	s.doubtful = append(s.doubtful, i)
}

// differs reports whether a number that is not the wanted one is right or wrong for certain, and notes it if so.
func (s *screening) differs(i int, a *fast.Allowance, operand, got, want uint64) bool {
	t, rest := s.t, float64(s.Rest[i])
	s.x[0] = operand
	ulp, unit := s.errorOf(got, want, rest)
	size := math.Abs(t.Float64(want))
	within := func(a fast.Allowance) bool {
		return ulp < max(float64(a.ULP), (float64(a.Absolute)+float64(a.Relative)*size)/unit-float64(a.Margin))
	}
	// This operand may be allowed more than all of its binade is, unless the reference must judge all of that.
	right := within(*a) || a.ULP > 0 && within(s.allowance([2]op.Args{s.x, s.x}))
	switch {
	case size == 0 && rest == 0: // which may be exact, and so has no error to measure
		if !right || s.Prescribed != nil || s.Advice != nil {
			return false
		}
	case right && want%t.MinNormal() == 0 && t.Abs(want) > t.MinNormal() && math.Abs(rest) < fast.Slack:
		s.errorsAt(operand).atPowers.add(peakAt(i, ulp))
	case right:
		s.errorsAt(operand).right.add(peakAt(i, ulp))
	case s.refuses(got, want, rest, ulp):
		s.wrong = append(s.wrong, i)
		s.errorsAt(operand).wrong.raise(peakAt(i, ulp))
		bound := s.Bound(s.x)
		s.atol.raise(peakAt(i, ulp*unit-bound.Rtol*size))
		s.rtol.raise(peakAt(i, (ulp*unit-bound.Atol)/size))
	default:
		return false
	}
	s.steps.raise(peakAt(i, t.Steps(got, want)))
	return true
}

// errorOf returns the error of a number in ulp, and that unit. At a power of two, in doubt, it is the finer one.
func (s *screening) errorOf(got, want uint64, rest float64) (ulp, unit float64) {
	t, low := s.t, s.t.Abs(want)
	if low > 0 && (low%t.MinNormal() != 0 || rest < fast.Slack) {
		low--
	}
	value := t.Float64(want)
	unit = t.Float64(low+1) - t.Float64(low)
	return math.Abs((t.Float64(got)-value)/math.Copysign(unit, value) - rest), unit
}

// far is how many ulp past its bound a result is no near miss.
const far = 64

// refuses reports whether the rule is sure to refuse a result. It leaves alone what flushing might excuse, and the
// results whose error or reference the estimate leaves in doubt.
func (s *screening) refuses(got, want uint64, rest, ulp float64) bool {
	t := s.t
	if t.Abs(s.x[0]) < t.MinNormal() || t.Abs(want) < t.MinNormal() || t.IsZero(got) || want%t.MinNormal() == 0 ||
		!fast.Sure(float32(rest)) {
		return false
	}
	bound := s.Bound(s.x)
	return ulp > bound.InULP(t, num.Real{Hi: t.Float64(want)})*(1+0x1p-20)+far &&
		(!bound.FromRounded || t.Steps(got, want) > bound.Steps+far) &&
		!s.excuses(op.Outcome{Args: s.x, Want: want, Got: got})
}

// excuses reports whether the rule allows a result whatever its error. A user's own allows none that an estimate can
// measure, but near the bound.
func (s *screening) excuses(o op.Outcome) bool { return s.Allows != nil && !s.Own && s.Allows(o) }

// worst lists the elements that stand for the others.
func (s *screening) worst() (elements []int) {
	all := []peak{s.atol, s.rtol}
	for _, found := range s.found {
		if found != nil {
			var single peaks
			for _, p := range found.right.contenders() {
				s.each(p, func(i int, got, want uint64) {
					ulp := math.Abs(float64(s.Rest[i]))
					if got != want && !s.t.IsNaN(want) {
						ulp, _ = s.errorOf(got, want, float64(s.Rest[i]))
					}
					single.add(peakAt(i, ulp))
				})
			}
			all = append(append(append(all, single.contenders()...), found.atPowers[:]...), found.wrong)
		}
	}
	var farthest peak
	s.each(s.steps, func(i int, got, want uint64) {
		if !s.t.IsNaN(want) {
			farthest.raise(peakAt(i, s.t.Steps(got, want)))
		}
	})
	for _, p := range append(all, farthest) {
		if p.n > 0 {
			elements = append(elements, p.at)
		}
	}
	return elements
}

// each visits the elements among which a peak lies.
func (s *screening) each(p peak, visit func(i int, got, want uint64)) {
	for k := range p.n {
		i := p.element(k)
		visit(i, s.t.Load(s.got, i), s.t.Load(s.Want, i))
	}
}
