// Package judge holds what every verdict rests on: the guarded launch, poison, the check of a
// result against a rule, and the measure of its error. Its three drivers are packages sweep
// for op kernels, stated for stated cases, and spir for Khronos's archives.
package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

// Env is where a kernel runs, and what the user asks of it.
type Env struct {
	Dialect dialect.Dialect
	Device  target.Device
	// MaxULP, Atol and Rtol, unless all are zero, are the bound of every float op that need not be exact.
	MaxULP, Atol, Rtol float64
	// Suggest asks for the least tolerance with which all results would pass.
	Suggest bool
}

// flags names those that set the bound.
func (e Env) flags() string {
	var names []string
	for name, value := range map[string]float64{"--max-ulp": e.MaxULP, "--atol": e.Atol, "--rtol": e.Rtol} {
		if value != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " and ")
}

// Call is one result of an op, beside what the reference makes of the same operands.
type Call struct {
	Args      op.Args
	Want, Got uint64
	// Exact is set where the rule measures errors.
	Exact num.Real
}

func (c Call) outcome() op.Outcome { return op.Outcome{Args: c.Args, Want: c.Want, Got: c.Got} }

// Verdict is what a rule makes of a call.
type Verdict uint8

// The verdicts.
const (
	Right     Verdict = iota
	Flushed           // right, since the device may flush subnormal numbers
	Undecided         // not wrong, by a set of results that is too wide to call it right
	Advised           // allowed, but against a "should"
	Wrong
)

// Rule is the set of results that a dialect allows for one of an op's results on a device.
type Rule struct {
	op.Rule
	Row *op.Row
	// Advice is what the specification recommends, or nil.
	Advice *Rule
	// coarse refuses gross errors alone. It is nil unless errors are measured.
	coarse *Rule

	dialect dialect.Dialect
	float   target.FloatEnv
	math    dialect.MathOptions
	domains []op.Domain
	// truncated is the op in the mode toward zero, where the device may use that by default.
	truncated  op.Ref
	finiteOnly bool // some type of the op lacks infinities and NaN
	// specified is the specification's bound, which the user's may have replaced in Bound.
	specified func(op.Args) op.Bound
	replaced  bool
	// Suggests means that Errors finds the least tolerance that would pass.
	Suggests bool
}

// NewRule returns the rule of a call, which may stand in a compile context.
func NewRule(row *op.Row, env Env, inContext bool) *Rule {
	r := resolve(row, row.Form(env.Dialect).Rule, env, inContext)
	if r.Should != nil {
		r.Advice = resolve(row, *r.Should, env, inContext)
	}
	advised := r.Advice != nil && r.Advice.Bound != nil
	r.specified = r.Bound
	if advised {
		r.specified = r.Advice.Bound
	}
	switch given := (op.Bound{ULP: env.MaxULP, Atol: env.Atol, Rtol: env.Rtol}); {
	case r.specified == nil:
	case given != op.Bound{}:
		r.replaced, r.Bound = true, given.Always()
		r.Text, r.Clause = fmt.Sprintf("within %s, by %s", given.Text(), env.flags()), ""
		if advised {
			r.Advice = nil
		}
	default:
		r.coarse = r.coarsened()
	}
	r.Suggests = env.Suggest && r.Measures()
	return r
}

// Equal returns the rule of a value that must be another one, its operand, as far as a further rule does not allow.
func Equal(t num.Type, further op.Rule, float target.FloatEnv) *Rule {
	identity := &op.Row{Args: []num.Type{t}, Result: t, Ref: func(x op.Args) uint64 { return x[0] }}
	return resolve(identity, further, Env{Device: target.Device{Float: float}}, false)
}

