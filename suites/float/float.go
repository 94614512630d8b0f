// Package float is the suite of float and double arithmetic: every op in every
// rounding mode, at every vector width and in every compile context.
package float

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

func init() { gen.Register("float", build) }

func build() gen.Bundle {
	byType := func(row *op.Row) string { return row.Result.String() }
	return gen.Suite(catalog.Family("float"), byType, gen.WidthsAndContexts)
}
