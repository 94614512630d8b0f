package ptx

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// A constant is the value of a constant expression, with the type that the language gives it.
type constant struct {
	kind constantKind
	bits uint64
}

// warpSize is the one name that is a constant.
const warpSize = "WARP_SZ"

type constantKind uint8

const (
	signed constantKind = iota
	unsigned
	double
	single // a 0f literal, which takes no part in arithmetic
)

func (c constant) operand() Operand {
	switch c.kind {
	case double:
		return Float64(c.bits)
	case single:
		return Float32(c.bits)
	}
	return Int(c.bits)
}

func truth(b bool) constant {
	if b {
		return constant{signed, 1}
	}
	return constant{}
}

func (p *parser) literal(t token) constant {
	text, prefix := t.text, byte(0)
	if len(text) > 2 && text[0] == '0' {
		prefix = text[1] | 0x20
	}
	var c constant
	var err error
	switch {
	case strings.Contains(text, "_"), prefix == 'o':
		err = strconv.ErrSyntax
	case prefix == 'f' && len(text) == len("0f")+8:
		c.kind = single
		c.bits, err = strconv.ParseUint(text[2:], 16, 32)
	case prefix == 'd' && len(text) == len("0d")+16:
		c.kind = double
		c.bits, err = strconv.ParseUint(text[2:], 16, 64)
	case prefix != 'x' && strings.ContainsAny(text, ".eE"):
		var f float64
		f, err = strconv.ParseFloat(text, 64)
		c = constant{double, math.Float64bits(f)}
	default:
		digits, marked := strings.CutSuffix(text, "U")
		c.bits, err = strconv.ParseUint(digits, 0, 64)
		if marked || c.bits > math.MaxInt64 {
			c.kind = unsigned
		}
	}
	if err != nil {
		p.failAt(t.start, "the number %s is malformed or needs more than 64 bits", t.describe())
	}
	return c
}

func (p *parser) integer() int64 {
	start := p.tok.start
	return int64(p.whole(start, p.expression()))
}

// whole returns the bits of a constant that must be an integer.
func (p *parser) whole(offset int, c constant) uint64 {
	if c.kind > unsigned {
		p.failAt(offset, "expected an integer, found a floating-point number")
	}
	return c.bits
}

func (p *parser) expression() constant {
	p.enter()
	defer p.leave()
	start := p.tok.start
	c := p.binary(1)
	if !p.accept("?") {
		return c
	}
	chosen := p.expression()
	p.expect(":")
	other := p.expression()
	if p.whole(start, c) == 0 {
		chosen, other = other, chosen
	}
	if chosen.kind == signed && other.kind == unsigned {
		chosen.kind = unsigned
	}
	return chosen
}

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

func (p *parser) binary(lowest int) constant {
	x := p.unary()
	for p.tok.kind == tokPunct && precedence[p.tok.text] >= lowest {
		op := p.next()
		if y := p.binary(precedence[op.text] + 1); x.kind == double && y.kind == double {
			x = p.foldDoubles(op, math.Float64frombits(x.bits), math.Float64frombits(y.bits))
		} else {
			x = p.foldIntegers(op, x, y)
		}
	}
	return x
}

func (p *parser) unary() constant {
	if p.tok.kind == tokNumber {
		return p.literal(p.next())
	}
	if p.tok.kind == tokDotted && isDigit(p.tok.text[0]) { // a fraction such as .5
		p.tok.end = p.numberEnd(p.tok.start)
		p.tok.text, p.pos = p.src[p.tok.start:p.tok.end], p.tok.end
		return p.literal(p.next())
	}
	if p.tok.kind == tokName && p.tok.text == warpSize {
		p.next()
		return constant{signed, 32}
	}
	p.enter()
	defer p.leave()
	start := p.tok.start
	switch {
	case p.accept("+"):
		return p.unary()
	case p.accept("-"):
		c := p.unary()
		if c.kind == single {
			p.forgive(start, "a sign before a 0f literal")
		}
		return c.negated()
	case p.accept("!"):
		return truth(p.whole(start, p.unary()) == 0)
	case p.accept("~"):
		return constant{unsigned, ^p.whole(start, p.unary())}
	case !p.accept("("):
		p.unexpected("an operand")
	case p.acceptDotted("s64"):
		p.expect(")")
		return constant{signed, p.whole(start, p.unary())}
	case p.acceptDotted("u64"):
		p.expect(")")
		return constant{unsigned, p.whole(start, p.unary())}
	}
	c := p.expression()
	p.expect(")")
	return c
}

func (c constant) negated() constant {
	switch c.kind {
	case double:
		return constant{double, c.bits ^ 1<<63}
	case single:
		return constant{single, c.bits ^ 1<<31}
	}
	return constant{c.kind, -c.bits}
}

func (p *parser) foldDoubles(op token, x, y float64) constant {
	var z float64
	switch op.text {
	case "+":
		z = x + y
	case "-":
		z = x - y
	case "*":
		z = x * y
	case "/":
		z = x / y
	default:
		return foldComparison(p, op, x, y)
	}
	if math.IsNaN(z) {
		z = math.NaN() // the same bits on every host
	}
	return constant{double, math.Float64bits(z)}
}

func (p *parser) foldIntegers(op token, a, b constant) constant {
	x, y, kind := p.whole(op.start, a), p.whole(op.start, b), max(a.kind, b.kind)
	if y == 0 && (op.text == "/" || op.text == "%") {
		p.failAt(op.start, "division by zero")
	}
	switch op.text {
	case "+":
		return constant{kind, x + y}
	case "-":
		return constant{kind, x - y}
	case "*":
		return constant{kind, x * y}
	case "/":
		if kind == signed {
			return constant{kind, uint64(int64(x) / int64(y))}
		}
		return constant{kind, x / y}
	case "%":
		return constant{signed, x % y}
	case "<<":
		return constant{a.kind, x << y}
	case ">>":
		if a.kind == signed {
			return constant{signed, uint64(int64(x) >> y)}
		}
		return constant{unsigned, x >> y}
	case "&":
		return constant{unsigned, x & y}
	case "|":
		return constant{unsigned, x | y}
	case "^":
		return constant{unsigned, x ^ y}
	case "&&":
		return truth(x != 0 && y != 0)
	case "||":
		return truth(x != 0 || y != 0)
	}
	if kind == signed {
		return foldComparison(p, op, int64(x), int64(y))
	}
	return foldComparison(p, op, x, y)
}

func foldComparison[T cmp.Ordered](p *parser, op token, x, y T) constant {
	holds, ok := map[string]bool{"==": x == y, "!=": x != y, "<": x < y, ">": x > y, "<=": x <= y,
		">=": x >= y}[op.text]
	if !ok {
		p.failAt(op.start, "%s needs integers", op.text)
	}
	return truth(holds)
}