func resolve(row *op.Row, rule op.Rule, env Env, inContext bool) *Rule {
	float, math := env.Device.Float, env.Device.Math
	// The liberty to flush is libclc's, which LLVM IR does without.
	if env.Dialect == dialect.LLVM && env.Device.Via == dialect.PTX {
		float.Float.FlushesSubnormals = math.Flushes(num.Float)
	}
	if math.Has(dialect.Relaxed) && !env.Dialect.Is(dialect.OpenCL) { // no other dialect has the relaxed bounds
		math |= dialect.Unbounded
	}
	on := op.Env{
		OpenCLC: env.Device.OpenCLC, Embedded: float.Embedded, Flushes: float.Of(row.Result).FlushesSubnormals,
		Math: math,
	}
	on.SPIRV = env.Dialect == dialect.SPIRV || env.Device.SPIRVRules
	r := &Rule{Rule: row.On(on, rule), Row: row, dialect: env.Dialect, float: float, math: math}
	r.domains = []op.Domain{row.Domain, r.Domain}
	if inContext {
		r.domains, r.NaNBits = append(r.domains, r.InContext), false
		if requires := r.Requires; requires != nil { // what surrounds the call need not keep a NaN's bits
			r.Requires = func(o op.Outcome) bool {
				return row.Result.IsNaN(o.Want) && row.Result.IsNaN(o.Got) || requires(o)
			}
		}
	}
	r.domains = slices.DeleteFunc(r.domains, func(holds op.Domain) bool { return holds == nil })
	// A type that is only stored takes its default mode from float.
	if r.DefaultRounding && row.Rounded != nil &&
		(float.Of(row.Result).RoundsToZero || row.StoresOnly != nil && float.Float.RoundsToZero) {
		r.truncated = row.Rounded(num.RTZ)
	}
	r.finiteOnly = slices.ContainsFunc(row.Types(), func(t num.Type) bool { return r.config(t).NoInfNaN })
	return r
}

func (r *Rule) config(t num.Type) (c target.FloatConfig) {
	if !slices.Contains(r.Row.StoresOnly, t) {
		c = r.float.Of(t)
		c.FlushesSubnormals = c.FlushesSubnormals || r.math.Flushes(t)
	}
	c.NoInfNaN = c.NoInfNaN || t.IsFloat() && r.math.Has(dialect.FiniteOnly)
	c.FlushesSubnormals = c.FlushesSubnormals || slices.Contains(r.Flushes, t)
	return c
}

// unsigned reports whether a value is a zero whose sign "is not significant" (OpenCL API, "Optimization Options").
func (r *Rule) unsigned(t num.Type, x uint64) bool {
	return r.math.Has(dialect.NoSignedZeros) && t.IsFloat() && t.IsZero(x) && !slices.Contains(r.Row.StoresOnly, t)
}

// Total reports whether every input has a specified result.
func (r *Rule) Total() bool { return len(r.domains) == 0 && !r.finiteOnly }

// Narrows reports whether fewer inputs have a specified result than the op's own domain holds.
func (r *Rule) Narrows() bool { return r.Domain != nil || r.finiteOnly }

// Measures reports whether results may be inexact, so that each one's error counts.
func (r *Rule) Measures() bool { return r.Bound != nil }

// AnyNaN reports whether every NaN is as good as the reference's.
func (r *Rule) AnyNaN() bool { return r.Requires == nil && !r.fixesNaN() }

func (r *Rule) fixesNaN() bool { return r.NaNBits || r.Advice != nil && r.Advice.NaNBits }

// Expect returns the call with the reference's answer, and no result yet.
func (r *Rule) Expect(x op.Args) Call {
	c := Call{Args: x}
	if r.Measures() {
		c.Want, c.Exact = r.Row.Both(x)
	} else {
		c.Want = r.Row.Ref(x)
	}
	return c
}

// Specified reports whether anything is promised for these operands, whose reference result is want.
func (r *Rule) Specified(x op.Args, want uint64) bool {
	for _, holds := range r.domains {
		if !holds(x) {
			return false
		}
	}
	if !r.finiteOnly {
		return true
	}
	lacks := func(t num.Type, x uint64) bool { return r.config(t).NoInfNaN && !t.IsFinite(x) }
	for i, t := range r.Row.Args {
		if lacks(t, x[i]) {
			return false
		}
	}
	return !lacks(r.Row.Result, want)
}

// Check judges a call whose result is specified.
func (r *Rule) Check(c Call) Verdict {
	v := r.check(c)
	switch {
	case v == Wrong || r.grossAgainstBound(c):
		return Wrong
	case r.Advises(c) != nil:
		return Advised
	case r.Undecided != nil && r.Undecided(c.outcome()):
		return Undecided
	}
	return v
}

