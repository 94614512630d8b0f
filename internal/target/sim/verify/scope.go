package verify

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// scope is the names that the module or one block declares.
type scope struct {
	names  map[string]*symbol
	ranges map[string]*symbol // %r<4>, by %r
}

// symbol is a variable, a function or a label.
type symbol struct {
	*ptx.Var
	role    role
	fn      *ptx.Func
	marks   ptx.Stmt // what follows a label, if that is a prototype or a directive
	reached bool     // the label has been passed, as one that marks something must be before it is used
}

// role is where a name was declared.
type role uint8

const (
	inModule role = iota
	inBlock
	asParameter
	asResult
	asLabel
)

func (s *symbol) in(space ptx.Space) bool { return s != nil && s.Var != nil && s.Space.Base() == space }

// inMemory reports whether the symbol is a variable with an address.
func (s *symbol) inMemory() bool { return s != nil && s.Var != nil && s.Space != ptx.RegSpace }

func (c *checker) push() {
	c.scopes = append(c.scopes, &scope{map[string]*symbol{}, map[string]*symbol{}})
}

func (c *checker) pop() { c.scopes = c.scopes[:len(c.scopes)-1] }

func (c *checker) here() *scope { return c.scopes[len(c.scopes)-1] }

func (s *scope) find(name string) *symbol {
	prefix := strings.TrimRight(name, "0123456789")
	if r := s.ranges[prefix]; r != nil {
		if n, err := strconv.Atoi(name[len(prefix):]); err == nil && n < r.Count {
			return r
		}
	}
	return s.names[name]
}

// lookup returns what a name stands for, or nil. The name may have a component, as in v.x.
func (c *checker) lookup(name string) *symbol {
	name, _, _ = strings.Cut(name, ".")
	for _, scope := range slices.Backward(c.scopes) {
		if s := scope.find(name); s != nil {
			return s
		}
	}
	return nil
}

// define adds a name to the innermost scope.
func (c *checker) define(name string, s *symbol) *Problem {
	table, old := c.here().names, c.here().find(name)
	if s.Var != nil && s.Count > 0 {
		table = c.here().ranges
		old = table[name]
	}
	redeclares := old != nil && old.Var != nil && s.Var != nil && (old.Linkage == ptx.Extern || s.Linkage == ptx.Extern)
	if old != nil && !redeclares {
		return illegal("%s is defined twice", name)
	}
	table[name] = s
	if redeclares {
		return doubt("a second declaration of %s", name)
	}
	return nil
}

// NameOf returns the name that an operand is, or "".
func NameOf(o ptx.Operand) string {
	switch o := o.(type) {
	case ptx.Reg:
		return string(o)
	case ptx.Symbol:
		return string(o)
	}
	return ""
}
