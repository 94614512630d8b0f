package op

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// The exact operations that put a call in a compile context. They are no ops of the catalog.

// glue declares an operation, given how a C dialect spells it.
func glue(name string, result num.Type, ref Ref, lowering lower.Func, spell func(dialect.Dialect) string) *Row {
	r := &Row{Name: name, Result: result, Ref: ref}
	for _, f := range dialect.Table {
		if f.C {
			r.Set(Spelled(spell(f.Name)), f.Name)
		} else if f.Lowered {
			r.Edit(f.Name).Lower = lowering
		}
	}
	return r
}

// casting spells an expression in which %s stands for a type.
func casting(expr string, t num.Type) func(dialect.Dialect) string {
	return func(d dialect.Dialect) string { return strings.Replace(expr, "%s", d.Type(t).Name, 1) }
}

// Masked returns the bits of an integer that a mask has.
func Masked(e *Expr, mask uint64) *Expr {
	t := e.Type
	and := func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		return b.Op(ptx.And, lower.Bits(t))(x[0], lower.Literal(t, mask))
	}
	spell := func(d dialect.Dialect) string {
		literal := fmt.Sprintf("%#xu", mask)
		if t.Size() == 8 {
			literal += d.Facts().LongSuffix
		}
		return fmt.Sprintf("(%s)($0 & %s)", d.Type(t).Name, literal)
	}
	return glue(fmt.Sprintf("and_%#x", mask), t, func(x Args) uint64 { return x[0] & mask }, and, spell).Of(e)
}

// Negated returns a float with its sign flipped, or an integer's two's complement.
func Negated(e *Expr) *Expr {
	t := e.Type
	var r *Row
	if t.IsFloat() {
		r = glue("negate", t, func(x Args) uint64 { return x[0] ^ t.SignBit() },
			lower.Instruction(ptx.Neg, lower.Type(t)), casting("-($0)", t))
	} else { // as unsigned, which cannot overflow
		r = glue("negate", t, func(x Args) uint64 { return -x[0] & t.Mask() },
			lower.Instruction(ptx.Neg, lower.Arith(num.IntegerOf(t.Bits(), true))), casting("-(%s)($0)", t.Unsigned()))
	}
	r.Fast = fast.Negation(t)
	negated := r.Of(e)
	negated.Undo = func(result uint64) (uint64, bool) { return r.Ref(Args{result}), true }
	return negated
}

// Widened returns an integer at twice its width, or at 32 bits, extended by its signedness.
func Widened(e *Expr) *Expr {
	t := e.Type
	wide := num.IntegerOf(max(32, 2*t.Bits()), t.Signed())
	// In C, it is the store that widens.
	widened := glue("widen", wide, func(x Args) uint64 { return t.Extend(x[0]) & wide.Mask() },
		func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg { return lower.Resize(b, wide, t, x[0]) },
		casting("(%s)($0)", t)).Of(e)
	widened.Op.Fast = fast.Conversion{Dst: wide, Src: t}.Batch()
	widened.Undo = func(result uint64) (uint64, bool) {
		return result & t.Mask(), t.Extend(result)&wide.Mask() == result
	}
	return widened
}
