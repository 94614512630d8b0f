package intrinsics

// The functions of cl_khr_extended_bit_ops.

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

func extendedBitRows() (rows []*op.Row) {
	for _, t := range integers {
		reverse := movingRow("bit_reverse", t, 1, "The bits of a in reverse order.", func(x op.Args) uint64 {
			return Brev(x[0]) >> (64 - t.Bits())
		})
		reverse.Edit(dialect.OpenCL).Since = ext.BitOps
		rows = append(rows, reverse, bitfieldExtractRow(t, "signed"), bitfieldExtractRow(t, "unsigned"),
			bitfieldRow("bitfield_insert", t, 2, "a with its d bits from bit c on replaced by the low bits of b.",
				func(x op.Args, offset, count uint64) uint64 {
					field := (uint64(1)<<count - 1) << offset
					return x[0]&^field | x[1]<<offset&field
				}))
	}
	return rows
}

// lowBits returns the low n bits of x, extended as a signed or an unsigned number. None give 0.
func lowBits(x, n uint64, signed bool) uint64 {
	if n == 0 || n >= 64 {
		return x * min(n, 1)
	}
	if signed {
		return uint64(int64(x<<(64-n)) >> (64 - n))
	}
	return x & (1<<n - 1)
}

func bitfieldExtractRow(t num.Type, signedness string) *op.Row {
	result := num.IntegerOf(t.Bits(), signedness == "signed")
	r := bitfieldRow("bitfield_extract_"+signedness, t, 1,
		"The c bits of a from bit b on, extended as a number that is "+signedness+".",
		func(x op.Args, offset, count uint64) uint64 { return lowBits(x[0]>>offset, count, result.Signed()) })
	r.Result = result
	return r
}

// bitfieldRow declares a function on some words and a field. The field's offset and count follow
// the words, and are scalars even in a call on vectors.
func bitfieldRow(name string, t num.Type, words int, doc string,
	ref func(x op.Args, offset, count uint64) uint64) *op.Row {
	n := words + 2
	doc += " Unspecified if the field reaches past the top bit. In a vector, every lane has the field of the first."
	r := movingRow(name, t, n, doc, nil)
	placedBy := func(r *op.Row, at int) {
		r.Ref = func(x op.Args) uint64 { return ref(x, x[at], x[at+1]) & t.Mask() }
		r.Domain = func(x op.Args) bool { return x[at]+x[at+1] <= uint64(t.Bits()) }
	}
	placedBy(r, words)
	r.Args[words], r.Args[words+1], r.Inputs = num.UInt, num.UInt, inputs.PositionAndLength
	r.Edit(dialect.OpenCL).Since = ext.BitOps
	r.Vector = func(r *op.Row, lanes int) {
		placedBy(r, n+words)
		r.Group = lanes
		r.Edit(dialect.OpenCL).Expr = fmt.Sprintf("%s(%s$%d.s0, $%d.s0)", name,
			[...]string{1: "$0, ", 2: "$0, $1, "}[words], words, words+1)
	}
	return r
}
