package gen

import (
	"cmp"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Call is a kernel that leaves its op to a user's function. The function takes the operands, and then a pointer for
// each result that it does not return. What such a pointer points to holds the output's poison until the function
// stores.
type Call struct {
	Entry, Function string
	op.Shape
	// Return is nil if the function returns nothing.
	Return *Slot
	Params []Slot
	// Returns, if set, is an integer type narrower than the op's, which the function returns.
	Returns num.Type
	// Truth means that any value but 0 stands for 1.
	Truth bool
}

// C writes the kernel in OpenCL C, CUDA C or HIP.
func (c Call) C(d dialect.Dialect) []byte { return c.text(d, 0) }

// LLVM writes the kernel in LLVM IR. It needs the declarations of IRSpecials.
func (c Call) LLVM() []byte { return c.text(dialect.LLVM, 0) }

// PTX writes the kernel for a module of an address size.
func (c Call) PTX(addressBits int) []byte { return c.text(dialect.PTX, addressBits) }

// text writes the kernel alone, to follow the function in its file.
func (c Call) text(d dialect.Dialect, addressBits int) []byte {
	f := c.tree(printers[d].privatePointers)
	f.AddressBits = addressBits
	_, text, _ := (&job{dialect: d}).print([]*Func{f})
	return []byte(text)
}

// carried returns the type in which a slot carries the kernel's lanes of a scalar type.
func (c Call) carried(slot Slot, t num.Type) Type {
	whole := slot.Var != nil && slot.Var.Dims == nil && c.Lanes > 1 && c.Lanes != 3
	return Type{Scalar: t, Lanes: c.Lanes, Packed: whole, C: slot.Type, IR: slot.Type}
}

func (c Call) tree(privatePointers bool) *Func {
	f, call := &Func{Name: c.Entry}, External{Name: c.Function, Return: c.Return, Params: c.Params}
	slots := c.Params[len(c.Row.Args):]
	if c.Return != nil {
		slots = append([]Slot{*c.Return}, slots...)
	}
	isBool := slots[0].Type == Bool.C || slots[0].Type == Bool.IR
	var outputs, operands []array
	for r, slot := range slots {
		t := c.carried(slot, c.Stored(r))
		if r == 0 && (c.Truth || isBool || c.Returns != num.Type{}) {
			t = Of(t.Scalar)
		}
		outputs = append(outputs, newArray(f.Output, op.ResultName(r), t))
	}
	for j, t := range c.Row.Args {
		operands = append(operands, newArray(f.Input, op.OperandName(j), c.carried(c.Params[j], t)))
	}
	i := f.CountedItem()
	call.Args = each(operands, func(a array) Expr { return a.at(i) })
	var after Block
	for r := len(outputs) - len(c.Params[len(operands):]); r < len(outputs); r++ {
		element, t := outputs[r].at(i), c.carried(slots[r], c.Stored(r))
		var arg Expr = Address{element}
		switch {
		case slots[r].Reference:
			arg = element
		case slots[r].Global:
		case privatePointers:
			own := f.Declare(outputs[r].Name+"_i", t.In(Private), 0)
			f.Set(own, element)
			after.Set(element, own)
			arg = Address{own}
		default:
			arg = Cast(t.PointerIn(Generic), arg)
		}
		call.Args = append(call.Args, arg)
	}
	if c.Return == nil {
		f.Do(call)
	} else {
		f.Set(outputs[0].at(i), c.returned(call, c.Truth || isBool))
	}
	f.Add(after...)
	return f
}

// returned gives the call its type, and returns the op's first result.
func (c Call) returned(call External, isTruth bool) Expr {
	call.Result = c.carried(*c.Return, cmp.Or(c.Returns, c.Stored(0)))
	if isTruth { // which may lie in any bit of a word
		call.Result.Scalar = num.IntegerOf(max(32, c.Stored(0).Bits()), false)
		return Cast(Bool, call)
	}
	return call
}
