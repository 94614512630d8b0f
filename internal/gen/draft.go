package gen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// Draft is a suite that is being generated.
type Draft struct {
	tests   []manifest.Test
	trees   map[string][]*Func
	texts   map[string][]byte
	modules map[string]*ptx.Module
}

// NewDraft returns an empty suite.
func NewDraft() *Draft {
	return &Draft{trees: map[string][]*Func{}, texts: map[string][]byte{}, modules: map[string]*ptx.Module{}}
}

// File is the name of a group's source file in a dialect.
func File(d dialect.Dialect, group string) string { return string(d) + "/" + group + d.Suffix() }

// Write appends a kernel's text to its group's file, which begins with the preamble.
func (s *Draft) Write(d dialect.Dialect, group, preamble, kernel string) {
	name := File(d, group)
	if s.texts[name] == nil {
		s.texts[name] = []byte(preamble)
	}
	if len(s.texts[name]) > 0 {
		kernel = "\n" + kernel
	}
	s.texts[name] = append(s.texts[name], kernel...)
}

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
		if !slices.ContainsFunc(s.trees[name], func(other *Func) bool { return other.Name == named.Name }) {
			s.trees[name] = append(s.trees[name], &named)
		}
	}
}

// Add adds a test. Neighbouring kernels that differ only in their files become one.
func (s *Draft) Add(test manifest.Test) {
	var merged []manifest.Kernel
	for _, k := range test.Kernels {
		if n := len(merged); n > 0 {
			previous := merged[n-1]
			if previous.Files = k.Files; reflect.DeepEqual(previous, k) {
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
	for name, kernels := range s.trees {
		d, _ := dialect.OfFile(name)
		s.texts[name], _ = Print(d, kernels...) // each has been printed alone
	}
	for name, module := range s.modules {
		s.texts[name] = []byte(module.String())
	}
	return Bundle{Suite: manifest.Suite{Tests: s.tests}, Files: s.texts}
}

// CType spells a scalar type in OpenCL C, CUDA C or HIP.
func CType(d dialect.Dialect, t num.Type) string {
	if d == dialect.OpenCL {
		return t.String()
	}
	return d.Type(t).Name
}

// CKernel is what stands before a kernel's name in OpenCL C, CUDA C or HIP.
func CKernel(d dialect.Dialect) string {
	if d == dialect.OpenCL {
		return "__kernel void"
	}
	return `extern "C" __global__ void`
}

// Prelude returns the lines that start a file in a C dialect, given the types that it uses.
func Prelude(d dialect.Dialect, uses func(num.Type) bool) string {
	f := &Func{}
	for _, t := range slices.Concat(num.Types, num.Narrow) {
		if uses(t) {
			f.Param("", Of(t))
		}
	}
	head, _, _ := (&job{dialect: d}).print([]*Func{f})
	return head
}

// OpenCLKernel writes a kernel in OpenCL C.
func OpenCLKernel(name, params string, lines ...string) string {
	return fmt.Sprintf("__kernel void %s(%s)\n{\n    %s\n}\n", name, params, strings.Join(lines, "\n    "))
}

// AddOpenCL writes a stated case's kernel in OpenCL C, and returns it for the manifest.
// It computes with the type t. The function gets the entry point's name.
func (s *Draft) AddOpenCL(test manifest.Test, label, group string, t num.Type, c *stated.Case, text func(entry string) string) manifest.Kernel {
	k := manifest.Kernel{Label: label, Files: []string{File(dialect.OpenCL, group)}, Requires: ext.ForTypes(t), Case: c}
	s.Write(dialect.OpenCL, group, Prelude(dialect.OpenCL, func(used num.Type) bool { return used == t }), text(test.EntryName(k)))
	return k
}
