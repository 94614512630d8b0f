package suite

import (
	"maps"
	"path"
	"slices"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/library"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target/source"
)

// Used returns the files that the suite's tests need, and the names of the others.
func (s *Suite) Used() (used archives.Tree, unused []string, err error) {
	all, err := s.Tree()
	if err != nil || !s.Own() {
		return all, nil, err
	}
	needed := map[string]bool{manifest.FileName: true}
	for _, name := range s.testedSources() {
		src, err := s.source(name)
		if err != nil {
			return nil, nil, err
		}
		needed[name] = true
		for header := range src.Headers {
			needed[header] = true
		}
	}
	for _, name := range s.dataFiles() {
		needed[name] = true
	}
	used = archives.Tree{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if needed[name] {
			used[name] = all[name]
		} else {
			unused = append(unused, name)
		}
	}
	return used, unused, nil
}

// testedSources lists the sources that hold a test's kernel. Without a manifest, so may one whose entry
// points only a compiler can tell.
func (s *Suite) testedSources() []string {
	tested := s.testedEntries()
	names := slices.Collect(maps.Keys(tested))
	for name, found := range s.surveys {
		if s.Discovered && tested[name] == nil && s.mayHoldTests(found) {
			names = append(names, name)
		}
	}
	return names
}

// mayHoldTests reports whether a source has kernels that its text does not name, as when a macro makes them.
func (s *Suite) mayHoldTests(found survey) bool {
	// Only a compiler lists the kernels of LLVM IR, but its functions have their names in full.
	if found.dialect == dialect.LLVM {
		return slices.ContainsFunc(source.ReadIR(string(s.tree[found.file])), func(e *source.Entity) bool {
			if !e.Defines() {
				return false
			}
			name, _ := library.SplitName(plainName(source.IRSymbol(e.Name)))
			_, isOp := catalog.Find(name)
			return isOp
		})
	}
	return found.hidden || len(found.unread) > 0
}

// dataFiles lists the files that tests read as they are.
func (s *Suite) dataFiles() (names []string) {
	for _, t := range s.SPIR {
		names = append(names, t.Source, t.Binary32, t.Binary64)
	}
	for _, t := range s.Tests {
		for _, k := range t.Kernels {
			if k.Case == nil {
				continue
			}
			for _, a := range k.Case.Args {
				for _, run := range slices.Concat(a.Data, a.Want) {
					names = append(names, path.Clean(run.File))
				}
			}
		}
	}
	return names
}
