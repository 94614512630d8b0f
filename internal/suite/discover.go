package suite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/suite/source"
	"github.com/bitexact/bitexact/internal/target"
)

// discover writes the manifest of an archive that has none: a kernel for each
// entry point that is named <op> or <op>__<label>.
func (s *Suite) discover(entries Entries) error {
	s.Name = s.stem()
	for _, file := range slices.Sorted(maps.Keys(s.Tree)) {
		d, ok := dialect.OfFile(file)
		if !ok {
			continue
		}
		for _, entry := range entriesOf(target.Source{Name: file, Dialect: d, Text: s.Tree[file]}, entries) {
			if err := s.add(file, d, entry); err != nil {
				return err
			}
		}
	}
	switch {
	case len(s.Tests) > 0:
		return nil
	case len(s.Ignored) == 0:
		return errors.New("holds no " + manifest.FileName + " and no entry point")
	}
	_, err := catalog.Lookup(opName(s.Ignored[0]))
	return fmt.Errorf("no entry point is named <op> or <op>__<label>: %w", err)
}

func entriesOf(src target.Source, entries Entries) []string {
	scanned := source.Scan(src.Dialect, src.Text)
	if entries != nil && (scanned.Preprocessed || src.Dialect == dialect.LLVM) {
		if names, ok := entries(src); ok {
			return names
		}
	}
	var names []string
	for _, k := range scanned.Kernels {
		names = append(names, k.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// opName drops an entry point's label. A vendor's spelling may itself begin with two underscores.
func opName(entry string) string {
	if i := strings.Index(entry[1:], "__"); i >= 0 {
		return entry[:i+1]
	}
	return entry
}

var wideAddresses = regexp.MustCompile(`\.address_size\s+64\b`)

func (s *Suite) add(file string, d dialect.Dialect, entry string) error {
	row, ok := catalog.Find(opName(entry))
	if !ok {
		s.Ignored = append(s.Ignored, entry)
		return nil
	}
	label := strings.TrimPrefix(entry[len(opName(entry)):], "__")
	k := manifest.Kernel{Label: cmp.Or(label, "scalar"), Files: []string{file}, Entry: entry, OpenCLC: row.OpenCL.OpenCLC}
	if catalog.NamesPair(row, opName(entry)) {
		k.Label, k.Width = cmp.Or(label, "v2"), 2
	}
	if d == dialect.PTX && !wideAddresses.Match(s.Tree[file]) {
		k.Requires = []ext.Name{ext.Addr32}
	}
	i := slices.IndexFunc(s.Tests, func(t manifest.Test) bool { return t.Name == row.Name })
	if i < 0 {
		i, s.Tests = len(s.Tests), append(s.Tests, manifest.Test{Name: row.Name, Op: row.Name})
	}
	for _, other := range s.Tests[i].Kernels {
		if _, same := other.File(d); same && other.Label == k.Label {
			return fmt.Errorf("%s in %s and %s in %s are both %s/%s; give one a label, as in %s__other",
				other.Entry, other.Files[0], entry, file, row.Name, k.Label, row.Name)
		}
	}
	s.Tests[i].Kernels = append(s.Tests[i].Kernels, k)
	return nil
}
