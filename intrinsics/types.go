package intrinsics

import (
	"math"
	"unsafe"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// Integer is any of the eight integer types.
type Integer interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

// Float is float or double.
type Float interface{ float32 | float64 }

// Half is the bit pattern of an IEEE 754 binary16 number.
type Half uint16

// AnyFloat is half, bfloat16, float or double.
type AnyFloat interface{ Half | BF16 | Float }

// Number is any of the eleven scalar types of OpenCL C, or bfloat16.
type Number interface{ Integer | AnyFloat }

// Mode is a rounding direction.
type Mode uint8

// The rounding modes, named as in OpenCL C. CUDA calls them rn, rz, ru and rd.
const (
	RTE = Mode(num.RTE) // to nearest, ties to even
	RTZ = Mode(num.RTZ) // toward zero
	RTP = Mode(num.RTP) // toward positive infinity
	RTN = Mode(num.RTN) // toward negative infinity
)

// String returns rte, rtz, rtp or rtn.
func (m Mode) String() string { return num.Mode(m).String() }

func width[T Number]() int { return 8 * int(unsafe.Sizeof(T(0))) }

func signed[T Integer]() bool { return ^T(0) < 0 }

// unsigned returns an integer's bit pattern.
func unsigned[T Integer](x T) uint64 { return uint64(x) & (math.MaxUint64 >> (64 - width[T]())) }

// limit returns the type's least value if low is set, and its greatest otherwise.
func limit[T Integer](low bool) T {
	var least T
	if signed[T]() {
		least = 1 << (width[T]() - 1)
	}
	if low {
		return least
	}
	return ^least
}

// isFloat reports whether T is float32 or float64. Like width, it is a constant in each instance of a function.
func isFloat[T Number]() bool { return T(1)/2 != 0 }

func typeOf[T Number]() num.Type {
	if T(1)/2 != 0 { // as in isFloat, whose call would keep this from being inlined
		return wideFloats[unsafe.Sizeof(T(0))/8]
	}
	return integerBacked(T(0))
}

var wideFloats = [2]num.Type{num.Float, num.Double}

func integerBacked[T Number](zero T) num.Type {
	switch any(zero).(type) {
	case Half:
		return num.Half
	case BF16:
		return num.BF16
	}
	return num.IntegerOf(width[T](), T(0)-1 < 0)
}

func toBits[T Number](x T) uint64 {
	switch {
	case isFloat[T]() && width[T]() == 32:
		return uint64(math.Float32bits(float32(x)))
	case isFloat[T]():
		return math.Float64bits(float64(x))
	}
	return uint64(x) & (math.MaxUint64 >> (64 - width[T]()))
}

func fromBits[T Number](bits uint64) T {
	switch {
	case isFloat[T]() && width[T]() == 32:
		return T(math.Float32frombits(uint32(bits)))
	case isFloat[T]():
		return T(math.Float64frombits(bits))
	}
	return T(bits)
}

func allBits[T Number](values []T) op.Args {
	x := make(op.Args, len(values))
	for i, value := range values {
		x[i] = toBits(value)
	}
	return x
}
