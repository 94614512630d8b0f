package sweep

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/target"
)

// Rule is the set of results that a dialect allows for an op on a device.
type Rule struct {
	row *op.Row
	op.Rule
	domains []op.Domain
	env     target.FloatEnv
	// refs are the op in each rounding mode that the device may use.
	refs []op.Ref
	// towardZero tells whether a result is tiny before it is rounded.
	towardZero op.Ref
	finiteOnly bool // some type of the op lacks infinities and NaN
}

// NewRule returns the rule for a stream's kernels in a dialect.
func NewRule(s *Stream, d dialect.Dialect, env target.FloatEnv) *Rule {
	row := s.Row
	r := &Rule{row: row, Rule: row.Form(d).Rule, env: env, refs: []op.Ref{row.Ref}, towardZero: row.Ref}
	r.domains = row.Domains(d, s.Variants != nil || s.Then != "")
	if row.Rounded != nil {
		r.towardZero = row.Rounded(num.RTZ)
		// A type that is only stored takes its default mode from float.
		if r.DefaultRounding && (env.Of(row.Result).RoundsToZero || row.StoresOnly != nil && env.Float.RoundsToZero) {
			r.refs = append(r.refs, r.towardZero)
		}
	}
	r.finiteOnly = slices.ContainsFunc(row.Types(), func(t num.Type) bool { return r.config(t).NoInfNaN })
	return r
}

func (r *Rule) config(t num.Type) target.FloatConfig {
	if slices.Contains(r.row.StoresOnly, t) {
		return target.FloatConfig{}
	}
	return r.env.Of(t)
}

// total reports whether every input has a specified result.
func (r *Rule) total() bool { return len(r.domains) == 0 && !r.finiteOnly }

// Specified reports whether anything is promised for these operands, whose reference result is want.
func (r *Rule) Specified(args inputs.Args, want uint64) bool {
	for _, holds := range r.domains {
		if !holds(args[0], args[1], args[2]) {
			return false
		}
	}
	if !r.finiteOnly {
		return true
	}
	lacks := func(t num.Type, x uint64) bool { return r.config(t).NoInfNaN && t.Abs(x) >= t.Inf() }
	for i, t := range r.row.Args {
		if lacks(t, args[i]) {
			return false
		}
	}
	return !lacks(r.row.Result, want)
}

// Rounds reports whether got is a result for these operands when nothing is flushed.
func (r *Rule) Rounds(args inputs.Args, got uint64) bool {
	t := r.row.Result
	return slices.ContainsFunc(r.refs, func(ref op.Ref) bool {
		want := ref(args[0], args[1], args[2])
		return got == want || t.IsNaN(got) && t.IsNaN(want) ||
			r.Allows != nil && r.Allows(op.Outcome{A: args[0], B: args[1], C: args[2], Want: want, Got: got, Embedded: r.env.Embedded})
	})
}

// Flushes reports whether got is a result once subnormal operands or a tiny result
// become zeros of either sign, where the device declares that they may (OpenCL C,
// "Edge Case Behavior in Flush To Zero Mode").
func (r *Rule) Flushes(args inputs.Args, got uint64) bool { return r.flushesFrom(0, args, got, false) }

func (r *Rule) flushesFrom(operand int, args inputs.Args, got uint64, flushed bool) bool {
	if operand == len(r.row.Args) {
		return r.flushesResult(args, got) || flushed && r.Rounds(args, got)
	}
	if r.flushesFrom(operand+1, args, got, flushed) {
		return true
	}
	if t := r.row.Args[operand]; t.IsSubnormal(args[operand]) && r.config(t).FlushesSubnormals {
		for _, args[operand] = range [...]uint64{0, t.SignBit()} {
			if r.flushesFrom(operand+1, args, got, true) {
				return true
			}
		}
	}
	return false
}

func (r *Rule) flushesResult(args inputs.Args, got uint64) bool {
	t := r.row.Result
	if !t.IsZero(got) || !r.config(t).FlushesSubnormals {
		return false
	}
	down, want := r.towardZero(args[0], args[1], args[2]), r.row.Ref(args[0], args[1], args[2])
	exactZero := t.IsZero(down) && (r.row.Rounded == nil ||
		t.IsZero(r.row.Rounded(num.RTP)(args[0], args[1], args[2])) && t.IsZero(r.row.Rounded(num.RTN)(args[0], args[1], args[2])))
	// An error bound may reach down to a subnormal result from a normal one.
	return t.Abs(down) < t.MinNormal() && !exactZero || r.Rounds(args, want&t.SignBit()|(t.MinNormal()-1))
}
