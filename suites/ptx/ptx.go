// Package ptx is the suite of the PTX instructions that no C dialect has an intrinsic for.
package ptx

import (
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

func init() { gen.Register("ptx", build) }

func build() gen.Bundle {
	return gen.Suite(catalog.Family("ptx"), group, gen.WidthsAndContexts)
}

func group(row *op.Row) string {
	if strings.HasPrefix(row.Name, "cvt_") {
		return "cvt_" + row.Result.String()
	}
	return "bits"
}
