// Package ptx is the suite of the PTX instructions that no C dialect has an intrinsic for.
package ptx

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Build generates the suite.
func Build() gen.Bundle {
	return gen.Suite(catalog.Family("ptx"), group, shapes)
}

// shapes leaves out the compile contexts that the suite float has for the same arithmetic without .ftz and .sat, but
// for folding.
func shapes(row *op.Row) []manifest.Kernel {
	return slices.DeleteFunc(gen.WidthsAndContexts(row), func(k manifest.Kernel) bool {
		return group(row) == arithmetic &&
			!slices.Contains([]string{gen.Scalar.Label, gen.Pair.Label, "const_all"}, k.Label)
	})
}

const arithmetic = "arithmetic"

func group(row *op.Row) string {
	if row.Key.Function == "cvt" {
		return "cvt_" + row.Result.String()
	}
	if row.Result.IsFloat() {
		return arithmetic
	}
	return "bits"
}
