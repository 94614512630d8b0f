package ptx

import "slices"

// operands reads one or more operands with commas between.
func (p *parser) operands() []Operand {
	var room [8]Operand
	list := room[:0]
	for more := true; more; more = p.accept(",") {
		list = append(list, p.operand())
	}
	return slices.Clone(list)
}

func (p *parser) operand() Operand {
	switch {
	case p.atName():
		return p.named()
	case p.is("["):
		return p.address()
	case p.is("{"):
		return Vector(p.list("}"))
	case p.is("(") && p.depth == p.callDepth:
		return List(p.list(")"))
	case p.is("!") && p.beforeName():
		p.next()
		return Not{p.name()}
	case p.is("-") && p.beforeName():
		p.next()
		return Negated{p.name()}
	}
	value := p.expression().operand()
	if mask, ok := value.(Int); ok && p.accept("(") {
		p.enter()
		defer p.leave()
		value = Masked{uint64(mask), p.operand()}
		p.expect(")")
	}
	return value
}

// atName reports whether a name is next. WARP_SZ counts as one, unless an operator follows it.
func (p *parser) atName() bool {
	if p.tok.kind != tokName || p.tok.text != warpSize {
		return p.tok.kind == tokName
	}
	next := p.peek()
	return precedence[next.text] == 0 && next.text != "?"
}

// beforeName reports whether the token after this one is a name, and no constant.
func (p *parser) beforeName() bool {
	next := p.peek()
	return next.kind == tokName && next.text != warpSize
}

func (p *parser) peek() token {
	ahead := p.scanner
	ahead.next()
	return ahead.tok
}

func (p *parser) list(closer string) []Operand {
	p.enter()
	defer p.leave()
	p.next()
	if p.accept(closer) {
		return nil
	}
	list := p.operands()
	p.expect(closer)
	return list
}

// name reads a name with its component, if it has one.
func (p *parser) name() Operand {
	text := p.take(tokName, "a name").text
	for p.tok.kind == tokDotted {
		text += "." + p.next().text
	}
	if text[0] == '%' {
		return Reg(text)
	}
	return Symbol(text)
}

// named reads an operand that starts with a name.
func (p *parser) named() Operand {
	name := p.name()
	if p.tok.kind != tokPunct {
		return name
	}
	symbol, isSymbol := name.(Symbol)
	switch {
	case p.accept("|"):
		return Pair{name, p.name()}
	case isSymbol && p.depth > 0 && p.accept("="):
		return Symbol(string(symbol) + " = " + p.textWhile(func() bool {
			return p.tok.kind == tokName || p.tok.kind == tokNumber
		}))
	case isSymbol && p.accept("["):
		e := Element{Array: symbol}
		e.Index, e.Offset = p.sum()
		p.expect("]")
		return e
	case symbol == "generic" && p.accept("("):
		name = Generic(p.take(tokName, "a variable").text)
		p.expect(")")
	}
	if n := p.displacement(); n != 0 {
		return Offset{name, n}
	}
	return name
}

func (p *parser) address() Address {
	p.enter()
	defer p.leave()
	p.next()
	var a Address
	a.Base, a.Offset = p.sum()
	if p.accept(",") {
		a.Rest = p.operands()
	}
	p.expect("]")
	a.Unified = p.acceptDotted("unified")
	return a
}

// sum reads a name, a constant, or a name plus or minus a constant.
func (p *parser) sum() (Operand, int64) {
	if !p.atName() {
		return nil, p.integer()
	}
	name := p.name()
	return name, p.displacement()
}

// displacement reads the constant that may follow a name. Its sign is part of the expression.
func (p *parser) displacement() int64 {
	if p.is("-") {
		p.forgive(p.tok.start, "a-1: write a+-1")
	}
	if p.is("+") || p.is("-") {
		return p.integer()
	}
	return 0
}
