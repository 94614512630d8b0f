package sim

import (
	"math/bits"

	"github.com/bitexact/bitexact/ptx"
)

var bitInstructions = map[ptx.Opcode]func(*decoder){
	ptx.And: (*decoder).logic, ptx.Or: (*decoder).logic, ptx.Xor: (*decoder).logic,
	ptx.NotOp: func(d *decoder) {
		t := d.typed(bitTypes + " pred")
		all := mask(t.Bits())
		d.simple(unary(func(a uint64) uint64 { return a ^ all }), t)
	},
	ptx.Cnot: func(d *decoder) {
		t := d.typed(bitTypes)
		d.simple(unary(func(a uint64) uint64 { return truth(a == 0) }), t)
	},
	ptx.Shl: func(d *decoder) {
		t := d.typed(bitTypes)
		keep := mask(t.Bits())
		d.simple(binaryOp(func(a, count uint64) uint64 { return a << count & keep }), t, ptx.U32)
	},
	ptx.Shr: func(d *decoder) {
		t := d.typed(bitTypes + " " + integerTypes)
		shift, n := binaryOp(func(a, count uint64) uint64 { return a >> count }), integerOf(t)
		if t.Signed() {
			shift = binaryOp(func(a, count uint64) uint64 { return uint64(int64(n.wide(a))>>count) & n.mask })
		}
		d.simple(shift, t, ptx.U32)
	},
	ptx.Popc: func(d *decoder) {
		d.simple(unary(func(a uint64) uint64 { return uint64(bits.OnesCount64(a)) }), d.typed("b32 b64"))
	},
	ptx.Clz: func(d *decoder) {
		t := d.typed("b32 b64")
		absent := 64 - t.Bits()
		d.simple(unary(func(a uint64) uint64 { return uint64(bits.LeadingZeros64(a) - absent) }), t)
	},
	ptx.Brev: func(d *decoder) {
		t := d.typed("b32 b64")
		absent := 64 - t.Bits()
		d.simple(unary(func(a uint64) uint64 { return bits.Reverse64(a << absent) }), t)
	},
	ptx.Shf: (*decoder).funnel, ptx.Lop3: (*decoder).lop3, ptx.Prmt: (*decoder).prmt,
	ptx.Bfind: (*decoder).bfind, ptx.Bfe: (*decoder).bfe, ptx.Bfi: (*decoder).bfi,
	"szext": (*decoder).szext, "bmsk": (*decoder).bmsk, "fns": (*decoder).fns,
}

var logicOps = map[string]func(a, b uint64) uint64{
	"and": func(a, b uint64) uint64 { return a & b },
	"or":  func(a, b uint64) uint64 { return a | b },
	"xor": func(a, b uint64) uint64 { return a ^ b },
}

func (d *decoder) logic() {
	t := d.typed(bitTypes + " pred")
	d.simple(binaryOp(logicOps[string(d.in.Op)]), t, t)
}

// limited reads the .clamp or .wrap of a count of up to 32 bits.
func (d *decoder) limited() func(uint64) uint64 {
	if d.need("clamp wrap") == "wrap" {
		return func(count uint64) uint64 { return count & 31 }
	}
	return func(count uint64) uint64 { return min(count, 32) }
}

func (d *decoder) funnel() {
	left, limit, t := d.need("l r") == "l", d.limited(), d.typed("b32")
	d.simple(ternary(func(lo, hi, count uint64) uint64 {
		n := limit(count)
		if left {
			return (hi<<n | lo>>(32-n)) & mask(32)
		}
		return (hi<<(32-n) | lo>>n) & mask(32)
	}), t, t, t)
}

func (d *decoder) lop3() {
	t := d.typed("b32")
	x := d.sources(t, t, t, t)
	table := d.constant(d.line, d.in.Operands[4], t)
	d.set(d.destination(), ternary(func(a, b, c uint64) (result uint64) {
		for row := range uint64(8) { // x-1 is all ones where the row wants the operand clear
			result |= -(table >> row & 1) & (a ^ (row>>2 - 1)) & (b ^ (row>>1&1 - 1)) & (c ^ (row&1 - 1))
		}
		return result & mask(32)
	}), x[:3]...)
}

