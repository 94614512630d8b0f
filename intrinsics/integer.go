package intrinsics

// The integer intrinsics that CUDA and HIP have.

import (
	"math/bits"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// Brev reverses the order of x's bits.
func Brev[T Integer](x T) T { return T(bits.Reverse64(uint64(x)) >> (64 - width[T]())) }

func brevRow[T Integer]() *op.Row {
	r, t := unaryRow("brev", Brev[T], "The bits of a in reverse order.")
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Brev, lower.Bits(t))
	names{num.UInt: "__brev", num.ULong: "__brevll"}.spellEitherSign(r)
	return r
}

// counting lowers a bit count. PTX counts in 32 or 64 bits and answers in 32.
func counting(t num.Type, count func(b *ptx.Builder, wide ptx.Type, x ptx.Reg) ptx.Reg) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		wide := num.IntegerOf(max(t.Bits(), 32), false)
		n := count(b, lower.Bits(wide), lower.Resize(b, wide, t.Unsigned(), x[0]))
		return lower.Resize(b, t.Unsigned(), num.UInt, n)
	}
}

// Clz counts the zeros above x's highest one. Clz(0) is the type's width.
func Clz[T Integer](x T) int { return width[T]() - bits.Len64(unsigned(x)) }

func clzRow[T Integer]() *op.Row {
	r, t := unaryRow("clz", Clz[T], "The number of leading zero bits in a: the type's width if a is 0.")
	r.Edit(dialect.PTX).Lower = counting(t, func(b *ptx.Builder, wide ptx.Type, x ptx.Reg) ptx.Reg {
		n := b.Op(ptx.Clz, wide)(x)
		if t.Bits() < 32 {
			n = b.Op(ptx.Sub, ptx.U32)(n, ptx.Int(32-t.Bits()))
		}
		return n
	})
	r.Set(op.Call("clz", 1), dialect.OpenCL)
	names{num.Int: "__clz", num.Long: "__clzll"}.spellEitherSign(r)
	return r
}

// Ctz counts the zeros below x's lowest one. Ctz(0) is the type's width.
func Ctz[T Integer](x T) int { return min(bits.TrailingZeros64(uint64(x)), width[T]()) }

func ctzRow[T Integer]() *op.Row {
	r, t := unaryRow("ctz", Ctz[T], "The number of trailing zero bits in a: the type's width if a is 0.")
	r.Edit(dialect.PTX).Lower = counting(t, func(b *ptx.Builder, wide ptx.Type, x ptx.Reg) ptx.Reg {
		if t.Bits() < 32 {
			x = b.Op(ptx.Or, wide)(x, ptx.Int(1<<t.Bits()))
		}
		return b.Op(ptx.Clz, wide)(b.Op(ptx.Brev, wide)(x))
	})
	r.Set(op.Spelled("ctz($0)"), dialect.OpenCL)
	r.Edit(dialect.OpenCL).OpenCLC = 200
	return r
}

// Ffs returns the position of x's lowest one, counted from one. Ffs(0) is 0.
func Ffs[T Integer](x T) int {
	if x == 0 {
		return 0
	}
	return Ctz(x) + 1
}

func ffsRow[T Integer]() *op.Row {
	r, t := unaryRow("ffs", Ffs[T], "The position of the lowest set bit of a, counted from 1; 0 if a is 0.")
	r.Edit(dialect.PTX).Lower = counting(t, func(b *ptx.Builder, wide ptx.Type, x ptx.Reg) ptx.Reg {
		// bfind answers -1 for zero.
		below := b.Op(ptx.Bfind, ptx.ShiftAmt, lower.Type(t.Unsigned()))(b.Op(ptx.Brev, wide)(x))
		return b.Op(ptx.Add, ptx.U32)(below, ptx.Int(1))
	})
	names{num.Int: "__ffs", num.Long: "__ffsll"}.spellEitherSign(r)
	return r
}

// Popc counts the ones in x.
func Popc[T Integer](x T) int { return bits.OnesCount64(unsigned(x)) }

func popcRow[T Integer]() *op.Row {
	r, t := unaryRow("popc", Popc[T], "The number of set bits in a.")
	r.Edit(dialect.PTX).Lower = counting(t, func(b *ptx.Builder, wide ptx.Type, x ptx.Reg) ptx.Reg {
		return b.Op(ptx.Popc, wide)(x)
	})
	r.Set(op.Spelled("popcount($0)"), dialect.OpenCL)
	r.Edit(dialect.OpenCL).OpenCLC = 120
	names{num.UInt: "__popc", num.ULong: "__popcll"}.spellEitherSign(r)
	return r
}

// BytePerm picks four of the eight bytes of y:x. Byte i of the result is chosen
// by the low three bits of nibble i of s; all other bits of s are ignored.
func BytePerm(x, y, s uint32) uint32 {
	source := uint64(y)<<32 | uint64(x)
	var picked uint32
	for i := range 4 {
		picked |= uint32(uint8(source>>(s>>(4*i)&7*8))) << (8 * i)
	}
	return picked
}

