package intrinsics

// This file holds the atomic operations.

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// atomicOp is an operation on each of its types.
type atomicOp struct {
	op.Atomic
	// stores says what it leaves in the cell. It is atomic<cuda> in CUDA C and HIP, and atom.<operator> in PTX.
	stores, cuda string
	operator     ptx.Suffix
	// extended means that 64 bits need OpenCL's second extension, and untyped that the instruction takes bits.
	extended, untyped bool
	// step is what an operation without an operand adds.
	step ptx.Int
}

func atomicOps() []atomicOp {
	x := []string{"x"}
	combining := func(o combiner, cuda string, draw func(inputs.Cell)) atomicOp {
		apply := func(t num.Type, old, x, _ uint64) uint64 { return o.apply(t, old, x) }
		return atomicOp{
			Atomic: op.Atomic{Function: o.name, Operands: x, Apply: apply, Draw: draw},
			stores: "the " + o.noun + " of the cell and x", cuda: cuda, operator: ptx.Opcode(o.name),
			extended: o.name != combineAdd.name, untyped: o.bitwise,
		}
	}
	stepping := func(name, cuda, stores string, step ptx.Int, draw func(inputs.Cell)) atomicOp {
		apply := func(_ num.Type, old, _, _ uint64) uint64 { return old + uint64(step) }
		return atomicOp{
			Atomic: op.Atomic{Function: name, Apply: apply, Draw: draw},
			stores: stores, cuda: cuda, operator: ptx.Modifier(name), step: step,
		}
	}
	subtract := op.Atomic{
		Function: "sub", Operands: x, Draw: inputs.Cell.Edges,
		Apply: func(_ num.Type, old, x, _ uint64) uint64 { return old - x },
	}
	exchange := op.Atomic{
		Function: "xchg", Operands: x, Ordered: true, Floats: true, Draw: inputs.Cell.Edges,
		Apply: func(_ num.Type, _, x, _ uint64) uint64 { return x },
	}
	swap := op.Atomic{
		Function: "cmpxchg", Operands: []string{"compare", "x"}, Ordered: true, Draw: inputs.Cell.Neighbours,
		Apply: func(_ num.Type, old, x, compare uint64) uint64 {
			if old == compare {
				return x
			}
			return old
		},
	}
	return []atomicOp{
		combining(combineAdd, "Add", inputs.Cell.Edges),
		{Atomic: subtract, stores: "the cell less x", cuda: "Sub", operator: ptx.Sub},
		{Atomic: exchange, stores: "x", cuda: "Exch", operator: ptx.Exch, untyped: true},
		combining(combineMin, "Min", inputs.Cell.Falling),
		combining(combineMax, "Max", inputs.Cell.Rising),
		stepping("inc", "Inc", "the cell plus 1", 1, inputs.Cell.BelowCarry),
		stepping("dec", "Dec", "the cell less 1", -1, inputs.Cell.AboveBorrow),
		{Atomic: swap, stores: "x if the cell equals compare", cuda: "CAS", operator: ptx.CAS, untyped: true},
		combining(combineAnd, "And", inputs.Cell.Clearing),
		combining(combineOr, "Or", inputs.Cell.Setting),
		combining(combineXor, "Xor", inputs.Cell.Edges),
	}
}

func atomicRows() (rows []*op.Row) {
	for _, a := range atomicOps() {
		for _, a.Type = range []num.Type{num.Int, num.UInt, num.Long, num.ULong, num.Float} {
			if a.Floats || !a.Type.IsFloat() {
				rows = append(rows, a.row())
			}
		}
	}
	return rows
}

