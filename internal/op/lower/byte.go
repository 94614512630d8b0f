package lower

import (
	"fmt"

	"github.com/bitexact/bitexact/ptx"
)

// The conversions of bf16 and of e2m1x2 take a byte only in a register of eight bits.

// ByteRegister declares one.
func ByteRegister(b *ptx.Builder) ptx.Reg {
	return ptx.Reg(
		b.Declare(ptx.Var{Space: ptx.RegSpace, Type: ptx.B8, Name: fmt.Sprintf("%%byte%d", len(b.Func().Body.Stmts))}))
}

// ToByte moves the low byte of a 16-bit register to one.
func ToByte(b *ptx.Builder, x ptx.Operand) ptx.Reg {
	return Into(ByteRegister(b), b.Do(ptx.Cvt, ptx.U8, ptx.U16), x)
}

// FromByte extends one to 16 bits with zeros.
func FromByte(b *ptx.Builder, x ptx.Reg) ptx.Reg { return b.Op(ptx.Cvt, ptx.U16, ptx.U8)(x) }
