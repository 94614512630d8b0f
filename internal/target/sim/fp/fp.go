// Package fp is the interpreter's floating point. It shares nothing with the
// references: it takes the host's nearest double, finds on which side of that the
// exact result lies, and steps from there.
package fp

import (
	"math"
	"math/big"
)

// Format is a binary format like those of IEEE 754.
type Format uint8

// The formats.
const (
	Half Format = iota
	BFloat
	Single
	Double
)

var layouts = [...]struct{ width, fraction uint8 }{Half: {16, 10}, BFloat: {16, 7}, Single: {32, 23}, Double: {64, 52}}

// Direction is a rounding direction.
type Direction uint8

// The directions.
const (
	Nearest Direction = iota
	Zero
	Down
	Up
)

// Sign is the format's sign bit.
func (f Format) Sign() uint64 { return 1 << (layouts[f&3].width - 1) }

// LeastNormal is the bit pattern of the least normal number.
func (f Format) LeastNormal() uint64 { return 1 << layouts[f&3].fraction }

// Inf is the bit pattern of positive infinity.
func (f Format) Inf() uint64 { return f.Sign() - f.LeastNormal() }

// IsNaN reports whether a bit pattern is a NaN.
func (f Format) IsNaN(bits uint64) bool { return bits&^f.Sign() > f.Inf() }

// Value returns the number that a bit pattern stands for.
func (f Format) Value(bits uint64) float64 {
	switch f {
	case Single:
		return float64(math.Float32frombits(uint32(bits)))
	case Double:
		return math.Float64frombits(bits)
	case BFloat:
		return float64(math.Float32frombits(uint32(bits << 16)))
	}
	exp, frac := bits>>10&31, bits&1023
	v := float64(frac) * 0x1p-24
	if exp == 31 {
		v = math.Float64frombits(0x7ff<<52 | frac<<42)
	} else if exp > 0 {
		v = math.Float64frombits((exp+1008)<<52 | frac<<42)
	}
	return math.Float64frombits(math.Float64bits(v) | bits>>15<<63)
}

// Quiet returns the quiet double that has the sign and the payload of a NaN of the format.
func (f Format) Quiet(nan uint64) uint64 {
	return nan/f.Sign()<<63 | Double.Inf() | 1<<51 | nan%f.LeastNormal()<<(52-layouts[f].fraction)
}

// Nearest rounds a double to the format. A NaN becomes the one that CUDA's headers name.
func (f Format) Nearest(v float64) uint64 {
	switch {
	case math.IsNaN(v) && f == Double:
		return 0xfff8 << 48
	case math.IsNaN(v):
		return f.Sign() - 1
	case f == Single:
		return uint64(math.Float32bits(float32(v)))
	case f == Double:
		return math.Float64bits(v)
	}
	sign, v := math.Float64bits(v)>>63<<15, math.Abs(v)
	if math.IsInf(v, 0) {
		return sign | f.Inf()
	}
	fraction := int(layouts[f].fraction)
	bias := int(f.Inf() >> (fraction + 1))
	exp := max(int(math.Float64bits(v)>>52)-1023, 1-bias)
	return sign | min(uint64(exp+bias-1)<<fraction+uint64(math.RoundToEven(math.Ldexp(v, fraction-exp))), f.Inf())
}

// Subnormal reports whether a bit pattern is too small to be normal, and not zero.
func (f Format) Subnormal(bits uint64) bool { return bits&^f.Sign()-1 < f.LeastNormal()-1 }

// ULP returns the distance between the format's numbers around a finite value other than zero.
func (f Format) ULP(v float64) float64 {
	return max(math.Ldexp(1, math.Ilogb(v)-int(layouts[f&3].fraction)), f.Value(1))
}

// Flush turns a subnormal number into a zero of the same sign.
func (f Format) Flush(bits uint64) uint64 {
	if f.Subnormal(bits) {
		return bits & f.Sign()
	}
	return bits
}

// Exact is a real number: the nearest double, and the side of that on which it lies.
type Exact struct {
	Near float64
	Side int // -1 below, 0 at, 1 above
}

