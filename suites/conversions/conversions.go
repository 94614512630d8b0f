// Package conversions is the suite of conversions between the eleven types: the
// explicit ones at every vector width and in every compile context, and the
// implicit ones, which are scalar only.
package conversions

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Build generates the suite.
func Build() gen.Bundle { return gen.Suite(catalog.Family("conversions"), group, shapes) }

// group keeps half apart, since CUDA needs a header for it.
func group(row *op.Row) string {
	if slices.Contains(row.Types(), num.Half) {
		return "half"
	}
	return "from_" + row.Args[0].String()
}

func shapes(row *op.Row) []manifest.Kernel {
	if row.Key.Function == "implicit" {
		return []manifest.Kernel{gen.Scalar}
	}
	return gen.WidthsAndContexts(row)
}
