// Package warp generates the suite of the functions that the lanes of a warp, a sub-group or a
// work-group compute together. Each kernel is a stated case, judged by one of the lanes_ checks.
package warp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// function is one way to call a function on lanes.
type function struct {
	// name starts the names of its tests, and family those of its files.
	name, family string
	check        string
	// types lists those of x, with a test for each. Without any, it takes no x.
	types []value
	// result is the type of the result, if that is not the type of x.
	result      value
	b, c, width source
	// literals lists the values of a literal b.
	literals []uint64
	// wholeGroup means that its lanes are the whole work-group.
	wholeGroup bool
	settings   []setting
	forms      map[dialect.Dialect]form
}

// value is a scalar or a vector.
type value struct {
	num.Type
	words int
}

func (v value) String() string { return v.Type.String() + gen.Width(v.words) }

func scalars(types ...num.Type) (all []value) {
	for _, t := range types {
		all = append(all, value{t, 1})
	}
	return all
}

var (
	truth      = value{num.Int, 1}
	word       = value{num.UInt, 1}
	predicates = []value{truth}
)

// source says where an operand comes from.
type source int

const (
	absent source = iota
	perItem
	perGroup
	// literal is loaded for each work-group too, and chooses among calls that each have a literal.
	literal
)

// widths lists the values of a literal width. A kernel makes no call wider than the device's sub-groups.
var widths = []uint64{1, 2, 4, 8, 16, 32, 64}

// form is a function in one dialect.
type form struct {
	needs []ext.Name
	// text is an expression in C, or instructions in LLVM IR. In it, $x, $b, $c, $width and $mask stand for those
	// operands. C may also name the kernel's variables x, lane, size, most and agreed.
	text string
	// lower is set instead in PTX.
	lower lowering
}

// setting is which lanes there are, and which of them call together.
type setting struct {
	label string
	local []int
	// masks counts the sets of lanes that call. With none, all lanes do.
	masks int
	// oneCall means that both sets run the same call, each with its own mask.
	oneCall bool
	// exits means that the mask names every lane, and those outside the set exit first.
	exits bool
}

// A work-group of 128 holds whole warps of any size. One of 77 leaves 13 lanes in the last warp, and an odd number in any sub-group.
var (
	full      = setting{label: "full", local: []int{128}}
	ragged    = setting{label: "ragged", local: []int{77}}
	box       = setting{label: "box", local: []int{6, 5, 3}}
	branch    = setting{label: "branch", local: []int{77}, masks: 1}
	divergent = setting{label: "divergent", local: []int{77}, masks: 2}
	masked    = setting{label: "masked", local: []int{77}, masks: 2, oneCall: true}
	exited    = setting{label: "exited", local: []int{128}, masks: 1, exits: true}
)

// items is the size of a work-group.
func (s setting) items() int {
	n := 1
	for _, side := range s.local {
		n *= side
	}
	return n
}

// kernel is a function on one type, in one setting.
type kernel struct {
	function
	setting
	x value
}

func (k kernel) out() value { return cmp.Or(k.result, k.x) }

func (k kernel) test() string {
	if len(k.types) < 2 {
		return k.name
	}
	return k.name + "_" + k.x.String()
}

// entry names the entry point. OpenCL C has no masks to pass, so one serves for every shape of work-group.
func (k kernel) entry() string {
	if k.inOpenCL() && k.masks == 0 {
		return k.test() + "__" + full.label
	}
	return k.test() + "__" + k.label
}

func (k kernel) inOpenCL() bool { return k.forms[dialect.OpenCL].text != "" }

// maskType has a bit for each lane of a warp. In OpenCL C, where 64 bits are optional, the lanes take its bits in turn.
func (k kernel) maskType() num.Type {
	if k.inOpenCL() {
		return num.UInt
	}
	return num.ULong
}

// workGroups is enough for the check to cross its 7 widths with its 3 kinds of masks, or with its 5 kinds of x.
// A vote shows a lane only where that lane decides it, and so gets more.
func (k kernel) workGroups() int {
	switch {
	case k.b == perItem:
		return 21
	case len(k.types) == 1 && k.x == truth, k.b == literal:
		return 70
	}
	return 35
}

// arguments lists the operands that the kernel has after x, and where each comes from.
func (k kernel) arguments() (names []string, sources []source) {
	for i, s := range []source{k.b, k.c, k.width} {
		if s != absent {
			names, sources = append(names, []string{"b", "c", "width"}[i]), append(sources, s)
		}
	}
	return names, sources
}

