package gen

import (
	"reflect"
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Draft is a suite that is being generated.
type Draft struct {
	tests []manifest.Test
	files map[string][]*Func
}

// NewDraft returns an empty suite.
func NewDraft() *Draft { return &Draft{files: map[string][]*Func{}} }

// File is the name of a group's source file in a dialect.
func File(d dialect.Dialect, group string) string { return string(d) + "/" + group + d.Suffix() }

// Print adds a kernel to a test, in each of some dialects that has a form for all of its tree.
// The kernels of one group share a file in each dialect.
func (s *Draft) Print(test *manifest.Test, k manifest.Kernel, group string, f *Func, dialects ...dialect.Dialect) {
	named := *f
	named.Name = test.EntryName(k)
	for _, d := range dialects {
		if _, err := Print(d, &named); err != nil {
			continue
		}
		name := File(d, group)
		k.Files = []string{name}
		test.Kernels = append(test.Kernels, k)
		if !slices.ContainsFunc(s.files[name], func(other *Func) bool { return other.Name == named.Name }) {
			s.files[name] = append(s.files[name], &named)
		}
	}
}

// Add adds a test. Neighbouring kernels that differ only in their files become one.
func (s *Draft) Add(test manifest.Test) {
	var merged []manifest.Kernel
	for _, k := range test.Kernels {
		if n := len(merged); n > 0 {
			previous := merged[n-1]
			previous.Files = k.Files
			if reflect.DeepEqual(previous, k) {
				merged[n-1].Files = append(merged[n-1].Files, k.Files...)
				continue
			}
		}
		merged = append(merged, k)
	}
	test.Kernels = merged
	s.tests = append(s.tests, test)
}

// Bundle returns the finished suite.
func (s *Draft) Bundle() Bundle {
	b := Bundle{Suite: manifest.Suite{Tests: s.tests}, Files: map[string][]byte{}}
	for name, kernels := range s.files {
		d, _ := dialect.OfFile(name)
		b.Files[name], _ = Print(d, kernels...) // each has been printed alone
	}
	return b
}
