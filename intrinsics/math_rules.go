package intrinsics

import (
	"fmt"
	"math"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// What each dialect allows of the functions in math_functions.go.

// prescribed returns the test of whether C99's Annex F, or OpenCL C's "Edge Case Behavior", fixes a result.
// They fix each that is exactly zero, infinite or NaN, and each exact one for an operand that is, or for a base of 1.
func (f function) prescribed(t num.Type) func(op.Args, num.Real) bool {
	power := f.name == "pow" || f.name == "powr"
	return func(x op.Args, exact num.Real) bool {
		switch {
		case exact.Special() && exact.Hi != 0:
			return true
		case exact.Lo != 0 || f.open != nil && f.open(t, x):
			return false
		case exact.Hi == 0 || power && x[0] == t.One():
			return true
		}
		for i, operand := range f.real.operands {
			if operand == 'n' && x[i] == 0 || operand == 'f' && (t.IsZero(x[i]) || !t.IsFinite(x[i])) {
				return true
			}
		}
		return false
	}
}

// powrOpen holds where an operand is infinite, but for the base 0: OpenCL lists no finite result there.
func powrOpen(t num.Type, x op.Args) bool { return t.IsInf(x[0]) || t.IsInf(x[1]) && !t.IsZero(x[0]) }

// quiet holds for operands among which there is no signalling NaN, which no dialect needs to support.
// It is nil for a function of one operand, whose result is then NaN either way.
func (f function) quiet(t num.Type) op.Domain {
	if len(f.real.operands) == 1 {
		return nil
	}
	return func(x op.Args) bool {
		for i, operand := range f.real.operands {
			if operand == 'f' && t.IsSignalling(x[i]) {
				return false
			}
		}
		return true
	}
}

func (f function) openCLRule(t num.Type) (rule op.Rule) {
	switch bound := f.opencl[0]; {
	case bound == unbounded:
		rule = op.Rule{
			Text: "any error, but in the prescribed results", Clause: `OpenCL C, "Relative Error as ULPs"`,
			Bound: op.Anything.Always(), Prescribed: f.prescribed(t),
		}
	case t == num.Half:
		rule = withinULP(f.opencl[1], f.opencl[2], f.prescribed(t))
	case t == num.Float:
		rule = withinULP(bound, max(bound, 4), f.prescribed(t))
	default:
		rule = withinULP(bound, bound, f.prescribed(t))
		rule.In = func(r *op.Rule, env op.Env) {
			if env.SPIRV && env.Embedded { // which has one table for float and double
				r.Text, r.Clause = fmt.Sprintf("within %g ulp", max(bound, 4)), inEmbeddedSPIRV
				r.Bound = op.Bound{ULP: max(bound, 4)}.Always()
			}
		}
	}
	rule.Domain = f.quiet(t)
	return rule
}

// cudaRule holds a function to the special cases in CUDA's Math API, and advises against an error beyond those that
// CUDA has observed.
func (f function) cudaRule(t num.Type) op.Rule {
	if strings.HasSuffix(f.name, "pi") {
		f.open = awayFromZero // CUDA does not say which zero a whole or a half turn gives
	}
	steps := map[num.Type]float64{num.Float: f.cuda[0], num.Double: f.cuda[1]}[t]
	usual, text := op.Steps(steps), fmt.Sprintf("should be within %g ulp of the correctly rounded result", steps)
	if steps == unbounded {
		usual, text = op.Unbounded, "should be a number"
	}
	should := op.Rule{Bound: usual.Always(), Prescribed: f.prescribed(t), Domain: f.quiet(t)}
	if f.cudaBound != nil {
		text += ", or within the bound for this range"
		should.Bound = func(x op.Args) op.Bound { return f.cudaBound(t, x, usual) }
	}
	should.Text = text + ", as CUDA has observed, and exact in its special cases"
	should.Clause = `CUDA Programming Guide, "Mathematical Functions"`
	must := should
	must.Clause = "CUDA Math API"
	must.Text, must.Bound = "any number for a number; the special cases are exact", op.Unbounded.Always()
	if f.real.operands == "nf" { // for which not even that has been observed at every order
		must.Text, must.Bound = "anything, but the special cases are exact", op.Anything.Always()
	}
	return op.Advisory(must, should)
}

// unpromised returns the rule of a function that its vendor does not describe: a departure from another's description
// is an advisory.
func unpromised(other op.Rule, whose string) op.Rule {
	other.Text = "like " + whose + ": " + other.Text
	return op.Advisory(op.Rule{Text: "anything, since HIP promises nothing of this function",
		Bound: op.Anything.Always(), Domain: other.Domain}, other)
}

// besselError is the absolute error that CUDA has observed in its Bessel functions of large arguments.
// A large result, whose last place is coarser than that, keeps the bound in ulp.
func besselError(t num.Type) op.Bound {
	if t == num.Float {
		return op.Bound{Absolute: 2.2e-6, Steps: 9, FromRounded: true}
	}
	return op.Bound{Absolute: 5e-12, Steps: 7, FromRounded: true}
}

func besselBound(t num.Type, x op.Args, usual op.Bound) op.Bound {
	if math.Abs(t.Float64(x[0])) < 8 {
		return usual
	}
	return besselError(t)
}

func jnBound(t num.Type, x op.Args, usual op.Bound) op.Bound {
	if x[0] == 128 {
		return besselError(t)
	}
	return usual
}

func ynBound(t num.Type, x op.Args, usual op.Bound) op.Bound {
	switch n, size := float64(int32(x[0])), math.Abs(t.Float64(x[1])); {
	case t == num.Float && size < n:
		return op.Steps(math.Ceil(2 + 2.5*n))
	case t == num.Float || size > 1.5*n:
		return besselError(t)
	}
	return usual
}

// lgammaBound leaves out the range in which the function has most of its zeros.
func lgammaBound(t num.Type, x op.Args, usual op.Bound) op.Bound {
	if a := t.Float64(x[0]); t == num.Float && -10.001 <= a && a <= -2.264 ||
		t == num.Double && -23.0001 <= a && a <= -2.2637 {
		return op.Unbounded
	}
	return usual
}
