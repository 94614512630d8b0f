// Package basic is the suite of OpenCL C's basics: vector loads and stores, copies
// by a work-group, the layout of types, and the work-item functions.
package basic

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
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

// add gives a test a kernel that computes with a type, in OpenCL C, and in PTX if that has all that it needs.
func add(suite *gen.Draft, test *manifest.Test, label, group string, t num.Type, c *stated.Case, f *gen.Func) {
	k := manifest.Kernel{Label: label, Requires: ext.ForTypes(t), Case: c}
	suite.Print(test, k, group, f, dialect.OpenCL, dialect.PTX)
}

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
func stored(width int) int { return gen.Type{Lanes: width}.Stored() }

// slice returns the part of an array that has a number, if each has some length.
func slice(array gen.Expr, length int, number gen.Expr) gen.Expr {
	return gen.Address{Of: gen.Strided(array, length, number, 0)}
}
