package num

// Beyond is what a float type has past its greatest finite number.
type Beyond uint8

// The ways to end a float type.
const (
	Infinities  Beyond = iota // and NaNs, which take the whole top binade, as in IEEE 754
	OneNaN                    // of either sign, in the last place of the top binade
	UnsignedNaN               // in the place of negative zero
	Nothing
)

// NewFloat describes a float type with a sign, an exponent, a fraction and subnormal numbers.
func NewFloat(name string, expBits, fracBits, bias int, beyond Beyond) Type {
	t := integer(name, 1+expBits+fracBits, false)
	t.float, t.fracBits, t.bias, t.beyond, t.limit = true, fracBits, bias, beyond, t.signBit
	switch beyond {
	case Infinities:
		t.limit -= t.MinNormal()
		t.nan = t.limit | t.MinNormal()>>1
	case OneNaN:
		t.limit--
		t.nan = t.limit
	case UnsignedNaN:
		t.nan = t.limit
	}
	return t
}

func (t Type) padded(bits int) Type {
	t.padding = bits
	return t
}

// Padding is how many of a float type's lowest bits are zero in every number.
func (t Type) Padding() int { return t.padding & 63 }

// IsScale reports whether t holds powers of two alone, with no sign, no zero and no subnormal numbers.
func (t Type) IsScale() bool { return t.signBit == 0 }

// Greatest is the bit pattern of a float type's greatest finite number.
func (t Type) Greatest() uint64 { return t.limit - 1<<t.padding }

// Beyond is what the type has past its greatest finite number.
func (t Type) Beyond() Beyond { return t.beyond }

// FracBits is the number of stored significand bits of a float type.
// The mask, here and in Padding, spares each shift by it a check of its range.
func (t Type) FracBits() int { return t.fracBits & 63 }

// Bias is the exponent bias of a float type.
func (t Type) Bias() int { return t.bias }

// Inf is the bit pattern after that of the greatest finite number: positive infinity, if the type has one.
func (t Type) Inf() uint64 { return t.limit }

// NaN is the bit pattern of the quiet NaN that the references return.
func (t Type) NaN() uint64 { return t.nan }

// One is the bit pattern of 1.0.
func (t Type) One() uint64 { return uint64(t.Bias()) << t.FracBits() }

// MinNormal is the bit pattern of the least positive normal number.
func (t Type) MinNormal() uint64 { return 1 << t.FracBits() }

// Abs clears the sign bit.
func (t Type) Abs(bits uint64) uint64 { return bits &^ t.SignBit() }

// IsNaN reports whether t is a float type and bits is one of its NaNs.
func (t Type) IsNaN(bits uint64) bool {
	if t.beyond == Infinities {
		return t.float && t.Abs(bits) > t.limit
	}
	return t.Abs(bits) == t.limit || bits == t.limit && t.beyond == UnsignedNaN
}

// IsSignalling reports whether t is a float type and bits is a signalling NaN.
func (t Type) IsSignalling(bits uint64) bool { return t.IsNaN(bits) && t.Abs(bits) < t.Abs(t.nan) }

// IsInf reports whether t is a float type and bits is one of its infinities.
func (t Type) IsInf(bits uint64) bool {
	return t.float && t.Abs(bits) == t.limit && t.beyond == Infinities
}

// IsZero reports whether bits is zero, of either sign for a float type.
func (t Type) IsZero(bits uint64) bool {
	return !t.IsScale() && (bits == 0 || t.float && bits == t.signBit && t.beyond != UnsignedNaN)
}

// IsSubnormal reports whether t is a float type and bits is a subnormal number.
func (t Type) IsSubnormal(bits uint64) bool { return t.IsFloat() && t.Abs(bits)-1 < t.MinNormal()-1 }

// IsFinite reports whether bits is neither an infinity nor NaN.
func (t Type) IsFinite(bits uint64) bool { return !t.IsNaN(bits) && !t.IsInf(bits) }

// Same reports whether two bit patterns are equal, or both NaN.
func (t Type) Same(a, b uint64) bool { return a == b || t.IsNaN(a) && t.IsNaN(b) }

// Steps counts the values of a float type from one number to another. The two zeros count as one.
func (t Type) Steps(a, b uint64) float64 {
	x, y := t.Abs(a), t.Abs(b)
	if (a^b)&t.signBit != 0 {
		return float64(x + y)
	}
	return float64(max(x, y) - min(x, y))
}