func (k kernel) statedCase() *stated.Case {
	workGroups := k.workGroups()
	items, random, checked := workGroups*k.items(), stated.All(stated.Random), stated.All(stated.Checked)
	c := &stated.Case{Global: slices.Clone(k.local), Local: k.local, Check: "lanes_" + k.check, Args: []stated.Arg{
		{Name: "out", Kind: stated.Buffer, Type: k.out().Type, Count: items * k.out().words, Want: checked},
		{Name: "place", Kind: stated.Buffer, Type: num.UInt, Count: 4 * items, Want: checked},
	}}
	c.Global[0] *= workGroups
	input := func(name string, t num.Type, count int, data stated.Contents) {
		if count > 0 {
			c.Args = append(c.Args, stated.Arg{Name: name, Kind: stated.Buffer, Type: t, Count: count, Data: data})
		}
	}
	input("x", k.x.Type, items*k.x.words, random)
	names, sources := k.arguments()
	for i, name := range names {
		switch {
		case sources[i] == perItem:
			input(name, num.UInt, items, random)
		case name == "b" && k.b == literal:
			input(name, num.UInt, workGroups, stated.Contents{{Of: stated.Bits(num.UInt, k.literals...)}})
		default:
			input(name, num.UInt, workGroups, random)
		}
	}
	input("masks", k.maskType(), workGroups*k.masks, random)
	return c
}

// requires lists what the kernel needs in a dialect.
func (k kernel) requires(d dialect.Dialect) []ext.Name {
	needs := slices.Clone(k.forms[d].needs)
	if !k.inOpenCL() || !k.wholeGroup {
		needs = append(needs, ext.SubGroups)
	}
	if k.exits && !slices.ContainsFunc(needs, isArchitecture) { // before that, every lane in the mask must arrive
		needs = append(needs, ext.SM70)
	}
	// cl_khr_subgroups itself has only the wider scalars.
	if k.inOpenCL() && k.forms[d].needs == nil && (k.x.words > 1 || k.x.words == 1 && k.x.Bits() < 32 && !k.x.IsFloat()) {
		needs = append(needs, ext.SubGroupTypes)
	}
	return ext.Union(needs, ext.ForTypes(k.x.Type))
}

func isArchitecture(name ext.Name) bool { return slices.Contains(ext.Architectures, name) }

// file names the kernel's file, which has one header and one target. A file is built again after each
// failure in it, and OpenCL's compilers are slow, so there each function has its own.
func (k kernel) file(d dialect.Dialect) string {
	name := k.family
	for _, need := range k.requires(d) {
		if d != dialect.OpenCL && (need == ext.FP16 || need == ext.HIP62 || isArchitecture(need)) {
			name += "_" + strings.ReplaceAll(string(need), ".", "")
		}
	}
	return name
}

// has reports whether the kernel has a form in a dialect.
func (k kernel) has(d dialect.Dialect) bool {
	switch _, has := k.forms[d]; d {
	case dialect.HIP: // whose masks must name only active lanes
		return has && !k.exits
	case dialect.LLVM:
		return has && k.inLLVM()
	default:
		return has
	}
}

func (k kernel) addTo(suite *gen.Draft, test *manifest.Test) {
	for _, d := range slices.Sorted(maps.Keys(k.forms)) {
		if !k.has(d) {
			continue
		}
		listed := manifest.Kernel{Label: k.label, Requires: k.requires(d), Case: k.statedCase()}
		if d == dialect.OpenCL {
			listed.OpenCLC = 200
		}
		if test.EntryName(listed) != k.entry() {
			listed.Entry = k.entry()
		}
		suite.Print(test, listed, k.file(d), k.tree(d), d)
	}
}

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	var order []*manifest.Test
	tests := map[string]*manifest.Test{}
	for _, f := range slices.Concat(warpFunctions(), openCLFunctions()) {
		types := f.types
		if types == nil {
			types = []value{{}}
		}
		for _, x := range types {
			for _, s := range f.settings {
				k := kernel{f, s, x}
				if tests[k.test()] == nil {
					tests[k.test()] = &manifest.Test{Name: k.test()}
					order = append(order, tests[k.test()])
				}
				k.addTo(suite, tests[k.test()])
			}
		}
	}
	for _, test := range order {
		suite.Add(*test)
	}
	return suite.Bundle()
}
