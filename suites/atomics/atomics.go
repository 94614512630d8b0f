// Package atomics generates the suite that runs each atomic operation under
// contention, and checks that the calls fit some serial order.
package atomics

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// atomic is one test: an op on cells in one space.
type atomic struct {
	*op.Atomic
	row   *op.Row
	space gen.Space
}

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, space := range []gen.Space{gen.Global, gen.Local} {
		for _, row := range catalog.GroupOps() {
			if f, isAtomic := row.Over.(*op.Atomic); isAtomic {
				atomic{f, row, space}.addTo(suite)
			}
		}
	}
	return suite.Bundle()
}

func (a atomic) addTo(suite *gen.Draft) {
	key := a.row.Key
	key.Variant = string(a.space)
	test := manifest.Test{Name: key.String()}
	k := manifest.Kernel{Label: "contended", Requires: a.row.RequiresIn(dialect.OpenCL, 1, 0), Case: a.statedCase()}
	suite.Print(&test, k, fmt.Sprintf("%s%d", a.space, a.Type.Bits()), a.kernel(), gen.Dialects...)
	suite.Add(test)
}

// groupSize is the size of a work-group.
const groupSize = 64

// workItems is the size of the launch. Global cells need many work-groups, as a CPU
// runs the work-items of each in turn.
func (a atomic) workItems() int {
	if a.space == gen.Local {
		return 8 * groupSize
	}
	return 64 * groupSize
}

// sharers is how many work-items share one set of cells.
func (a atomic) sharers() int {
	if a.space == gen.Local {
		return groupSize
	}
	return a.workItems()
}

// call is one of the calls that each work-item makes. Each has cells of its own,
// which the work-items take in turn.
type call struct {
	cells int
	// discarded means that the result is unused, for which compilers choose other instructions.
	discarded bool
}

// calls lists them. The first has the same address in every work-item, which lets a
// compiler merge a warp's calls. The second is contended and divergent. The third
// has few calls to a cell, and so room for edge values.
func (a atomic) calls() []call {
	calls := []call{{cells: 1}, {cells: 4}, {cells: a.sharers() / 4}}
	if !a.Compares() {
		calls = append(calls, call{cells: 8, discarded: true})
	}
	return calls
}

// cells counts the cells in one set.
func (a atomic) cells() (n int) {
	for _, c := range a.calls() {
		n += c.cells
	}
	return n
}

// statedCase numbers call k of work-item i as k*workItems + i.
func (a atomic) statedCase() *stated.Case {
	n, sets := a.workItems(), a.workItems()/a.sharers()
	var at stated.Contents
	first, returned := 0, 0
	for _, c := range a.calls() {
		for set := range sets {
			turn := stated.Run{Is: stated.Word(fmt.Sprint(set*a.cells() + first)), Count: c.cells, Step: 1}
			at = append(at, stated.Run{Of: stated.Contents{turn}, Count: a.sharers() / c.cells})
		}
		first += c.cells
		if !c.discarded {
			returned += n
		}
	}
	random, checked := stated.All(stated.Random), stated.All(stated.Checked)
	args := []stated.Arg{
		{Name: "cells", Kind: stated.Buffer, Type: a.Type, Count: sets * a.cells(), Data: random, Want: checked},
		{Name: "old", Kind: stated.Buffer, Type: a.Type, Count: returned, Want: checked},
		{Name: "at", Kind: stated.Buffer, Type: num.UInt, Data: at},
	}
	for _, name := range a.Operands {
		count := n * len(a.calls())
		args = append(args, stated.Arg{Name: name, Kind: stated.Buffer, Type: a.Type, Count: count, Data: random})
	}
	return &stated.Case{
		Global: []int{n}, Local: []int{groupSize}, Rounds: 3, Args: args, Check: "atomic_" + a.Function,
	}
}
