package gen

// This file prints expressions in PTX.

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/lower"
	"github.com/bitexact/bitexact/ptx"
)

// value appends the instructions of an expression. It returns an immediate, a register, or a ptx.Vector of them.
func (p *ptxPrinter) value(e Expr) ptx.Operand {
	switch e := e.(type) {
	case nil:
		return nil
	case *Var:
		return p.read(e)
	case Int:
		return ptx.Int(e)
	case Compute:
		return p.call(e, e.result(), each(e.Args, p.value))
	case Builtin:
		return p.lower(p.builtinForm(e), each(e.Args, p.value))
	case Binary:
		return p.binary(e)
	case Select:
		t := e.typ()
		return p.Op(ptx.Selp, lower.Bits(p.bits(t)))(p.value(e.Then), p.as(t, e.Else), p.as(Bool, e.Cond))
	case Convert:
		return p.as(e.To, e.X)
	case Element:
		return p.load(p.place(e), e.typ(), e.typ())
	case Address:
		return p.addressOf(p.place(e.Of))
	case Vector:
		return ptx.Vector(each(e, p.value))
	case Lane:
		return p.value(e.Of).(ptx.Vector)[e.Number]
	case Query:
		if derived := e.derived(); derived != nil {
			return p.value(derived)
		}
		return p.Op(ptx.Mov, ptx.U32)(ptx.Reg("%" + e.register()))
	case Inline:
		for j, param := range e.Params {
			p.known[param] = p.as(param.Type, e.Args[j])
		}
		return p.value(e.Body)
	case External:
		return p.external(e)
	}
	panic(fmt.Sprintf("gen: %T is no expression", e))
}

func (p *ptxPrinter) read(v *Var) ptx.Operand {
	switch t := v.Type; {
	case p.known[v] != nil:
	case t.Pointer: // a parameter, which holds a generic address
		p.known[v] = p.Op(ptx.Cvta, ptx.To, ptx.Global, lower.Type(p.address))(p.load(p.places[v], t, t))
	case v.Len > 0:
		p.known[v] = p.addressOf(p.places[v])
	default:
		return p.load(p.places[v], t, t)
	}
	return p.known[v]
}

// call appends the instructions of one of the catalog's expressions.
func (p *ptxPrinter) call(c Compute, e *op.Expr, values []ptx.Operand) ptx.Operand {
	switch {
	case e.Operand >= 0:
		return values[e.Operand]
	case e.Op == nil:
		return lower.Move(p.Builder, e.Type, lower.Literal(e.Type, e.Literal))
	}
	operands := each(e.Args, func(arg *op.Expr) ptx.Operand {
		value := p.call(c, arg, values)
		// A lowering leaves anything in the upper byte of an 8-bit result, and takes an operand extended.
		if t := arg.Type; c.composed() && arg.Op != nil && t.Size() == 1 && !t.IsFloat() {
			return lower.Resize(p.Builder, num.IntegerOf(16, t.Signed()), t, value)
		}
		return value
	})
	return p.lower(p.opForm(e.Op, c.Lanes), operands)
}

var ptxOperators = map[Operator]ptx.Opcode{
	Plus: ptx.Add, Minus: ptx.Sub, Over: ptx.Div, Modulo: ptx.Rem, And: ptx.And, Xor: ptx.Xor,
}

func (p *ptxPrinter) binary(b Binary) ptx.Operand {
	t := b.operands()
	typed := lower.Type(t.Scalar)
	if product, ok := b.X.(Binary); ok && b.Op == Plus && product.Op == Times && product.operands() == t {
		return p.Op(ptx.Mad, ptx.Lo, typed)(p.as(t, product.X), p.as(t, product.Y), p.as(t, b.Y))
	}
	x := p.as(t, b.X)
	if b.Op == Right {
		return p.Op(ptx.Shr, typed)(x, p.as(Of(num.UInt), b.Y))
	}
	switch y := p.as(t, b.Y); {
	case b.Op == Both:
		return p.Op(ptx.And, ptx.Pred)(x, y)
	case b.Op == NotEqual && t.isFloat():
		return p.Op(ptx.Setp, ptx.NEU, typed)(x, y)
	case comparisons[b.Op] != "":
		return p.Op(ptx.Setp, ptx.Modifier(comparisons[b.Op]), typed)(x, y)
	case b.Op == Times:
		return p.Op(ptx.Mul, ptx.Lo, typed)(x, y)
	case b.Op == And || b.Op == Xor:
		return p.Op(ptxOperators[b.Op], lower.Bits(t.Scalar))(x, y)
	default:
		return p.Op(ptxOperators[b.Op], typed)(x, y)
	}
}

// as returns an expression's value in a type.
func (p *ptxPrinter) as(to Type, e Expr) ptx.Operand {
	from := e.typ()
	if _, loads := e.(Element); loads && from.isInteger() && to.isInteger() && to.Bytes() > from.Bytes() {
		return p.load(p.place(e), from, to)
	}
	switch x := p.value(e); {
	case from.isBool() && to.isBool(), from.isFloat() && from.Scalar == to.Scalar:
		return x
	case from.isInteger() && to.isBool():
		return p.Op(ptx.Setp, ptx.NE, lower.Arith(from.Scalar))(x, ptx.Int(0))
	case from.isBool() && to.isInteger():
		return p.Op(ptx.Selp, lower.Arith(to.Scalar))(ptx.Int(1), ptx.Int(0), x)
	case from.isFloat() && to.isInteger():
		return p.Op(ptx.Cvt, ptx.RZI, lower.Type(to.Scalar), lower.Type(from.Scalar))(x)
	case from.isFloat() || to.isFloat():
		p.lacks("cast to a float, or of one to bool")
		return x
	case to.Pointer && to.Space == Generic && from.Space != Generic:
		return p.Op(ptx.Cvta, from.Space.InPTX(), lower.Type(p.address))(x)
	default:
		return p.resize(to, from, x)
	}
}

// resize extends or cuts the bits of what one register holds.
func (p *ptxPrinter) resize(to, from Type, x ptx.Operand) ptx.Operand {
	if _, constant := x.(ptx.Int); constant || to.Lanes > 1 && !to.Packed || p.bits(to).Size() == p.bits(from).Size() {
		return x
	}
	return lower.Resize(p.Builder, p.bits(to), p.bits(from), x)
}
