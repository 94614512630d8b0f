package op

import (
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Rule is what a dialect's specification allows beyond the reference's result.
// Every rule allows any NaN for a NaN, and whatever the device's floating-point
// configuration allows. The zero Rule allows nothing else.
type Rule struct {
	// Text says what the rule allows, and cites the clause.
	Text string
	// Domain, if set, narrows the inputs whose result is specified.
	Domain Domain
	// InContext, if set, narrows them further in a kernel that has variants or a further operation.
	InContext Domain
	// Allows, if set, is asked about a result that differs from the reference's.
	Allows func(Outcome) bool
	// DefaultRounding means that the op rounds in the device's default mode.
	DefaultRounding bool
}

// Outcome is a result that differs from the reference's.
type Outcome struct {
	A, B, C   uint64
	Want, Got uint64
	Embedded  bool // the device has OpenCL's embedded profile
}

// ULPError returns how far a float of type t lies from an exact value, in units
// in the last place as OpenCL C defines them. An infinity counts as the power of
// two that follows the greatest finite number.
func ULPError(t num.Type, got uint64, exact float64) float64 {
	value := t.Float64(got)
	if t.IsInf(got) {
		value = math.Copysign(math.Ldexp(1, t.Bias()+1), value)
	}
	fraction, exp := math.Frexp(math.Abs(exact))
	if fraction == 0.5 {
		exp-- // At a power of two, the unit is the gap below it.
	}
	exp = min(max(exp-1, 1-t.Bias()), t.Bias())
	if exact == 0 {
		exp = 1 - t.Bias()
	}
	return math.Ldexp(math.Abs(value-exact), t.FracBits()-exp)
}

// WithinULP allows a float result to miss the exact one by a bound, which is wider
// in the embedded profile. The exact function takes the operands as doubles and
// returns a double. Where that is zero, infinite or NaN, only the reference's
// result is right.
func WithinULP(bound, embeddedBound float64, exact Ref) func(Outcome) bool {
	widen := func(x uint64) uint64 { return softfloat.Convert(num.Double, num.Float, num.RTE, x) }
	return func(o Outcome) bool {
		value := exact(widen(o.A), widen(o.B), widen(o.C))
		if num.Double.IsZero(value) || num.Double.Abs(value) >= num.Double.Inf() {
			return false
		}
		limit := bound
		if o.Embedded {
			limit = embeddedBound
		}
		return ULPError(num.Float, o.Got, num.Double.Float64(value)) <= limit
	}
}

// Specified reports whether a dialect promises anything of the op's result for these operands, in every kernel.
func (r *Row) Specified(d dialect.Dialect, a, b, c uint64) bool {
	return !slices.ContainsFunc(r.Domains(d, true), func(holds Domain) bool { return !holds(a, b, c) })
}

// Domains lists what operands must meet for their result to be specified.
func (r *Row) Domains(d dialect.Dialect, inContext bool) []Domain {
	rule := r.Form(d).Rule
	domains := []Domain{r.Domain, rule.Domain}
	if inContext {
		domains = append(domains, rule.InContext)
	}
	return slices.DeleteFunc(domains, func(holds Domain) bool { return holds == nil })
}
