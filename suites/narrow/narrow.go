// Package narrow is the suite of the narrow floats of machine learning.
package narrow

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

func init() { gen.Register("narrow", build) }

func build() gen.Bundle {
	return gen.Suite(catalog.Family("narrow"), func(row *op.Row) string { return row.Result.String() }, func(row *op.Row) []manifest.Kernel {
		return slices.DeleteFunc(gen.WidthsAndContexts(row), func(k manifest.Kernel) bool { return k.Then != "" })
	})
}
