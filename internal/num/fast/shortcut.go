package fast

import "github.com/bitexact/bitexact/internal/num"

// Exact is a function of an operand's bits, for one goroutine. It also reports whether the operand lies outside its
// domain.
type Exact func(operand uint64) (result uint64, open bool)

// Shortcut makes a new fast form of a function by calling that on few operands. It takes time to pay for itself.
type Shortcut func(result num.Type, function func() Exact) Batch

// bySize returns the one of four forms whose elements have a type's size.
func bySize(t num.Type, byte1, bytes2, bytes4, bytes8 Batch) Batch {
	return [...]Batch{1: byte1, 2: bytes2, 4: bytes4, 8: bytes8}[t.Size()]
}
