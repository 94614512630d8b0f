package sim

import (
	"math"
	"math/bits"

	"github.com/bitexact/bitexact/ptx"
)

// integer is how an integer type reads its bits.
type integer struct {
	width int
	mask  uint64
	sign  uint64 // the top bit, or zero for an unsigned type
}

func integerOf(t ptx.Type) integer { return newInteger(t.Bits(), t.Signed()) }

func newInteger(width int, isSigned bool) integer {
	return integer{width, mask(width), truth(isSigned) << (width - 1)}
}

// wide extends the type's bits of x to 64.
func (n integer) wide(x uint64) uint64 { return x&n.mask ^ n.sign - n.sign }

func (n integer) less(a, b uint64) bool { return a^n.sign < b^n.sign }

// saturate limits a number to the range of a type of fewer than 64 bits.
func (n integer) saturate(x int64) int64 { return min(max(x, -int64(n.sign)), int64(n.mask^n.sign)) }

// high returns the upper half of a product.
func (n integer) high(a, b uint64) uint64 {
	if n.width < 64 {
		return n.wide(a) * n.wide(b) >> n.width & n.mask
	}
	hi, _ := bits.Mul64(a, b)
	return hi - truth(a&n.sign != 0)*b - truth(b&n.sign != 0)*a
}

func saturate32(x int64) uint64 { return uint64(uint32(min(max(x, math.MinInt32), math.MaxInt32))) }

// either decodes an opcode that has a form for integers and one for floats.
func either(integers, floats func(*decoder)) func(*decoder) {
	return func(d *decoder) {
		if d.isFloat() {
			floats(d)
		} else {
			integers(d)
		}
	}
}

var arithmeticInstructions = map[ptx.Opcode]func(*decoder){
	ptx.Add: either((*decoder).sumOfIntegers, (*decoder).floatSum), ptx.Addc: (*decoder).sumOfIntegers,
	ptx.Sub: either((*decoder).sumOfIntegers, (*decoder).floatSum), ptx.Subc: (*decoder).sumOfIntegers,
	ptx.Mul: either((*decoder).product, (*decoder).floatProduct),
	ptx.Mad: either((*decoder).product, (*decoder).rounded), ptx.Madc: (*decoder).product,
	ptx.Div: either((*decoder).quotient, (*decoder).roundedOrApproximate), ptx.Rem: (*decoder).quotient,
	ptx.Abs: either((*decoder).signOfInteger, (*decoder).signOfFloat),
	ptx.Neg: either((*decoder).signOfInteger, (*decoder).signOfFloat),
	ptx.Min: either((*decoder).extremeInteger, (*decoder).extremeFloat),
	ptx.Max: either((*decoder).extremeInteger, (*decoder).extremeFloat),

	ptx.Mul24: (*decoder).product24, ptx.Mad24: (*decoder).product24, ptx.Sad: (*decoder).sad,
	"dp4a": (*decoder).dot, "dp2a": (*decoder).dot,
}

func (d *decoder) sumOfIntegers() {
	subtracts := d.in.Op == ptx.Sub || d.in.Op == ptx.Subc
	carriesIn, carriesOut := d.in.Op == ptx.Addc || d.in.Op == ptx.Subc, d.has("cc")
	if carriesIn || carriesOut {
		t := d.typed(wordTypes)
		x := d.sources(t, t)
		d.chain(t, x[0], x[1], subtracts, carriesIn, carriesOut)
		return
	}
	t := d.typed(integerTypes + " " + pairTypes)
	keep, factor := mask(t.Bits()), 1-2*int64(truth(subtracts))
	switch _, packed := element(t); {
	case packed:
		d.onPairs(func(a, b uint64) uint64 { return a + b })
	case d.has("sat"):
		d.simple(binaryOp(func(a, b uint64) uint64 { return saturate32(signed(a, 32) + factor*signed(b, 32)) }), t, t)
	case subtracts:
		d.simple(binaryOp(func(a, b uint64) uint64 { return (a - b) & keep }), t, t)
	default:
		d.simple(addIntegers(keep), t, t)
	}
}

// onPairs decodes an instruction on two pairs of 16-bit integers.
func (d *decoder) onPairs(f func(a, b uint64) uint64) {
	d.simple(ternary(pairwise(16, func(a, b, _ uint64) uint64 { return f(a, b) })), ptx.B32, ptx.B32)
}

// chain emits a sum or a difference that takes the carry flag, sets it, or both.
// A difference is a + ^b + flag, as ptxas has it, so the flag is clear after a borrow.
func (d *decoder) chain(t ptx.Type, a, b reg, subtracts, carriesIn, carriesOut bool) {
	// At the top of 64 bits, every width carries at the same place.
	shift, invert, carry := 64-t.Bits(), -truth(subtracts), d.literal(truth(subtracts))
	if carriesIn {
		carry = d.carry
	}
	result := d.value(ternary(func(a, b, in uint64) uint64 { return (a + (b ^ invert) + in) & mask(t.Bits()) }), a, b,
		carry)
	if carriesOut {
		d.set(d.carry, ternary(func(a, b, in uint64) uint64 {
			_, out := bits.Add64(a<<shift|mask(shift), (b^invert)<<shift, in)
			return out
		}), a, b, carry)
	}
	d.set(d.destination(), move, result)
}

