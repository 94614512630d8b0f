// Package operators is the suite of C's integer operators, and of OpenCL's functions on bits and lanes.
package operators

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

func init() { gen.Register("operators", build) }

func build() gen.Bundle { return gen.Suite(catalog.Family("operators"), group, shapes) }

func group(row *op.Row) string { return row.Args[0].String() }

func shapes(*op.Row) []manifest.Kernel { return gen.Widths() }
