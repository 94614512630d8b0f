package spir

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// domain is the values that a parameter may be given. Two correct builds of a
// kernel must agree only where OpenCL C defines its result.
type domain struct {
	// Floats lie strictly between low and high. They are finite, and no closer to
	// zero than 2^minExponent, so that no device may flush them.
	low, high   float64
	minExponent int
	whole       bool // floats are whole numbers
	// bits narrows integers to so many bits, by their signedness, unless it is zero.
	bits int
	// side keeps values to the lower (-1) or the upper (1) half of their range.
	side int
}

var (
	usual     = domain{low: -0x1p24, high: 0x1p24, minExponent: -10}
	anyLarge  = domain{low: -0x1p66, high: 0x1p66, minExponent: -10}
	nearUnity = domain{low: -1, high: 1, minExponent: -3}
	// smallWhole makes sums of products exact, whether or not they are fused.
	smallWhole = domain{low: 0, high: 16, whole: true}
)

var (
	callsClamp      = calls(`clamp`)
	callsSmoothstep = calls(`smoothstep`)
	callsMix        = calls(`mix`)
	callsProducts   = calls(`dot|cross`)
	calls24         = calls(`mul24|mad24`)
	callsAtomics    = calls(`atom(?:ic)?_\w+`)
	callsHalfTrig   = calls(`half_(?:sin|cos|tan)`)
	callsImages     = calls(`(?:read|write)_image\w+`)
	conversion      = regexp.MustCompile(`\bconvert_u?(?:char|short|int|long)\d*(_sat)?`)
	integerName     = regexp.MustCompile(`(?:\b|_)(unsigned\s+|u)?(char|short|int|long)\d*(?:\b|_)`)
)

// domainOf returns the domain of a kernel's parameter. Khronos's kernels take a
// built-in's operands as their first parameters, in its order.
func (s source) domainOf(position int, integerBuffers bool) domain {
	d := usual
	switch {
	case s.has(callsClamp): // undefined if minval > maxval
		d.side = map[int]int{1: -1, 2: 1}[position]
	case s.has(callsSmoothstep): // undefined if edge0 >= edge1
		d = nearUnity
		d.side = map[int]int{0: -1, 1: 1}[position]
	case s.has(callsMix): // undefined unless 0 <= a <= 1
		d = nearUnity
		d.side = map[int]int{2: 1}[position]
	case s.has(callsProducts): // their error bounds grow with the operands
		d = nearUnity
	case s.has(calls24): // implementation-defined beyond 24 bits
		d.bits = 24
	case s.has(callsAtomics): // the kernels add up signed values
		d.bits = 20
	case s.has(callsHalfTrig):
		d.low, d.high = -0x1p16, 0x1p16
	case s.has(callsImages):
		d = smallWhole
	case integerBuffers || s.has(conversion):
		d = s.convertible()
	}
	return d
}

// convertible returns the floats that a kernel may turn into integers. Out of range,
// only a _sat conversion has a defined result. Any other gets floats that every
// integer type in the source can hold, however they are rounded.
func (s source) convertible() domain {
	d := anyLarge
	conversions := conversion.FindAllStringSubmatch(string(s), -1)
	if conversions != nil && !slices.ContainsFunc(conversions, func(match []string) bool { return match[1] == "" }) {
		return d
	}
	for _, match := range integerName.FindAllStringSubmatch(string(s), -1) {
		named, _ := parseVector(match[2])
		t := num.IntegerOf(named.element.Bits(), match[1] == "")
		d.low, d.high = max(d.low, float64(int64(t.Extend(t.Min())))), min(d.high, float64(t.Max()))
	}
	return d
}

func (d domain) draw(t num.Type, r *rand.Rand) uint64 {
	if t.IsFloat() {
		return d.drawFloat(t, r)
	}
	return d.drawInteger(t, r)
}

func (d domain) drawFloat(t num.Type, r *rand.Rand) uint64 {
	top := min(math.Ilogb(max(-d.low, d.high)), t.Bias())
	for {
		exponent := d.minExponent + r.IntN(top-d.minExponent+1)
		// Short significands make ties and whole numbers.
		cleared := r.IntN(2) * r.IntN(t.FracBits()+1)
		if d.whole {
			cleared = t.FracBits() - exponent
		}
		fraction := r.Uint64() % t.MinNormal() >> cleared << cleared
		bits := r.Uint64()&t.SignBit() | uint64(exponent+t.Bias())<<t.FracBits() | fraction
		if v := t.Float64(bits); d.low < v && v < d.high && v*float64(d.side) >= 0 {
			return bits
		}
	}
}

func (d domain) drawInteger(t num.Type, r *rand.Rand) uint64 {
	width := t.Bits()
	if d.bits != 0 {
		width = min(width, d.bits)
	}
	mask, half := ^uint64(0)>>(64-width), uint64(1)<<(width-1)
	// rank counts from the least value.
	rank := r.Uint64()
	switch r.IntN(4) {
	case 0: // beside either end, or the middle
		rank = rank&half + uint64(r.IntN(5)-2)
	case 1: // at any distance from them
		rank = r.Uint64()&half + uint64(int64(rank)>>(64-width+r.IntN(width)))
	}
	rank &= mask
	switch d.side {
	case -1:
		rank &^= half
	case 1:
		rank |= half
	}
	if t.Signed() {
		rank -= half
	}
	return rank & t.Mask()
}
