package verify

import (
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// targets returns the names in the list of the given kind that an operand is the label of, or nil.
func (c *checker) targets(o ptx.Operand, kind string) []string {
	if s := c.lookup(NameOf(o)); s != nil && s.reached {
		if d, ok := s.marks.(*ptx.Directive); ok && d.Name == kind {
			return strings.Fields(strings.ReplaceAll(d.Args, ",", " "))
		}
	}
	return nil
}

func (u use) brx() *Problem {
	if u.targets(u.Operands[1], "branchtargets") == nil {
		return illegal("%s is not the label of a .branchtargets list", u.Operands[1])
	}
	return u.scalar(u.Operands[0], operand{t: ptx.U32})
}

func (u use) call() *Problem {
	rest := u.Operands
	list := func() (l ptx.List) {
		if len(rest) > 0 {
			if found, ok := rest[0].(ptx.List); ok {
				l, rest = found, rest[1:]
			}
		}
		return l
	}
	results := list()
	if len(rest) == 0 {
		return illegal("there is nothing to call")
	}
	callee := rest[0]
	rest = rest[1:]
	args := list()
	signature, p := u.signature(callee, rest)
	if p != nil {
		return p
	}
	return worse(u.passed(results, signature.Results, true), u.passed(args, signature.Params, false))
}

// signature finds the parameters and results of what is called. A pointer needs one more operand to tell them.
func (u use) signature(callee ptx.Operand, rest []ptx.Operand) (*ptx.Prototype, *Problem) {
	s := u.lookup(NameOf(callee))
	switch {
	case s != nil && s.fn != nil && !s.fn.Entry && len(rest) == 0:
		return &ptx.Prototype{Results: s.fn.Results, Params: s.fn.Params}, nil
	case !s.in(ptx.RegSpace) || len(rest) != 1:
		return nil, illegal("%s is neither a declared device function, nor a pointer with a prototype", callee)
	case u.named(callee, operand{t: ptx.U64}) != nil && (u.wide || u.named(callee, operand{t: ptx.U32}) != nil):
		return nil, doubt("a call through %s", callee)
	}
	described := u.lookup(NameOf(rest[0]))
	if names := u.targets(rest[0], "calltargets"); names != nil {
		return u.signature(ptx.Symbol(names[0]), nil)
	} else if described.inMemory() {
		if table, ok := described.Init.(ptx.Vector); ok && len(table) > 0 {
			return u.signature(table[0], nil)
		}
		return nil, doubt("a call by the table %s", rest[0])
	} else if described != nil && described.reached {
		if prototype, ok := described.marks.(*ptx.Prototype); ok {
			return prototype, nil
		}
	}
	return nil, illegal("%s is neither a prototype nor a list of functions", rest[0])
}

// passed checks a call's arguments or its results.
func (u use) passed(actual ptx.List, formal []*ptx.Var, written bool) (p *Problem) {
	for _, v := range formal {
		if sizeOf(v) == 0 && v.Type != ptx.Pred {
			return doubt("the parameter %s, which has no size", v.Name)
		}
	}
	if len(actual) != len(formal) {
		return illegal("the call has %d values where the function has %d", len(actual), len(formal))
	}
	for i, o := range actual {
		p = worse(p, u.argument(o, formal[i], written))
	}
	return p
}

func (u use) argument(o ptx.Operand, formal *ptx.Var, written bool) *Problem {
	s, want := u.lookup(NameOf(o)), operand{t: formal.Type, written: written}
	switch {
	case s == nil && NameOf(o) != "" && NameOf(o) != "_" && NameOf(o) != warpSize:
		return illegal("%s is not a declared register", o)
	case s == nil || s.Var == nil || strings.Contains(NameOf(o), "."):
		if written || formal.Dims != nil || formal.Vector > 0 || u.scalar(o, want) != nil {
			return doubt("%s in a call", o)
		}
	case !s.in(ptx.RegSpace) && !s.in(ptx.Param), sizeOf(s.Var) != sizeOf(formal),
		(s.Dims == nil) != (formal.Dims == nil):
		return illegal("%s does not fit %s", o, formal.Name)
	case s.Vector != formal.Vector, suits("", s.Type, want) != nil,
		s.Dims != nil && max(s.Align, 1) != max(formal.Align, 1), s.in(ptx.Param) && s.role != inBlock:
		return doubt("%s as %s", o, formal.Name)
	}
	return nil
}