// product decodes mul, mad and madc.
func (d *decoder) product() {
	part, t := d.need("lo hi wide"), d.typed(integerTypes)
	n, result := integerOf(t), t
	if part == "wide" {
		result = map[int]ptx.Type{16: ptx.B32, 32: ptx.B64}[n.width]
	}
	keep := mask(result.Bits())
	var multiplyAdd compute = func(d, a, b, c []uint64) {
		a, b, c = a[:len(d)], b[:len(d)], c[:len(d)]
		for i := range d {
			d[i] = (n.wide(a[i])*n.wide(b[i]) + c[i]) & keep
		}
	}
	if n.width <= 32 && (!t.Signed() || part == "lo") { // the operands need no extension
		multiplyAdd = multiplyAddWords(keep)
	}
	if part == "hi" {
		multiplyAdd = ternary(func(a, b, c uint64) uint64 { return (n.high(a, b) + c) & keep })
	}
	if d.in.Op == ptx.Mul {
		x := d.sources(t, t)
		d.set(d.destination(), multiplyAdd, x[0], x[1], d.literal(0))
		return
	}
	if carriesOut := d.has("cc"); carriesOut || d.in.Op == ptx.Madc {
		x := d.sources(t, t, t)
		d.chain(t, d.value(multiplyAdd, x[0], x[1], d.literal(0)), x[2], false, d.in.Op == ptx.Madc, carriesOut)
		return
	}
	if d.has("sat") {
		multiplyAdd = ternary(func(a, b, c uint64) uint64 {
			return saturate32(signed(n.high(a, b), 32) + signed(c, 32))
		})
	}
	d.simple(multiplyAdd, t, t, result)
}

func (d *decoder) product24() {
	shift, t := 16*truth(d.need("lo hi") == "hi"), d.typed("s32 u32")
	n := newInteger(24, t.Signed())
	part := func(a, b uint64) uint64 { return n.wide(a) * n.wide(b) >> shift & mask(32) }
	switch {
	case d.in.Op == ptx.Mul24:
		d.simple(binaryOp(part), t, t)
	case d.has("sat"):
		d.simple(ternary(func(a, b, c uint64) uint64 { return saturate32(signed(part(a, b), 32) + signed(c, 32)) }), t,
			t, t)
	default:
		d.simple(ternary(func(a, b, c uint64) uint64 { return (part(a, b) + c) & mask(32) }), t, t, t)
	}
}

// quotient decodes div and rem. PTX leaves division by zero unspecified.
func (d *decoder) quotient() {
	t, wantsRest := d.typed(integerTypes), d.in.Op == ptx.Rem
	n, k := integerOf(t), d.kernel
	d.simple(binaryOp(func(a, b uint64) uint64 {
		if b == 0 {
			return k.unspecified & n.mask
		}
		q := a / b
		if n.sign != 0 {
			q = uint64(int64(n.wide(a)) / int64(n.wide(b)))
		}
		if wantsRest {
			q = a - q*b
		}
		return q & n.mask
	}), t, t)
	d.within(domain{1, n.mask, zeroDivisor})
}

func (d *decoder) signOfInteger() {
	t, always := d.typed("s16 s32 s64"), d.in.Op == ptx.Neg
	n := integerOf(t)
	d.simple(unary(func(a uint64) uint64 {
		if always || a&n.sign != 0 {
			return -a & n.mask
		}
		return a
	}), t)
}

func (d *decoder) extremeInteger() {
	t, packed := element(d.typed(integerTypes + " " + pairTypes))
	n, wantsLess, relu := integerOf(t), d.in.Op == ptx.Min, d.has("relu")
	pick := func(a, b uint64) uint64 {
		if n.less(b, a) == wantsLess {
			a = b
		}
		return a * truth(!relu || a&n.sign == 0)
	}
	if packed {
		d.onPairs(pick)
	} else {
		d.simple(binaryOp(pick), t, t)
	}
}

func (d *decoder) sad() {
	t := d.typed(integerTypes)
	n := integerOf(t)
	d.simple(ternary(func(a, b, c uint64) uint64 {
		if n.less(a, b) {
			a, b = b, a
		}
		return (a - b + c) & n.mask
	}), t, t, t)
}

// dot decodes dp4a and dp2a.
func (d *decoder) dot() {
	width, skip := 8, uint64(0)
	if d.in.Op == "dp2a" {
		width, skip = 16, 16*truth(d.need("lo hi") == "hi")
	}
	left, right := newInteger(width, d.typed("s32 u32").Signed()), newInteger(8, d.typed("s32 u32").Signed())
	d.simple(ternary(func(a, b, sum uint64) uint64 {
		for i := range 32 / width {
			sum += left.wide(a>>(i*width)) * right.wide(b>>skip>>(i*8))
		}
		return sum & mask(32)
	}), ptx.B32, ptx.B32, ptx.B32)
}
