package narrow

import (
	"slices"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// halfFunctions lists the ops of the math suite that CUDA has on half.
func halfFunctions() []*op.Row {
	return slices.DeleteFunc(catalog.Family("math"), func(row *op.Row) bool {
		return row.Args[0] != num.Half || !row.In(dialect.CUDA)
	})
}

// arithmeticShapes is a scalar and a pair. OpenCL C's operators get every width too, and the contexts that a compiler
// rewrites.
func arithmeticShapes(row *op.Row) []manifest.Kernel {
	if row.Family == "math" || !row.In(dialect.OpenCL) {
		return []manifest.Kernel{gen.Scalar, gen.Pair}
	}
	return append(gen.Widths(), slices.DeleteFunc(gen.Contexts(row), func(k manifest.Kernel) bool {
		return k.Label != "const_all" && (k.Label != "const_rhs" || row.Result != num.Half)
	})...)
}
