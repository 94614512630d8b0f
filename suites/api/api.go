// Package api generates the suite that passes every kind of kernel argument: each
// kernel hands its arguments back. Its tests have the names of the cases in
// Khronos's SPIR api suite.
package api

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

const (
	// label is that of each test's only kernel.
	label = "args"
	// workItems is the size of each launch, and groupSize that of its work-groups.
	workItems, groupSize = 16, 4
)

// Build generates the suite.
func Build() gen.Bundle {
	suite := gen.NewDraft()
	for _, s := range signatures() {
		suite.Add(s.test(suite))
	}
	addBoolArguments(suite)
	addBoolVariable(suite)
	addImages(suite)
	return suite.Bundle()
}

func (s signature) test(suite *gen.Draft) manifest.Test {
	test := manifest.Test{Name: s.name, Absent: map[dialect.Dialect]string{}}
	for _, d := range []dialect.Dialect{dialect.OpenCL, dialect.PTX, dialect.HIP, dialect.CUDA} {
		form, absent := s.in(d)
		if absent != "" {
			test.Absent[d] = absent
			continue
		}
		k := manifest.Kernel{Label: label, Requires: ext.ForTypes(s.params[0].Scalar), Case: form.statedCase()}
		suite.Print(&test, k, s.group, form.kernel(), d)
	}
	return test
}

// statedCase lists the arguments under test side by side, as their layout is part
// of the test. After them come the buffers that they are handed back in.
func (s signature) statedCase() *stated.Case {
	var tested, others []stated.Arg
	for _, p := range s.params {
		arg := stated.Arg{Name: p.name, Type: p.Scalar, Count: workItems * p.stored, Data: stated.All(stated.Random)}
		out := stated.Arg{Name: p.out(), Kind: stated.Buffer, Type: p.Scalar, Count: arg.Count}
		out.Want = stated.Contents{{Of: p.copyOf(p.name, 0), Step: p.stored}}
		switch p.space {
		case byValue, gen.Private:
			arg.Kind, arg.Count, out.Want[0].Step = stated.Value, p.stored, 0
		case gen.Constant:
			arg.Kind = stated.Constant
		case gen.Global:
			arg.Kind = stated.Buffer
			if p.writable() {
				arg.Count *= 2
				arg.Want = stated.Contents{
					{Is: stated.Kept, Count: out.Count}, {Of: p.copyOf(p.name, 0), Count: workItems, Step: p.stored},
				}
			}
		case gen.Local:
			in := stated.Arg{Name: p.in(), Kind: stated.Buffer, Type: p.Scalar, Count: arg.Count, Data: arg.Data}
			arg.Kind, arg.Count, arg.Data = stated.Local, groupSize*p.stored, nil
			if p.unfillable() {
				tested = append(tested, arg)
				continue
			}
			others = append(others, in)
			out.Want = stated.Contents{{Of: append(p.copyOf(in.Name, 1), p.copyOf(in.Name, 0)...), Step: 2 * p.stored}}
		}
		tested, others = append(tested, arg), append(others, out)
	}
	args := slices.Concat(tested, others, s.addressArgs())
	return &stated.Case{Global: []int{workItems}, Local: []int{groupSize}, Args: args}
}

// copyOf expects one element of an argument, less its padding.
func (e element) copyOf(arg string, index int) stated.Contents {
	runs := stated.Contents{{From: arg, Start: index * e.stored, Count: e.used}}
	if e.stored > e.used {
		runs = append(runs, stated.Run{Is: stated.Any, Count: e.stored - e.used})
	}
	return runs
}
