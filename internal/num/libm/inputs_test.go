package libm

import (
	"math"
	"math/rand/v2"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

func bitsOf(t num.Type, x float64) uint64 {
	return softfloat.Convert(t, num.Double, num.RTE, math.Float64bits(x))
}

// specials are the values of which every pair is tried.
func specials(t num.Type) []float64 {
	values := []float64{math.NaN()}
	for _, x := range []float64{0, t.Float64(1), t.Float64(t.One() - 1), t.Float64(t.One() + 1), 0.5, 1, 2, 3, 4, 9, t.Float64(t.Inf() - 1), inf} {
		values = append(values, x, -x)
	}
	return values
}

// edges are where some function has a zero, a pole or an exact value, leaves a type's range or changes method.
func edges(t num.Type) []float64 {
	over, under := float64(t.Bias()+1), float64(t.Bias()+t.FracBits())
	marks := []float64{
		0x1p-72, 0x1p-36, 0x1p-27, 1.0 / 128, 0.25, 0.34, 0.5, 0.75, 1, 1.5, 2, 7, 8, 10, 23, 24, 26, 27, 51, 1000, 1 << 16,
		1e10, 1e22, 1e23, 1 << 52, 1 << 53, 0x1p300, t.Float64(t.MinNormal()),
		math.Pi / 4, math.Pi / 2, math.Pi, 0x1.6ac5b262ca1ffp+849,
		over, over * math.Ln2, over * math.Ln2 / math.Ln10, (over + 1) * math.Ln2, math.Sqrt(over * math.Ln2),
		under, under * math.Ln2, under * math.Ln2 / math.Ln10, math.Sqrt(under * math.Ln2),
		35.04, 171.62437695630272, // gamma overflows
		2.4570247382208006, 2.7476826467274127, 3.14358088834998, // zeros of lgamma, negated
		2.404825557695773, 3.8317059702075125, 0.8935769662791675, 2.197141326031017, 40.05842576462824, // of J0, J1, Y0, Y1, J0
	}
	var values []float64
	for _, x := range marks {
		for step := range uint64(3) {
			if bits := bitsOf(t, x) + step - 1; bits < t.Inf() {
				values = append(values, t.Float64(bits), -t.Float64(bits))
			}
		}
	}
	return values
}

// draw returns a random operand. Most are of a size at which results neither overflow nor are trivial.
func draw(random *rand.Rand, t num.Type, kind rune) float64 {
	sign := float64(1 - 2*random.IntN(2))
	switch kind {
	case 'o':
		return float64(random.IntN(MaxOrder+1) >> random.IntN(6))
	case 'n':
		return sign * float64(random.Int32()>>min(random.IntN(64), 26+random.IntN(4)))
	}
	x := random.Float64()
	switch random.IntN(8) {
	case 0:
		return t.Float64(random.Uint64() & t.Mask())
	case 1: // few bits, for exact results and ties
		x = math.Ldexp(float64(random.IntN(32)), random.IntN(8)-5)
	case 2:
		x = math.Ldexp(1, random.IntN(2*t.Bias()+t.FracBits())-t.Bias()-t.FracBits()+1)
	case 3:
		x = float64(1+random.IntN(4))/2 + math.Ldexp(x-0.5, -random.IntN(t.FracBits()))
	case 4:
		x = math.Ldexp(x, -random.IntN(80))
	default:
		x = math.Ldexp(x, random.IntN(11))
	}
	return t.Float64(bitsOf(t, sign*x))
}

// drawn returns seeded operands for a function.
func (f function) drawn(t num.Type, seed uint64, count int) [][]float64 {
	random := rand.New(rand.NewPCG(seed, uint64(t.Bits())))
	all := make([][]float64, count)
	for i := range all {
		for _, kind := range f.operands {
			all[i] = append(all[i], draw(random, t, kind))
		}
	}
	return all
}

// hard returns the edges for a function of one operand, and for another, every pair of special values.
func (f function) hard(t num.Type) [][]float64 {
	var all [][]float64
	if f.operands == "x" {
		for _, x := range append(specials(t), edges(t)...) {
			all = append(all, []float64{x})
		}
		return all
	}
	choices := map[byte][]float64{
		'x': specials(t),
		'n': {0, 1, -1, 2, -2, 3, -3, 34, 35, math.MaxInt32, math.MinInt32},
		'o': {-1, 0, 1, 2, 3, 128},
	}
	for _, x := range choices[f.operands[0]] {
		for _, y := range choices[f.operands[1]] {
			all = append(all, []float64{x, y, y, 0}[:len(f.operands)])
		}
	}
	return all
}