func (a atomicOp) row() *op.Row {
	a.Lower = a.lowering
	name, t := "atomic_"+a.Function, a.Type.String()
	r := &op.Row{
		Key: op.Key{Function: name, Type: a.Type}, Family: "atomics",
		Aliases: []string{name, name + "_global_" + t, name + "_local_" + t},
		Doc:     "In one step, stores " + a.stores + ", and returns what the cell held.",
		Args:    slices.Repeat([]num.Type{a.Type}, 1+len(a.Operands)), Result: a.Type, Over: &a.Atomic,
	}
	openCL := op.Call(name, len(r.Args))
	if a.Type.Bits() == 64 {
		openCL = op.Call("atom_"+a.Function, len(r.Args))
		openCL.Since = map[bool]ext.Name{false: ext.Int64Atomics, true: ext.Int64ExtendedAtomics}[a.extended]
	}
	r.Set(openCL, dialect.OpenCL)
	r.Set(op.Spelled(a.cudaCall()), dialect.CUDA, dialect.HIP)
	r.Set(op.Form{Lower: a.lowering(ptx.Global, false)}, dialect.PTX)
	for _, form := range r.Forms {
		form.Rule.Text = "the calls on a cell must fit some serial order"
	}
	return r
}

func (a atomicOp) isExtreme() bool { return a.operator == ptx.Min || a.operator == ptx.Max }

// cudaCall keeps to the overloads that CUDA C documents. atomicInc and atomicDec
// take unsigned int and a limit. At 64 bits, only atomicMin and atomicMax take a
// signed type, and subtraction is addition.
func (a atomicOp) cudaCall() string {
	name, t := a.cuda, a.Type
	if a.step != 0 || t.Bits() == 64 && !a.isExtreme() {
		t = t.Unsigned()
	}
	address, operands := "$0", []string{"$1", "$2"}[:len(a.Operands)]
	if t != a.Type {
		cast := dialect.CUDA.Type(t).Name
		address = "(" + cast + " *)" + address
		for i := range operands {
			operands[i] = "(" + cast + ")" + operands[i]
		}
	}
	switch {
	case t == num.ULong && a.operator == ptx.Sub:
		name, operands = "Add", []string{"-" + operands[0]}
	case t == num.ULong && a.step != 0:
		name, operands = "Add", []string{map[ptx.Int]string{1: "1ull", -1: "~0ull"}[a.step]}
	case a.step != 0:
		operands = []string{"0xffffffffu"}
	}
	return "atomic" + name + "(" + address + ", " + strings.Join(operands, ", ") + ")"
}

func (a atomicOp) lowering(space ptx.Space, discarded bool) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		operator, t, operands := a.instruction(b, x[1:])
		operands = append([]ptx.Operand{ptx.At(x[0], 0)}, operands...)
		if discarded && !a.Ordered { // red has no exchange
			b.Do(ptx.Red, space, operator, t)(operands...)
			return ""
		}
		return b.Op(ptx.Atom, space, operator, t)(operands...)
	}
}

// instruction returns the operation, type and operands of an atom or a red. PTX has no
// atomic subtraction and no signed 64-bit addition. Its inc and dec are 32 bits
// wide, and wrap at a limit.
func (a atomicOp) instruction(b *ptx.Builder, operands []ptx.Operand) (ptx.Suffix, ptx.Type, []ptx.Operand) {
	if a.untyped {
		return a.operator, lower.Bits(a.Type), operands
	}
	unsigned, wide := lower.Type(a.Type.Unsigned()), a.Type.Bits() == 64
	switch {
	case a.operator == ptx.Add && wide:
		return ptx.Add, unsigned, operands
	case a.operator == ptx.Sub:
		signed := lower.Type(num.IntegerOf(a.Type.Bits(), true))
		return ptx.Add, unsigned, []ptx.Operand{b.Op(ptx.Neg, signed)(operands...)}
	case a.step != 0 && wide:
		return ptx.Add, unsigned, []ptx.Operand{a.step}
	case a.step != 0:
		return a.operator, unsigned, []ptx.Operand{ptx.Int(0xffffffff)}
	}
	return a.operator, lower.Type(a.Type), operands
}
