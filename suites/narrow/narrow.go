// Package narrow is the suite of the narrow floats of machine learning.
package narrow

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Build generates the suite.
func Build() gen.Bundle {
	paired := slices.DeleteFunc(catalog.Family("conversions"), func(row *op.Row) bool { return !row.Shape(2).IsPair() })
	return gen.Suite(slices.Concat(catalog.Family("narrow"), paired, halfFunctions()), group, shapes)
}

// groups names the files. Each has the types that come with one header, and those of the later groups.
var groups = []struct {
	name  string
	types []num.Type
}{
	{"microscaling", []num.Type{num.E2M3, num.E3M2, num.E2M1, num.E8M0}},
	{"fp8_fnuz", []num.Type{num.E4M3FNUZ, num.E5M2FNUZ}},
	{"fp8", []num.Type{num.E4M3, num.E5M2}},
	{"tf32", []num.Type{num.TF32}},
	{"bf16", []num.Type{num.BF16}},
}

func isConversion(row *op.Row) bool { return row.Key.Function == "convert" }

func group(row *op.Row) string {
	kind := "_arithmetic"
	if isConversion(row) {
		kind = ""
	}
	for _, g := range groups {
		if slices.ContainsFunc(g.types, row.Uses) {
			return g.name + kind
		}
	}
	return "half" + kind
}

// shapes gives a conversion its scalar and its pair. One that rounds a float is also left to the constant folder.
func shapes(row *op.Row) []manifest.Kernel {
	if !isConversion(row) {
		return arithmeticShapes(row)
	}
	kernels := []manifest.Kernel{gen.Scalar, gen.Pair}
	if row.Args[0] == num.Float {
		kernels = append(kernels, gen.Folded(row))
	}
	return kernels
}
