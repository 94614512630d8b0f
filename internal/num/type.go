// Package num describes the scalar types and the rounding modes, moves bit patterns
// to and from text and memory, and measures errors.
package num

import (
	"fmt"
	"math/bits"
	"slices"
)

// Type is a scalar type. Two are equal only if they are the same type.
type Type struct{ *format }

// format describes a type. A value lies in the low bits of its bytes.
type format struct {
	name           string
	size           int
	mask, signBit  uint64
	signed, float  bool
	fracBits, bias int
	padding        int
	beyond         Beyond
	limit, nan     uint64
}

func integer(name string, width int, signed bool) Type {
	return Type{
		&format{name: name, size: (width + 7) / 8, mask: 1<<width - 1, signBit: 1 << (width - 1), signed: signed},
	}
}

// The scalar types, named as in OpenCL C where it has them.
var (
	Char   = integer("char", 8, true)
	UChar  = integer("uchar", 8, false)
	Short  = integer("short", 16, true)
	UShort = integer("ushort", 16, false)
	Int    = integer("int", 32, true)
	UInt   = integer("uint", 32, false)
	Long   = integer("long", 64, true)
	ULong  = integer("ulong", 64, false)
	Half   = NewFloat("half", 5, 10, 15, Infinities)
	Float  = NewFloat("float", 8, 23, 127, Infinities)
	Double = NewFloat("double", 11, 52, 1023, Infinities)
)

// The narrow floats of machine learning, beside Half.
var (
	BF16     = NewFloat("bf16", 8, 7, 127, Infinities)
	TF32     = NewFloat("tf32", 8, 23, 127, Infinities).padded(13)
	E4M3     = NewFloat("e4m3", 4, 3, 7, OneNaN)
	E5M2     = NewFloat("e5m2", 5, 2, 15, Infinities)
	E4M3FNUZ = NewFloat("e4m3fnuz", 4, 3, 8, UnsignedNaN)
	E5M2FNUZ = NewFloat("e5m2fnuz", 5, 2, 16, UnsignedNaN)
	E2M3     = NewFloat("e2m3", 2, 3, 1, Nothing)
	E3M2     = NewFloat("e3m2", 3, 2, 3, Nothing)
	E2M1     = NewFloat("e2m1", 2, 1, 1, Nothing)
	E8M0     = Type{
		&format{name: "e8m0", size: 1, mask: 0xff, float: true, bias: 127, beyond: OneNaN, limit: 0xff, nan: 0xff},
	}
)

var (
	// Integers lists the eight integer types. Each signed one precedes the unsigned one of its width.
	Integers = []Type{Char, UChar, Short, UShort, Int, UInt, Long, ULong}
	// Types lists the eleven types of OpenCL C.
	Types = append(slices.Clone(Integers), Half, Float, Double)

	// Narrow lists the floats that OpenCL C does not have.
	Narrow = []Type{BF16, TF32, E4M3, E5M2, E4M3FNUZ, E5M2FNUZ, E2M3, E3M2, E2M1, E8M0}

	named = slices.Concat(Types, Narrow)
)

// IntegerOf returns the integer type of 8, 16, 32 or 64 bits.
func IntegerOf(width int, signed bool) Type {
	i := 2 * bits.TrailingZeros(uint(width/8))
	if signed {
		return Integers[i]
	}
	return Integers[i+1]
}

func (t Type) String() string {
	if t.format == nil {
		return ""
	}
	return t.name
}

// MarshalText writes the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a type's name.
func (t *Type) UnmarshalText(text []byte) error {
	i := slices.IndexFunc(named, func(t Type) bool { return t.name == string(text) })
	if i < 0 {
		return fmt.Errorf("%q is not a type; the types are %v", text, named)
	}
	*t = named[i]
	return nil
}

// GobEncode is MarshalText.
func (t Type) GobEncode() ([]byte, error) { return t.MarshalText() }

// GobDecode is UnmarshalText.
func (t *Type) GobDecode(text []byte) error { return t.UnmarshalText(text) }

// Size is the type's size in bytes.
func (t Type) Size() int { return t.size }

// Bits is the type's width.
func (t Type) Bits() int { return bits.Len64(t.mask) }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t.float }

// Signed reports whether t is a signed integer type.
func (t Type) Signed() bool { return t.signed }

// Unsigned returns the unsigned integer type of t's size.
func (t Type) Unsigned() Type { return IntegerOf(8*t.size, false) }

// Mask has every bit of the type set.
func (t Type) Mask() uint64 { return t.mask }

// SignBit has only the type's top bit set, or none if the type is a scale.
func (t Type) SignBit() uint64 { return t.signBit }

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
	return (bits&t.mask ^ t.Min()) - t.Min()
}
