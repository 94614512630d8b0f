package source

import (
	"slices"
	"strings"
)

// expanded is a token once macros are expanded. One without a text stands for a macro that may expand to nothing.
type expanded struct {
	text string
	// first and last number the tokens, as they are written, that it comes from.
	first, last int
	from        *expansion
}

// expansion lists the macros that have made a token, and so do not expand it.
type expansion struct {
	macro string
	outer *expansion
	depth int
}

func (e *expansion) has(macro string) bool {
	return e != nil && (e.macro == macro || e.outer.has(macro))
}

type macro struct {
	takesArguments, variadic bool
	params, body             []string
}

// readMacro reads what follows #define.
func readMacro(definition string) (name string, m macro) {
	words := WordsOf(definition)
	if len(words) == 0 {
		return "", m
	}
	name, m.body = words[0], words[1:]
	if end := slices.Index(words, ")"); end > 0 && strings.HasPrefix(definition[len(name):], "(") {
		m.takesArguments, m.variadic = true, words[end-1] == "..."
		m.params, m.body = NamesIn(words[2:end]), words[end+1:]
		if m.variadic && !IsName(words[end-2]) {
			m.params = append(m.params, "__VA_ARGS__")
		}
	}
	return name, m
}

// macros expands macros, to learn the names that they paste together and the declarations that they make.
type macros struct {
	defined map[string]macro
	// used lists the macros that each written token has expanded.
	used map[int][]string
	// made counts the tokens that expansions have made and read. Past most, a macro is left as it stands.
	made, most int
}

// newMacros allows work in proportion to the size of a source, since a few lines can expand without end.
func newMacros(size int) macros {
	return macros{defined: map[string]macro{}, used: map[int][]string{}, most: 1<<18 + 64*size}
}

const deepestExpansion = 200

func (ms *macros) expand(in []expanded, depth int) (out []expanded) {
	stack := slices.Clone(in)
	slices.Reverse(stack)
	for len(stack) > 0 {
		t := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		m, expands := ms.defined[t.text]
		if !expands {
			out = append(out, t)
			continue
		}
		from := &expansion{macro: t.text, outer: t.from, depth: depth + 1}
		if t.from != nil {
			from.depth = max(depth, t.from.depth) + 1
		}
		expands = !t.from.has(t.text) && ms.made < ms.most && from.depth < deepestExpansion
		var args [][]expanded
		if expands && m.takesArguments {
			var size int
			args, size = ms.arguments(m, stack)
			if size == 0 {
				expands = false
			} else {
				t.last, stack = max(t.last, stack[len(stack)-size].last), stack[:len(stack)-size]
			}
		}
		if !expands {
			out = append(out, t)
			continue
		}
		ms.used[t.first] = append(ms.used[t.first], t.text)
		out = append(out, expanded{first: t.first, last: t.last})
		for _, text := range slices.Backward(ms.replacement(m, args, from.depth)) {
			stack = append(stack, expanded{text, t.first, t.last, from})
		}
	}
	return out
}

// arguments reads the arguments at the top of a stack, and counts their tokens. That is zero if there are none.
func (ms *macros) arguments(m macro, stack []expanded) (args [][]expanded, size int) {
	depth := 0
	for i, t := range slices.Backward(stack) {
		ms.made++
		switch {
		case depth == 0 && t.text != "(":
			return nil, 0
		case depth == 1 && t.text == ")":
			return args, len(stack) - i
		case depth == 0, depth == 1 && t.text == "," && (!m.variadic || len(args) < len(m.params)):
			args = append(args, nil)
		default:
			args[len(args)-1] = append(args[len(args)-1], t)
		}
		switch t.text {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return nil, 0
}

// replacement returns a macro's body with its arguments in place.
func (ms *macros) replacement(m macro, args [][]expanded, depth int) (out []string) {
	at := (&Code{Words: m.body}).At
	lastIsEmpty := false
	for i, word := range m.body {
		words, param := []string{word}, slices.Index(m.params, word)
		switch {
		case word == "##" || word == "#":
			continue
		case at(i-1) == "#":
			words = []string{`""`}
		case param >= 0:
			words = nil
			if param < len(args) {
				words = ms.argument(args[param], at(i-1) != "##" && at(i+1) != "##", depth)
			}
		}
		if at(i-1) != "##" || lastIsEmpty {
			lastIsEmpty = len(words) == 0
		} else if len(words) > 0 && len(out) > 0 && out[len(out)-1] != "," {
			out[len(out)-1], words = out[len(out)-1]+words[0], words[1:]
			ms.made += len(out[len(out)-1])
		}
		out, ms.made = append(out, words...), ms.made+len(words)+1
		if ms.made > ms.most {
			break
		}
	}
	return out
}

func (ms *macros) argument(arg []expanded, expand bool, depth int) (words []string) {
	if expand {
		arg = ms.expand(arg, depth)
	}
	for _, t := range arg {
		if t.text != "" {
			words = append(words, t.text)
		}
	}
	return words
}
