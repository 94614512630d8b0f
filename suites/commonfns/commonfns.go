// Package commonfns is the suite of OpenCL C's common functions, at every vector width.
package commonfns

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

// Build generates the suite.
func Build() gen.Bundle {
	rows := catalog.Family("commonfns")
	for _, name := range []string{"fmin_float", "fmax_float", "fmin_double", "fmax_double"} {
		row, _ := catalog.Find(name)
		rows = append(rows, row)
	}
	return gen.Suite(rows, func(row *op.Row) string { return row.Result.String() }, gen.WidthsAndContexts)
}
