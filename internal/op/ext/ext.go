// Package ext names the optional features of a device, with one name across targets.
package ext

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// Name is an extension's name.
type Name string

// The extensions.
const (
	FP64                 Name = "fp64"
	FP16                 Name = "fp16"
	BF16                 Name = "bf16"
	Int64                Name = "int64"
	Int64Atomics         Name = "int64_atomics"          // add, sub, xchg, inc, dec, cmpxchg
	Int64ExtendedAtomics Name = "int64_extended_atomics" // min, max, and, or, xor
	Images               Name = "images"
	SPIR                 Name = "spir"
	Addr32               Name = "addr32" // PTX modules with 32-bit addresses
)

// All lists every extension.
var All = []Name{FP64, FP16, BF16, Int64, Int64Atomics, Int64ExtendedAtomics, Images, SPIR, Addr32}

// ForTypes returns the extensions that computing with the given types needs, sorted.
func ForTypes(types ...num.Type) []Name {
	var names []Name
	for _, t := range types {
		switch t {
		case num.Double:
			names = append(names, FP64)
		case num.Half:
			names = append(names, FP16)
		case num.BF16:
			names = append(names, BF16)
		case num.Long, num.ULong:
			names = append(names, Int64)
		}
	}
	return Union(names)
}

// Union returns the names in any of the lists, sorted, each once.
func Union(lists ...[]Name) []Name {
	names := slices.Concat(lists...)
	slices.Sort(names)
	return slices.Compact(names)
}
