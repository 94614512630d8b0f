package op

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
)

// Reference defines an op whose result is no function of one call's scalar operands. It is a *Collective, an *Atomic
// or a *Geometric. Such an op's kernels are stated cases.
type Reference interface {
	// Params lists the operands, in the order in which the spellings number them.
	Params() []Param
	Returns() Layout
	// Eval returns the results for a list of values for each parameter that has a layout.
	Eval(lists []Args) ([]Answer, error)
}

// Layout is a scalar or a vector. The zero Layout is that of an operand which an op lacks.
type Layout struct {
	num.Type
	Words int
}

// AnyWidth is the Words of a vector whose width the caller chooses.
const AnyWidth = -1

// Scalar returns the layout of one value.
func Scalar(t num.Type) Layout { return Layout{t, 1} }

func (l Layout) String() string {
	switch l.Words {
	case 1:
		return l.Type.String()
	case AnyWidth:
		return l.Type.String() + "n"
	}
	return l.Type.String() + strconv.Itoa(l.Words)
}

// Param is an operand of a Reference.
type Param struct {
	Name string
	Layout
	// Pointer means that the op is given the operand's address.
	Pointer bool
}

// Answer is an element of a Reference's result.
type Answer struct {
	Bits uint64
	// Open holds the bits that may differ.
	Open      uint64
	Undefined bool
	// From lists the lanes whose x it depends on.
	From []int
}

// Undefined is the answer of which nothing is promised.
var Undefined = Answer{Undefined: true}

// Prototype writes a function with a Reference as C declares it.
func Prototype(name string, ref Reference) string {
	var params []string
	for _, p := range ref.Params() {
		if p.Pointer {
			p.Name = "*" + p.Name
		}
		if p.Words != 0 {
			params = append(params, fmt.Sprintf("%s %s", p.Layout, p.Name))
		}
	}
	return fmt.Sprintf("%s %s(%s)", ref.Returns(), name, strings.Join(params, ", "))
}
