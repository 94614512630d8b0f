package intrinsics

// The narrow floats of machine learning, and conversions to and from them.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
)

// Each narrow float is its bit pattern. One of fewer than eight bits lies in the low bits of its byte.
type (
	// BF16 is bfloat16: the upper half of a float.
	BF16 uint16
	// TF32 is TensorFloat-32: a float whose lowest 13 bits are zero.
	TF32 uint32
	// E4M3 is the 8-bit float that reaches 448, and has NaN but no infinity.
	E4M3 uint8
	// E5M2 is the 8-bit float that is the upper half of a Half.
	E5M2 uint8
	// E4M3FNUZ is AMD's 8-bit float that reaches 240. It has no infinity, and 0x80 is its NaN, not a zero.
	E4M3FNUZ uint8
	// E5M2FNUZ is AMD's 8-bit float that reaches 57344. It has no infinity, and 0x80 is its NaN, not a zero.
	E5M2FNUZ uint8
	// E2M3 is the 6-bit float that reaches 7.5, and has neither infinity nor NaN.
	E2M3 uint8
	// E3M2 is the 6-bit float that reaches 28, and has neither infinity nor NaN.
	E3M2 uint8
	// E2M1 is the 4-bit float that reaches 6, and has neither infinity nor NaN.
	E2M1 uint8
	// E8M0 is a scale: a power of two from 2^-127 to 2^127, or NaN.
	E8M0 uint8
)

// Narrow is any float that a float32 holds exactly.
type Narrow interface {
	Half | BF16 | TF32 | E4M3 | E5M2 | E4M3FNUZ | E5M2FNUZ | E2M3 | E3M2 | E2M1 | E8M0
}

// RNA rounds to nearest with ties away from zero, as PTX can to TF32. Only conversions take it.
const RNA = Mode(num.TiesAway)

// ToNarrow returns x as a D, rounded once. Infinity, and a result that overflows, give infinity,
// or NaN if D has none, or D's limit if it has neither. NaN gives NaN, or else D's greatest value.
// An E8M0 takes the magnitude of x, and is at least 2^-127.
func ToNarrow[D Narrow, S Number](x S, mode Mode) D {
	return D(conversion{narrowType[D](), typeOf[S](), num.Mode(mode), false}.ref()(op.Args{toBits(x)}))
}

// ToNarrowSat is ToNarrow, except that infinity and overflow give D's finite limit of the same sign.
func ToNarrowSat[D Narrow, S Number](x S, mode Mode) D {
	return D(conversion{narrowType[D](), typeOf[S](), num.Mode(mode), true}.ref()(op.Args{toBits(x)}))
}

// FromNarrow returns the value of x. It is exact, so converting it to any other type rounds only once.
func FromNarrow[S Narrow](x S) float32 {
	t := narrowType[S]()
	return fromBits[float32](softfloat.Convert(num.Float, t, num.RTE, uint64(x)&t.Mask()))
}

func narrowType[T Narrow]() num.Type { return narrowTypes[T(0)] }

var narrowTypes = map[any]num.Type{
	Half(0): num.Half, BF16(0): num.BF16, TF32(0): num.TF32, E4M3(0): num.E4M3, E5M2(0): num.E5M2,
	E4M3FNUZ(0): num.E4M3FNUZ, E5M2FNUZ(0): num.E5M2FNUZ, E2M3(0): num.E2M3, E3M2(0): num.E3M2, E2M1(0): num.E2M1,
	E8M0(0): num.E8M0,
}
