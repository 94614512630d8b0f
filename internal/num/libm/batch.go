package libm

import (
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/bitexact/bitexact/internal/num"
	host "github.com/bitexact/bitexact/internal/num/fast"
)

// Estimate returns the form of a function for long sweeps, by its name in OpenCL C, or nil if it has none.
// Each is a table and a short series, good to 2^-42 for float and to 2^-70 for double.
func Estimate(name string, t num.Type) host.Estimate {
	return map[string]host.Estimate{
		"exp float": expFloats, "log float": logFloats, "sin float": sinFloats, "cos float": cosFloats,
		"exp double": expDoubles,
	}[name+" "+t.String()]
}

var unsure = float32(math.NaN())

const (
	floatInf, floatNaN, floatOne    = 0x7f800000, 0x7fc00000, 0x3f800000
	doubleInf, doubleNaN, doubleOne = 0x7ff << 52, 0xfff << 51, 0x3ff << 52
	// toWhole, added to a number, leaves the nearest whole number in the low bits of the sum.
	toWhole = 0x1.8p52
)

// split rounds a number in the normal range of float, and returns the bits that were cut off as a part of the last
// place.
func split(v float64) (want uint32, rest float32) {
	return math.Float32bits(float32(v)), float32(int32(math.Float64bits(v)<<3)) * 0x1p-32
}

// powers holds 2^(j/256).
var powers = sync.OnceValue(func() (table *[256][2]float64) {
	table = new([256][2]float64)
	for j, c := 0, fastCalc(); j < len(table); j++ {
		power := c.exp(c.ln2.mul(number(float64(j) / 256))).at(0)
		table[j] = [2]float64{power.hi, power.lo}
	}
	return table
})

func expFloats(out []byte, rest []float32, operand []byte) {
	want, table := num.View[uint32](out)[:len(rest)], powers()
	for i, a := range num.View[uint32](operand)[:len(rest)] {
		switch size, x := a&^(1<<31), float64(math.Float32frombits(a)); {
		case size-1 < floatOne-48<<23:
			want[i], rest[i] = floatOne, 0
		case size != 0 && -87 < x && x < 88:
			// e^x = 2^(k/256) * e^r
			z := float64(x * (256 * math.Log2E))
			k := math.Float64bits(z + toWhole)
			r := float64((z - (z + toWhole - toWhole)) * (math.Ln2 / 256))
			power := math.Float64frombits(math.Float64bits(table[k%256][0]) + k>>8<<52)
			want[i], rest[i] = split(power * (1 + r + float64(float64(r*r)*(0.5+float64(r*(1.0/6))))))
		case x > 89:
			want[i], rest[i] = floatInf, 0
		case x < -120:
			want[i], rest[i] = 0, 0
		case size > floatInf:
			want[i], rest[i] = floatNaN, 0
		default:
			rest[i] = unsure
		}
	}
}

func expDoubles(out []byte, rest []float32, operand []byte) {
	want, table, step := num.View[uint64](out)[:len(rest)], powers(), fastCalc().ln2.scale(-8)
	for i, a := range num.View[uint64](operand)[:len(rest)] {
		switch size, x := a&^(1<<63), math.Float64frombits(a); {
		case size-1 < doubleOne-80<<52:
			want[i], rest[i] = doubleOne, 0
		case size != 0 && -708 < x && x < 709.78:
			// e^x = 2^(k/256) * (1 + r + tail)
			sum := float64(x*(256*math.Log2E)) + toWhole
			k, whole := math.Float64bits(sum), sum-toWhole
			r, tail := twoSum(math.FMA(-whole, step.hi, x), float64(-whole*step.lo))
			square := float64(r * r)
			tail += float64(square *
				(0.5 + float64(r*(1.0/6)) + float64(square*(1.0/24+float64(r*(1.0/120))+float64(square*(1.0/720))))))
			power := &table[k%256]
			product := float64(power[0] * r)
			v := join(power[0], product, 0, 0)
			v = join(v.hi, v.lo+math.FMA(power[0], r, -product)+(float64(power[0]*tail)+float64(power[1]*(1+r))), 0, 0)
			// A value just below a power of two has the finer last place.
			hi := math.Float64bits(v.hi)
			exp := int((hi-math.Float64bits(v.lo+0)>>63)>>52) - 1023
			want[i], rest[i] = hi+k>>8<<52, float32(v.lo*pow2(52-exp))
		case x > 710:
			want[i], rest[i] = doubleInf, 0
		case x < -760:
			want[i], rest[i] = 0, 0
		case size > doubleInf:
			want[i], rest[i] = doubleNaN, 0
		default:
			rest[i] = unsure
		}
	}
}

