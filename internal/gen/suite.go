// Package gen turns op rows and stated cases into kernels, and kernels into the built-in suites.
package gen

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Dialects lists the dialects that ops are spelled in.
var Dialects = []dialect.Dialect{dialect.PTX, dialect.OpenCL, dialect.CUDA, dialect.HIP}

// Suite generates a test for each op, with the kernels that shapes returns for it, and one for each
// further spelling. The kernels of one group and one label share a file, and so a compilation.
func Suite(rows []*op.Row, group func(*op.Row) string, shapes func(*op.Row) []manifest.Kernel) Bundle {
	b := Bundle{Suite: manifest.Suite{Batch: true}, Files: map[string][]byte{}}
	files := map[string][]Kernel{}
	for _, row := range rows {
		test := manifest.Test{Name: row.Name, Op: row.Name}
		// add adds a kernel in each dialect that has its width, and the function if one is named.
		add := func(k manifest.Kernel, file, function string) {
			first := len(test.Kernels)
			for _, d := range Dialects {
				form, n := row.Written(d, k.Lanes()), 0
				if function != "" {
					n = lastSpelling(form, function)
				}
				if form == nil || n < 0 {
					continue
				}
				name := fileName(d, group(row)+"."+file, form, n)
				files[name] = append(files[name], Kernel{test.EntryName(k), k.Shape(row), n})
				k.OpenCLC, k.Requires = row.Form(dialect.OpenCL).OpenCLC, row.RequiresIn(d, k.Lanes(), n)
				// Dialects that need the same share a kernel of the manifest.
				i := first + slices.IndexFunc(test.Kernels[first:], func(other manifest.Kernel) bool {
					return slices.Equal(other.Requires, k.Requires)
				})
				if i < first {
					i, test.Kernels = len(test.Kernels), append(test.Kernels, k)
				}
				test.Kernels[i].Files = append(test.Kernels[i].Files, name)
			}
		}
		for _, k := range shapes(row) {
			add(k, k.Label, "")
		}
		for _, shape := range []manifest.Kernel{Scalar, Pair} {
			for _, name := range furtherNames(row, shape.Lanes()) {
				add(manifest.Kernel{Label: strings.TrimLeft(name, "_"), Width: shape.Width}, shape.Label, name)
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

// lastSpelling returns the number of the last spelling that calls a function, which may be an overload of the first, or
// -1.
func lastSpelling(form *op.Form, function string) int {
	for n, s := range slices.Backward(form.Spellings()) {
		if s.Function() == function {
			return n
		}
	}
	return -1
}

// fileName sets a kernel apart if an older GPU or toolkit could not build it beside the others.
func fileName(d dialect.Dialect, stem string, form *op.Form, spelling int) string {
	if form.SM != 0 {
		stem += "." + form.Target()
	} else if needs := form.Extensions(spelling); needs != nil {
		stem += "." + string(needs[0])
	}
	return File(d, stem)
}

// furtherNames lists the functions, beside each dialect's first, that spell a scalar or a pair.
func furtherNames(row *op.Row, lanes int) (names []string) {
	for _, d := range Dialects {
		if form := row.Written(d, lanes); form != nil && (lanes == 1 || d != dialect.OpenCL) {
			for _, s := range form.Also {
				names = append(names, s.Function())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
