// Package float is the suite of float and double arithmetic: every op in every
// rounding mode, at every vector width and in every compile context.
package float

import (
	"github.com/bitexact/bitexact/internal/bundle"
	"github.com/bitexact/bitexact/internal/catalog"
	"github.com/bitexact/bitexact/internal/generate"
	"github.com/bitexact/bitexact/internal/kernelgen"
	"github.com/bitexact/bitexact/internal/op"
)

func init() { generate.Register("float", build) }

func build() bundle.Bundle {
	byType := func(row *op.Row) string { return row.Result.String() }
	return kernelgen.Suite(catalog.Family("float"), byType, kernelgen.WidthsAndContexts)
}
