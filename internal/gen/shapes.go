package gen

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Scalar is the kernel in which each thread computes one element.
var Scalar = manifest.Kernel{Label: "scalar"}

// Pair is the kernel of a packed pair, and of OpenCL's vectors of two.
var Pair = manifest.Kernel{Label: "v2", Width: 2}

// Widths returns the scalar kernel, and one for each of OpenCL's vector widths.
func Widths() []manifest.Kernel {
	kernels := []manifest.Kernel{Scalar}
	for _, width := range []int{2, 3, 4, 8, 16} {
		kernels = append(kernels, manifest.Kernel{Label: fmt.Sprintf("v%d", width), Width: width})
	}
	return kernels
}

// WidthsAndContexts returns every width, then every compile context that suits the op.
func WidthsAndContexts(row *op.Row) []manifest.Kernel { return append(Widths(), Contexts(row)...) }

// Contexts returns the scalar kernels that show a compiler something about the
// operands or the result, and so lead it down another path.
func Contexts(row *op.Row) []manifest.Kernel {
	plan := row.InputSpec().Plan()
	var kernels []manifest.Kernel
	for i, label := range map[int][]string{2: {"const_lhs", "const_rhs"},
		3: {"const_lhs", "const_mid", "const_rhs"}}[len(row.Args)] {
		k := manifest.Kernel{Label: label}
		for _, literal := range plan.Literals[i] {
			v := loaded(row)
			v[i] = manifest.Operand{Literal: literal & row.Args[i].Mask()}
			k.Variants = append(k.Variants, v)
		}
		kernels = append(kernels, k)
	}
	kernels = append(kernels, Folded(row))
	if !slices.ContainsFunc(row.Args, num.Type.IsFloat) {
		kernels = append(kernels, manifest.Kernel{Label: "masked", Variants: masked(row)})
	}
	if row.Further != nil {
		return kernels
	}
	then := manifest.Widen
	if row.Result.IsFloat() || row.Result.Size() == 8 {
		then = manifest.Negate
	}
	return append(kernels, manifest.Kernel{Label: "chained", Then: then})
}

func loaded(row *op.Row) manifest.Variant {
	return slices.Repeat(manifest.Variant{manifest.Loaded}, len(row.Args))
}

// foldedCalls is how many calls on literals alone an op with several operands gets.
const foldedCalls = 48

// Folded returns the kernel of calls on literals alone. Every dialect specifies their
// results, so no compiler may take one as licence to drop the kernel.
func Folded(row *op.Row) manifest.Kernel {
	return FoldedWhere(row, func(x op.Args) bool { return AlwaysSpecified(row, x) })
}

// AlwaysSpecified reports whether each of Dialects promises something of an op's results for some operands.
func AlwaysSpecified(row *op.Row, x op.Args) bool {
	return !slices.ContainsFunc(Dialects, func(d dialect.Dialect) bool { return !row.Specified(d, x) })
}

// FoldedWhere returns the kernel of calls on literals that belong to a set. It tries the given calls first.
func FoldedWhere(row *op.Row, wanted op.Domain, first ...op.Args) manifest.Kernel {
	plan := row.InputSpec().Plan()
	var calls []inputs.Args
	for _, a := range plan.Literals[0] {
		calls = append(calls, inputs.Args{a})
	}
	if len(row.Args) > 1 {
		calls = nil
		r := inputs.NewRand(0)
		for i := range 4 * foldedCalls {
			call := make(op.Args, len(row.Args))
			if i%3 == 2 {
				plan.Draws[len(plan.Draws)-1-i/3%len(plan.Draws)](r, call)
			} else {
				for j := range row.Args {
					call[j] = r.Pick([2][]uint64{plan.Literals[j], plan.Edges[j]}[i%3]...)
				}
			}
			calls = append(calls, call)
		}
	}
	var variants []manifest.Variant
	for _, call := range slices.Concat(first, calls) {
		if plan.Confine != nil {
			plan.Confine(call)
		}
		args := make(op.Args, len(row.Args))
		v := make(manifest.Variant, len(row.Args))
		for j, t := range row.Args {
			args[j] = call[j] & t.Mask()
			v[j].Literal = args[j]
		}
		repeated := slices.ContainsFunc(variants, func(other manifest.Variant) bool { return slices.Equal(v, other) })
		if wanted(args) && !repeated && len(variants) < foldedCalls {
			variants = append(variants, v)
		}
	}
	return manifest.Kernel{Label: "const_all", Variants: variants}
}

// masked lists calls whose operands are known not to be negative, to fit in half
// or three quarters of the type, or to be small, and one whose low half is clear.
func masked(row *op.Row) []manifest.Variant {
	var variants []manifest.Variant
	for _, mask := range []func(t num.Type) uint64{
		func(t num.Type) uint64 { return t.Mask() >> 1 },
		func(t num.Type) uint64 { return t.Mask() >> (t.Bits() / 4) },
		func(t num.Type) uint64 { return t.Mask() >> (t.Bits() / 2) },
		func(t num.Type) uint64 { return t.Mask() &^ (t.Mask() >> (t.Bits() / 2)) },
		func(t num.Type) uint64 { return uint64(2*t.Bits() - 1) },
	} {
		v := make(manifest.Variant, len(row.Args))
		for j, t := range row.Args {
			v[j].Mask = mask(t)
		}
		if !slices.ContainsFunc(variants, func(other manifest.Variant) bool { return slices.Equal(v, other) }) {
			variants = append(variants, v)
		}
	}
	return variants
}
