package library

import (
	"errors"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// TakeList holds the library against the symbols that a compiler says it exports. Each that the text did not
// show becomes unchecked by name, and the places that could hide only such functions no longer are.
func (l *Library) TakeList(symbols []string) {
	l.Unchecked = slices.DeleteFunc(l.Unchecked, func(u Unchecked) bool { return u.listable })
	byName := map[string][]*Function{}
	for _, f := range l.functions {
		byName[f.name] = append(byName[f.name], f)
	}
	for _, symbol := range symbols {
		f := (&Function{symbol: symbol}).demangled()
		f.template = strings.Contains(demangle.Filter(symbol, demangle.NoParams), "<")
		f.symbol, f.scope = strings.ReplaceAll(f.name, " ", ""), cArguments.ReplaceAllString(f.scope, "")
		f.findOwners(f.scope == "" || l.namespaces[f.scope])
		namesakes := byName[f.symbol]
		switch {
		case f.meanings() != nil:
			if !slices.ContainsFunc(namesakes, f.isAccountedAs) {
				l.leave(f.Title, errors.New("the compiler lists it, and the text does not show it; run the PTX"))
			}
		case strings.HasPrefix(f.name, "__"): // the toolkit's own
		case !slices.ContainsFunc(namesakes, func(other *Function) bool { return other.accounted }) && !l.reaches(f):
			l.Unchecked = append(l.Unchecked, Unchecked{Name: f.Title, Why: f.namesNoOp})
		}
	}
}

// isAccountedAs reports whether a function on a compiler's list is one of the text's that is checked or listed.
func (f *Function) isAccountedAs(written *Function) bool {
	switch {
	case !written.accounted || written.signatures == nil:
		return false
	case !f.overloaded:
		return !written.indirect
	case f.scope != written.scope:
		return false
	case written.template:
		return f.template
	}
	return slices.EqualFunc(f.signatures[0].params, written.signatures[0].params, func(a, b valueType) bool {
		return b.kind == unknown || a.kind == b.kind && a.elem == b.elem && a.lanes == b.lanes && a.pointer == b.pointer
	})
}
