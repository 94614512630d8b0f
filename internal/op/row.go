// Package op defines the row that declares an operation, and the expressions that
// kernels compute. Kernels, archives, the judge and the command's list, ops, show
// and eval all derive from the rows.
package op

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Args holds an op's operands as bit patterns, with no bits set beyond their types' widths.
type Args = inputs.Args

// Ref computes an op's result. It must not keep or change its operands.
type Ref func(x Args) uint64

// Domain reports whether operands belong to a set, such as those whose result is specified.
type Domain func(x Args) bool

// Row declares one op. Copy it with Clone.
type Row struct {
	// Key is set in the ops of the catalog, whose Name is printed from it.
	Key    Key
	Name   string
	Family string // the built-in suite that tests it
	Doc    string // its definition, in a sentence or two
	// Aliases lists further names, beside those of its spellings.
	Aliases []string
	Args    []num.Type
	// Result is the type of the return value.
	Result num.Type
	// Further declares each result that the op stores through a pointer, as an op of
	// its own on the same operands. Of its forms, only the rules and the lowering count.
	Further []*Row

	// Body is set in an op that Compose has made of others.
	Body *Expr

	Ref Ref
	// Over is set in place of Ref where the reference is over the lanes of a group, or over the calls on a cell.
	// Args is then what the lowering takes.
	Over Reference
	// Rounded, on an op that rounds, returns the same op in any mode.
	Rounded func(num.Mode) Ref
	// Exact, on an op whose error is measured, returns the value that it approximates.
	Exact func(x Args) num.Real
	// Fast, if set, gives Ref's results sooner.
	Fast fast.Batch
	// Shortcut, if set, suits Ref with the domain of any dialect. It is for an exact op of one operand.
	Shortcut fast.Shortcut
	// Meaning, if set, is the same for ops whose references and domains are the same, under other names.
	Meaning string
	// Estimate, on an op of one float that rounds to nearest, makes a faster source of Ref's results and errors.
	// The judge then asks of domains and bounds at the two ends of each finite binade alone, so between those ends no
	// bound may be tighter than at both, and no domain may differ from what it is at both. A rule's Requires may
	// refuse only a subnormal result, or one whose sign is not the reference's.
	Estimate func() fast.Estimate
	// Smooth is set in a function of one operand that a formula's estimate can be made of.
	Smooth *fast.Function
	// Vector, if set, changes a copy of the row to what holds in a vector of that many lanes.
	Vector func(r *Row, lanes int)
	// Group, if not zero, is how many consecutive lanes Ref reads. After its own lane's
	// operands, it is given those of each lane of the group in turn, and last its own lane's number.
	Group int

	// Domain, if set, holds in every dialect.
	Domain Domain
	// Region, if set, is the part of the inputs that a user's kernels may be given. Domain lies within it.
	Region *inputs.Region
	// Inputs adds what suits this op to the inputs that suit its types.
	Inputs inputs.Recipe
	// StoresOnly lists the types that the op only loads or stores, which needs no extension.
	StoresOnly []num.Type

	// Forms holds the op in each dialect that has it, or has a rule for it. Read it with Form.
	Forms map[dialect.Dialect]*Form

	roundsExact bool // Ref is Exact, rounded to nearest
}

// RoundFrom makes the op the nearest value of its result's type to a real function.
func (r *Row) RoundFrom(exact func(x Args) num.Real) {
	t := r.Result
	r.Rounded = func(mode num.Mode) Ref {
		return func(x Args) uint64 { return softfloat.FromReal(t, mode, exact(x)) }
	}
	r.Ref, r.Exact, r.Estimate, r.Smooth, r.roundsExact = r.Rounded(num.RTE), exact, nil, nil, true
}

// Both returns the results of Ref and of Exact, at the cost of one where it can.
func (r *Row) Both(x Args) (uint64, num.Real) {
	exact := r.Exact(x)
	if r.roundsExact {
		return softfloat.FromReal(r.Result, num.RTE, exact), exact
	}
	return r.Ref(x), exact
}

// At returns the op as it is on vectors of some lanes, or on scalars if that is 1.
func (r *Row) At(lanes int) *Row {
	if lanes == 1 || r.Vector == nil {
		return r
	}
	wide := r.Clone()
	r.Vector(wide, lanes)
	return wide
}

// Clone returns a copy of the op whose forms and further results may be changed.
func (r *Row) Clone() *Row {
	c := *r
	c.Forms, c.Further = nil, nil
	for d, f := range r.Forms {
		c.Set(*f, d)
	}
	for _, further := range r.Further {
		c.Further = append(c.Further, further.Clone())
	}
	return &c
}

// Results lists the op itself, for its return value, and then its further results.
func (r *Row) Results() []*Row { return append([]*Row{r}, r.Further...) }

// Types lists the operands' types, then the results'.
func (r *Row) Types() []num.Type {
	types := slices.Clone(r.Args)
	for _, result := range r.Results() {
		types = append(types, result.Result)
	}
	return types
}

// Uses reports whether the op has an operand or a result of a type, or one in which that type is packed.
func (r *Row) Uses(t num.Type) bool {
	return slices.ContainsFunc(r.Parts(), func(r *Row) bool {
		return slices.Contains(r.Types(), t) || slices.Contains(r.StoresOnly, t)
	})
}

// Requires lists the extensions that computing the op needs.
func (r *Row) Requires() []ext.Name {
	var types []num.Type
	for _, part := range r.Parts() {
		types = append(types,
			slices.DeleteFunc(part.Types(), func(t num.Type) bool { return slices.Contains(part.StoresOnly, t) })...)
	}
	return ext.ForTypes(types...)
}

// OperandName is what kernels and messages call an operand.
func OperandName(i int) string { return string(rune('a' + i)) }

// ResultName is what kernels and messages call the array of a result.
func ResultName(i int) string {
	if i == 0 {
		return "out"
	}
	return fmt.Sprint("out", i+1)
}

// Signature writes the op as a C prototype.
func (r *Row) Signature() string {
	var params []string
	for i, t := range r.Args {
		params = append(params, fmt.Sprintf("%s %s", t, OperandName(i)))
	}
	for i, further := range r.Further {
		params = append(params, fmt.Sprintf("%s *%s", further.Result, ResultName(i+1)))
	}
	return fmt.Sprintf("%s %s(%s)", r.Result, r.Name, strings.Join(params, ", "))
}

// InputSpec returns what the input generator needs to know of the op.
func (r *Row) InputSpec() inputs.Spec {
	return inputs.Spec{Name: r.Name, Args: r.Args, Result: r.Result, Recipe: r.Inputs}
}
