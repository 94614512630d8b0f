package intrinsics

// The further integer functions of OpenCL C.

import (
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// Abs returns |x|, which is exact even for the type's least value.
func Abs[T Integer](x T) uint64 { return AbsDiff(x, 0) }

func absRow[T Integer]() *op.Row {
	r, t := unaryRow("abs", Abs[T], "|a|, as an unsigned number.")
	r.Result = t.Unsigned()
	r.Set(op.Call("abs", 1), dialect.OpenCL)
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Mov, lower.Arith(t))
	if t.Signed() {
		r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Abs, lower.Arith(t))
	}
	if name, ok := (names{num.Int: "abs", num.Long: "llabs"})[t]; ok {
		r.Set(op.Call(name, 1).Under(op.Rule{
			Text:   "undefined for the least value, whose magnitude the signed result cannot hold",
			Clause: "C99 7.20.6.1",
			Domain: func(x op.Args) bool { return x[0] != t.Min() },
		}), dialect.CUDA)
		if t == num.Long {
			r.Edit(dialect.CUDA).Also = []op.Spelling{op.Call("labs", 1).Spelling}
		}
		r.Set(*r.Form(dialect.CUDA), dialect.HIP)
	}
	return r
}

// AbsDiff returns |x - y|, which is always exact.
func AbsDiff[T Integer](x, y T) uint64 { return unsigned(max(x, y) - min(x, y)) }

func absDiffRow[T Integer]() *op.Row {
	r, t := binaryRow("abs_diff", AbsDiff[T], "|a - b|, as an unsigned number. The difference does not wrap.")
	r.Result = t.Unsigned()
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Sad, lower.Arith(t))(x[0], x[1], ptx.Int(0))
	}
	r.Set(op.Call("abs_diff", 2), dialect.OpenCL)
	return r
}

// AddSat returns x + y, clamped to the type's range.
func AddSat[T Integer](x, y T) T {
	if sum := x + y; (sum < x) == (y < 0) {
		return sum
	}
	return limit[T](y < 0)
}

// SubSat returns x - y, clamped to the type's range.
func SubSat[T Integer](x, y T) T {
	if difference := x - y; (difference > x) == (y < 0) {
		return difference
	}
	return limit[T](y > 0)
}

func addSatRow[T Integer]() *op.Row {
	r, t := binaryRow("add", AddSat[T], "a + b, clamped to the type's range.")
	r.Key.Saturates = true
	r.Edit(dialect.PTX).Lower = saturating(t, ptx.Add)
	r.Set(op.Call("add_sat", 2), dialect.OpenCL)
	return r
}

func subSatRow[T Integer]() *op.Row {
	r, t := binaryRow("sub", SubSat[T], "a - b, clamped to the type's range.")
	r.Key.Saturates = true
	r.Edit(dialect.PTX).Lower = saturating(t, ptx.Sub)
	r.Set(op.Call("sub_sat", 2), dialect.OpenCL)
	return r
}

// saturating lowers a clamped add or sub, which PTX has for int alone.
func saturating(t num.Type, opcode ptx.Opcode) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		arith := lower.Arith(t)
		switch {
		case t == num.Int:
			return b.Op(opcode, ptx.Sat, ptx.S32)(x...)
		case t.Size() < 4:
			exact := b.Op(opcode, ptx.S32)(lower.Resize(b, num.Int, t, x[0]), lower.Resize(b, num.Int, t, x[1]))
			return lower.Saturate(b, t, num.Int, exact)
		case !t.Signed() && opcode == ptx.Add:
			room := b.Op(ptx.NotOp, lower.Bits(t))(x[1])
			return b.Op(ptx.Add, arith)(b.Op(ptx.Min, arith)(x[0], room), x[1])
		case !t.Signed():
			return b.Op(ptx.Sub, arith)(b.Op(ptx.Max, arith)(x...), x[1])
		}
		wrapped := b.Op(opcode, arith)(x...)
		moved := map[ptx.Opcode]ptx.Modifier{ptx.Add: ptx.LT, ptx.Sub: ptx.GT}[opcode]
		overflow := b.Op(ptx.Xor, ptx.Pred)(b.Op(ptx.Setp, moved, arith)(wrapped, x[0]),
			b.Op(ptx.Setp, ptx.LT, arith)(x[1], ptx.Int(0)))
		return b.Op(ptx.Selp, ptx.B64)(longLimit(b, x[0]), wrapped, overflow)
	}
}

// longLimit lowers the limit of long that has the sign of x.
func longLimit(b *ptx.Builder, x ptx.Operand) ptx.Reg {
	return b.Op(ptx.Xor, ptx.B64)(b.Op(ptx.Shr, ptx.S64)(x, ptx.Int(63)), ptx.Int(num.Long.Max()))
}

// MadHi returns MulHi(x, y) + z, which wraps.
func MadHi[T Integer](x, y, z T) T { return MulHi(x, y) + z }

func madHiRow[T Integer]() *op.Row {
	r, t := ternaryRow("mad_hi", MadHi[T], "mulhi(a, b) + c, which wraps.")
	r.Edit(dialect.PTX).Lower = lower.Instruction(ptx.Mad, ptx.Hi, lower.Arith(t))
	if t.Size() == 1 {
		r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
			return b.Op(ptx.Add, lower.Arith(t))(lowerMulHi(t)(b, x[0], x[1]), x[2])
		}
	}
	r.Set(op.Call("mad_hi", 3), dialect.OpenCL)
	r.Inputs = inputs.Product
	return r
}

