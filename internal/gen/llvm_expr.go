package gen

// This file prints expressions in LLVM IR.

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// typed is value, after its type.
func (p *irPrinter) typed(e Expr) string { return irType(e.typ()) + " " + p.value(e) }

// value adds the instructions of an expression, and returns a constant or a name.
func (p *irPrinter) value(e Expr) string {
	switch e := e.(type) {
	case nil:
		return ""
	case *Var:
		switch {
		case p.known[e] != "":
			return p.known[e]
		case e.Len > 0:
			return p.places[e]
		}
		return p.load(e, false)
	case Int:
		return fmt.Sprint(e)
	case Compute:
		return p.call(e, e.result(), each(e.Args, p.value))
	case Builtin:
		return p.spell(p.builtinForm(e).Spelling, each(e.Args, p.value))
	case Binary:
		t := e.operands()
		return p.do("%s %s %s, %s", irOperator(e.Op, t), irType(t), p.as(t, e.X), p.as(t, e.Y))
	case Select:
		return p.do("select i1 %s, %s, %s", p.as(Bool, e.Cond), p.typed(e.Then), p.typed(Cast(e.typ(), e.Else)))
	case Convert:
		return p.as(e.To, e.X)
	case Element:
		return p.load(e, false)
	case Address:
		return p.place(e.Of)
	case Query:
		if derived := e.derived(); derived != nil {
			return p.value(derived)
		}
		return p.do("call i32 %s%s()", irSpecial, e.register())
	case Inline:
		for j, param := range e.Params {
			p.known[param] = p.as(param.Type, e.Args[j])
		}
		return p.value(e.Body)
	case External:
		var args []string
		for j, arg := range e.Args {
			args = append(args, irType(arg.typ())+" "+e.Params[j].Attributes+p.value(arg))
		}
		// Without nobuiltin, the back end puts its own instruction in the place of a function such as fabsf.
		return p.do("call %s(%s) nobuiltin", e.Name, strings.Join(args, ", "))
	}
	p.lacks("operations on vectors")
	return "?"
}

// irOperators holds each instruction on unsigned integers, and on signed ones.
var irOperators = map[Operator][2]string{
	Plus: {"add", "add"}, Minus: {"sub", "sub"}, Times: {"mul", "mul"}, Over: {"udiv", "sdiv"},
	Modulo: {"urem", "srem"}, Right: {"lshr", "ashr"}, And: {"and", "and"}, Xor: {"xor", "xor"}, Both: {"and", "and"},
	Less: {"icmp ult", "icmp slt"}, Greater: {"icmp ugt", "icmp sgt"}, AtLeast: {"icmp uge", "icmp sge"},
	Equal: {"icmp eq", "icmp eq"}, NotEqual: {"icmp ne", "icmp ne"},
}

func irOperator(operator Operator, t Type) string {
	switch {
	case t.isFloat() && operator == NotEqual:
		return "fcmp une"
	case t.isFloat():
		return "fcmp o" + comparisons[operator]
	case t.isInteger() && t.Scalar.Signed():
		return irOperators[operator][1]
	}
	return irOperators[operator][0]
}

// as returns an expression's value in a type.
func (p *irPrinter) as(to Type, e Expr) string {
	from, x := e.typ(), p.value(e)
	_, constant := e.(Int)
	var cast string
	switch {
	case from.isInteger() && to.isBool():
		return p.do("icmp ne %s %s, 0", irType(from), x)
	case irType(from) == irType(to), constant && to.isInteger():
		return x
	case from.Pointer && to.Pointer:
		cast = "addrspacecast"
	case !to.isInteger():
		p.lacks("cast to a float, or of one to bool")
	case from.Pointer:
		cast = "ptrtoint"
	case from.isFloat():
		cast = "fpto" + map[bool]string{false: "ui", true: "si"}[to.Scalar.Signed()]
	case from.isBool() || from.Bytes() < to.Bytes() && !from.Scalar.Signed():
		cast = "zext"
	case from.Bytes() < to.Bytes():
		cast = "sext"
	default:
		cast = "trunc"
	}
	return p.do("%s %s %s to %s", cast, irType(from), x, irType(to))
}

