package op

import (
	"errors"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// Atomic is a read-modify-write operation. The calls on a cell must fit some serial order.
type Atomic struct {
	// Function is its name in OpenCL C, after "atomic_".
	Function string
	Type     num.Type
	// Operands names what a call takes after the cell's address: nothing, x, or compare and x.
	Operands []string
	// Apply returns what a call leaves in a cell of any type. The bits above the type's are dropped.
	Apply func(t num.Type, old, x, compare uint64) uint64
	// Ordered means that a cell's last value depends on the order of the calls.
	Ordered bool
	// Floats means that a cell may hold a float.
	Floats bool
	// Draw chooses a cell's first value, and its calls' operands.
	Draw func(inputs.Cell)
	// Lower returns the call in PTX, on a cell in some space. A call whose result is discarded may return nothing.
	Lower func(space ptx.Space, discarded bool) lower.Func
}

// Compares reports whether a call has the operand compare.
func (a *Atomic) Compares() bool { return len(a.Operands) == 2 }

// Params lists the cell and the operands.
func (a *Atomic) Params() []Param {
	params := []Param{{"cell", Scalar(a.Type), true}}
	for _, name := range a.Operands {
		params = append(params, Param{Name: name, Layout: Scalar(a.Type)})
	}
	return params
}

// Returns is the type of the cell.
func (a *Atomic) Returns() Layout { return Scalar(a.Type) }

// Eval returns what one call returns, and then what it leaves in the cell.
func (a *Atomic) Eval(lists []Args) ([]Answer, error) {
	var x Args
	for _, list := range lists {
		x = append(x, list...)
	}
	if len(x) != len(lists) {
		return nil, errors.New("each argument is one value, since what several calls return depends on their order")
	}
	left := a.Apply(a.Type, x[0], x[len(x)-1], x[len(x)/2])
	return []Answer{{Bits: x[0]}, {Bits: left & a.Type.Mask()}}, nil
}
