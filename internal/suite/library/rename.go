package library

import (
	"regexp"
	"slices"
)

// Clashes lists the names of the functions that a compiler may refuse, since it has its own of that name.
func (l *Library) Clashes() (names []string) {
	definitions := map[string]int{}
	for _, f := range l.functions {
		definitions[f.name]++
	}
	for _, f := range l.functions {
		// One that calls its own name means the built-in function, and would call itself for ever.
		if f.plain && f.scope == "" && (definitions[f.name] > 1 || !slices.Contains(f.uses, f.name)) &&
			slices.ContainsFunc(f.meanings(), func(m meaning) bool { return m.vendor != "" }) {
			names = append(names, f.name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

var cWord = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include.*|(?:::|\.|->)?\b\w+`)

// renamed changes some names wherever no namespace or object qualifies them.
func renamed(text []byte, names []string) []byte {
	if len(names) == 0 {
		return text
	}
	return cWord.ReplaceAllFunc(text, func(word []byte) []byte {
		if _, found := slices.BinarySearch(names, string(word)); found {
			return append([]byte("bitexact_own_"), word...)
		}
		return word
	})
}