func bytePermRow() *op.Row {
	r, _ := ternaryRow("byte_perm", BytePerm,
		"Byte i of the result is the byte of b:a that the low three bits of nibble i of c select.")
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		// To prmt, a nibble's fourth bit asks for the byte's sign.
		return b.Op(ptx.Prmt, ptx.B32)(x[0], x[1], b.Op(ptx.And, ptx.B32)(x[2], ptx.Int(0x7777)))
	}
	r.Inputs = inputs.Selector
	names{num.UInt: "__byte_perm"}.spell(r)
	return r
}

// FunnelShiftL returns the high half of hi:lo shifted left by count modulo 32.
func FunnelShiftL(lo, hi, count uint32) uint32 { return FunnelShiftLC(lo, hi, count%32) }

// FunnelShiftLC returns the high half of hi:lo shifted left by count, or by 32 if that is less.
func FunnelShiftLC(lo, hi, count uint32) uint32 { return FunnelShiftRC(lo, hi, 32-min(count, 32)) }

// FunnelShiftR returns the low half of hi:lo shifted right by count modulo 32.
func FunnelShiftR(lo, hi, count uint32) uint32 { return FunnelShiftRC(lo, hi, count%32) }

// FunnelShiftRC returns the low half of hi:lo shifted right by count, or by 32 if that is less.
func FunnelShiftRC(lo, hi, count uint32) uint32 {
	return uint32((uint64(hi)<<32 | uint64(lo)) >> min(count, 32))
}

func permuteRows() []*op.Row {
	funnel := func(form string, f func(lo, hi, count uint32) uint32, direction, excess ptx.Modifier,
		doc string) *op.Row {
		r, _ := ternaryRow("funnelshift_"+form, f, doc)
		r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Shf, direction, excess, ptx.B32)
		r.Inputs = inputs.Count
		names{num.UInt: "__funnelshift_" + form}.spell(r)
		return r
	}
	return []*op.Row{
		bytePermRow(),
		funnel("l", FunnelShiftL, ptx.Left, ptx.Wrap, "The high half of b:a shifted left by c modulo 32."),
		funnel("lc", FunnelShiftLC, ptx.Left, ptx.Clamp, "The high half of b:a shifted left by min(c, 32)."),
		funnel("r", FunnelShiftR, ptx.Right, ptx.Wrap, "The low half of b:a shifted right by c modulo 32."),
		funnel("rc", FunnelShiftRC, ptx.Right, ptx.Clamp, "The low half of b:a shifted right by min(c, 32)."),
	}
}

// Mul24 returns the low 32 bits of the product of the low 24 bits of x and y.
// For int32, bit 23 is the sign.
func Mul24[T int32 | uint32](x, y T) T { return (x << 8 >> 8) * (y << 8 >> 8) }

// Mad24 returns Mul24(x, y) + z, which wraps.
func Mad24[T int32 | uint32](x, y, z T) T { return Mul24(x, y) + z }

// within24 is OpenCL's rule for mul24 and mad24.
func within24[T int32 | uint32]() op.Rule {
	rule := op.Rule{
		Text:   "implementation-defined unless a and b fit in 24 bits",
		Clause: `OpenCL C, "Integer Functions"`,
		Domain: func(x op.Args) bool { return Mul24(T(x[0]), 1) == T(x[0]) && Mul24(T(x[1]), 1) == T(x[1]) },
	}
	if signed[T]() {
		// The specification does not say that a signed result wraps. OpenCL-CTS requires it of a plain call.
		rule.Text, rule.Clause = rule.String()+"; in a compile context, a result that overflows is not checked", ""
		rule.InContext = func(x op.Args) bool {
			a, b, c := x[0], x[1], uint64(0)
			if len(x) > 2 {
				c = x[2]
			}
			product := int64(T(a)) * int64(T(b))
			return product == int64(T(product)) && product+int64(T(c)) == int64(T(product)+T(c))
		}
	}
	return rule
}

func mul24Row[T int32 | uint32]() *op.Row {
	r, t := binaryRow("mul24", Mul24[T],
		"The low 32 bits of the product of the low 24 bits of a and b; for int, bit 23 is the sign.")
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Mul24, ptx.Lo, lower.Type(t))
	r.Set(op.Call("mul24", 2).Under(within24[T]()), dialect.OpenCL)
	r.Inputs = inputs.Product24
	names{num.Int: "__mul24", num.UInt: "__umul24"}.spell(r)
	return r
}

func mad24Row[T int32 | uint32]() *op.Row {
	r, t := ternaryRow("mad24", Mad24[T], "mul24(a, b) + c, which wraps.")
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Mad24, ptx.Lo, lower.Type(t))
	r.Set(op.Call("mad24", 3).Under(within24[T]()), dialect.OpenCL)
	r.Inputs = inputs.Product24
	return r
}

