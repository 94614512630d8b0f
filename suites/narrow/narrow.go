// Package narrow is the suite of the narrow floats of machine learning.
package narrow

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

func init() { gen.Register("narrow", build) }

func isConversion(row *op.Row) bool { return strings.HasPrefix(row.Name, "convert_") }

func group(row *op.Row) string {
	if isConversion(row) {
		return row.Result.String()
	}
	return row.Args[0].String() + "_arithmetic"
}

func build() gen.Bundle {
	return gen.Suite(append(catalog.Family("narrow"), halfFunctions()...), group, func(row *op.Row) []manifest.Kernel {
		if !isConversion(row) {
			return arithmeticShapes(row)
		}
		return slices.DeleteFunc(gen.WidthsAndContexts(row), func(k manifest.Kernel) bool { return k.Then != "" })
	})
}
