// Package gen turns op rows and stated cases into kernels, and kernels into the built-in suites.
package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Dialects lists the dialects that ops are spelled in.
var Dialects = []dialect.Dialect{dialect.PTX, dialect.OpenCL, dialect.CUDA, dialect.HIP}

// Kernel is one entry point that computes an op.
type Kernel struct {
	Entry string
	op.Shape
	// Spelling is the number of the spelling that it uses in a C dialect.
	Spelling int
}

// Source writes a file that holds the kernels.
func Source(d dialect.Dialect, kernels ...Kernel) []byte {
	if d == dialect.PTX {
		return []byte(Module(kernels...).String())
	}
	return cSource(d, kernels)
}

// Suite generates a test for each op, with the kernels that shapes returns for it, and one for each
// further spelling. The kernels of one group and one label share a file, and so a compilation.
func Suite(rows []*op.Row, group func(*op.Row) string, shapes func(*op.Row) []manifest.Kernel) Bundle {
	b := Bundle{Suite: manifest.Suite{Batch: true}, Files: map[string][]byte{}}
	files := map[string][]Kernel{}
	for _, row := range rows {
		test := manifest.Test{Name: row.Name, Op: row.Name}
		// add adds a kernel in each dialect for which spelling returns a number.
		add := func(k manifest.Kernel, file string, spelling func(dialect.Dialect) int) {
			k.OpenCLC, k.Requires = row.OpenCL.OpenCLC, row.At(k.Lanes()).Requires()
			for _, d := range Dialects {
				if n := spelling(d); n >= 0 {
					name := fmt.Sprintf("%s/%s.%s%s", d, group(row), file, d.Suffix())
					if sm := row.Form(d).SM; sm != 0 { // which an older GPU could not load beside the others
						name = fmt.Sprintf("%s/%s.%s.sm_%d%s", d, group(row), file, sm, d.Suffix())
					}
					k.Files, files[name] = append(k.Files, name), append(files[name], Kernel{test.EntryName(k), k.Shape(row), n})
				}
			}
			if len(k.Files) > 0 {
				test.Kernels = append(test.Kernels, k)
			}
		}
		for _, k := range shapes(row) {
			add(k, k.Label, func(d dialect.Dialect) int {
				if row.In(d) && (k.Lanes() == 1 || d == dialect.OpenCL) { // only OpenCL C has operations on vectors
					return 0
				}
				return -1
			})
		}
		for _, name := range furtherNames(row) {
			add(manifest.Kernel{Label: strings.TrimLeft(name, "_")}, Scalar.Label, func(d dialect.Dialect) int {
				return slices.IndexFunc(row.Form(d).Spellings(), func(s op.Spelling) bool { return s.Function() == name })
			})
		}
		b.Suite.Tests = append(b.Suite.Tests, test)
	}
	for name, kernels := range files {
		d, _ := dialect.OfFile(name)
		b.Files[name] = Source(d, kernels...)
	}
	return b
}

func furtherNames(row *op.Row) (names []string) {
	for _, s := range slices.Concat(row.OpenCL.Also, row.CUDA.Also, row.HIP.Also) {
		names = append(names, s.Function())
	}
	slices.Sort(names)
	return slices.Compact(names)
}
