// Package op defines the row that declares an operation. Kernels, archives, the
// judge and the command's list, show and eval all derive from these rows.
package op

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
)

// Ref computes an op on bit patterns. Operands and result have no bits set beyond
// their types' widths, and operands that the op lacks are zero.
type Ref func(a, b, c uint64) uint64

// Domain reports whether an op's result is specified for these operands.
type Domain func(a, b, c uint64) bool

// Row declares one op.
type Row struct {
	Name   string
	Family string // the built-in suite that tests it
	Doc    string // its definition, in a sentence or two
	Args   []num.Type
	Result num.Type

	Ref Ref
	// Rounded, on an op that rounds, returns the same op in any mode.
	Rounded func(num.Mode) Ref
	// Fast, if set, gives Ref's results sooner.
	Fast fast.Batch
	// Domain, if set, holds in every dialect.
	Domain Domain
	// Inputs adds what suits this op to the inputs that suit its types.
	Inputs inputs.Recipe
	// StoresOnly lists the types that the op only loads or stores, which needs no extension.
	StoresOnly []num.Type

	PTX               lower.Func
	OpenCL, CUDA, HIP Form
	// PTXRule is what PTX allows beyond the reference's result.
	PTXRule Rule
}

// Form is an op in one of the C dialects.
type Form struct {
	// Expr is an expression in which $0, $1 and $2 are the operands and $N is the
	// vector width, or nothing for a scalar. It is empty if the dialect lacks the op.
	Expr string
	// Alias is the vendor's name that stands for this op wherever an op is named.
	Alias string
	// OpenCLC is the OpenCL C version that Expr needs, as 100*major + 10*minor.
	OpenCLC int
	// Rule holds for users' kernels too, whether or not there is an Expr.
	Rule Rule
}

// Call returns the form that calls a function on n operands.
func Call(function string, n int) Form {
	return Form{Expr: function + "(" + strings.Join([]string{"$0", "$1", "$2"}[:n], ", ") + ")"}
}

// Intrinsic is Call for a function whose name is an alias of the op.
func Intrinsic(function string, n int) Form {
	f := Call(function, n)
	f.Alias = function
	return f
}

// Under returns the form with a rule.
func (f Form) Under(rule Rule) Form {
	f.Rule = rule
	return f
}

// Form returns the op in a dialect. That of PTX has a rule and no expression.
func (r *Row) Form(d dialect.Dialect) Form {
	switch d {
	case dialect.OpenCL:
		return r.OpenCL
	case dialect.CUDA:
		return r.CUDA
	case dialect.HIP:
		return r.HIP
	}
	return Form{Rule: r.PTXRule}
}

// In reports whether the row spells the op in a dialect.
func (r *Row) In(d dialect.Dialect) bool {
	return r.Form(d).Expr != "" || d == dialect.PTX && r.PTX != nil
}

// Types lists the operands' types, then the result's.
func (r *Row) Types() []num.Type { return append(slices.Clone(r.Args), r.Result) }

// Requires lists the extensions that computing the op needs.
func (r *Row) Requires() []ext.Name {
	return ext.ForTypes(slices.DeleteFunc(r.Types(), func(t num.Type) bool { return slices.Contains(r.StoresOnly, t) })...)
}

// Signature writes the op as a C prototype.
func (r *Row) Signature() string {
	params := make([]string, len(r.Args))
	for i, t := range r.Args {
		params[i] = fmt.Sprintf("%s %c", t, 'a'+i)
	}
	return fmt.Sprintf("%s %s(%s)", r.Result, r.Name, strings.Join(params, ", "))
}

// InputSpec returns what the input generator needs to know of the op.
func (r *Row) InputSpec() inputs.Spec {
	return inputs.Spec{Name: r.Name, Args: r.Args, Result: r.Result, Recipe: r.Inputs}
}

var families []func() []Row

// Register adds rows to the catalog, which builds them when it is first used.
// Package intrinsics calls it as it starts, and so exports no rows.
func Register(rows ...func() []Row) { families = append(families, rows...) }

// Registered builds every registered row. Use package catalog instead.
func Registered() []Row {
	var rows []Row
	for _, family := range families {
		rows = append(rows, family()...)
	}
	return rows
}

// CType returns a type's name in CUDA C and HIP.
func CType(t num.Type) string {
	return [...]string{
		"signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
		"long long", "unsigned long long", "__half", "float", "double",
	}[t]
}
