package suite

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/library"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/usertext"
)

// libraries reads the functions of each source. Those of a file that several include belong to the first.
func (s *Suite) libraries() (sources []target.Source, libraries []*library.Library, err error) {
	type place struct {
		dialect.Dialect
		file string
	}
	sources, _, err = s.sources()
	done := map[place]bool{}
	for _, src := range sources {
		l, err := library.Read(src, func(file string) bool { return done[place{src.Dialect, file}] })
		if err != nil {
			return nil, nil, err
		}
		libraries, done[place{src.Dialect, src.Name}] = append(libraries, l), true
		for file := range src.Headers {
			done[place{src.Dialect, file}] = true
		}
	}
	return sources, libraries, err
}

// discoverFunctions adds a kernel for each function that is named after an op.
func (s *Suite) discoverFunctions(o *Options, tests *drafts) error {
	sources, libraries, err := s.libraries()
	for i, l := range libraries {
		for _, f := range l.Unchecked {
			s.Ignored = append(s.Ignored, Ignored(f))
		}
		s.noteFunctions(l.Helpers, "are private to "+sources[i].Name+", and so are not checked by themselves")
		if len(l.Checked) == 0 {
			continue
		}
		found := s.addKernels(l, o)
		requires := s.requires(found)
		for _, f := range l.Checked {
			if _, built := slices.BinarySearch(found.entries, f.Entry); !built && found.unknown == nil {
				continue // an #if leaves it out
			}
			label := notInID.ReplaceAllString(f.Label, "_")
			k := manifest.Kernel{Label: label, Files: []string{found.file}, Entry: f.Entry, Requires: requires, Rules: f.Rules}
			k.Library = true
			if f.Lanes > 1 {
				k.Width = f.Lanes
			}
			tests.addBeside(f.Row, k, found.dialect)
		}
	}
	return err
}

// addKernels puts a library's kernels into its source, and asks the target which of them are there.
func (s *Suite) addKernels(l *library.Library, o *Options) survey {
	src := l.Source()
	before := s.surveys[src.Name]
	var entries []string
	for _, f := range l.Checked {
		entries = append(entries, f.Entry)
	}
	found := s.examine(src, o, entries)
	if clashes := l.Clashes(); clashes != nil && before.unknown != nil && !errors.Is(before.unknown, errors.ErrUnsupported) {
		other := l.Source(clashes...)
		if again := s.examine(other, o, entries); again.unknown == nil {
			src, found = other, again
			s.Notes = append(s.Notes, fmt.Sprintf("%s builds only if its functions hide the built-in ones, so these names mean its own throughout: %s", src.Name, abridge(clashes)))
		}
	}
	s.completed[src.Name], s.surveys[src.Name] = src, found
	return found
}

// noteIdleFunctions tells the user of a suite with kernels about the functions that look as if they were checked.
func (s *Suite) noteIdleFunctions() {
	_, libraries, _ := s.libraries() // the limit on functions is none on kernels
	var idle []*library.Function
	for _, l := range libraries {
		idle = append(idle, slices.DeleteFunc(l.Checked, func(f *library.Function) bool { return f.Called })...)
	}
	s.noteFunctions(idle, "are not checked, since there are kernels named after ops; run them apart from those")
}

func (s *Suite) noteFunctions(functions []*library.Function, what string) {
	var titles []string
	for _, f := range functions {
		titles = append(titles, f.Title)
	}
	if titles != nil {
		s.Notes = append(s.Notes, fmt.Sprintf("these functions %s: %s", what, abridge(titles)))
	}
}

func abridge(names []string) string {
	const shown = 10
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

var ptxVersion = regexp.MustCompile(`(?m)^\s*\.version\s+\d`)

// assembly lists the files that hold PTX under the name that a compiler gives it.
func (s *Suite) assembly() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.tree)), func(name string) bool {
		return !strings.EqualFold(path.Ext(name), ".s") || !ptxVersion.Match(usertext.Clean(s.tree[name]))
	})
}

// adoptAssembly makes sources of those files, and reports whether there are any.
func (s *Suite) adoptAssembly() bool {
	names := s.assembly()
	for _, name := range names {
		own := name + dialect.PTX.Suffix()
		for s.tree[own] != nil {
			own += dialect.PTX.Suffix()
		}
		s.tree[own] = usertext.Clean(s.tree[name])
		delete(s.tree, name)
	}
	return len(names) > 0
}