// threeQuarters is the bits of 3/4. From there to 3/2 lie 128 steps of 2^45 doubles.
const threeQuarters = 0x3fe8 << 48

// inverses holds for each of those steps a float near its inverse, and the logarithm of that.
var inverses = sync.OnceValue(func() (table *[128][2]float64) {
	table = new([128][2]float64)
	for j := range table {
		inverse := float64(float32(1 / math.Float64frombits(threeQuarters+uint64(j)<<45)))
		table[j] = [2]float64{inverse, fastCalc().logOf(inverse).float()}
	}
	return table
})

func logFloats(out []byte, rest []float32, operand []byte) {
	want, table := num.View[uint32](out)[:len(rest)], inverses()
	for i, a := range num.View[uint32](operand)[:len(rest)] {
		switch {
		case a-1 < floatInf-1 && a != floatOne:
			// x = 2^k * (1 + r) / inverse, where r is exact
			x := math.Float64bits(float64(math.Float32frombits(a)))
			place := x - threeQuarters + 1<<44
			k, inverse := int64(place)>>52, &table[place>>45%128]
			r := float64(math.Float64frombits(x-uint64(k)<<52)*inverse[0]) - 1
			square := float64(r * r)
			series := float64(r*(1.0/3)) - 0.5 + float64(square*(float64(r*0.2)-0.25-float64(square*(1.0/6))))
			want[i], rest[i] = split(float64(float64(k)*math.Ln2) - inverse[1] + (r + float64(square*series)))
		case a > floatInf && a != 1<<31:
			want[i], rest[i] = floatNaN, 0
		default:
			rest[i] = unsure
		}
	}
}

// circle holds the sine of each 256th of a turn, and for each exponent of float what a unit in its last place is of a
// turn, to 128 places.
type circle struct {
	sines [256]float64
	turns [256][2]uint64
}

var circleTable = sync.OnceValue(func() *circle {
	c := new(circle)
	for j := range 256 {
		c.sines[j] = fastCalc().sinpi(float64(j) / 128).float()
		for word := range 2 {
			places := new(big.Int).Rsh(fastTwoOverPi(), uint(fastPlaces+2-(j-150)-64*(word+1)))
			c.turns[j][word] = places.And(places, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		}
	}
	return c
})

func sinFloats(out []byte, rest []float32, operand []byte) { sines(0, out, rest, operand) }
func cosFloats(out []byte, rest []float32, operand []byte) { sines(1, out, rest, operand) }

// sines takes the sine of an angle that is a quarter turn more than the operand's magnitude, or else of the operand.
func sines(quarters uint64, out []byte, rest []float32, operand []byte) {
	want, c := num.View[uint32](out)[:len(rest)], circleTable()
	for i, a := range num.View[uint32](operand)[:len(rest)] {
		// The angle is j 256ths of a turn, and r.
		size, j, r := a&^(1<<31), quarters*64, 0.0
		switch {
		case size == 0:
			rest[i] = unsure
			continue
		case size >= floatInf:
			want[i], rest[i] = floatNaN, 0
			continue
		case size < floatOne-30<<23:
			want[i], rest[i] = [2]uint32{a, floatOne}[quarters%2], 0
			continue
		case size < floatOne-7<<23:
			r = float64(math.Float32frombits(size))
		default:
			m, unit := uint64(size%(1<<23)|1<<23), &c.turns[size>>23%256]
			low, _ := bits.Mul64(m, unit[1])
			turn := m*unit[0] + low
			j, r = j+(turn+1<<55)>>56, float64(float64(int64(turn<<8))*(2*math.Pi*0x1p-72))
		}
		square := float64(r * r)
		sin := r + float64(float64(r*square)*(float64(square*(1.0/120))-1.0/6))
		cos := 1 + float64(square*(float64(square*(1.0/24))-0.5))
		v := float64(c.sines[j%256]*cos) + float64(c.sines[(j+64)%256]*sin)
		want[i], rest[i] = split(v)
		want[i] ^= (a ^ size) << quarters
		if size >= floatOne && math.Abs(v) < 0x1p-16 { // too few places of the turn are left
			rest[i] = unsure
		}
	}
}
