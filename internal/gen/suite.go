// Package gen turns op rows and stated cases into kernels, and kernels into the built-in suites.
package gen

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/bundle"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Dialects lists the dialects that ops are spelled in.
var Dialects = []dialect.Dialect{dialect.PTX, dialect.OpenCL, dialect.CUDA, dialect.HIP}

// Kernel is one entry point that computes an op.
type Kernel struct {
	Entry string
	Row   *op.Row
	Shape manifest.Kernel // its width, variants and further operation
}

// Source writes a file that holds the kernels.
func Source(d dialect.Dialect, kernels ...Kernel) []byte {
	if d == dialect.PTX {
		return []byte(Module(kernels...).String())
	}
	return cSource(d, kernels)
}

// Suite generates a test for each op, with the kernels that shapes returns for it.
// The kernels of one group and one label share a file, and so a compilation.
func Suite(rows []*op.Row, group func(*op.Row) string, shapes func(*op.Row) []manifest.Kernel) bundle.Bundle {
	b := bundle.Bundle{Suite: manifest.Suite{Batch: true}, Files: map[string][]byte{}}
	files := map[string][]Kernel{}
	for _, row := range rows {
		test := manifest.Test{Name: row.Name, Op: row.Name}
		for _, k := range shapes(row) {
			k.OpenCLC = row.OpenCL.OpenCLC
			for _, d := range Dialects {
				// Only OpenCL C has operations on vectors.
				if row.In(d) && (k.Lanes() == 1 || d == dialect.OpenCL) {
					name := fmt.Sprintf("%s/%s.%s%s", d, group(row), k.Label, d.Suffix())
					k.Files = append(k.Files, name)
					files[name] = append(files[name], Kernel{test.EntryName(k), row, k})
				}
			}
			if len(k.Files) > 0 {
				k.Requires = row.Requires()
				test.Kernels = append(test.Kernels, k)
			}
		}
		b.Suite.Tests = append(b.Suite.Tests, test)
	}
	for name, kernels := range files {
		d, _ := dialect.OfFile(name)
		b.Files[name] = Source(d, kernels...)
	}
	return b
}

// variants lists how a kernel uses the op: one that names no variants loads every operand.
func (k Kernel) variants() []manifest.Variant {
	if len(k.Shape.Variants) > 0 {
		return k.Shape.Variants
	}
	return []manifest.Variant{loaded(k.Row)}
}

// reads reports whether any variant uses the loaded value of an operand.
func (k Kernel) reads(operand int) bool {
	return slices.ContainsFunc(k.variants(), func(v manifest.Variant) bool { return !v[operand].IsLiteral() })
}
