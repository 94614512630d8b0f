// Package integer is the suite of integer intrinsics: every integer op, at every
// vector width and in every compile context.
package integer

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Build generates the suite.
func Build() gen.Bundle {
	return gen.Suite(catalog.Family("integer"), group, gen.WidthsAndContexts)
}

// group keeps ctz apart, since it is compiled as a later version of OpenCL C.
func group(row *op.Row) string {
	if row.Form(dialect.OpenCL).OpenCLC >= 200 {
		return "ctz"
	}
	return row.Args[0].String()
}
