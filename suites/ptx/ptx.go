// Package ptx is the suite of the PTX instructions that no C dialect has an intrinsic for.
package ptx

import (
	"strings"

	"github.com/bitexact/bitexact/internal/bundle"
	"github.com/bitexact/bitexact/internal/catalog"
	"github.com/bitexact/bitexact/internal/generate"
	"github.com/bitexact/bitexact/internal/kernelgen"
	"github.com/bitexact/bitexact/internal/op"
)

func init() { generate.Register("ptx", build) }

func build() bundle.Bundle {
	return kernelgen.Suite(catalog.Family("ptx"), group, kernelgen.WidthsAndContexts)
}

func group(row *op.Row) string {
	if strings.HasPrefix(row.Name, "cvt_") {
		return "cvt_" + row.Result.String()
	}
	return "bits"
}
