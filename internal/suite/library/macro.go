package library

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/target/source"
)

var (
	cLinker = regexp.MustCompile(`^_*(?:alias|ifunc|weakref|asm)_*$`)
	// cUnlisted matches what may keep a function off a compiler's list.
	cUnlisted = regexp.MustCompile(`(?i)inline|\b(?:static|constexpr|template|struct|class|union|auto)\b|` +
		`\bnamespace\s*\{`)
)

// findLink finds what makes a function without a body in braces: an alias, assembly code, a digraph or a trigraph.
// It returns the index of its first word, or -1.
func findLink(words []string) int {
	for i := 1; i < len(words); i++ {
		first, next := words[i-1], words[i]
		if strings.Trim(first, "_") == "asm" && i+1 < len(words) && words[i+1] == "(" { // as with volatile
			next = "("
		}
		if next == "(" && cLinker.MatchString(first) || first == "<" && next == "%" || first == "?" && next == "<" {
			return i - 1
		}
	}
	return -1
}

// macros is what is known of a source's macros without expanding them.
type macros struct {
	// words holds the words in the definitions of each.
	words map[string][]string
	// makers may stand for a definition, and unlisted ones for one that a compiler does not list.
	makers, unlisted map[string]bool
}

// readDirectives notes the macros that a file defines. Those named as ops are, and what a pragma names, get no kernel.
func (r *cReader) readDirectives(file string, directives []source.Directive) {
	for _, d := range directives {
		if d.Keyword == "pragma" && len(d.Words) > 1 && (d.Words[0] == "weak" || d.Words[0] == "redefine_extname") {
			r.addUnfit(file, d.Words[1], "a pragma links it")
		}
		if d.Keyword != "define" || len(d.Words) == 0 {
			continue
		}
		name, code := d.Words[0], spelled(d.Words[1:])
		_, again := r.words[name]
		r.words[name] = append(r.words[name], source.NamesIn(d.Words[1:])...)
		hasBody := strings.Contains(code, "{") && strings.ContainsAny(code, "(;")
		if hasBody || findLink(d.Words[1:]) >= 0 {
			r.makers[name] = true
		}
		if cUnlisted.MatchString(code) {
			r.unlisted[name] = true
		}
		if f := (Function{name: name}); !again && name == strings.ToLower(name) && f.meanings() != nil {
			macro := r.addUnfit(file, name, "it is a macro; add a function that calls it")
			macro.private, macro.indirect = true, true
		}
	}
}

// spread passes each mark on to the macros that use a marked one.
func (m *macros) spread() {
	users := map[string][]string{}
	for name, words := range m.words {
		for _, word := range words {
			users[word] = append(users[word], name)
		}
	}
	m.makers = reachable(slices.Collect(maps.Keys(m.makers)), users)
	m.unlisted = reachable(slices.Collect(maps.Keys(m.unlisted)), users)
}

func (m *macros) defines(name string) bool {
	_, defined := m.words[name]
	return defined
}

// listable reports whether a compiler would list every function that some code defines.
func (m *macros) listable(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return m.unlisted[word] }) &&
		!cUnlisted.MatchString(spelled(words))
}