// Advises returns the recommendation that an allowed result departs from, or nil.
func (r *Rule) Advises(c Call) *Rule {
	switch {
	case r.Advice != nil && r.Advice.check(c) == Wrong:
		return r.Advice
	case r.gross(c):
		return r.coarse
	}
	return nil
}

func (r *Rule) check(c Call) Verdict {
	switch {
	case r.breaksRequirement(c):
		return Wrong
	case r.rounds(c):
		return Right
	case r.flushes(0, c, false):
		return Flushed
	}
	return Wrong
}

func (r *Rule) breaksRequirement(c Call) bool { return r.Requires != nil && !r.Requires(c.outcome()) }

// rounds reports whether a result is allowed when nothing is flushed.
func (r *Rule) rounds(c Call) bool {
	return r.matches(c, c.Want) || r.truncated != nil && r.matches(c, r.truncated(c.Args)) ||
		r.Bound != nil && r.within(c)
}

func (r *Rule) matches(c Call, want uint64) bool {
	t := r.Row.Result
	return c.Got == want || t.IsNaN(c.Got) && t.IsNaN(want) && (!r.NaNBits || c.Got == want|t.NaN()) ||
		r.unsigned(t, c.Got) && t.IsZero(want) ||
		r.Allows != nil && r.Allows(op.Outcome{Args: c.Args, Want: want, Got: c.Got})
}

func (r *Rule) prescribes(c Call) bool { return r.Prescribed != nil && r.Prescribed(c.Args, c.Exact) }

func (r *Rule) within(c Call) bool {
	t, bound := r.Row.Result, r.Bound(c.Args)
	switch {
	case bound.Close(t, c.Got, c.Exact):
		return true
	case r.prescribes(c):
		return false
	case bound == op.Anything:
		return true
	case c.Exact.Hi != 0 && c.Exact.Special() || t.IsNaN(c.Got):
		return false
	case bound.Absolute > 0 && c.Exact.Distance(t.Float64(c.Got)) <= bound.Absolute:
		return true // near zero, a double's ulp is too small to count this in
	}
	bound.Atol, bound.Rtol = 0, 0
	ulp := bound.InULP(t, c.Exact)
	if ulp <= 0.5 { // correctly rounded, so a tie goes to even
		nearest := softfloat.FromReal(t, num.RTE, c.Exact)
		return c.Got == nearest || t.IsZero(c.Got) && t.IsZero(nearest)
	}
	return bound.FromRounded && t.Steps(c.Got, c.Want) <= bound.Steps || t.ULPError(c.Got, c.Exact) <= ulp
}

// flushes reports whether a result is allowed once a tiny result, or subnormal operands from
// one on, become zeros of either sign (OpenCL C, "Edge Case Behavior in Flush To Zero Mode").
// So may zeros, if their sign does not count.
func (r *Rule) flushes(operand int, c Call, changed bool) bool {
	if operand == len(r.Row.Args) {
		return r.flushesResult(c) || changed && (r.rounds(c) || !r.Specified(c.Args, c.Want))
	}
	if r.flushes(operand+1, c, changed) {
		return true
	}
	t := r.Row.Args[operand]
	vanishes := t.IsSubnormal(c.Args[operand]) && r.config(t).FlushesSubnormals || r.unsigned(t, c.Args[operand])
	return vanishes && slices.ContainsFunc([]uint64{0, t.SignBit()}, func(zero uint64) bool {
		x := slices.Clone(c.Args)
		x[operand] = zero
		flushed := r.Expect(x)
		flushed.Got = c.Got
		return r.flushes(operand+1, flushed, true)
	})
}

func (r *Rule) flushesResult(c Call) bool {
	t := r.Row.Result
	if !t.IsZero(c.Got) || !r.config(t).FlushesSubnormals {
		return false
	}
	tiny := t.IsSubnormal(c.Want)
	if in := r.Row.Rounded; in != nil { // before it is rounded
		tiny = t.Abs(in(num.RTZ)(c.Args)) < t.MinNormal() &&
			(!t.IsZero(in(num.RTP)(c.Args)) || !t.IsZero(in(num.RTN)(c.Args)))
	}
	// An error bound may reach down to a subnormal result from a normal one.
	c.Got = c.Want&t.SignBit() | (t.MinNormal() - 1)
	return tiny || r.rounds(c)
}
