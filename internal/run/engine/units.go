package engine

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/run/plan"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/suite/source"
	"github.com/bitexact/bitexact/internal/target"
)

// company is what a kernel is compiled with. A file that does not build moves on to the next.
type company int

const (
	batched  company = iota // behind one entry point with its like
	merged                  // with the share's kernels from every file, each its own entry point
	together                // with the other kernels of its file
	alone
)

// file is a source file as one share builds it.
type file struct {
	*source.File
	company company
	// deadly means that one of its kernels has killed a worker.
	deadly   bool
	branches map[string]int
}

// grouping is what kernels must agree on to be compiled together.
type grouping struct {
	file           string
	company        company
	openCLC, width int
}

func (s *share) file(k *plan.Kernel) *file {
	if s.files[k.File] == nil {
		f := &file{File: source.Scan(k.Dialect, s.plan.Suite.Tree[k.File]), company: together, branches: map[string]int{}}
		if s.Batches && s.plan.Suite.Batch && k.Dialect == dialect.OpenCL {
			if f.company = merged; s.Level == inputs.Quick {
				f.company = batched
			}
		}
		s.files[k.File] = f
	}
	return s.files[k.File]
}

// companyOf returns the company that a kernel keeps from here on.
func (s *share) companyOf(k *plan.Kernel) company {
	switch {
	case k.SPIR != nil:
		return alone
	case k.Row == nil || len(k.Row.Types()) > sweep.SharedPointers:
		return max(s.file(k).company, together)
	}
	return s.file(k).company
}

func groupingOf(k *plan.Kernel, c company) grouping {
	g := grouping{company: c, openCLC: k.Shape.OpenCLC}
	if c != merged {
		g.file = k.File
	}
	if c == batched { // A wide branch stops a compiler from vectorizing the narrow ones.
		g.width = k.Shape.Lanes()
	}
	return g
}

// order tells a worker how to build and run a kernel.
func (s *share) order(k *plan.Kernel, c company) worker.Kernel {
	if t := k.SPIR; t != nil {
		tree := s.plan.Suite.Tree
		return worker.Kernel{SPIR: t, Files: map[string][]byte{t.Source: tree[t.Source], t.Binary32: tree[t.Binary32], t.Binary64: tree[t.Binary64]}}
	}
	f, g := s.file(k), groupingOf(k, c)
	u := s.units[g]
	if u == nil {
		if u = s.newUnit(k, g); c != alone {
			s.units[g] = u
		}
	}
	if c == batched {
		return worker.Kernel{Shape: k.Shape, Unit: u, Entry: source.BatchEntry, Branch: f.branches[k.Entry]}
	}
	return worker.Kernel{Shape: k.Shape, Unit: u, Entry: k.Entry, Returns: vendorsResult(k)}
}

// vendorsResult returns the type that a vendor gives the function which a kernel is named after, if that is not the op's.
func vendorsResult(k *plan.Kernel) (t num.Type) {
	if k.Row != nil && k.Row.CUDA.Alias != "" && strings.HasPrefix(strings.ToLower(k.Entry), k.Row.CUDA.Alias) {
		t = k.Row.CUDA.Returns
	}
	return t
}

// Order returns what a worker is given to run one kernel: behind its shared entry
// point if it has one and shared is set, and otherwise alone.
func (e *Engine) Order(p *plan.Plan, k *plan.Kernel, shared bool) worker.Kernel {
	s := &share{Engine: e, plan: p, files: map[string]*file{}, units: map[grouping]*worker.Unit{}}
	if shared && s.companyOf(k) == batched {
		return s.order(k, batched)
	}
	return s.order(k, alone)
}

func (s *share) newUnit(k *plan.Kernel, g grouping) *worker.Unit {
	f := s.file(k)
	s.built++
	u := &worker.Unit{Key: s.built, Source: target.Source{Name: k.File, Dialect: k.Dialect, OpenCLC: g.openCLC}}
	belongs := func(other *plan.Kernel) bool { return groupingOf(other, g.company) == g }
	if g.company == batched {
		// The batch is the same whatever is chosen from it, so that a failure can be replayed.
		var branches []source.Branch
		for _, other := range s.plan.Able {
			if belongs(other) && other.Row != nil && len(other.Row.Types()) <= sweep.SharedPointers && f.branches[other.Entry] == 0 {
				branches = append(branches, source.Branch{Entry: other.Entry, Pointers: len(other.Row.Types())})
				f.branches[other.Entry] = len(branches)
			}
		}
		u.Text, u.Batch = f.Batch(branches), true
		return u
	}
	members := []*plan.Kernel{k}
	if u.Once = g.company == alone; !u.Once {
		for _, t := range s.tests {
			members = append(members, slices.DeleteFunc(slices.Clone(t.Kernels), func(other *plan.Kernel) bool { return other.Dialect != k.Dialect || !belongs(other) })...)
		}
	}
	for i, member := range members {
		sameFile := func(other *plan.Kernel) bool { return other.File == member.File }
		if slices.IndexFunc(members, sameFile) == i {
			u.Text = append(append(u.Text, s.file(member).Only(func(name string) bool {
				return slices.ContainsFunc(members, func(other *plan.Kernel) bool { return other.Entry == name && sameFile(other) })
			})...), '\n')
		}
	}
	return u
}
