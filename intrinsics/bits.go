package intrinsics

// The intrinsics that swap bytes, find a bit, or move a bit field.

import (
	"fmt"
	"math/bits"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func bitRows() []*op.Row {
	return []*op.Row{
		bswapRow[uint16](), bswapRow[uint32](), bswapRow[uint64](), fnsRow[uint32](), fnsRow[uint64](), lastBitRow(),
		bitExtractRow(num.UInt), bitExtractRow(num.ULong), bitInsertRow(num.UInt), bitInsertRow(num.ULong),
	}
}

// Bswap reverses the order of x's bytes.
func Bswap[T Integer](x T) T { return T(bits.ReverseBytes64(uint64(x)) >> (64 - width[T]())) }

func bswapRow[T Integer]() *op.Row {
	r, t := unaryRow("bswap", Bswap[T], "The bytes of a in reverse order.")
	r.Set(op.Intrinsic(fmt.Sprint("__nv_bswap", t.Bits()), 1), dialect.CUDA)
	r.Edit(dialect.CUDA).Since = ext.CUDA128
	r.Edit(dialect.PTX).Lower = func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		swap := func(word ptx.Operand) ptx.Reg { return b.Op(ptx.Prmt, ptx.B32)(word, word, ptx.Int(0x0123)) }
		switch t.Bits() {
		case 16:
			return b.Op(ptx.Or, ptx.B16)(b.Op(ptx.Shl, ptx.B16)(x[0], ptx.Int(8)),
				b.Op(ptx.Shr, ptx.B16)(x[0], ptx.Int(8)))
		case 32:
			return swap(x[0])
		}
		low, high := lower.Unpack(b, num.UInt, x[0])
		return lower.Pack(b, num.UInt, swap(high), swap(low))
	}
	return r
}

// Fns returns the position of the n-th set bit of mask from bit base on: upward for a positive n,
// and downward for a negative one. If n is 0, it looks at bit base alone. It is -1 if there is no such bit.
func Fns[T uint32 | uint64](mask T, base uint32, n int32) int {
	switch {
	case base >= uint32(width[T]()):
		return -1
	case n < 0:
		top := width[T]() - 1
		if found := nthBit(uint64(Brev(mask)), uint32(top)-base, -int64(n)); found >= 0 {
			return top - found
		}
		return -1
	case n == 0:
		mask &= 1 << base
	}
	return nthBit(uint64(mask), base, int64(max(n, 1)))
}

func nthBit(mask uint64, base uint32, n int64) int {
	mask = mask >> base << base
	if int64(bits.OnesCount64(mask)) < n {
		return -1
	}
	for range n - 1 {
		mask &= mask - 1
	}
	return bits.TrailingZeros64(mask)
}

func fnsRow[T uint32 | uint64]() *op.Row {
	t := typeOf[T]()
	doc := fmt.Sprintf("The position of set bit number |c| of a, counted from bit b on: upward if c is positive, "+
		"and downward if it is negative. If c is 0, b if that bit is set. 0xffffffff if there is no such bit. "+
		"Unspecified if b is above %d.", t.Bits()-1)
	r := newRow("integer", "fns", t, 3, doc,
		func(x op.Args) uint64 { return uint64(uint32(Fns(T(x[0]), uint32(x[1]), int32(x[2])))) })
	r.Args[1], r.Args[2], r.Result, r.Inputs = num.UInt, num.Int, num.UInt, inputs.NthBit
	r.Domain = func(x op.Args) bool { return x[1] < uint64(t.Bits()) }
	r.Set(op.Intrinsic(fmt.Sprint("__fns", t.Bits()), 3), dialect.HIP)
	if t == num.UInt {
		r.Edit(dialect.PTX).Lower = lower.Instruction("fns", ptx.B32)
		r.Set(op.Intrinsic("__fns", 3), dialect.CUDA)
		hip := r.Edit(dialect.HIP)
		hip.Spelling, hip.Also = r.Form(dialect.CUDA).Spelling, []op.Spelling{hip.Spelling}
		r.SetRule(op.Advisory(op.Rule{
			Text:   "0 for the least c, whose magnitude is no int: ptxas's own code gives that",
			Strict: func(x op.Args) bool { return x[2] != num.Int.Min() },
			Allows: func(o op.Outcome) bool { return o.Args[2] == num.Int.Min() && o.Got == 0 },
		}, op.Rule{Text: "should find no bit for the least c", Clause: "PTX ISA, fns"}), dialect.PTX, dialect.CUDA)
	}
	r.SetRule(op.Advisory(op.Rule{
		Text:   "anything if c is 0, of which HIP says nothing; undefined for the least c, which HIP's header negates",
		Clause: "C99 6.5",
		Domain: func(x op.Args) bool { return x[2] != num.Int.Min() },
		Allows: func(o op.Outcome) bool { return o.Args[2] == 0 },
	}, op.Rule{Text: "should look at bit b alone if c is 0, as CUDA's __fns does", Clause: "CUDA Math API"}),
		dialect.HIP)
	return r
}

func lastBitRow() *op.Row {
	r := newRow("integer", "lastbit", num.ULong, 1, "The position of the lowest set bit of a, or 0xffffffff if a is 0.",
		func(x op.Args) uint64 { return uint64(uint32(Ffs(x[0]) - 1)) })
	r.Result = num.UInt
	r.Set(op.Intrinsic("__lastbit_u32_u64", 1), dialect.HIP)
	return r
}

// fieldRow starts the row of HIP's function on some words and a bit field, whose position and length are its last two
// operands.
func fieldRow(name string, t num.Type, words int, doc string,
	ref func(x op.Args, position, mask uint64) uint64) *op.Row {
	size := uint64(t.Bits())
	r := newRow("integer", name, t, words+2, fmt.Sprintf("%s The position and the length count modulo %d.", doc, size),
		func(x op.Args) uint64 { return ref(x, x[words]%size, 1<<(x[words+1]%size)-1) & t.Mask() })
	r.Args[words], r.Args[words+1], r.Inputs = num.UInt, num.UInt, inputs.PositionAndLength
	r.Set(op.Intrinsic(fmt.Sprintf("__%s_u%d", name, size), words+2), dialect.HIP)
	return r
}

func bitExtractRow(t num.Type) *op.Row {
	r := fieldRow("bitextract", t, 1, "The c bits of a from bit b on. Unspecified if they reach past the top of a.",
		func(x op.Args, position, mask uint64) uint64 { return x[0] >> position & mask })
	size := uint64(t.Bits())
	r.Domain = func(x op.Args) bool { return x[1]%size+x[2]%size <= size }
	return r
}

func bitInsertRow(t num.Type) *op.Row {
	return fieldRow("bitinsert", t, 2, "a with its d bits from bit c on replaced by the low bits of b.",
		func(x op.Args, position, mask uint64) uint64 { return x[0]&^(mask<<position) | x[1]&mask<<position })
}
