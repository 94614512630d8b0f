package lower

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/ptx"
)

// A pair lives in one register as it lies in memory, with its first lane in the low half.

// PairBits returns the untyped type of the register that holds a pair of t.
func PairBits(t num.Type) ptx.Type { return Bits(num.IntegerOf(16*t.Size(), false)) }

// PairType returns the PTX type that is a pair of t, such as f16x2.
func PairType(t num.Type) ptx.Type { return Type(t) + "x2" }

// Unpack returns the lanes of a pair of a 16- or 32-bit type.
func Unpack(b *ptx.Builder, t num.Type, pair ptx.Operand) (first, second ptx.Reg) {
	first, second = b.Reg(Bits(t)), b.Reg(Bits(t))
	b.Do(ptx.Mov, PairBits(t))(ptx.Vector{first, second}, pair)
	return first, second
}

// Pack returns the pair of two values of a 16- or 32-bit type.
func Pack(b *ptx.Builder, t num.Type, first, second ptx.Operand) ptx.Reg {
	return b.Op(ptx.Mov, PairBits(t))(ptx.Vector{first, second})
}