// prmtModes gives each mode's selectors, in the form that prmt takes without a mode.
var prmtModes = map[string][4]uint64{
	"f4e": {0x3210, 0x4321, 0x5432, 0x6543}, "b4e": {0x5670, 0x6701, 0x7012, 0x0123},
	"rc8": {0x0000, 0x1111, 0x2222, 0x3333}, "ecl": {0x3210, 0x3211, 0x3222, 0x3333},
	"ecr": {0x0000, 0x1110, 0x2210, 0x3210}, "rc16": {0x1010, 0x3232, 0x1010, 0x3232},
}

func (d *decoder) prmt() {
	t := d.typed("b32")
	selectors, moded := prmtModes[d.take("f4e", "b4e", "rc8", "ecl", "ecr", "rc16")]
	d.simple(ternary(func(a, b, c uint64) (result uint64) {
		if moded {
			c = selectors[c&3]
		}
		for place := 0; place < 32; place, c = place+8, c>>4 {
			picked := [2]uint64{a, b}[c>>2&1] >> (c & 3 * 8) & 0xff
			if c&8 != 0 {
				picked = picked >> 7 * 0xff
			}
			result |= picked << place
		}
		return result
	}), t, t, t)
}

func (d *decoder) bfind() {
	asShift, t := d.has("shiftamt"), d.typed(wordTypes)
	n := integerOf(t)
	d.simple(unary(func(a uint64) uint64 {
		if a&n.sign != 0 {
			a ^= n.mask
		}
		if a != 0 && asShift {
			return uint64(n.width - bits.Len64(a))
		}
		return uint64(bits.Len64(a)-1) & mask(32)
	}), t)
}

func (d *decoder) bfe() {
	t := d.typed(wordTypes)
	n := integerOf(t)
	d.simple(ternary(func(a, position, length uint64) uint64 {
		field := a >> (position & 0xff)
		if n.sign != 0 {
			field = uint64(int64(n.wide(a)) >> (position & 0xff))
		}
		if length&0xff == 0 {
			return 0
		}
		return newInteger(min(int(length&0xff), 64), n.sign != 0).wide(field) & n.mask
	}), t, ptx.U32, ptx.U32)
}

func (d *decoder) bfi() {
	t := d.typed("b32 b64")
	x, keep := d.sources(t, t, ptx.U32, ptx.U32), mask(t.Bits())
	field := d.value(binaryOp(func(position, length uint64) uint64 {
		return mask(int(length&0xff)) << (position & 0xff) & keep
	}), x[2], x[3])
	moved := d.value(binaryOp(func(a, position uint64) uint64 { return a << (position & 0xff) }), x[0], x[2])
	d.set(d.destination(), ternary(func(a, b, field uint64) uint64 { return a&field | b&^field }), moved, x[1], field)
}

func (d *decoder) szext() {
	limit, t := d.limited(), d.typed("s32 u32")
	d.simple(binaryOp(func(a, width uint64) uint64 {
		if limit(width) == 0 {
			return 0
		}
		return newInteger(int(limit(width)), t.Signed()).wide(a) & mask(32)
	}), t, ptx.U32)
}

func (d *decoder) bmsk() {
	limit, t := d.limited(), d.typed("b32")
	d.simple(binaryOp(func(position, width uint64) uint64 {
		return mask(int(limit(width))) << limit(position) & mask(32)
	}), t, t)
}

// fns finds the nth set bit from a base. PTX leaves a base above 31 undefined: here it finds nothing.
func (d *decoder) fns() {
	t := d.typed("b32")
	d.simple(ternary(func(set, base, offset uint64) uint64 {
		n := signed(offset, 32)
		if n == 0 {
			set, n = set&(1<<base), 1
		}
		step := min(max(n, -1), 1)
		for at := base; at < 32; at += uint64(step) {
			n -= step * int64(set>>at&1)
			if n == 0 {
				return at
			}
		}
		return mask(32)
	}), t, t, t)
	d.within(domain{0, 31, baseTooHigh})
}
