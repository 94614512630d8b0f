package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/op"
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

// Shape returns what a valid kernel of an op computes.
func (k Kernel) Shape(row *op.Row) op.Shape {
	s := row.Shape(k.Lanes())
	if len(k.Variants) > 0 {
		s.Calls = nil
	}
	for _, v := range k.Variants {
		call := s.Row.Call()
		for j, o := range v {
			if o.IsLiteral() {
				call.Args[j] = op.Literal(row.Args[j], o.Literal)
			} else if o != Loaded {
				call.Args[j] = op.Masked(call.Args[j], o.Mask)
			}
		}
		s.Calls = append(s.Calls, call)
	}
	if then := map[Then]func(*op.Expr) *op.Expr{Widen: op.Widened, Negate: op.Negated}[k.Then]; then != nil {
		for i, call := range s.Calls {
			s.Calls[i] = then(call)
		}
	}
	return s
}
