package op

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
)

// Key identifies an op of the catalog. Its name is printed from the fields that are set, in their order.
type Key struct {
	Function string
	// Variant is a width or an address space, which leaves the function the same.
	Variant string
	// To is the type that a conversion gives.
	To num.Type
	// Flushes, Saturates and ReLU are PTX's .ftz, .sat and .relu, and their like elsewhere.
	Flushes, Saturates, ReLU bool
	// NamesMode means that the op rounds in Mode whatever the default is.
	NamesMode bool
	Mode      num.Mode
	// Type is that of the operands, or of the one that chooses among overloads.
	Type num.Type
}

// In returns the key of the op that names a rounding mode.
func (k Key) In(mode num.Mode) Key {
	k.NamesMode, k.Mode = true, mode
	return k
}

// Plain reports whether the key has no more than a function, types and a rounding mode.
func (k Key) Plain() bool { return k.Variant == "" && !k.Flushes && !k.Saturates && !k.ReLU }

// Stem returns what the op shares with its like on other types, in other modes and in other variants.
func (k Key) Stem() Key {
	return Key{Function: k.Function, Flushes: k.Flushes, Saturates: k.Saturates, ReLU: k.ReLU}
}

// String returns the op's name, such as convert_int_sat_rtz_float.
func (k Key) String() string {
	words := []string{
		k.Function, k.Variant, k.To.String(), when(k.Flushes, "ftz"), when(k.Saturates, "sat"), when(k.ReLU, "relu"),
		when(k.NamesMode, k.Mode.String()), k.Type.String(),
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "_")
}

func when(present bool, word string) string {
	if present {
		return word
	}
	return ""
}
