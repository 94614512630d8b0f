// Package lower holds what the ops' PTX lowerings share.
//
// A value lives in a register of its own width, except that an 8-bit one lives in
// 16 bits. An 8-bit operand arrives extended by its signedness; the upper byte of
// an 8-bit result is ignored.
package lower

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/ptx"
)

// Func appends the instructions that compute an op, and returns the result's register.
type Func func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg

// Instruction returns the lowering that is one instruction on the operands in order.
func Instruction(opcode ptx.Opcode, suffixes ...ptx.Suffix) Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg { return b.Op(opcode, suffixes...)(x...) }
}

// Into appends an instruction whose destination, d, has another type than its suffixes say, and returns d.
func Into(d ptx.Reg, instruction func(...ptx.Operand), x ...ptx.Operand) ptx.Reg {
	instruction(append([]ptx.Operand{d}, x...)...)
	return d
}

var types = map[num.Type]ptx.Type{
	num.Char: ptx.S8, num.UChar: ptx.U8, num.Short: ptx.S16, num.UShort: ptx.U16, num.Int: ptx.S32, num.UInt: ptx.U32,
	num.Long: ptx.S64, num.ULong: ptx.U64, num.Half: ptx.F16, num.BF16: ptx.BF16, num.Float: ptx.F32,
	num.Double: ptx.F64,
	num.TF32:   "tf32", num.E4M3: "e4m3", num.E5M2: "e5m2", num.E2M3: "e2m3", num.E3M2: "e3m2", num.E2M1: "e2m1",
	num.E8M0: "ue8m0",
}

// untyped reports whether t is a float that PTX loads, stores and moves only as bits.
func untyped(t num.Type) bool { return t.IsFloat() && t != num.Float && t != num.Double }

// Type returns the PTX type that is t.
func Type(t num.Type) ptx.Type { return types[t] }

// Arith returns the type that arithmetic on t is done in.
func Arith(t num.Type) ptx.Type {
	if t.Size() == 1 {
		return Type(num.IntegerOf(16, t.Signed()))
	}
	return Type(t)
}

// Bits returns the untyped type of t's register.
func Bits(t num.Type) ptx.Type {
	return map[int]ptx.Type{1: ptx.B16, 2: ptx.B16, 4: ptx.B32, 8: ptx.B64}[t.Size()]
}

// Memory returns the type that t is loaded and stored as.
func Memory(t num.Type) ptx.Type {
	switch {
	case !untyped(t):
		return Type(t)
	case t.Size() == 1:
		return ptx.U8
	}
	return Bits(t)
}

// Rounding returns the modifier that rounds to a float in a mode.
func Rounding(m num.Mode) ptx.Rounding {
	return [...]ptx.Rounding{ptx.RN, ptx.RZ, ptx.RP, ptx.RM, "rna"}[m]
}

// WholeRounding returns the modifier that rounds to a whole number in a mode.
func WholeRounding(m num.Mode) ptx.Rounding {
	return [...]ptx.Rounding{ptx.RNI, ptx.RZI, ptx.RPI, ptx.RMI}[m]
}

// Literal returns a bit pattern of type t as an immediate operand.
func Literal(t num.Type, bits uint64) ptx.Operand {
	switch t {
	case num.Float:
		return ptx.Float32(bits)
	case num.Double:
		return ptx.Float64(bits)
	}
	return ptx.Int(t.Extend(bits))
}

// Move copies an operand of type t to a fresh register.
func Move(b *ptx.Builder, t num.Type, x ptx.Operand) ptx.Reg {
	if untyped(t) {
		return b.Op(ptx.Mov, Bits(t))(x)
	}
	return b.Op(ptx.Mov, Arith(t))(x)
}

// Resize converts between integer types, extending by the source's signedness or
// dropping high bits. It adds nothing to a register that has the right type.
func Resize(b *ptx.Builder, dst, src num.Type, x ptx.Operand) ptx.Reg {
	if reg, ok := x.(ptx.Reg); ok && dst == src {
		return reg
	}
	return b.Op(ptx.Cvt, Type(dst), Type(src))(x)
}

// Saturate converts between integer types, clamping to the destination's range.
func Saturate(b *ptx.Builder, dst, src num.Type, x ptx.Operand) ptx.Reg {
	// PTX refuses .sat where the destination holds every source value.
	if dst.Max() >= src.Max() && (dst.Signed() || !src.Signed()) {
		return b.Op(ptx.Cvt, Type(dst), Type(src))(x)
	}
	return b.Op(ptx.Cvt, ptx.Sat, Type(dst), Type(src))(x)
}
