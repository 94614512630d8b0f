package gen

// This file prints expressions in the C dialects.

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// How tightly an expression binds, beside the binary operators.
const (
	loosest = 0
	prefix  = 10
	postfix = 11
)

var precedence = map[Operator]int{
	Both: 1, Xor: 2, And: 3, Equal: 4, NotEqual: 4, Less: 5, Greater: 5, AtLeast: 5, Right: 6,
	Plus: 7, Minus: 7, Times: 8, Over: 8, Modulo: 8,
}

func (p *cPrinter) expr(e Expr) string { return p.operand(e, loosest) }

func (p *cPrinter) list(args []Expr) string {
	return "(" + strings.Join(each(args, p.expr), ", ") + ")"
}

// operand brackets an expression that binds less tightly than its place needs.
func (p *cPrinter) operand(e Expr, needed int) string {
	text, binds := p.term(e)
	if binds < needed {
		return "(" + text + ")"
	}
	return text
}

func (p *cPrinter) term(e Expr) (text string, binds int) {
	switch e := e.(type) {
	case *Var:
		return cmp.Or(p.names[e], e.Name), postfix
	case Int:
		return fmt.Sprint(e), prefix
	case Compute:
		return p.compute(e), loosest
	case Builtin:
		addOnce(&p.preludes, e.Preludes[p.dialect])
		args := each(e.Args, p.expr)
		return p.builtinForm(e).Fill("", func(j int) string { return args[j] }, nil), loosest
	case Binary:
		binds = precedence[e.Op]
		right := binds + 1
		if e.Op == Right { // compilers warn of a sum there
			right = precedence[Times]
		}
		return fmt.Sprintf("%s %s %s", p.operand(e.X, binds), e.Op, p.operand(e.Y, right)), binds
	case Select:
		return fmt.Sprintf("%s ? %s : %s", p.operand(e.Cond, loosest+1), p.expr(e.Then), p.expr(e.Else)), loosest
	case Convert:
		return "(" + p.declare(p.pointee, e.To, "") + ")" + p.operand(e.X, prefix), prefix
	case Element:
		return p.element(e), postfix
	case Address:
		return "&" + p.operand(e.Of, prefix), prefix
	case Vector:
		p.needVectors()
		return "(" + p.typeName(e.typ()) + ")" + p.list(e), prefix
	case Lane:
		p.needVectors()
		return fmt.Sprintf("%s.s%x", p.operand(e.Of, postfix), e.Number), postfix
	case Query:
		if p.queries[e.Question] == "" {
			return p.term(e.derived())
		}
		return fmt.Sprintf(p.queries[e.Question], e.Dimension, e.axis()), postfix
	case Inline:
		addOnce(&p.definitions, fmt.Sprintf("%s%s %s(%s)\n{\n    return %s;\n}\n", p.function, p.typeName(e.typ()),
			e.Name, strings.Join(each(e.Params, p.declaration), ", "), p.expr(e.Body)))
		return e.Name + p.list(e.Args), postfix
	case External:
		return e.Name + p.list(e.Args), postfix
	}
	panic(fmt.Sprintf("gen: %T is no expression", e))
}

func (p *cPrinter) needVectors() {
	if !p.dialect.Facts().Vectors {
		p.lacks("operations on vectors")
	}
}

func (p *cPrinter) element(e Element) string {
	index := e.Index
	switch {
	case e.As.Lanes > 1:
		return fmt.Sprintf("vload%d(%s)", e.As.Lanes, p.vectorPlace(e))
	case e.Stride > 1:
		index = Op(Op(Int(e.Stride), Times, index), Plus, Int(e.Offset))
	case e.Offset != 0:
		index = Op(Int(e.Offset), Plus, index)
	}
	return p.operand(e.Array, postfix) + "[" + p.expr(index) + "]"
}

// vectorPlace returns the last operands of vloadn and vstoren.
func (p *cPrinter) vectorPlace(e Element) string {
	p.needVectors()
	return p.expr(e.Index) + ", " + p.expr(e.Array)
}

// resultVariable names what holds a result that a function stores through a pointer.
func resultVariable(result int) string { return fmt.Sprint("result", result+1) }

func (p *cPrinter) compute(c Compute) string {
	if c.Result > 0 {
		return resultVariable(c.Result)
	}
	e := c.result()
	text := p.call(c, e, map[string]string{})
	if e.Op != nil && strings.Contains(p.spelling(c, e).Expr, "$R0") {
		p.line("%s;", text)
		return resultVariable(0)
	}
	return text
}

func (p *cPrinter) spelling(c Compute, e *op.Expr) op.Spelling {
	form := p.opForm(e.Op, c.Lanes)
	if c.Spelling > 0 && e == c.Expr.Subject() {
		return form.Spellings()[c.Spelling]
	}
	return form.Spelling
}

// call writes one of the catalog's expressions. Each inner call of a composed op gets a variable, which steps names,
// since a spelling may lack brackets or have a wider type than its op.
func (p *cPrinter) call(c Compute, e *op.Expr, steps map[string]string) string {
	switch {
	case e.Operand >= 0:
		return p.operand(c.Args[e.Operand], postfix)
	case e.Op == nil:
		return p.literal(e.Type, e.Literal)
	}
	spelling := p.spelling(c, e)
	for _, t := range append(e.Op.Types(), e.Op.StoresOnly...) {
		p.uses[t] = true
	}
	for i, result := range e.Op.Results() {
		if p.names[i] == "" && strings.Contains(spelling.Expr, fmt.Sprint("$R", i)) {
			p.names[i] = resultVariable(i)
			p.line("%s %s;", p.typeName(operandType(result.Result, c.Lanes)), resultVariable(i))
		}
	}
	return spelling.Fill(Width(c.Lanes), func(j int) string {
		arg := e.Args[j]
		if !c.composed() || arg.Op == nil {
			return p.call(c, arg, steps)
		}
		if steps[arg.String()] == "" {
			value := p.call(c, arg, steps)
			p.temporaries++
			steps[arg.String()] = fmt.Sprint("t", p.temporaries)
			p.line("%s %s = %s;", p.typeName(Of(arg.Type)), steps[arg.String()], value)
		}
		return steps[arg.String()]
	}, resultVariable)
}

func (p *cPrinter) literal(t num.Type, bits uint64) string {
	switch {
	case !t.IsFloat() && t.Size() < 8:
		return fmt.Sprintf("(%s)%#xu", p.typeName(Of(t)), bits)
	case !t.IsFloat():
		return fmt.Sprintf("(%s)%#xu%s", p.typeName(Of(t)), bits, p.dialect.Facts().LongSuffix)
	case t == num.Float && t.Abs(bits) < t.Inf():
		return fmt.Sprintf("(%xf)", t.Float64(bits))
	case t == num.Double && t.Abs(bits) < t.Inf():
		return fmt.Sprintf("(%x)", t.Float64(bits))
	}
	return p.dialect.Type(t).FromBits + "(" + p.literal(t.Unsigned(), bits) + ")"
}
