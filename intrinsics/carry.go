package intrinsics

// PTX's carry chains. Each op is a sum or a difference of two numbers of two words.
// No chain mixes additions with subtractions, since the PTX ISA does not say how a borrow is kept.

import (
	"math/bits"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

func carryRows() []*op.Row {
	return slices.Concat(chainRows[int32](), chainRows[uint32](), chainRows[int64](), chainRows[uint64]())
}

// chain adds d:c to two words that come from a and b, or takes it from them.
type chain struct {
	t         num.Type
	name, doc string
	words     func(a, b uint64) (low, high uint64)
	// first starts the chain, and second goes on with it. A chain that multiplies takes one half of the product in
	// each.
	first, second ptx.Opcode
	halves        [2]ptx.Modifier
}

func chainRows[T Integer]() (rows []*op.Row) {
	t := typeOf[T]()
	operands := func(a, b uint64) (uint64, uint64) { return a, b }
	product := func(a, b uint64) (uint64, uint64) { return unsigned(T(a) * T(b)), unsigned(MulHi(T(a), T(b))) }
	swapped := func(a, b uint64) (uint64, uint64) {
		low, high := product(a, b)
		return high, low
	}
	for _, c := range []chain{
		{t, "add_cc", "b:a + d:c", operands, ptx.Add, ptx.Addc, [2]ptx.Modifier{}},
		{t, "sub_cc", "b:a - d:c", operands, ptx.Sub, ptx.Subc, [2]ptx.Modifier{}},
		{t, "mad_lo_cc", "a * b + d:c", product, ptx.Mad, ptx.Madc, [2]ptx.Modifier{ptx.Lo, ptx.Hi}},
		{t, "mad_hi_cc", "a * b with its words swapped, + d:c", swapped, ptx.Mad, ptx.Madc,
			[2]ptx.Modifier{ptx.Hi, ptx.Lo}},
	} {
		rows = append(rows, c.row())
	}
	return rows
}

// compute returns the low word, the high word, and the word above those.
func (c chain) compute(x op.Args) (result [3]uint64) {
	step := bits.Add64
	if c.first == ptx.Sub {
		step = bits.Sub64
	}
	result[0], result[1] = c.words(x[0], x[1])
	var carry uint64
	for i, other := range [3]uint64{x[2], x[3], 0} {
		result[i], carry = step(result[i], other, carry)
		if c.t.Bits() < 64 {
			result[i], carry = result[i]&c.t.Mask(), result[i]>>c.t.Bits()&1
		}
	}
	return result
}

// lowering returns the chain up to one of its words. The second instruction has the suffix cc, or none.
func (c chain) lowering(word int, cc ptx.Modifier) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		t, top := lower.Type(c.t), c.second
		sources := func(step int) []ptx.Operand { return []ptx.Operand{x[step], x[2+step]} }
		if c.first == ptx.Mad {
			top, sources = ptx.Addc, func(step int) []ptx.Operand { return []ptx.Operand{x[0], x[1], x[2+step]} }
		}
		result := b.Op(c.first, c.halves[0], ptx.CC, t)(sources(0)...)
		if word > 0 {
			result = b.Op(c.second, c.halves[1], cc, t)(sources(1)...)
		}
		if word > 1 {
			result = b.Op(top, t)(ptx.Int(0), ptx.Int(0))
		}
		return result
	}
}

func (c chain) row() *op.Row {
	result := func(word int, cc ptx.Modifier) *op.Row {
		r := newRow("operators", c.name, c.t, 4, "", func(x op.Args) uint64 { return c.compute(x)[word] })
		r.Edit(dialect.PTX).Lower = c.lowering(word, cc)
		return r
	}
	r := result(0, "")
	r.Doc = "The low word of " + c.doc +
		". out2 is the high word, and out3 the word above it if both numbers are unsigned. " +
		"out4 is the high word again, from the instruction that does not carry out."
	r.Further = []*op.Row{result(1, ptx.CC), result(2, ptx.CC), result(1, "")}
	r.Inputs = inputs.Carries(func(a, b uint64) (uint64, uint64) {
		low, high := c.words(a, b)
		if c.first == ptx.Sub {
			return low, high
		}
		return -low, -high
	})
	return r
}
