package suite

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/source"
)

// survey is what is known of the entry points in one of a user's source files.
type survey struct {
	file    string
	dialect dialect.Dialect
	entries []string
	// written holds those of the entries that are written out in the file itself.
	written map[string]bool
	builds  bool
	// unknown says why no compiler has listed the entries, if none has. Then there may be more: those
	// on the unread lines, and if hidden is set, those that macros or headers make.
	unknown error
	unread  []int
	hidden  bool
}

// The limits on sources. A compiler or the interpreter takes some hundred bytes of memory for each statement.
const (
	maxSourceSize = 16 << 20 // a file with what it includes
	maxStatements = 1_000_000
	maxAllSources = 64 << 20
)

// sources returns the files to look for entry points in, and which of them another includes. Those come last.
func (s *Suite) sources() (all []target.Source, included map[string]bool, err error) {
	names := slices.Sorted(maps.Keys(s.tree))
	if _, there := s.tree[filepath.Base(s.Origin)]; there && s.isOneFile() {
		names = []string{filepath.Base(s.Origin)}
	}
	included, total := map[string]bool{}, 0
	for _, name := range names {
		if _, ok := dialect.OfFile(name); !ok {
			continue
		}
		src, err := s.source(name)
		if err != nil {
			return nil, nil, err
		}
		size, statements := len(src.Text), 0
		if !src.Dialect.Facts().Binary {
			statements = countStatements(src.Text)
		}
		for header, text := range src.Headers {
			included[header] = included[header] || header != name
			size, statements = size+len(text), statements+countStatements(text)
		}
		total += size
		switch {
		case size > maxSourceSize:
			return nil, nil, fmt.Errorf("%q is larger than the limit of %d MiB for a source and what it includes", name,
				maxSourceSize>>20)
		case statements > maxStatements:
			return nil, nil, fmt.Errorf("%q holds more than the limit of %d statements and blocks", name, maxStatements)
		case total > maxAllSources:
			return nil, nil, fmt.Errorf("holds more than the limit of %d MiB of sources, each with what it includes",
				maxAllSources>>20)
		}
		all = append(all, src)
	}
	outer := slices.DeleteFunc(slices.Clone(all), func(src target.Source) bool { return included[src.Name] })
	inner := slices.DeleteFunc(all, func(src target.Source) bool { return !included[src.Name] })
	return append(outer, inner...), included, nil
}

func countStatements(text []byte) int {
	return bytes.Count(text, []byte(";")) + bytes.Count(text, []byte("{"))
}

// survey finds the entry points of each source file. Of a file that others include, it returns only those that the
// others lack.
func (s *Suite) survey(o *Options) ([]survey, error) {
	sources, included, err := s.sources()
	if err != nil {
		return nil, err
	}
	type entry struct {
		dialect.Dialect
		name string
	}
	var all []survey
	seen, tested := map[entry]bool{}, s.testedEntries()
	s.surveys = map[string]survey{}
	for _, src := range sources {
		found := s.examine(src, o, tested[src.Name])
		s.surveys[src.Name] = found
		if included[src.Name] {
			found.entries = slices.DeleteFunc(slices.Clone(found.entries), func(name string) bool {
				return seen[entry{src.Dialect, name}]
			})
			if found.unknown != nil && !errors.Is(found.unknown, errors.ErrUnsupported) {
				continue // it needs the file that includes it
			}
		}
		for _, name := range found.entries {
			seen[entry{src.Dialect, name}] = true
		}
		all = append(all, found)
	}
	return all, nil
}

// examine asks the target for a file's entry points. If the file does not build, it asks again with
// less of it: with its kernels emptied, and then without those whose names are plain to see.
func (s *Suite) examine(src target.Source, o *Options, tested []string) survey {
	if src.Dialect == dialect.SPIRV {
		return examineSPIRV(src)
	}
	found := survey{file: src.Name, dialect: src.Dialect, written: map[string]bool{}}
	ask := func(text []byte) (err error) {
		if o.Entries == nil {
			return errors.ErrUnsupported
		}
		src.Text = text
		found.entries, err = o.Entries(src)
		return err
	}
	f := source.Scan(src.Dialect, src.Text)
	found.unknown = errors.ErrUnsupported
	if !s.Batch || len(f.Kernels) == 0 { // a suite asks for batches to save this time
		found.unknown = ask(f.Text)
	}
	found.builds = found.unknown == nil
	if !found.builds && len(f.Kernels) > 0 {
		if err := ask(f.Emptied()); err == nil || s.Batch {
			found.unknown = err
		}
	}
	if found.unknown != nil {
		if len(f.Kernels) > 0 && ask(source.Scan(src.Dialect, f.Only("")).Emptied()) == nil {
			found.unknown = nil
		}
		found.entries = append(found.entries, tested...)
		for _, k := range f.Kernels {
			found.entries = append(found.entries, k.Name)
		}
	}
	slices.Sort(found.entries)
	found.entries = slices.DeleteFunc(slices.Compact(found.entries), func(name string) bool { return name == "" })
	f.Correct(found.entries)
	for _, k := range f.Kernels {
		found.written[k.Name] = true
		if k.Name == "" && found.unknown != nil {
			found.unread = append(found.unread, k.Line)
		}
	}
	mayHide := func(text []byte) bool {
		header := source.Scan(src.Dialect, text)
		return header.Macros || len(header.Kernels) > 0
	}
	unscanned := src.Dialect.Facts().Keyword == ""
	found.hidden = found.unknown != nil &&
		(f.Macros || unscanned || slices.ContainsFunc(slices.Collect(maps.Values(src.Headers)), mayHide))
	return found
}
