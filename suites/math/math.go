// Package math is the suite of the math library: every function at every vector width, and on literals.
package math

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Build generates the suite.
func Build() gen.Bundle { return gen.Suite(catalog.Family("math"), group, shapes) }

// group cuts each type's functions into a few files, since a compiler's time grows faster than a file does.
func group(row *op.Row) string {
	types := row.Types()
	part := 1
	for _, from := range []string{"exp", "j0", "pow"} {
		if row.Name >= from {
			part++
		}
	}
	return fmt.Sprintf("%s%d", types[slices.IndexFunc(types, num.Type.IsFloat)], part)
}

// shapes has the contexts in which a compiler folds a call, or rewrites a power.
func shapes(row *op.Row) []manifest.Kernel {
	return append(gen.Widths(), slices.DeleteFunc(gen.Contexts(row), func(k manifest.Kernel) bool {
		return k.Label != "const_all" && (k.Label != "const_rhs" || !strings.HasPrefix(row.Name, "pow"))
	})...)
}
