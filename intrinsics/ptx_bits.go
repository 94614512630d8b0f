package intrinsics

// The instructions on bytes and bit fields that no C dialect has an intrinsic for, as the PTX ISA defines them.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func instructionRows() []*op.Row {
	rows := append(prmtRows(), mul24HiRow(num.Int), mul24HiRow(num.UInt), bfiRow(num.UInt), bfiRow(num.ULong))
	for _, t := range []num.Type{num.Int, num.UInt, num.Long, num.ULong} {
		rows = append(rows, bfeRow(t), bfindRow(t, ""), bfindRow(t, ptx.ShiftAmt))
	}
	for _, dst := range num.Types {
		for _, src := range num.Types {
			rows = append(rows, cvtRows(dst, src)...)
		}
	}
	return rows
}

func prmtRows() []*op.Row {
	plain := newRow("ptx", "prmt", num.UInt, 3,
		"byte_perm, except that bit 3 of a nibble of c fills its byte with the selected byte's sign.",
		func(x op.Args) uint64 {
			a, b, c := x[0], x[1], x[2]
			picked := uint64(BytePerm(uint32(a), uint32(b), uint32(c)))
			for i := range 4 {
				if c>>(4*i+3)&1 == 1 {
					picked = picked&^(0xff<<(8*i)) | uint64(uint8(int8(picked>>(8*i))>>7))<<(8*i)
				}
			}
			return picked
		})
	plain.Edit(dialect.PTX).Lower, plain.Inputs = lower.Instruction(ptx.Prmt, ptx.B32), inputs.Selector
	rows := []*op.Row{plain}
	for _, mode := range []struct {
		name   ptx.Modifier
		doc    string
		source func(i, s uint64) uint64
	}{
		{ptx.F4E, "s + i", func(i, s uint64) uint64 { return s + i }},
		{ptx.B4E, "s - i modulo 8", func(i, s uint64) uint64 { return (s - i) % 8 }},
		{ptx.RC8, "s", func(_, s uint64) uint64 { return s }},
		{ptx.ECL, "max(i, s)", func(i, s uint64) uint64 { return max(i, s) }},
		{ptx.ECR, "min(i, s)", func(i, s uint64) uint64 { return min(i, s) }},
		{ptx.RC16, "2*(s%2) + i%2", func(i, s uint64) uint64 { return 2*(s%2) + i%2 }},
	} {
		r := newRow("ptx", "prmt_"+string(mode.name), num.UInt, 3,
			"Byte i of the result is byte "+mode.doc+" of b:a, where s is the low two bits of c.",
			func(x op.Args) (picked uint64) {
				a, b, c := x[0], x[1], x[2]
				for i := range uint64(4) {
					picked |= (b<<32 | a) >> (8 * mode.source(i, c%4)) & 0xff << (8 * i)
				}
				return picked
			})
		r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Prmt, ptx.B32, mode.name)
		rows = append(rows, r)
	}
	return rows
}

func mul24HiRow(t num.Type) *op.Row {
	low24 := func(x uint64) int64 { return int64(t.Extend(x<<8&t.Mask())) >> 8 }
	r := newRow("ptx", "mul24_hi", t, 2,
		"Bits 47 to 16 of the product of the low 24 bits of a and b; for int, bit 23 is the sign.",
		func(x op.Args) uint64 { return uint64(low24(x[0])*low24(x[1])>>16) & t.Mask() })
	r.Edit(dialect.PTX).Lower, r.Inputs = lower.Instruction(ptx.Mul24, ptx.Hi, lower.Type(t)), inputs.Product24
	return r
}

const wideFields = "at 64 bits, GPUs are reported to read all of the position and the length, and not only their low " +
	"bytes as the PTX ISA says"

func bfeRow(t num.Type) *op.Row {
	top := uint64(t.Bits() - 1)
	r := newRow("ptx", "bfe", t, 3,
		"The c bits of a from bit b on, extended by the type's signedness. Unspecified if b or c is above 255.",
		func(x op.Args) (field uint64) {
			a, position, length := x[0], x[1], x[2]
			for i := range top + 1 {
				if from := position + i; i < length && from <= top {
					field |= a >> from & 1 << i
				} else if t.Signed() && length > 0 {
					field |= a >> min(position+length-1, top) & 1 << i
				}
			}
			return field
		})
	r.Args[1], r.Args[2], r.Domain = num.UInt, num.UInt, func(x op.Args) bool { return x[1]|x[2] < 256 }
	r.Edit(dialect.PTX).Lower, r.Inputs = lower.Instruction(ptx.Bfe, lower.Type(t)), inputs.Field(false)
	if t.Size() == 8 {
		r.Edit(dialect.PTX).Rule.Text = "unchecked above 255: " + wideFields
	}
	return r
}

func bfiRow(t num.Type) *op.Row {
	r := newRow("ptx", "bfi", t, 3,
		"b with a bit field replaced by the low bits of a. Byte 0 of c is the field's position, and byte 1 its length.",
		func(x op.Args) uint64 {
			a, b, c := x[0], x[1], x[2]
			for i, at := uint64(0), c&0xff; i < c>>8&0xff && at < uint64(t.Bits()); i, at = i+1, at+1 {
				b = b&^(1<<at) | a>>i&1<<at
			}
			return b
		})
	r.Args[2], r.Inputs = num.UInt, inputs.Field(true)
	if t.Size() == 8 {
		r.SetRule(op.Rule{Text: "unchecked if c has further bytes: " + wideFields,
			Domain: func(x op.Args) bool { return x[2] <= 0xffff }}, dialect.PTX)
	}
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		byteOf := func(i int) ptx.Reg { return b.Op(ptx.Bfe, ptx.U32)(x[2], ptx.Int(8*i), ptx.Int(8)) }
		return b.Op(ptx.Bfi, lower.Bits(t))(x[0], x[1], byteOf(0), byteOf(1))
	}
	return r
}

func bfindRow(t num.Type, form ptx.Modifier) *op.Row {
	name, doc := "bfind", "The position of"
	if form != "" {
		name, doc = "bfind_shiftamt", "The number of bits above"
	}
	r := newRow("ptx", name, t, 1, doc+" the highest bit of a that is not a sign bit, or 0xffffffff if there is none.",
		func(x op.Args) uint64 {
			a := x[0]
			if t.Signed() && a&t.SignBit() != 0 {
				a ^= t.Mask()
			}
			switch position := 63 - Clz(a); {
			case a == 0:
				return 0xffff_ffff
			case form != "":
				return uint64(t.Bits() - 1 - position)
			default:
				return uint64(position)
			}
		})
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return lower.Resize(b, t.Unsigned(), num.UInt, b.Op(ptx.Bfind, form, lower.Type(t))(x...))
	}
	return r
}
