package gen

import (
	"strings"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/ptx"
)

// Kernel is one entry point that computes an op.
type Kernel struct {
	Entry string
	op.Shape
	// Spelling is the number of the spelling that it uses in a C dialect.
	Spelling int
}

// Source writes a file that holds the kernels, or returns nil if the dialect lacks one of them.
func Source(d dialect.Dialect, kernels ...Kernel) []byte {
	text, _ := Print(d, each(kernels, Kernel.Tree)...) // the text is nil with an error
	return text
}

// Module builds the PTX module that holds the kernels, whose ops PTX must have.
func Module(kernels ...Kernel) *ptx.Module {
	return buildModule(&job{dialect: dialect.PTX}, each(kernels, Kernel.Tree))
}

// array is a parameter of an op's kernel, in which each work-item has one value of a type.
type array struct {
	*Var
	of Type
}

// newArray adds the parameter. An array of 3-vectors is padded, so those lie in an array of scalars.
func newArray(add func(string, Type) *Var, name string, t Type) array {
	pointee := t
	if t.Lanes == 3 {
		pointee.Lanes = 1
		pointee.C = strings.TrimSuffix(t.C, "3")
	}
	return array{add(name, pointee), t}
}

func (a array) at(i Expr) Element {
	if a.of.Lanes == 3 {
		return Element{Array: a.Var, Index: i, As: a.of}
	}
	return At(a.Var, i)
}

// Tree returns the kernel's statements.
func (k Kernel) Tree() *Func {
	f := &Func{Name: k.Entry}
	var outputs, operands []array
	for r := range k.Row.Results() {
		outputs = append(outputs, newArray(f.Output, op.ResultName(r), operandType(k.Stored(r), k.Lanes)))
	}
	for j, t := range k.Row.Args {
		operands = append(operands, newArray(f.Input, op.OperandName(j), operandType(t, k.Lanes)))
	}
	i, args := f.CountedItem(), make([]Expr, len(operands))
	for j, a := range operands {
		if op.Reads(k.Calls, j) {
			loaded := &Var{Name: a.Name, Type: a.of}
			f.Add(Preload{loaded, a.at(i)})
			args[j] = loaded
		}
	}
	for n, call := range k.Calls {
		for r, output := range outputs {
			to := output.at(i)
			to.Stride, to.Offset = len(k.Calls), n
			f.Set(to, Compute{Expr: call, Args: args, Lanes: k.Lanes, Spelling: k.Spelling, Result: r})
		}
	}
	return f
}
