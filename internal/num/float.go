package num

// FracBits is the number of stored significand bits of a float type.
func (t Type) FracBits() int { return [...]int{10, 23, 52}[t-Half] }

// Bias is the exponent bias of a float type.
func (t Type) Bias() int { return [...]int{15, 127, 1023}[t-Half] }

// Inf is the bit pattern of positive infinity.
func (t Type) Inf() uint64 { return [...]uint64{0x7c00, 0x7f80_0000, 0x7ff0 << 48}[t-Half] }

// NaN is the bit pattern of the quiet NaN that the references return.
func (t Type) NaN() uint64 { return t.Inf() | t.MinNormal()>>1 }

// One is the bit pattern of 1.0.
func (t Type) One() uint64 { return uint64(t.Bias()) << t.FracBits() }

// MinNormal is the bit pattern of the least positive normal number.
func (t Type) MinNormal() uint64 { return 1 << t.FracBits() }

// Abs clears the sign bit.
func (t Type) Abs(bits uint64) uint64 { return bits &^ t.SignBit() }

// IsNaN reports whether t is a float type and bits is one of its NaNs.
func (t Type) IsNaN(bits uint64) bool { return t.IsFloat() && t.Abs(bits) > t.Inf() }

// IsSignalling reports whether t is a float type and bits is a signalling NaN.
func (t Type) IsSignalling(bits uint64) bool { return t.IsNaN(bits) && t.Abs(bits) < t.NaN() }

// IsInf reports whether t is a float type and bits is one of its infinities.
func (t Type) IsInf(bits uint64) bool { return t.IsFloat() && t.Abs(bits) == t.Inf() }

// IsZero reports whether bits is zero, of either sign for a float type.
func (t Type) IsZero(bits uint64) bool { return bits == 0 || t.IsFloat() && bits == t.SignBit() }

// IsSubnormal reports whether t is a float type and bits is a subnormal number.
func (t Type) IsSubnormal(bits uint64) bool { return t.IsFloat() && t.Abs(bits)-1 < t.MinNormal()-1 }
