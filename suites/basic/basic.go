// Package basic is the suite of OpenCL C's basics: vector loads and stores, copies
// by a work-group, the layout of types, and the work-item functions.
package basic

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// workItems is the size of a launch, and groupSize that of its work-groups.
const workItems, groupSize = 32, 16

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, t := range slices.Concat(num.Integers, []num.Type{num.Float, num.Double}) {
		addVectorAccesses(suite, t)
		addCopies(suite, t)
		addLayout(suite, t)
	}
	addSizesOfAddresses(suite)
	addWorkItems(suite)
	return suite.Bundle()
}

// ptxSpaces gives the state space that stands for each of OpenCL's. CUDA passes no pointer to the const space.
var ptxSpaces = map[string]ptx.Space{"global": ptx.Global, "constant": ptx.Global, "local": ptx.Shared, "private": ptx.Local}

func launch(args ...stated.Arg) *stated.Case {
	return &stated.Case{Global: []int{workItems}, Local: []int{groupSize}, Args: args}
}

func input(t num.Type, count int) stated.Arg {
	return stated.Arg{Name: "in", Kind: stated.Buffer, Type: t, Count: count, Data: stated.All(stated.Random)}
}

func output(t num.Type, count int, want stated.Contents) stated.Arg {
	return stated.Arg{Name: "out", Kind: stated.Buffer, Type: t, Count: count, Want: want}
}

// stored is how many scalars a vector takes up in an array.
func stored(width int) int {
	if width == 3 {
		return 4
	}
	return width
}

// place is an address in a state space.
type place struct {
	space ptx.Space
	base  ptx.Operand
}

// move copies n scalars.
func move(e gen.Entry, t num.Type, n int, to, from place) {
	for i := range int64(n) {
		value := e.Op(ptx.Ld, from.space, lower.Memory(t))(ptx.At(from.base, i*int64(t.Size())))
		e.Do(ptx.St, to.space, lower.Memory(t))(ptx.At(to.base, i*int64(t.Size())), value)
	}
}

// array declares n scalars, and returns their address.
func array(e gen.Entry, space ptx.Space, t num.Type, n int) ptx.Reg {
	return e.Op(ptx.Mov, e.Address)(e.Declare(ptx.Var{Space: space, Type: lower.Memory(t), Name: "tile", Dims: []int{n}}))
}