// Round rounds a real number to the format.
func (f Format) Round(x Exact, d Direction) uint64 {
	if x.Side != 0 && f != Double && x.Near != 0 && math.Float64bits(x.Near)&1 == 0 {
		// An odd last bit stands for all that was lost, so that rounding twice does no harm.
		x.Near = math.Nextafter(x.Near, math.Inf(x.Side))
	}
	bits := f.Nearest(x.Near)
	if d == Nearest {
		return bits
	}
	if rounded := f.Value(bits); rounded != x.Near {
		x.Side = sign(x.Near - rounded)
	}
	outward := 1 // the side on which the magnitude grows
	if bits&f.Sign() != 0 {
		outward = -1
	}
	wanted := [...]int{Zero: -outward, Down: -1, Up: 1}[d]
	if x.Side == wanted {
		return bits + uint64(wanted*outward)
	}
	return bits
}

// Whole rounds to a whole number.
func Whole(v float64, d Direction) float64 {
	switch d {
	case Zero:
		return math.Trunc(v)
	case Down:
		return math.Floor(v)
	case Up:
		return math.Ceil(v)
	}
	return math.RoundToEven(v)
}

// sign is 0 for NaN.
func sign(v float64) int {
	switch {
	case v > 0:
		return 1
	case v < 0:
		return -1
	}
	return 0
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Integer returns a magnitude with a sign.
func Integer(magnitude uint64, negative bool) Exact {
	x := Exact{Near: float64(magnitude)}
	switch {
	case x.Near == 0x1p64 || uint64(x.Near) > magnitude:
		x.Side = -1
	case uint64(x.Near) < magnitude:
		x.Side = 1
	}
	if negative {
		return Exact{-x.Near, -x.Side}
	}
	return x
}

// Add returns a + b. The direction settles the sign of an exact zero.
func Add(a, b float64, d Direction) Exact {
	if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	switch sum := a + b; {
	case sum == 0 && d == Down:
		return Exact{Near: -(-a - b)}
	case !finite(a) || !finite(b):
		return Exact{Near: sum}
	default:
		return Exact{sum, sign(b - (sum - a))} // right for an overflow too
	}
}

// Mul returns a * b.
func Mul(a, b float64) Exact {
	x := Exact{Near: a * b}
	if finite(a) && finite(b) {
		x.Side = excess(a, b, x.Near)
	}
	return x
}

// Div returns a / b.
func Div(a, b float64) Exact {
	x := Exact{Near: a / b}
	if finite(a) && finite(b) && b != 0 {
		x.Side = -sign(x.Near)
		if finite(x.Near) {
			x.Side = -excess(x.Near, b, a) * sign(b)
		}
	}
	return x
}

// Sqrt returns the square root of a.
func Sqrt(a float64) Exact {
	x := Exact{Near: math.Sqrt(a)}
	if finite(x.Near) {
		x.Side = -excess(x.Near, x.Near, a)
	}
	return x
}

// FMA returns a*b + c, for numbers of the format.
func (f Format) FMA(a, b, c float64, d Direction) Exact {
	if f != Double || a == 0 || b == 0 {
		return Add(float64(a*b), c, d) // the product is exact
	}
	x := Exact{Near: math.FMA(a, b, c)}
	if c == 0 { // the product alone has a sign, even where it underflows
		return Mul(a, b)
	}
	if d != Nearest && finite(a) && finite(b) && finite(c) {
		sum := product(a, b)
		sum.Add(sum, big.NewFloat(c))
		if sum.Sign() == 0 {
			return Add(c, -c, d)
		}
		x.Side = sum.Cmp(big.NewFloat(x.Near))
	}
	return x
}

// excess returns the sign of a*b - c.
func excess(a, b, c float64) int {
	if e := math.FMA(a, b, -c); e != 0 || a == 0 || b == 0 || math.Abs(c) > 0x1p-900 {
		return sign(e)
	}
	return product(a, b).Cmp(big.NewFloat(c)) // the difference may be too small for a double
}

// product returns a*b, with room to add any double without rounding.
func product(a, b float64) *big.Float {
	return new(big.Float).SetPrec(3300).Mul(big.NewFloat(a), big.NewFloat(b))
}
