package exact

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Stepwise returns the op that computes an expression step by step. Where a dialect leaves
// a step open, as by contraction or flushing, any result that the whole can then have is right.
func Stepwise(body *op.Expr, find Find) (*op.Row, error) {
	r, err := op.Compose(body)
	if err != nil {
		return nil, err
	}
	for _, d := range dialect.Where(func(f *dialect.Facts) bool { return !f.Binary }) {
		r.SetRule(op.Rule{
			Text: "any result that contraction, flushing or a zero's sign can lead to",
			In: func(rule *op.Rule, env op.Env) {
				steps := body.Steps(d, env)
				rule.Domain = steps.Domain()
				body.KeepNaNBits(rule, d, env)
				if steps.Open() {
					allowAnswers(rule, newStep(steps, find))
				}
			},
		}, d)
	}
	return r, nil
}

func allowAnswers(rule *op.Rule, s *step) {
	t, all := s.Type, remembered(func() func(op.Args) answers { return s.answers })
	rule.Allows = func(o op.Outcome) bool {
		if t.IsNaN(o.Got) && t.IsNaN(o.Want) { // whose bits the rest of the rule judges
			return false
		}
		a := all(o.Args)
		return a.unknown || a.has(t, o.Got)
	}
	rule.Undecided = func(o op.Outcome) bool { return !t.Same(o.Got, o.Want) && !all(o.Args).has(t, o.Got) }
	if rule.Should != nil {
		rule.Should.Allows = rule.Allows
	}
}

// step is a call of an expression, or an operand or a literal, with its meaning on real numbers.
type step struct {
	*op.Step
	realOp
	operands []*step
}

func newStep(from *op.Step, find Find) *step {
	s := &step{Step: from}
	if s.Op != nil {
		s.realOp = unrounded(s.Op, find)
	}
	for _, operand := range from.Operands {
		s.operands = append(s.operands, newStep(operand, find))
	}
	return s
}

// answers returns all that the step may give.
func (s *step) answers(loaded op.Args) (a answers) {
	switch {
	case s.Operand >= 0:
		return answers{values: []uint64{loaded[s.Operand]}}
	case s.Op == nil:
		return answers{values: []uint64{s.Literal}}
	}
	values, others := make([][]uint64, len(s.operands)), make([][]interval, len(s.operands))
	for i, operand := range s.operands {
		in := operand.answers(loaded)
		if s.FlushesOperand[i] {
			in.flush(operand.Type)
		}
		values[i], others[i] = in.values, in.ranges
		if s.of != nil || s.Arithmetic { // nothing is contracted through any other op
			others[i] = slices.Concat(in.ranges, in.unrounded)
		}
		if in.unknown || s.of == nil && len(others[i]) > 0 {
			a.unknown = true
		}
	}
	for x := range combinations(values) {
		s.onValues(&a, x)
	}
	if s.of != nil && slices.ContainsFunc(others, func(all []interval) bool { return len(all) > 0 }) {
		s.onIntervals(&a, values, others)
	}
	if s.Flushes {
		a.flush(s.Type)
	}
	a.merge(s.Type)
	return a
}

// onValues adds what the step may give on some operands of its types.
func (s *step) onValues(a *answers, x op.Args) {
	if !holdsAll(s.Specified, x) {
		a.unknown = true
		return
	}
	t, want := s.Type, s.Op.Ref(x)
	a.add(want)
	if other := want ^ t.SignBit(); t.IsZero(want) && s.Allows != nil &&
		s.Allows(op.Outcome{Args: x, Want: want, Got: other}) {
		a.add(other)
	}
	if s.Op.Rounded == nil || !t.IsFloat() || !s.Truncates && !s.Contracts && !s.Flushes {
		return
	}
	if s.Truncates {
		a.add(s.Op.Rounded(num.RTZ)(x))
	}
	down, up := s.Op.Rounded(num.RTN)(x), s.Op.Rounded(num.RTP)(x)
	if s.Flushes && (t.IsSubnormal(down) || t.IsSubnormal(up)) { // a result may be flushed before it is rounded
		a.add(0, t.SignBit())
	}
	switch {
	case !s.Contracts || t.Same(down, up) || t.IsZero(down) && t.IsZero(up):
	case s.of == nil:
		a.unrounded = append(a.unrounded, between(t, down, up))
	default:
		operands := make([]interval, len(x))
		for i, bits := range x {
			operands[i] = valueOf(s.Args[i].Type, bits)
		}
		a.unrounded = append(a.unrounded, s.compute(operands))
	}
}

// onIntervals adds what the step may give where some operand is not a listed value.
func (s *step) onIntervals(a *answers, values [][]uint64, others [][]interval) {
	all, places := make([][]interval, len(values)), make([][]int, len(values))
	for i := range all {
		for _, bits := range values[i] {
			all[i] = append(all[i], valueOf(s.Args[i].Type, bits))
		}
		all[i] = append(all[i], others[i]...)
		for place := range all[i] {
			places[i] = append(places[i], place)
		}
	}
	x := make([]interval, len(all))
	for chosen := range combinations(places) {
		listed := true
		for i, place := range chosen {
			x[i], listed = all[i][place], listed && place < len(values[i])
		}
		if !listed {
			s.addReal(a, s.compute(x))
		}
	}
}

// compute returns the step's value before it is rounded. One of 16 bits may have been rounded to float instead.
func (s *step) compute(x []interval) interval {
	v := s.of(&calculator{bits: firstBits}, x)
	if s.Type.Size() >= num.Float.Size() || !v.isNumber() {
		return v
	}
	return between(num.Float, roundTo(num.Float, num.RTN, v.lo), roundTo(num.Float, num.RTP, v.hi))
}

// addReal adds what may become of a value that is not rounded yet.
func (s *step) addReal(a *answers, v interval) {
	t := s.Type
	if !v.isNumber() {
		a.add(t.NaN())
		a.unknown = a.unknown || !v.isNaN || s.FiniteOnly
		return
	}
	low, high := roundTo(t, s.mode, v.lo), roundTo(t, s.mode, v.hi)
	a.addBetween(t, low, high)
	a.unknown = a.unknown || s.FiniteOnly && (t.IsInf(low) || t.IsInf(high))
	if s.Truncates {
		a.addBetween(t, roundTo(t, num.RTZ, v.lo), roundTo(t, num.RTZ, v.hi))
	}
	if v.abs().below(t.Float64(t.MinNormal())) && s.Flushes || v.isZero() { // whose sign may hang on the mode
		a.add(0, t.SignBit())
	}
	if s.Contracts || s.IntoArithmetic && !s.Arithmetic {
		a.unrounded = append(a.unrounded, v)
	}
}
