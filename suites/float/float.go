// Package float is the suite of float and double arithmetic: every op in every
// rounding mode, at every vector width and in every compile context.
package float

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Build generates the suite.
func Build() gen.Bundle {
	byType := func(row *op.Row) string { return row.Result.String() }
	return gen.Suite(catalog.Family("float"), byType, shapes)
}

// shapes chains nothing to a bit cast, whose result must not be flushed as that of any arithmetic may be.
func shapes(row *op.Row) []manifest.Kernel {
	return slices.DeleteFunc(gen.WidthsAndContexts(row), func(k manifest.Kernel) bool {
		return row.StoresOnly != nil && k.Then != ""
	})
}
