package verify

import (
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// address checks the operand of a load, a store or an atomic operation.
func (u use) address(o ptx.Operand) *Problem {
	a, bracketed := o.(ptx.Address)
	if e, ok := o.(ptx.Element); ok && (u.Op == ptx.Ld || u.Op == ptx.St) {
		return worse(u.element(e), u.accessed(u.lookup(string(e.Array))))
	} else if ok {
		return worse(u.element(e), doubt("%s as an address", o))
	}
	s := u.lookup(NameOf(a.Base))
	_, isSpecial := specialOf(NameOf(a.Base))
	switch {
	case NameOf(o) == "_" && u.Op == ptx.Red:
		return doubt("the sink as an address")
	case !bracketed || a.Rest != nil:
		return illegal("%s is not an address", o)
	case a.Unified:
		return doubt("%s", o)
	case a.Base == nil || NameOf(a.Base) == warpSize:
		if u.space != ptx.Local {
			return illegal("only a .local address may be a constant")
		}
		return doubt("the constant address %s", o)
	case strings.Contains(NameOf(a.Base), "."), s == nil && !isSpecial, s != nil && s.Var == nil:
		return illegal("%s is neither a register nor a variable", a.Base)
	case s.inMemory():
		return u.accessed(s)
	case s == nil || s.Vector > 0 || u.Op == ptx.St && u.space == ptx.Param:
		return doubt("the address %s", o)
	case s.Type.Float() || s.Type == ptx.Pred || s.Type == ptx.B128:
		return illegal("%s is a .%s register, which holds no address", a.Base, s.Type)
	case s.Type.Bits() < 32 || s.Type.Bits() == 32 && u.wide && (u.space == "" || u.space == ptx.Global):
		return doubt("an address of %d bits", s.Type.Bits())
	}
	return nil
}

// accessed checks an access that names its variable.
func (u use) accessed(s *symbol) *Problem {
	if !s.inMemory() {
		return illegal("the address is not that of a variable")
	}
	space, reads := s.Space.Base(), u.Op == ptx.Ld
	switch {
	case space != u.space && (u.space != "" || space == ptx.Param || space == ptx.Const):
		return illegal("%s is in the .%s space", s.Name, space)
	case space == ptx.Param && (s.role == asParameter && !reads || s.role == asResult && reads):
		return illegal("a function may only read its parameters and write its results")
	case space == ptx.Param && s.role == inBlock && u.Guard != nil:
		return illegal("an access to %s, which is for a call, cannot have a guard", s.Name)
	case space == ptx.Param && u.has("param::entry", "param::func"),
		u.space == "" && space != ptx.Global && !reads && u.Op != ptx.St:
		return doubt("this access to %s", s.Name)
	}
	return nil
}

func (c *checker) element(e ptx.Element) *Problem {
	array, index := c.lookup(string(e.Array)), c.lookup(NameOf(e.Index))
	_, isSpecial := specialOf(NameOf(e.Index))
	switch {
	case !array.inMemory() || array.Dims == nil:
		return illegal("%s is not an array", e.Array)
	case e.Index == nil:
		return nil
	case index == nil && !isSpecial && NameOf(e.Index) != warpSize:
		return illegal("%s is not a declared register", e.Index)
	case !index.in(ptx.RegSpace) || c.named(e.Index, operand{t: ptx.S32, wider: true}) != nil || index.Type == ptx.B128:
		return doubt("the index of %s", e)
	}
	return nil
}

// variableIn returns the variable whose address an operand is, or nil.
func (c *checker) variableIn(o ptx.Operand) (*symbol, *Problem) {
	switch o := o.(type) {
	case ptx.Offset:
		return c.variableIn(o.Base)
	case ptx.Element:
		return c.lookup(string(o.Array)), c.element(o)
	}
	switch s := c.lookup(NameOf(o)); {
	case !s.inMemory():
		return nil, nil
	case strings.Contains(NameOf(o), "."):
		return s, doubt("%s", o)
	case s.in(ptx.Param) && s.role == inBlock:
		return s, illegal("%s is for a call, and has no address", s.Name)
	default:
		return s, nil
	}
}

// partsOf returns how many elements an operand has, or 0 for a scalar.
func (c *checker) partsOf(o ptx.Operand) int {
	if s := c.lookup(NameOf(o)); s.in(ptx.RegSpace) && !strings.Contains(NameOf(o), ".") {
		return s.Vector
	}
	list, _ := o.(ptx.Vector)
	return len(list)
}

func (u use) mov() *Problem {
	t, to, from := u.types[0], u.Operands[0], u.Operands[1]
	written, parts := operand{t: t, written: true}, max(u.partsOf(to), u.partsOf(from))
	part := ptx.Type("b" + strconv.Itoa(t.Bits()/max(parts, 1)))
	switch {
	case u.vector > 0 && u.partsOf(from) == 0:
		return worse(u.elements(to, u.vector, written), doubt("%s as a vector", from))
	case u.vector > 0:
		return worse(u.vectorSize(),
			worse(u.elements(to, u.vector, written), u.elements(from, u.vector, operand{t: t})))
	case parts == 0:
		return worse(u.scalar(to, written), u.moved(from, t))
	case parts == 1:
		return doubt("a vector of one")
	case t[0] != 'b' || part.Bits() == 0 || parts == 3 || parts > 4:
		return illegal("a .%s cannot be %d parts", t, parts)
	case u.partsOf(to) > 0:
		return worse(u.elements(to, parts, operand{t: part, written: true}), u.moved(from, t))
	}
	return worse(u.scalar(to, written), u.elements(from, parts, operand{t: part}))
}

// moved checks a scalar source of mov, which may also be a special register or an address.
func (u use) moved(o ptx.Operand, t ptx.Type) *Problem {
	s, p := u.variableIn(o)
	_, offset := o.(ptx.Offset)
	switch f := u.lookup(NameOf(o)); {
	case p != nil:
		return p
	case f != nil && f.fn != nil && !t.Float() && t.Bits() >= 32 && !strings.Contains(NameOf(o), "."):
		return nil
	case s == nil:
		return u.scalar(o, operand{t: t, special: true})
	case (t.Float() || t == ptx.Pred) && !offset:
		return illegal("the address of %s does not suit .%s", s.Name, t)
	case t.Float() || t.Bits() < 32 || t.Bits() == 32 && u.wide && s.in(ptx.Global):
		return doubt("the address of %s as .%s", s.Name, t)
	}
	return nil
}

func (u use) cvta() *Problem {
	t, from := u.types[0], u.Operands[1]
	s, p := u.variableIn(from)
	switch {
	case p != nil:
	case s == nil || u.has("to"):
		p = u.scalar(from, operand{t: t})
	case !s.in(u.space):
		p = illegal("%s is in the .%s space", s.Name, s.Space)
	}
	if p == nil && u.wide && t == ptx.U32 {
		p = doubt("an address of 32 bits")
	}
	return worse(u.scalar(u.Operands[0], operand{t: t, written: true}), p)
}

func (u use) isspacep() *Problem {
	p := u.scalar(u.Operands[1], operand{t: ptx.U64})
	if p != nil && !p.Doubt {
		p = u.scalar(u.Operands[1], operand{t: ptx.U32})
		if p == nil && u.wide {
			p = doubt("an address of 32 bits")
		}
	}
	return worse(u.scalar(u.Operands[0], operand{t: ptx.Pred, written: true}), p)
}
