package judge

// This file fills in what a long sweep expects, from an op's estimate.

import (
	"math"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Estimator is a rule with its op's estimate. Any number of goroutines may use it.
type Estimator struct {
	*Rule
	estimate fast.Estimate
	// binades has an entry for each sign and exponent of the operand.
	binades []binade
	// finiteSpecified means that the result is specified for every finite operand.
	finiteSpecified bool
}

// binade is what holds of all operands with one sign and exponent. It is found at their two ends: see op.Row.Estimate.
type binade struct {
	// specified counts the ends at which the result is specified. With one, each operand must be asked about.
	specified int
	allowed   fast.Allowance
}

// Estimator returns nil if the op has no estimate, or one cannot tell what the rule allows.
func (r *Rule) Estimator() *Estimator {
	if r.Row.Estimate == nil || r.fixesNaN() {
		return nil
	}
	t := r.Row.Result
	e := &Estimator{Rule: r, estimate: r.Row.Estimate(), binades: make([]binade, 1<<(t.Bits()-t.FracBits()))}
	// The relaxed rules of some functions are derived from others, and change from operand to operand.
	relaxed := r.math.Has(dialect.Relaxed)
	e.finiteSpecified = true
	for i := range e.binades {
		b, first := &e.binades[i], uint64(i)<<t.FracBits()
		ends := [2]op.Args{{first + 1}, {first + t.MinNormal() - 1}}
		if t.Abs(first) != 0 {
			ends[0][0] = first
		}
		for _, x := range ends {
			if r.Specified(x, 0) {
				b.specified++
			}
		}
		if r.Row.Region != nil || r.finiteOnly || relaxed || !t.IsFinite(first) {
			b.specified = 1
		}
		e.finiteSpecified = e.finiteSpecified && (b.specified == 2 || !t.IsFinite(first))
		if r.Measures() {
			b.allowed = r.allowance(ends)
		}
		if relaxed {
			b.allowed = fast.Allowance{ULP: min(b.allowed.ULP, 0.5-2*fast.Slack)}
		}
	}
	return e
}

// allowance returns an error that neither the rule nor its advice objects to, between two operands.
func (r *Rule) allowance(ends [2]op.Args) fast.Allowance {
	if r.specified(ends[0]).Limits() != r.specified(ends[1]).Limits() {
		return fast.Allowance{} // an error without a bound does not stand for one that has one
	}
	const most = 0x1p100
	ulp, absolute, relative := most, most, most
	for _, x := range ends {
		rules := []*Rule{r, r.Advice}
		if !r.Bound(x).Limits() {
			rules = append(rules, r.coarse)
		}
		for _, rule := range rules {
			var b op.Bound
			switch {
			case rule == nil:
				continue
			case rule.Bound != nil && !rule.prescribes(Call{Args: x, Exact: num.Real{Hi: 1, Lo: 0x1p-60}}):
				b = rule.Bound(x)
			}
			if b.Absolute != 0 {
				b.Atol, b.Rtol = b.Absolute, 0
			} else if b.Relative != 0 {
				b.Atol, b.Rtol = 0, b.Relative
			}
			if b.Limits() {
				ulp = min(ulp, max(b.ULP, b.Steps+0.5))
				absolute, relative = min(absolute, b.Atol), min(relative, b.Rtol)
			}
		}
	}
	// This leaves room for the rounding of a float's arithmetic.
	below := func(x float64) float32 { return float32(max(x*(1-0x1p-20)-0x1p-126, 0)) }
	return fast.Allowance{
		ULP: below(ulp - fast.Slack), Absolute: below(absolute), Relative: below(relative),
		Margin: float32(2*fast.Slack + relative),
	}
}

// Estimated is what a block expects. Where errors are measured, Want and Rest are as fast.Estimate gives them, and Rest
// is NaN where that says nothing of the error. Otherwise Want is the reference's.
type Estimated struct {
	Operand, Want []byte
	Rest          []float32
	// Open is true where the result is unspecified, and is empty if the rule is total. Repeats marks the inputs that
	// only hold a place, and may be empty too.
	Open, Repeats []bool
}

var unknownRest = float32(math.NaN())

// Expect fills in Want, Rest and Open.
func (e *Estimator) Expect(block Estimated) {
	t, x := e.Row.Result, make(op.Args, 1)
	clear(block.Open)
	plain := func(i int) {
		x[0] = t.Load(block.Operand, i)
		c := e.Rule.Expect(x)
		t.Store(block.Want, i, c.Want)
		block.Rest[i] = e.rest(c)
		if !e.Total() {
			block.Open[i] = !e.Specified(x, c.Want)
		}
	}
	e.estimate(block.Want, block.Rest, block.Operand, plain)
	if !e.Measures() {
		for i, rest := range block.Rest {
			if !fast.Sure(rest) || rest == 0 && t.IsNaN(t.Load(block.Operand, i)) { // whose payload may be kept
				plain(i)
			}
		}
	}
	switch {
	case e.Total(), t == num.Float && e.finiteSpecified && allFinite(block.Operand):
	case t == num.Float:
		markOpen[uint32](e, block)
	default:
		markOpen[uint64](e, block)
	}
}

// rest returns what an estimate would say of a call's exact value, if no more is to be said of it.
func (e *Estimator) rest(c Call) float32 {
	t := e.Row.Result
	switch {
	case !e.Measures():
		return 0
	case e.Undecided != nil || t.IsZero(c.Args[0]) || !t.IsFinite(c.Args[0]):
	case c.Exact.Special():
		return 0
	case t.IsFinite(c.Want):
		scale := c.Exact.Exp - t.ULP(c.Exact)
		rest := math.Ldexp(c.Exact.Hi, scale) - math.Ldexp(t.Float64(c.Want), scale-c.Exact.Exp)
		return float32((rest + math.Ldexp(c.Exact.Lo, scale)) * math.Copysign(1, c.Exact.Hi))
	}
	return unknownRest
}

// allFinite reports whether it finds an even number of floats, of which none is infinite or NaN.
func allFinite(floats []byte) bool {
	const both = 1<<32 | 1
	var carries uint64
	for _, pair := range num.View[uint64](floats) {
		carries |= pair&(0x7f800000*both) + 0x800000*both
	}
	return carries&(both<<31) == 0 && len(floats)%8 == 0
}

func markOpen[T uint32 | uint64](e *Estimator, block Estimated) {
	frac, x, wants := e.Row.Result.FracBits(), make(op.Args, 1), num.View[T](block.Want)
	open, binades, operands, asks := block.Open, e.binades, num.View[T](block.Operand), 0
	for i, operand := range operands[:len(open)] { // which makes no call, and so keeps its values in registers
		specified := binades[operand>>frac].specified
		open[i], asks = specified == 0, asks|specified
	}
	for i := 0; i < len(open) && asks&1 != 0; i++ {
		if binades[operands[i]>>frac].specified == 1 {
			x[0] = uint64(operands[i])
			open[i] = len(block.Repeats) > 0 && block.Repeats[i] || !e.Specified(x, uint64(wants[i]))
		}
	}
}
