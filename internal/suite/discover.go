package suite

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

var wideAddresses = regexp.MustCompile(`\.address_size\s+64\b`)

// discover writes the manifest of an archive that has none: a kernel for each
// entry point that is named <op> or <op>__<label>.
func (s *Suite) discover(files []survey) error {
	s.Name = s.stem()
	type place struct {
		op, label string
		dialect.Dialect
	}
	tests, taken := map[string]int{}, map[place]manifest.Kernel{}
	for _, found := range files {
		var requires []ext.Name
		if found.dialect == dialect.PTX && !wideAddresses.Match(s.tree[found.file]) {
			requires = []ext.Name{ext.Addr32}
		}
		for _, entry := range found.entries {
			row, ok := catalog.Find(opName(entry))
			if !ok {
				s.ignoreNoOp(entry)
				continue
			}
			label := notInID.ReplaceAllString(strings.TrimPrefix(entry[len(opName(entry)):], "__"), "_")
			k := manifest.Kernel{Label: cmp.Or(label, "scalar"), Files: []string{found.file}, Entry: entry, OpenCLC: row.OpenCL.OpenCLC, Requires: requires}
			if catalog.NamesPair(row, opName(entry)) {
				k.Label, k.Width = cmp.Or(label, "v2"), 2
			}
			at := place{row.Name, k.Label, found.dialect}
			if other, twice := taken[at]; twice {
				return fmt.Errorf("%s in %s and %s in %s are both %s/%s; give one a label, as in %s__other",
					other.Entry, other.Files[0], entry, found.file, row.Name, k.Label, row.Name)
			}
			i, ok := tests[row.Name]
			if !ok {
				i, s.Tests = len(s.Tests), append(s.Tests, manifest.Test{Name: row.Name, Op: row.Name})
			}
			tests[row.Name], taken[at], s.Tests[i].Kernels = i, k, append(s.Tests[i].Kernels, k)
		}
		s.ignoreUnknown(found)
	}
	if len(s.Tests) > 0 {
		return nil
	}
	if len(s.Ignored) > 0 {
		return fmt.Errorf("no entry point is named <op> or <op>__<label>; %s: %w", s.Ignored[0].Name, s.Ignored[0].Why())
	}
	for _, found := range files {
		if found.unknown != nil && !errors.Is(found.unknown, errors.ErrUnsupported) {
			return fmt.Errorf("%s shows no entry point: %.2000w", found.file, found.unknown)
		}
	}
	return errors.New("holds no " + manifest.FileName + " and no entry point")
}

// opName drops an entry point's label. A vendor's spelling may itself begin with two underscores.
func opName(entry string) string {
	if i := strings.Index(entry[1:], "__"); i >= 0 {
		return entry[:i+1]
	}
	return entry
}
