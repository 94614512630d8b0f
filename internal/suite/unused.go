package suite

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/library"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/source"
	"github.com/bitexact/bitexact/internal/usertext"
)

func (s *Suite) ignore(name string, why error) {
	s.Ignored = append(s.Ignored, Ignored{name, func() error { return why }})
}

// ignoreBesideKernels lists what a suite with kernels leaves unchecked, and would check if it had none.
func (s *Suite) ignoreBesideKernels() {
	for _, name := range s.assembly() {
		s.ignore(name, errors.New("beside other kernels, PTX is checked only in a file whose name ends in .ptx"))
	}
	idle := errors.New("beside kernels, functions are helpers, and nothing calls this one; run it apart from them")
	// The limit on functions is none on kernels, and a file past it has been surveyed for those.
	_ = s.libraries(func(_ target.Source, l *library.Library, _ library.Earlier) {
		for _, f := range l.Idle {
			s.ignore(f.Title, idle)
		}
	})
}

var headerSuffixes = []string{".h", ".hh", ".hpp", ".hxx", ".cuh", ".clh", ".inc", ".inl"}

// ignoreHeaders lists the headers that no source includes, if they have kernels or functions named after ops.
func (s *Suite) ignoreHeaders() {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.tree)), func(name string) bool {
		return !slices.Contains(headerSuffixes, strings.ToLower(path.Ext(name)))
	})
	if len(names) == 0 {
		return
	}
	_, included, _ := s.sources() // the survey has shown any error
	for _, name := range names {
		if included[name] {
			continue
		}
		text := usertext.Clean(s.tree[name])
		// OpenCL C has no host functions, so read as that, every function counts.
		l, err := library.Read(target.Source{Name: name, Dialect: dialect.OpenCL, Text: text}, library.Earlier{})
		kernels := len(source.Scan(dialect.OpenCL, text).Kernels) + len(source.Scan(dialect.CUDA, text).Kernels)
		if err != nil || kernels+len(l.Checked)+len(l.Idle) > 0 {
			s.ignore(name, errors.New("no source file includes it, and it has kernels or functions to check"))
		}
	}
}
