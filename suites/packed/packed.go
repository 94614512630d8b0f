// Package packed is the suite of the integers that are packed in a word: lane by lane, and in dot products.
package packed

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Build generates the suite.
func Build() gen.Bundle {
	return gen.Suite(catalog.Family("packed"), func(*op.Row) string { return "packed" }, shapes)
}

// shapes has no widths, since the word is the vector. Of the compile contexts, it keeps those that invite folding.
func shapes(row *op.Row) []manifest.Kernel {
	return slices.DeleteFunc(gen.WidthsAndContexts(row), func(k manifest.Kernel) bool {
		return !slices.Contains([]string{gen.Scalar.Label, "const_rhs", "const_all"}, k.Label)
	})
}