// MadSat returns x*y + z, computed exactly and then clamped to the type's range.
func MadSat[T Integer](x, y, z T) T {
	hi, lo := MulHi(x, y), x*y+z
	if unsigned(lo) < unsigned(z) {
		hi++
	}
	if z < 0 {
		hi--
	}
	if lo >= 0 && hi == 0 || lo < 0 && hi == ^T(0) {
		return lo
	}
	return limit[T](hi < 0)
}

func madSatRow[T Integer]() *op.Row {
	r, t := ternaryRow("mad", MadSat[T], "a * b + c, computed exactly and then clamped to the type's range.")
	r.Key.Saturates = true
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		if t.Size() < 8 {
			wide := num.IntegerOf(2*t.Bits(), t.Signed())
			widen := func(x ptx.Operand) ptx.Reg { return lower.Resize(b, wide, t, x) }
			return lower.Saturate(b, t, wide,
				b.Op(ptx.Mad, ptx.Lo, lower.Type(wide))(widen(x[0]), widen(x[1]), widen(x[2])))
		}
		// above lowers the upper half of a value that is extended to 128 bits.
		above := func(x ptx.Operand) ptx.Operand {
			if t.Signed() {
				return b.Op(ptx.Shr, ptx.S64)(x, ptx.Int(63))
			}
			return ptx.Int(0)
		}
		addendHi := above(x[2])
		lo := b.Op(ptx.Mad, ptx.Lo, ptx.CC, lower.Type(t))(x...)
		hi := b.Op(ptx.Madc, ptx.Hi, lower.Type(t))(x[0], x[1], addendHi)
		var clamped ptx.Operand = ptx.Int(-1)
		if t.Signed() {
			clamped = longLimit(b, hi)
		}
		return b.Op(ptx.Selp, ptx.B64)(lo, clamped, b.Op(ptx.Setp, ptx.EQ, ptx.B64)(hi, above(lo)))
	}
	r.Set(op.Call("mad_sat", 3), dialect.OpenCL)
	r.Inputs = inputs.Product
	return r
}

// Clamp returns x, moved into the range from lo to hi. GPUs promise nothing if lo > hi.
func Clamp[T Integer](x, lo, hi T) T { return min(max(x, lo), hi) }

func clampRow[T Integer]() *op.Row {
	r, t := ternaryRow("clamp", Clamp[T], "min(max(a, b), c). Unspecified if b > c.")
	r.Domain = func(x op.Args) bool { return T(x[1]) <= T(x[2]) }
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.Min, lower.Arith(t))(b.Op(ptx.Max, lower.Arith(t))(x[0], x[1]), x[2])
	}
	r.Set(op.Call("clamp", 3), dialect.OpenCL)
	r.Inputs = inputs.Range
	return r
}

// Rotate rotates x left by count modulo the type's width.
func Rotate[T Integer](x, count T) T {
	n := int(count) & (width[T]() - 1)
	return x<<n | T(unsigned(x)>>(width[T]()-n))
}

func rotateRow[T Integer]() *op.Row {
	r, t := binaryRow("rotate", Rotate[T], "a rotated left by b modulo the type's width.")
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		if t.Size() == 4 {
			return b.Op(ptx.Shf, ptx.Left, ptx.Wrap, ptx.B32)(x[0], x[0], x[1])
		}
		value, word := x[0], lower.Bits(t)
		if t == num.Char {
			value = lower.Resize(b, num.UShort, num.UChar, value)
		}
		left := b.Op(ptx.And, ptx.B32)(lower.Resize(b, num.UInt, t, x[1]), ptx.Int(t.Bits()-1))
		right := b.Op(ptx.Sub, ptx.U32)(ptx.Int(t.Bits()), left)
		return b.Op(ptx.Or, word)(b.Op(ptx.Shl, word)(value, left), b.Op(ptx.Shr, word)(value, right))
	}
	r.Set(op.Call("rotate", 2), dialect.OpenCL)
	r.Inputs = inputs.Count
	return r
}

// Upsample returns the bits of hi above the bits of lo. T is at most 32 bits wide.
func Upsample[T int8 | uint8 | int16 | uint16 | int32 | uint32](hi, lo T) uint64 { return join(hi, lo) }

func join[T Integer](hi, lo T) uint64 { return unsigned(hi)<<(width[T]()%64) | unsigned(lo) }

func upsampleRow[T Integer]() *op.Row {
	t := typeOf[T]()
	wide := num.IntegerOf(2*t.Bits(), t.Signed())
	r := newRow("integer", "upsample", t, 2, "The bits of a above the bits of b.",
		func(x op.Args) uint64 { return join(T(x[0]), T(x[1])) })
	r.Args[1], r.Result = t.Unsigned(), wide
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		hi := b.Op(ptx.Shl, lower.Bits(wide))(lower.Resize(b, wide, t, x[0]), ptx.Int(t.Bits()))
		return b.Op(ptx.Or, lower.Bits(wide))(hi, lower.Resize(b, wide, t.Unsigned(), x[1]))
	}
	r.Set(op.Call("upsample", 2), dialect.OpenCL)
	return r
}
