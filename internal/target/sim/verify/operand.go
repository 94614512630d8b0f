package verify

import (
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// warpSize is the one name that is a constant.
const warpSize = "WARP_SZ"

// operand is what a place in an instruction takes.
type operand struct {
	t       ptx.Type
	written bool
	wider   bool // a register with more bits
	sink    bool // _
	special bool // a special register
	paired  bool // a second destination, which is a predicate
	untyped bool // only a register of a bit-size type
}

func (c *checker) scalar(o ptx.Operand, want operand) *Problem {
	switch o := o.(type) {
	case ptx.Int, ptx.Float32, ptx.Float64:
		if want.written || want.untyped || !constantFits(o, want.t) {
			return illegal("%s does not suit .%s", o, want.t)
		}
		return nil
	case ptx.Reg, ptx.Symbol:
		return c.named(o, want)
	case ptx.Not:
		if want.t == ptx.Pred && !want.written {
			return c.named(o.Pred, want)
		}
	case ptx.Pair:
		if NameOf(o.Second) == "_" && (!want.paired || NameOf(o.First) == "_") {
			return doubt("%s", o)
		} else if want.paired {
			return worse(c.named(o.First, want), c.named(o.Second, operand{t: ptx.Pred, written: true, sink: true}))
		}
	case ptx.Offset:
		s := c.lookup(NameOf(o.Base))
		if !want.written && s.in(ptx.RegSpace) && s.Vector == 0 && s.Type.Bits() >= 32 &&
			s.Type.Bits() == want.t.Bits() && !s.Type.Float() && !want.t.Float() {
			return c.named(o.Base, want)
		} else if !want.written && s != nil {
			return doubt("%s as a value", o)
		}
	case ptx.Vector:
		if len(o) == 1 && want.wider {
			return c.elements(o, 1, want)
		} else if want.t == ptx.BF16 || want.t == ptx.BF16x2 {
			return doubt("%s as a scalar", o)
		}
	}
	return illegal("%s cannot be this operand", o)
}

func constantFits(o ptx.Operand, t ptx.Type) bool {
	switch o.(type) {
	case ptx.Float32:
		return t == ptx.F32 || t == ptx.F64 || t == ptx.B32
	case ptx.Float64:
		return t == ptx.F32 || t == ptx.F64 || t == ptx.B64
	}
	return !t.Float()
}

// named checks a name that must stand for a scalar.
func (c *checker) named(o ptx.Operand, want operand) *Problem {
	name := NameOf(o)
	s := c.lookup(name)
	_, component, _ := strings.Cut(name, ".")
	switch lane := strings.Index("xyzwrgba", component) % 4; {
	case name == "_" && want.sink:
		return nil
	case name == "_" && want.written && want.t == ptx.BF16:
		return doubt("the sink")
	case name == warpSize:
		return c.scalar(ptx.Int(32), want)
	case s == nil:
		return c.special(name, want)
	case s.fn != nil && !want.written:
		return doubt("the function %s as a value", o)
	case !s.in(ptx.RegSpace):
		return illegal("%s is not a register", o)
	case s.Vector > 0 && component == "" && (want.t == ptx.BF16 || want.t == ptx.BF16x2):
		return doubt("%s as a scalar", o)
	case (s.Vector > 0) != (component != "") || len(component) > 1 || lane < 0:
		return illegal("%s is not a scalar register", o)
	case s.Vector > 0 && lane >= s.Vector:
		return doubt("%s, which is past the end of its vector", o)
	}
	return suits(name, s.Type, want)
}

// suits checks a register's type against that of its operand.
func suits(name string, have ptx.Type, want operand) *Problem {
	t := want.t
	sized := have.Bits() == t.Bits() || want.wider && have.Bits() > t.Bits()
	switch {
	case have == ptx.F16x2 && (t == ptx.Pred || sized && (t[0] != 'b' || want.untyped) && t != have):
		return doubt("%s, a pair of halves, as .%s", name, t)
	case !sized:
		return illegal("%s has %d bits, which does not suit .%s", name, have.Bits(), t)
	case want.untyped && have[0] != 'b':
		return illegal("%s is a .%s register, and not a .%s one", name, have, t)
	case have == t, have[0] == 'b', t[0] == 'b' && !t.Float(), !have.Float() && !t.Float():
		return nil
	}
	return illegal("%s is a .%s register, which does not suit .%s", name, have, t)
}

// elements checks a vector of n, in braces or in one register.
func (c *checker) elements(o ptx.Operand, n int, want operand) (p *Problem) {
	list, listed := o.(ptx.Vector)
	if s := c.lookup(NameOf(o)); s.in(ptx.RegSpace) && s.Vector == n && !strings.Contains(NameOf(o), ".") {
		return suits(NameOf(o), s.Type, want)
	} else if !listed || len(list) != n {
		return illegal("%s is not a vector of %d", o, n)
	}
	// ptxas gives the braces one type, and is looser with what they hold than the ISA is.
	want.sink, want.special = want.written, false
	widths, sinks, odd := map[int]bool{}, 0, false
	for _, element := range list {
		name := NameOf(element)
		s, problem := c.lookup(name), c.scalar(element, want)
		switch _, isSpecial := specialOf(name); {
		case name == "_":
			sinks++
		case s == nil && name != "" && name != warpSize && !isSpecial:
			return problem
		case s.in(ptx.RegSpace) && s.Type != ptx.Pred && !strings.Contains(name, "."):
			widths[s.Type.Bits()] = true
			if s.Type.Bits() < want.t.Bits() && len(widths) == 1 {
				p = worse(p, problem)
			}
		}
		odd = odd || problem != nil
	}
	switch {
	case sinks == n || len(widths) > 1:
		return illegal("the elements of %s have no one type", o)
	case odd && p == nil:
		return doubt("the elements of %s", o)
	}
	return p
}
