package hiphost

import (
	"strings"

	"github.com/bitexact/bitexact/internal/target/source"
)

// module is LLVM IR as Clang prints it, cut into its entities.
type module struct {
	other   []string // types, comdats, attribute groups and metadata
	symbols []*symbol
	byName  map[string]*symbol
}

// symbol is a function or a variable, defined or declared.
type symbol struct{ *source.Entity }

func parseModule(text string) *module {
	m := &module{byName: map[string]*symbol{}}
	for _, e := range source.ReadIR(text) {
		e.Text += "\n"
		if strings.HasPrefix(e.Name, "@") {
			s := &symbol{e}
			m.symbols, m.byName[s.Name] = append(m.symbols, s), s
		} else if e.Keyword != "target" && e.Keyword != "source_filename" {
			m.other = append(m.other, e.Text)
		}
	}
	return m
}

func (s *symbol) isDefined() bool {
	return s.Keyword != "declare" && !strings.HasPrefix(s.Tail, " = external ")
}

// uses lists the symbols that a symbol's text names, itself included.
func (m *module) uses(s *symbol) []*symbol {
	used := []*symbol{s}
	for _, name := range s.Uses {
		if found, ok := m.byName[name]; ok {
			used = append(used, found)
		}
	}
	return used
}

// valueType returns the type of what a kernel's parameter passes.
func valueType(param string) string {
	if _, passed, ok := strings.Cut(param, " byref("); ok {
		return leadingType(passed)
	}
	return leadingType(param)
}

// leadingType returns the type that a text starts with.
func leadingType(param string) string {
	depth, quoted := 0, false
	for i, c := range param {
		quoted = quoted != (c == '"')
		if quoted {
			continue
		}
		depth += nesting[c]
		if depth < 0 || depth == 0 && c == ' ' && !strings.HasPrefix(param[i:], " addrspace(") {
			return param[:i]
		}
	}
	return param
}

var nesting = map[rune]int{'(': 1, '[': 1, '{': 1, '<': 1, ')': -1, ']': -1, '}': -1, '>': -1}
