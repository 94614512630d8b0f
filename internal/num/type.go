// Package num names the eleven scalar types and the four rounding modes, and
// moves their bit patterns to and from text and memory. It does no arithmetic.
package num

import (
	"fmt"
	"slices"
)

// Type is a scalar type, named as in OpenCL C.
type Type uint8

// The scalar types. Each signed integer type precedes its unsigned twin.
const (
	Char Type = iota
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	Half
	Float
	Double
)

var (
	// Integers lists the eight integer types.
	Integers = []Type{Char, UChar, Short, UShort, Int, UInt, Long, ULong}
	// Types lists all eleven types.
	Types = []Type{Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double}

	typeNames = []string{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}
	typeSizes = [...]int{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8}
)

// IntegerOf returns the integer type of 8, 16, 32 or 64 bits.
func IntegerOf(bits int, signed bool) Type {
	t := Type(slices.Index(typeSizes[:], bits/8))
	if signed {
		return t
	}
	return t + 1
}

func (t Type) String() string { return typeNames[t] }

// MarshalText writes the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a type's name.
func (t *Type) UnmarshalText(text []byte) error {
	i := slices.Index(typeNames, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not a type; the types are %v", text, typeNames)
	}
	*t = Type(i)
	return nil
}

// Size is the type's size in bytes.
func (t Type) Size() int { return typeSizes[t] }

// Bits is the type's size in bits.
func (t Type) Bits() int { return 8 * typeSizes[t] }

// IsFloat reports whether t is half, float or double.
func (t Type) IsFloat() bool { return t >= Half }

// Signed reports whether t is a signed integer type.
func (t Type) Signed() bool { return t < Half && t%2 == 0 }

// Unsigned returns the unsigned integer type that is as wide as t.
func (t Type) Unsigned() Type { return IntegerOf(t.Bits(), false) }

// Mask has every bit of the type set.
func (t Type) Mask() uint64 { return ^uint64(0) >> (64 - t.Bits()) }

// SignBit has only the type's top bit set.
func (t Type) SignBit() uint64 { return 1 << (t.Bits() - 1) }

// Min is the bit pattern of an integer type's least value.
func (t Type) Min() uint64 {
	if t.Signed() {
		return t.SignBit()
	}
	return 0
}

// Max is the bit pattern of an integer type's greatest value.
func (t Type) Max() uint64 { return t.Mask() ^ t.Min() }

// Extend widens an integer's bit pattern to 64 bits by the type's signedness.
func (t Type) Extend(bits uint64) uint64 {
	if t.Signed() {
		shift := 64 - t.Bits()
		return uint64(int64(bits<<shift) >> shift)
	}
	return bits & t.Mask()
}

// Mode is an IEEE 754 rounding direction, named as in OpenCL C.
type Mode uint8

// The rounding modes.
const (
	RTE Mode = iota // to nearest, ties to even
	RTZ             // toward zero
	RTP             // toward positive infinity
	RTN             // toward negative infinity

	// No op rounds in these two. They differ exactly where a result is a tie.
	TiesAway
	TiesToZero
)

// Modes lists the four rounding modes.
var Modes = []Mode{RTE, RTZ, RTP, RTN}

func (m Mode) String() string { return [...]string{"rte", "rtz", "rtp", "rtn"}[m] }
