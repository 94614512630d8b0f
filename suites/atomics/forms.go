package atomics

import (
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// builtin returns the operation in each dialect. It takes the cell's address, and then the operands.
func (a atomic) builtin(discarded bool) gen.Builtin {
	b, prefix, cuda := gen.Builtin{Result: gen.Of(a.typ)}, "atomic_", op.Spelled(a.cudaCall())
	if a.typ.Bits() == 64 {
		prefix = "atom_"
		b.Preludes = map[dialect.Dialect]string{
			dialect.OpenCL: gen.Enable("cl_khr_int64_base_atomics") + gen.Enable("cl_khr_int64_extended_atomics"),
		}
	}
	b.Forms = gen.Forms{
		dialect.OpenCL: op.Call(prefix+string(a.op), 1+len(a.op.operands())),
		dialect.CUDA:   cuda, dialect.HIP: cuda, dialect.PTX: {Lower: a.lowering(discarded)},
	}
	return b
}

var cudaNames = map[operation]string{
	add: "Add", sub: "Sub", xchg: "Exch", minimum: "Min", maximum: "Max",
	inc: "Inc", dec: "Dec", cmpxchg: "CAS", and: "And", or: "Or", xor: "Xor",
}

// cudaCall keeps to the overloads that CUDA C documents. atomicInc and atomicDec
// take unsigned int and a limit. At 64 bits, only atomicMin and atomicMax take a
// signed type, and subtraction is addition.
func (a atomic) cudaCall() string {
	o, typ, wide := a.op, a.typ, a.typ.Bits() == 64
	if o == inc || o == dec || wide && o != minimum && o != maximum {
		typ = typ.Unsigned()
	}
	address, operands := "$0", []string{"$1", "$2"}[:len(o.operands())]
	if typ != a.typ {
		cast := dialect.CUDA.Type(typ).Name
		address = "(" + cast + " *)" + address
		for i := range operands {
			operands[i] = "(" + cast + ")" + operands[i]
		}
	}
	switch {
	case typ == num.ULong && o == sub:
		o, operands = add, []string{"-" + operands[0]}
	case typ == num.ULong && o == inc:
		o, operands = add, []string{"1ull"}
	case typ == num.ULong && o == dec:
		o, operands = add, []string{"~0ull"}
	case o == inc || o == dec:
		operands = []string{"0xffffffffu"}
	}
	return "atomic" + cudaNames[o] + "(" + address + ", " + strings.Join(operands, ", ") + ")"
}

func (a atomic) lowering(discarded bool) lower.Func {
	return func(b *ptx.Builder, x ...ptx.Operand) ptx.Reg {
		name, typ, operands := a.instruction(b, x[1:])
		operands = append([]ptx.Operand{ptx.At(x[0], 0)}, operands...)
		if discarded && a.op != xchg { // red has no exchange
			b.Do(ptx.Red, a.space.InPTX(), name, typ)(operands...)
			return ""
		}
		return b.Op(ptx.Atom, a.space.InPTX(), name, typ)(operands...)
	}
}

// instruction returns the operation, type and operands of an atom or a red. PTX has no
// atomic subtraction and no signed 64-bit addition. Its inc and dec are 32 bits
// wide, and wrap at a limit.
func (a atomic) instruction(b *ptx.Builder, operands []ptx.Operand) (ptx.Suffix, ptx.Type, []ptx.Operand) {
	bits, unsigned := lower.Bits(a.typ), lower.Type(a.typ.Unsigned())
	wide := a.typ.Bits() == 64
	switch {
	case a.op == add && wide:
		return ptx.Add, unsigned, operands
	case a.op == sub:
		signed := lower.Type(num.IntegerOf(a.typ.Bits(), true))
		return ptx.Add, unsigned, []ptx.Operand{b.Op(ptx.Neg, signed)(operands...)}
	case a.op == inc && wide:
		return ptx.Add, unsigned, []ptx.Operand{ptx.Int(1)}
	case a.op == dec && wide:
		return ptx.Add, unsigned, []ptx.Operand{ptx.Int(-1)}
	case a.op == inc || a.op == dec:
		return ptx.Modifier(a.op), unsigned, []ptx.Operand{ptx.Int(0xffffffff)}
	case a.op == xchg:
		return ptx.Exch, bits, operands
	case a.op == cmpxchg:
		return ptx.CAS, bits, operands
	case a.op == and || a.op == or || a.op == xor:
		return ptx.Opcode(a.op), bits, operands
	}
	return ptx.Opcode(a.op), lower.Type(a.typ), operands
}