// MulHi returns the high half of the full product of x and y.
func MulHi[T Integer](x, y T) T {
	if width[T]() < 64 {
		return T(uint64(x) * uint64(y) >> (width[T]() % 64))
	}
	hi, _ := bits.Mul64(uint64(x), uint64(y))
	if x < 0 {
		hi -= uint64(y)
	}
	if y < 0 {
		hi -= uint64(x)
	}
	return T(hi)
}

func lowerMulHi(t num.Type) lower.Func {
	if t.Size() > 1 {
		return lower.Instruction(ptx.Mul, ptx.Hi, lower.Type(t))
	}
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Shr, ptx.B16)(b.Op(ptx.Mul, ptx.Lo, lower.Arith(t))(x...), ptx.Int(8))
	}
}

func mulHiRow[T Integer]() *op.Row {
	r, t := binaryRow("mulhi", MulHi[T], "The high half of the full product of a and b.")
	r.Edit(dialect.PTX).Lower = lowerMulHi(t)
	r.Set(op.Call("mul_hi", 2), dialect.OpenCL)
	r.Inputs = inputs.Product
	names{num.Int: "__mulhi", num.UInt: "__umulhi", num.Long: "__mul64hi", num.ULong: "__umul64hi"}.spell(r)
	return r
}

// Sad returns |x - y| + z. The difference is exact, and the sum wraps.
func Sad[T int32 | uint32](x, y T, z uint32) uint32 { return uint32(AbsDiff(x, y)) + z }

func sadRow[T int32 | uint32]() *op.Row {
	r, t := ternaryRow("sad", func(x, y, z T) T { return T(Sad(x, y, uint32(z))) },
		"|a - b| + c. The difference is exact, and the sum wraps.")
	r.Args[2], r.Result = num.UInt, num.UInt
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Sad, lower.Type(t))
	r.Set(op.Spelled("abs_diff($0, $1) + $2"), dialect.OpenCL)
	names{num.Int: "__sad", num.UInt: "__usad"}.spell(r)
	return r
}

// Hadd returns (x + y) / 2 rounded down. The sum does not wrap.
func Hadd[T Integer](x, y T) T { return x>>1 + y>>1 + x&y&1 }

// Rhadd returns (x + y) / 2 rounded up. The sum does not wrap.
func Rhadd[T Integer](x, y T) T { return x>>1 + y>>1 + (x|y)&1 }

// halving lowers (x common y) finish ((x ^ y) >> 1), which never overflows.
func halving(t num.Type, common, finish ptx.Opcode) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		half := b.Op(ptx.Shr, lower.Arith(t))(b.Op(ptx.Xor, lower.Bits(t))(x...), ptx.Int(1))
		return b.Op(finish, lower.Arith(t))(b.Op(common, lower.Bits(t))(x...), half)
	}
}

func haddRow[T Integer]() *op.Row {
	r, t := binaryRow("hadd", Hadd[T], "(a + b) / 2, rounded down. The sum does not wrap.")
	r.Edit(dialect.PTX).Lower = halving(t, ptx.And, ptx.Add)
	r.Set(op.Call("hadd", 2), dialect.OpenCL)
	names{num.Int: "__hadd", num.UInt: "__uhadd"}.spell(r)
	return r
}

func rhaddRow[T Integer]() *op.Row {
	r, t := binaryRow("rhadd", Rhadd[T], "(a + b) / 2, rounded up. The sum does not wrap.")
	r.Edit(dialect.PTX).Lower = halving(t, ptx.Or, ptx.Sub)
	r.Set(op.Call("rhadd", 2), dialect.OpenCL)
	names{num.Int: "__rhadd", num.UInt: "__urhadd"}.spell(r)
	return r
}

// Min returns the lesser of x and y.
func Min[T Integer](x, y T) T { return min(x, y) }

// Max returns the greater of x and y.
func Max[T Integer](x, y T) T { return max(x, y) }

func minRow[T Integer]() *op.Row { return extremeRow(ptx.Min, Min[T], "The lesser of a and b.") }

func maxRow[T Integer]() *op.Row { return extremeRow(ptx.Max, Max[T], "The greater of a and b.") }

// extremeRow declares min or max, which every dialect spells as PTX does.
func extremeRow[T Integer](name ptx.Opcode, f func(T, T) T, doc string) *op.Row {
	r, t := binaryRow(string(name), f, doc)
	r.Edit(dialect.PTX).Lower = lower.Instruction(name, lower.Arith(t))
	r.Set(op.Call(string(name), 2), dialect.OpenCL, dialect.CUDA, dialect.HIP)
	if prefix, ok := (names{num.UInt: "u", num.Long: "ll", num.ULong: "ull"})[t]; ok {
		r.Edit(dialect.CUDA).Also = []op.Spelling{op.Intrinsic(prefix+string(name), 2).Spelling}
	}
	return r
}