func (p *irPrinter) load(from Expr, volatile bool) string {
	t, at := from.typ(), Address{from}
	qualifier := when(volatile || at.typ().Volatile, "volatile ")
	return p.do("load %s%s, %s, align %d", qualifier, irType(t), p.typed(at), t.Scalar.Size())
}

// place returns the address of an Element or a Var.
func (p *irPrinter) place(of Expr) string {
	e, ok := of.(Element)
	if !ok {
		return p.places[of.(*Var)]
	}
	t, array, index := e.Array.typ().element(), p.typed(e.Array), p.typed(e.Index)
	element, inBounds := irType(t), "inbounds "
	if t.IR != "" { // a user's type, which only has the size
		element = fmt.Sprintf("[%d x i8]", t.Bytes())
	}
	if e.Index.typ().Scalar == num.UInt { // an index is signed
		if p.known[index] == "" {
			p.known[index] = p.do("zext %s to i64", index)
		}
		index, inBounds = "i64 "+p.known[index], ""
	}
	if e.Stride == 0 && e.Offset == 0 && e.step() == 1 {
		return p.do("getelementptr %s%s, %s, %s", inBounds, element, array, index)
	}
	return p.do("getelementptr [%d x %s], %s, %s, i64 %d", e.step(), element, array, index, e.Offset)
}

// call adds the instructions of one of the catalog's expressions, unless they have been added.
func (p *irPrinter) call(c Compute, e *op.Expr, values []string) string {
	switch {
	case e.Operand >= 0:
		return values[e.Operand]
	case e.Op == nil:
		return irLiteral(e.Type, e.Literal)
	}
	key := fmt.Sprint(e, values)
	if p.known[key] == "" {
		spelling := p.opForm(e.Op, c.Lanes).Spelling
		if shiftsOutZeros(e) {
			spelling.Expr = strings.Replace(spelling.Expr, "shr ", "shr exact ", 1)
		}
		p.known[key] = p.spell(spelling, each(e.Args, func(arg *op.Expr) string { return p.call(c, arg, values) }))
	}
	return p.known[key]
}

var irEarlier = regexp.MustCompile(`%\d+`)

// spell adds a spelling's instructions, and returns the value of the last.
func (p *irPrinter) spell(spelling op.Spelling, operands []string) string {
	var values []string
	for instruction := range strings.SplitSeq(spelling.Fill("", func(j int) string { return operands[j] }, nil), "; ") {
		values = append(values, p.do("%s", irEarlier.ReplaceAllStringFunc(instruction, func(name string) string {
			n, _ := strconv.Atoi(name[1:]) // the pattern matches digits
			return values[n-1]
		})))
	}
	return values[len(values)-1]
}

// shiftsOutZeros reports whether a call shifts right past no bits but those that a mask has cleared.
// An optimizer marks such a shift as exact, and the back end then selects other instructions for it.
func shiftsOutZeros(e *op.Expr) bool {
	withLiteral := func(e *op.Expr, name string) bool {
		return e.Op != nil && e.Op.Key == op.Key{Function: name, Type: e.Type} && e.Args[1].IsLiteral()
	}
	return withLiteral(e, "shr") && withLiteral(e.Args[0], "and") &&
		e.Args[1].Literal <= uint64(bits.TrailingZeros64(e.Args[0].Args[1].Literal))
}

func irLiteral(t num.Type, value uint64) string {
	switch {
	case t == num.Half:
		return fmt.Sprintf("0xH%04X", value)
	case t == num.Float && t.IsNaN(value): // a float is written as the double of the same value, or payload
		value = value>>31<<63 | num.Double.Inf() | value&(t.MinNormal()-1)<<29
	case t == num.Float:
		value = math.Float64bits(t.Float64(value))
	case !t.IsFloat():
		return num.IntegerOf(t.Bits(), true).Decimal(value)
	}
	return fmt.Sprintf("0x%016X", value)
}
