// Package operators is the suite of C's integer operators, of OpenCL's functions on conditions,
// lanes and bit fields, and of PTX's instructions on wide integers and masks.
package operators

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Build generates the suite.
func Build() gen.Bundle { return gen.Suite(catalog.Family("operators"), group, shapes) }

var shuffle = regexp.MustCompile(`^shuffle2?_(?:(?:from|to)(\d))?`)

// group keeps the shuffles apart, which are slow to compile.
func group(row *op.Row) string {
	if shuffle.MatchString(row.Name) {
		return "shuffle_" + row.Args[0].String()
	}
	return row.Args[0].String()
}

// contexts lists the compile contexts of each operation: those in which a compiler has other code for it.
var contexts = map[string]string{
	"div rem":                             "const_lhs const_rhs const_all masked",
	"mul shl shr":                         "const_rhs const_all masked",
	"eq ne lt le gt ge mul_wide mad_wide": "const_rhs",
	"shl_clamp shr_clamp szext_clamp szext_wrap bmsk_clamp bmsk_wrap": "const_rhs const_all",
	"bitfield_extract_signed bitfield_extract_unsigned":               "const_rhs const_all",
	"bitfield_insert bit_reverse":                                     "const_all",
}

func shapes(row *op.Row) []manifest.Kernel {
	if name := shuffle.FindStringSubmatch(row.Name); name != nil {
		part, _ := strconv.Atoi(name[1]) // which is 0 if the source and the result are alike
		return slices.DeleteFunc(gen.Widths(), func(k manifest.Kernel) bool {
			return k.Lanes() <= max(part, 1) || k.Lanes() == 3
		})
	}
	kernels, operation := gen.Widths(), row.Key.Function
	for operations, labels := range contexts {
		if slices.Contains(strings.Fields(operations), operation) {
			kernels = append(kernels, slices.DeleteFunc(gen.Contexts(row),
				func(k manifest.Kernel) bool { return !slices.Contains(strings.Fields(labels), k.Label) })...)
		}
	}
	if t := row.Args[0]; (operation == "div" || operation == "rem") && t.Bits() >= 32 {
		kernels = append(kernels, fitsAFloat(t))
	}
	return kernels
}

// fitsAFloat returns the kernel whose operands are known to have about as many bits as a float holds,
// or to fit half of a long. There a compiler divides by a shorter method.
func fitsAFloat(t num.Type) manifest.Kernel {
	k := manifest.Kernel{Label: "short_operands"}
	for _, bits := range []int{22, 23, 24, 25, 31, 32} {
		if operand := (manifest.Operand{Mask: 1<<bits - 1}); bits < t.Bits()-1 {
			k.Variants = append(k.Variants, manifest.Variant{operand, operand})
		}
	}
	return k
}
