package intrinsics

// Dot products of the integers that are packed in 32-bit words.

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// Dp4a returns c plus the dot product of the four bytes of a and b, which have the signedness of their words. The sum
// wraps.
func Dp4a[A, B, C int32 | uint32](a A, b B, c C) C { return c + C(dotOf(a, b, 8, 0)) }

// Dp2aLo is Dp4a for the two halves of a and the two low bytes of b.
func Dp2aLo[A, B, C int32 | uint32](a A, b B, c C) C { return c + C(dotOf(a, b, 16, 0)) }

// Dp2aHi is Dp4a for the two halves of a and the two high bytes of b.
func Dp2aHi[A, B, C int32 | uint32](a A, b B, c C) C { return c + C(dotOf(a, b, 16, 2)) }

// DotAccSat is Dp4a with the sum clamped to the range of c's type.
func DotAccSat[A, B, C int32 | uint32](a A, b B, c C) C {
	return C(laneType{32, signed[C]()}.clamp(int64(c) + dotOf(a, b, 8, 0)))
}

func dotOf[A, B int32 | uint32](a A, b B, aBits, first int) int64 {
	return dotProduct{laneType{aBits, signed[A]()}, laneType{8, signed[B]()}, first}.exact(uint64(a), uint64(b))
}

// dotProduct multiplies each lane of a by one of b, from b's lane number first on.
type dotProduct struct {
	a, b  laneType
	first int
}

func (d dotProduct) exact(a, b uint64) (sum int64) {
	for i := range d.a.count() {
		sum += d.a.at(a, i) * d.b.at(b, d.first+i)
	}
	return sum
}

// accumulation is what becomes of a dot product.
type accumulation int

const (
	notAdded accumulation = iota
	addedWrapping
	addedClamping
)

// row starts the row <stem>_<signs>_<type>, as in dp4a_us_int.
func (d dotProduct) row(stem string, then accumulation) *op.Row {
	total := laneType{32, d.a.signed || d.b.signed}
	doc := fmt.Sprintf("The dot product of the %v lanes of a and the %v lanes of b", d.a, d.b)
	if d.a.bits != d.b.bits {
		doc += fmt.Sprintf(" numbered %d and %d", d.first, d.first+1)
	}
	doc += [...]string{".", ", plus c. The sum wraps.", ", plus c. The sum is clamped to the type's range."}[then]
	r := newRow("packed", stem+"_"+d.a.String()[:1]+d.b.String()[:1], total.word(), 3, doc, func(x op.Args) uint64 {
		sum := d.exact(x[0], x[1])
		if then != notAdded {
			sum += total.at(x[2], 0)
		}
		if then == addedClamping {
			sum = total.clamp(sum)
		}
		return uint64(uint32(sum))
	})
	r.Args[0], r.Args[1] = d.a.word(), d.b.word()
	if then == notAdded {
		r.Args = r.Args[:2]
	}
	r.Inputs = inputs.Dot(d.a.bits, d.b.bits, func(a, b uint64) uint64 { return uint64(d.exact(a, b)) })
	return r
}

func dotRows() (rows []*op.Row) {
	for _, signs := range [][2]bool{{true, true}, {false, false}, {true, false}, {false, true}} {
		of := func(aBits, bBits, first int) dotProduct {
			return dotProduct{laneType{aBits, signs[0]}, laneType{bBits, signs[1]}, first}
		}
		bytes := of(8, 8, 0)
		wrapping, clamping := bytes.instructionRow("dp4a", ""), bytes.openCLRow("dot_acc_sat", addedClamping)
		if signs[0] == signs[1] {
			wrapping.Set(bytes.inHIP(addedWrapping), dialect.HIP)
			clamping.Set(bytes.inHIP(addedClamping), dialect.HIP)
			for _, d := range []dotProduct{of(16, 16, 0), of(4, 4, 0)} {
				stem := fmt.Sprintf("_%dx%dpacked", d.a.count(), d.a.bits)
				pair := []*op.Row{d.row("dot_acc"+stem, addedWrapping), d.row("dot_acc_sat"+stem, addedClamping)}
				pair[0].Set(d.inHIP(addedWrapping), dialect.HIP)
				pair[1].Set(d.inHIP(addedClamping), dialect.HIP)
				rows = append(rows, pair...)
			}
		}
		rows = append(rows, wrapping, clamping, bytes.openCLRow("dot", notAdded),
			of(16, 8, 0).instructionRow("dp2a", ptx.Lo), of(16, 8, 2).instructionRow("dp2a", ptx.Hi))
	}
	return rows
}

var dotNeeds = op.Needs{Version: ptx.Version{Major: 5}, SM: 61}

func (d dotProduct) lower(opcode ptx.Opcode, half ptx.Modifier) lower.Func {
	return lower.Instruction(opcode, half, lower.Type(d.a.word()), lower.Type(d.b.word()))
}

// instructionRow declares dp4a or dp2a, which CUDA C has for operands of one signedness, as words and as vectors.
func (d dotProduct) instructionRow(opcode ptx.Opcode, half ptx.Modifier) *op.Row {
	name := string(opcode)
	if half != "" {
		name += "_" + string(half)
	}
	r := d.row(name, addedWrapping)
	r.Edit(dialect.PTX).Lower, r.Edit(dialect.PTX).Needs = d.lower(opcode, half), dotNeeds
	if d.a.signed == d.b.signed {
		r.Set(op.Call("__"+name, 3), dialect.CUDA)
		if d.a.signed {
			r.Edit(dialect.CUDA).Alias = "__" + name
		}
		r.Edit(dialect.CUDA).Also = []op.Spelling{
			{Expr: fmt.Sprintf("__%s(%s, %s, $2)", name, d.a.vector("$0"), d.b.vector("$1"))},
		}
		r.Edit(dialect.CUDA).SM = dotNeeds.SM
	}
	return r
}

// openCLRow declares a function of cl_khr_integer_dot_product, by the name that it has on packed words.
func (d dotProduct) openCLRow(function string, then accumulation) *op.Row {
	r := d.row(function+"_4x8packed", then)
	r.Args[0], r.Args[1] = num.UInt, num.UInt
	operands := fmt.Sprintf("as_%v4($0), as_%v4($1)", num.IntegerOf(8, d.a.signed), num.IntegerOf(8, d.b.signed))
	if then != notAdded {
		operands += ", $2"
	}
	r.Set(op.Call(r.Key.String(), len(r.Args)), dialect.OpenCL)
	r.Edit(dialect.OpenCL).Since = ext.DotPacked
	r.Edit(dialect.OpenCL).Also = []op.Spelling{{Expr: function + "(" + operands + ")", Since: ext.Dot}}
	r.Edit(dialect.OpenCL).OpenCLC = 200 // before which compilers do not declare them
	r.Edit(dialect.PTX).Needs, r.Edit(dialect.PTX).Lower = dotNeeds, func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		product := d.lower("dp4a", "")(b, slices.Concat(x[:2], []ptx.Operand{ptx.Int(0)})...)
		if then == notAdded {
			return product
		}
		return saturating(r.Result, ptx.Add)(b, product, x[2])
	}
	return r
}

// inHIP calls amd_mixed_dot, which takes eight 4-bit lanes as a word.
func (d dotProduct) inHIP(then accumulation) op.Form {
	a, b := "$0", "$1"
	if d.a.bits > 4 {
		a, b = d.a.vector(a), d.b.vector(b)
	}
	return op.Spelled(fmt.Sprintf("amd_mixed_dot(%s, %s, $2, %t)", a, b, then == addedClamping))
}
