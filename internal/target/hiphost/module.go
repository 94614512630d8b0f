package hiphost

import (
	"regexp"
	"strings"
)

// module is LLVM IR as Clang prints it, cut into its top-level items. Printed IR
// has one form, so lines and patterns are enough to take it apart.
type module struct {
	other   []string // types, comdats, attribute groups and metadata
	symbols []*symbol
	byName  map[string]*symbol
}

// symbol is a function or a variable, defined or declared.
type symbol struct {
	name string // with its @
	text string
}

const symbolPattern = `@(?:[-\w$.]+|"[^"]*")`

var (
	symbolName = regexp.MustCompile(symbolPattern)
	textData   = regexp.MustCompile(`\bc"[^"]*"`)
)

func parseModule(text string) *module {
	m := &module{byName: map[string]*symbol{}}
	for text != "" {
		end := "\n"
		if strings.HasPrefix(text, "define ") {
			end = "\n}\n"
		}
		var item string
		item, text, _ = strings.Cut(text, end)
		switch kind, _, _ := strings.Cut(item, " "); {
		case kind == "define", kind == "declare", strings.HasPrefix(kind, "@"):
			s := &symbol{name: symbolName.FindString(item), text: item + end}
			m.symbols, m.byName[s.name] = append(m.symbols, s), s
		case kind != "" && kind != ";" && kind != "target" && kind != "source_filename":
			m.other = append(m.other, item+end)
		}
	}
	return m
}

func (s *symbol) header() string {
	header, _, _ := strings.Cut(s.text, "\n")
	return header
}

func (s *symbol) isFunction() bool { return s.text[0] != '@' }
func (s *symbol) isKernel() bool {
	return s.isDefined() && strings.Contains(s.header(), " amdgpu_kernel ")
}

func (s *symbol) isDefined() bool {
	return !strings.HasPrefix(s.text, "declare ") && !strings.HasPrefix(s.text, s.name+" = external ")
}

// uses lists the symbols that a symbol's text names, itself included.
func (m *module) uses(s *symbol) []*symbol {
	text := s.text
	if !s.isFunction() {
		text = textData.ReplaceAllString(text, "")
	}
	var used []*symbol
	for _, name := range symbolName.FindAllString(text, -1) {
		if found, ok := m.byName[name]; ok {
			used = append(used, found)
		}
	}
	return used
}

// params returns a function's parameters, each as its type, attributes and name.
func (s *symbol) params() []string {
	_, rest, _ := strings.Cut(s.header(), s.name+"(")
	var params []string
	depth, start := 0, 0
	for i, c := range rest {
		if depth == 0 && (c == ',' || c == ')') {
			if param := strings.TrimSpace(rest[start:i]); param != "" {
				params = append(params, param)
			}
			if start = i + 1; c == ')' {
				break
			}
		}
		depth += nesting(c)
	}
	return params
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
		if quoted = quoted != (c == '"'); quoted {
			continue
		}
		if depth += nesting(c); depth < 0 || depth == 0 && c == ' ' && !strings.HasPrefix(param[i:], " addrspace(") {
			return param[:i]
		}
	}
	return param
}

func nesting(c rune) int {
	switch c {
	case '(', '[', '{', '<':
		return 1
	case ')', ']', '}', '>':
		return -1
	}
	return 0
}
