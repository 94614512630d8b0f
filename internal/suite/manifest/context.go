package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
)

// Variant says where each of an op's operands comes from. Its text is the
// operands with spaces between: "x" is the loaded value, "x&0xff" the loaded
// value under a mask, and "0x42000000" a literal's bits.
type Variant []Operand

// Operand is the value loaded&Mask | Literal. At most one of the two is not zero.
type Operand struct {
	Mask, Literal uint64
}

// Loaded is the operand that is used as it was loaded.
var Loaded = Operand{Mask: ^uint64(0)}

// IsLiteral reports whether the operand ignores the loaded value.
func (o Operand) IsLiteral() bool { return o.Mask == 0 }

// Of returns the operand's value, given the loaded one.
func (o Operand) Of(loaded uint64) uint64 { return loaded&o.Mask | o.Literal }

// MarshalText writes the variant.
func (v Variant) MarshalText() ([]byte, error) {
	words := make([]string, len(v))
	for i, o := range v {
		switch {
		case o == Loaded:
			words[i] = "x"
		case o.IsLiteral():
			words[i] = fmt.Sprintf("%#x", o.Literal)
		default:
			words[i] = fmt.Sprintf("x&%#x", o.Mask)
		}
	}
	return []byte(strings.Join(words, " ")), nil
}

// UnmarshalText reads a variant.
func (v *Variant) UnmarshalText(text []byte) error {
	*v = nil
	for word := range strings.FieldsSeq(strings.ToLower(string(text))) {
		hex, masked := strings.CutPrefix(word, "x&")
		digits, prefixed := strings.CutPrefix(hex, "0x")
		bits, err := strconv.ParseUint(digits, 16, 64)
		switch {
		case word == "x":
			*v = append(*v, Loaded)
		case !prefixed || err != nil:
			return fmt.Errorf("variants: %q is none of x, x&0x<mask> and 0x<bits>", word)
		case masked:
			*v = append(*v, Operand{Mask: bits})
		default:
			*v = append(*v, Operand{Literal: bits})
		}
	}
	return nil
}

// Then is a further operation on an op's result. Each one can be undone, so the
// op's own result can still be judged.
type Then string

// The further operations.
const (
	Widen  Then = "widen"  // an integer to twice its width, or to 32 bits, by its signedness
	Negate Then = "negate" // an integer in two's complement, or a float
)

// Type returns the type that is stored, given the type of the op's result.
func (t Then) Type(result num.Type) num.Type {
	if t == Widen {
		return num.IntegerOf(max(32, 2*result.Bits()), result.Signed())
	}
	return result
}

// Apply returns what is stored for an op's result.
func (t Then) Apply(result num.Type, bits uint64) uint64 {
	switch {
	case t == Widen:
		return result.Extend(bits) & t.Type(result).Mask()
	case t == Negate && result.IsFloat():
		return bits ^ result.SignBit()
	case t == Negate:
		return -bits & result.Mask()
	}
	return bits
}

// Undo returns the op's result behind a stored value, and whether there is one.
func (t Then) Undo(result num.Type, stored uint64) (uint64, bool) {
	if t == Widen {
		bits := stored & result.Mask()
		return bits, t.Apply(result, bits) == stored
	}
	return t.Apply(result, stored), true
}
