package library

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/internal/target/source"
)

var (
	cDefine = regexp.MustCompile(`(?s)^#\s*define\s+(\w+)(.*)`)
	// cLinks matches what makes a function without a body in braces: an alias, assembly code or a digraph.
	cLinks = regexp.MustCompile(`\b_*(?:alias|ifunc|weakref)_*\s*\(|\b_*asm_*\s*(?:\w+\s*)?\(|<%|\?\?<`)
	// cUnlisted matches what may keep a function off a compiler's list.
	cUnlisted = regexp.MustCompile(`(?i)inline|\b(?:static|constexpr|template|struct|class|union|auto)\b|` +
		`\bnamespace\s*\{`)
	cPragma = regexp.MustCompile(`^#\s*pragma\s+(?:weak|redefine_extname)\s+(\w+)`)
)

// macros is what is known of a source's macros without expanding them.
type macros struct {
	// words holds the words in the definitions of each.
	words map[string][]string
	// makers may stand for a definition, and unlisted ones for one that a compiler does not list.
	makers, unlisted map[string]bool
}

// readDirectives notes the macros that a file defines. Those named as ops are, and what a pragma names, get no kernel.
func (r *cReader) readDirectives(file string, directives [][]byte) {
	for _, line := range directives {
		if pragma := cPragma.FindSubmatch(line); pragma != nil {
			r.addUnfit(file, string(pragma[1]), "a pragma links it")
		}
		macro := cDefine.FindSubmatch(line)
		if macro == nil {
			continue
		}
		name := string(macro[1])
		code, _ := source.Strip(bytes.ReplaceAll(macro[2], []byte("#"), nil))
		_, again := r.words[name]
		r.words[name] = append(r.words[name], wordsOf(code)...)
		hasBody := bytes.ContainsRune(code, '{') && bytes.ContainsAny(code, "(;")
		r.makers[name] = r.makers[name] || hasBody || cLinks.Match(code)
		r.unlisted[name] = r.unlisted[name] || cUnlisted.Match(code)
		if f := (Function{name: name}); !again && name == strings.ToLower(name) && f.meanings() != nil {
			macro := r.addUnfit(file, name, "it is a macro; add a function that calls it")
			macro.private, macro.indirect = true, true
		}
	}
}

// spread passes each mark on to the macros that use a marked one.
func (m macros) spread() {
	users := map[string][]string{}
	for name, words := range m.words {
		for _, word := range words {
			users[word] = append(users[word], name)
		}
	}
	for _, marks := range []map[string]bool{m.makers, m.unlisted} {
		var queue []string
		for name, marked := range marks {
			if marked {
				queue = append(queue, users[name]...)
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			if !marks[queue[0]] {
				marks[queue[0]], queue = true, append(queue, users[queue[0]]...)
			}
		}
	}
}

func (m macros) defines(name string) bool {
	_, defined := m.words[name]
	return defined
}

// listable reports whether a compiler would list every function that some code defines.
func (m macros) listable(code []byte) bool {
	for _, word := range wordsOf(code) {
		if m.unlisted[word] {
			return false
		}
	}
	return !cUnlisted.Match(code)
}

func wordsOf(code []byte) (words []string) {
	for _, word := range identifier.FindAll(code, -1) {
		words = append(words, string(word))
	}
	return words
}
