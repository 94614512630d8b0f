package intrinsics

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// Parts declares every op, in parts that can be built apart. Those that are asked for most come first.
// It is for bitexact's own catalog, and is no part of the stable API.
func Parts() []func() []*op.Row {
	return []func() []*op.Row{
		part(
			integerRows[int8], integerRows[uint8], integerRows[int16], integerRows[uint16],
			integerRows[int32], integerRows[uint32], integerRows[int64], integerRows[uint64],
			wordRows[int32], wordRows[uint32], permuteRows, bitRows, bitCastRows, extendedBitRows,
		),
		func() []*op.Row { // The build options change the rules of these, some into those of others.
			rows := part(floatRows, floatIntrinsicRows, libraryRows, approximateRows)()
			applyOptions(rows)
			return rows
		},
		part(conversionRows),
		part(commonRows, halfRows, operatorRows, selectionRows, shuffleRows, floatComparisonRows),
		part(videoRows, minMaxRows, hipByteRows, dotRows),
		part(narrowRows),
		part(instructionRows, modifiedRows, integerInstructionRows, carryRows, cvtIntegerRows),
	}
}

// Rows builds all of Parts, and is no more a part of the stable API.
func Rows() (rows []*op.Row) {
	for _, build := range Parts() {
		rows = append(rows, build()...)
	}
	return rows
}

func part(families ...func() []*op.Row) func() []*op.Row {
	return func() (rows []*op.Row) {
		for _, family := range families {
			rows = append(rows, family()...)
		}
		for _, r := range rows {
			spellInLLVM(r)
			noteHIPRanges(r)
			addSteps(r)
		}
		return named(rows)
	}
}

// addSteps gives a shortcut to each exact result of an op of one float that has no other. Those only round, classify
// or move bits.
func addSteps(r *op.Row) {
	for _, result := range r.Results() {
		if slices.Equal(r.Args, []num.Type{num.Float}) && result.Exact == nil && result.Fast == nil {
			result.Shortcut = fast.Stepwise
		}
	}
}

// named prints the name of each op, and of its further results, from its key.
func named(rows []*op.Row) []*op.Row {
	for _, r := range rows {
		r.Name = r.Key.String()
		named(r.Further)
	}
	return rows
}

func libraryRows() []*op.Row {
	return withHalfArithmetic(slices.Concat(mathRows(), exactRows(), relationalRows()))
}

// integerRows lists the integer ops on T, less those that only 32-bit types have.
func integerRows[T Integer]() []*op.Row {
	rows := []*op.Row{
		clzRow[T](), ctzRow[T](), popcRow[T](), haddRow[T](), rhaddRow[T](), mulHiRow[T](), minRow[T](), maxRow[T](),
		absRow[T](), absDiffRow[T](), addSatRow[T](), subSatRow[T](), madHiRow[T](), madSatRow[T](), clampRow[T](),
		rotateRow[T](),
	}
	if width[T]() >= 32 {
		rows = append(rows, brevRow[T](), ffsRow[T]())
	}
	if width[T]() <= 32 {
		rows = append(rows, upsampleRow[T]())
	}
	return rows
}

func wordRows[T int32 | uint32]() []*op.Row {
	return []*op.Row{mul24Row[T](), mad24Row[T](), sadRow[T]()}
}

// newRow starts the row of an op whose n operands and result all have type t.
func newRow(family, function string, t num.Type, n int, doc string, ref op.Ref) *op.Row {
	return keyedRow(family, op.Key{Function: function, Type: t}, n, doc, ref)
}

// keyedRow is newRow for a key with more than a function and a type.
func keyedRow(family string, key op.Key, n int, doc string, ref op.Ref) *op.Row {
	t := key.Type
	return &op.Row{Key: key, Family: family, Doc: doc, Args: slices.Repeat([]num.Type{t}, n), Result: t, Ref: ref}
}

func unaryRow[T Integer, R Integer | int](function string, f func(T) R, doc string) (*op.Row, num.Type) {
	ref := func(x op.Args) uint64 { return unsigned(T(f(T(x[0])))) }
	return newRow("integer", function, typeOf[T](), 1, doc, ref), typeOf[T]()
}

func binaryRow[T, R Integer](function string, f func(T, T) R, doc string) (*op.Row, num.Type) {
	ref := func(x op.Args) uint64 { return unsigned(T(f(T(x[0]), T(x[1])))) }
	return newRow("integer", function, typeOf[T](), 2, doc, ref), typeOf[T]()
}

func ternaryRow[T Integer](function string, f func(T, T, T) T, doc string) (*op.Row, num.Type) {
	ref := func(x op.Args) uint64 { return unsigned(f(T(x[0]), T(x[1]), T(x[2]))) }
	return newRow("integer", function, typeOf[T](), 3, doc, ref), typeOf[T]()
}

var cudaAndHIP = []dialect.Dialect{dialect.CUDA, dialect.HIP}

// names maps a type to the intrinsic that is declared on it.
type names map[num.Type]string

// spell gives a row the intrinsic that both CUDA and HIP have for its type, if
// there is one.
func (n names) spell(r *op.Row) {
	if name, ok := n[r.Args[0]]; ok {
		r.Set(op.Intrinsic(name, len(r.Args)), dialect.CUDA)
		if slices.Contains([]string{"__clzll", "__ffsll", "__popcll"}, name) {
			r.Edit(dialect.CUDA).Returns = num.Int
		}
		r.Set(*r.Form(dialect.CUDA), dialect.HIP)
	}
}

// spellEitherSign is spell for an op that ignores signedness, where the type of the other sign
// reaches the same intrinsic through a cast.
func (n names) spellEitherSign(r *op.Row) {
	t := r.Args[0]
	other := num.IntegerOf(t.Bits(), !t.Signed())
	if name, ok := n[other]; ok {
		r.Set(op.Spelled(name+"(("+dialect.CUDA.Type(other).Name+")$0)"), dialect.CUDA, dialect.HIP)
	}
	n.spell(r)
}
