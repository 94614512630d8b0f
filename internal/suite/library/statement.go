package library

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/target/source"
)

// statement is a declaration outside any function. That of a class ends before its members.
type statement struct {
	within
	*source.Code
	source.Declaration
	file, text string
	line       int // of its first word
	// brace is the place of its first brace, or else its End.
	brace int
}

// within is what encloses a statement.
type within struct {
	// scope is the namespaces and classes, each followed by ::
	scope string
	// hidden means that one of them is a namespace without a name.
	hidden  bool
	inClass bool
}

// lineOf returns the line of one of the statement's words.
func (s statement) lineOf(i int) int {
	from, _ := s.Offsets(s.Start)
	to, _ := s.Offsets(i)
	return s.line + strings.Count(s.text[from:to], "\n")
}

// statements cuts a file into statements, and notes the namespaces that it opens.
func statements(file, text string, code *source.Code, namespaces map[string]bool) (all []statement) {
	scopes, line, counted := []within{{}}, 1, 0
	for at := 0; at < len(code.Words); {
		s := statement{
			within: scopes[len(scopes)-1], Code: code, Declaration: code.Declaration(at), file: file, text: text,
		}
		offset, _ := code.Offsets(at)
		line, counted = line+strings.Count(text[counted:offset], "\n"), offset
		s.line, at = line, s.End
		switch {
		case s.OpensBlock, s.Class != 0 && s.Class == s.Head:
			inner := s.opened()
			scopes, namespaces[inner.scope] = append(scopes, inner), namespaces[inner.scope] || !inner.inClass
			s.End, s.Body, at = s.Head, 0, s.Head+1
		case code.At(s.Start) == "}" && len(scopes) > 1:
			scopes = scopes[:len(scopes)-1]
		}
		s.brace = code.Find(s.Start, s.End, "{")
		all, at = append(all, s), code.SkipLabels(at)
	}
	return all
}

// opened returns what encloses the statements in a namespace, an extern block or a class.
func (s statement) opened() within {
	inner, names := s.within, []string(nil)
	if s.OpensBlock {
		names = s.Scopes()
		inner.hidden = s.hidden || len(names) == 0 && s.At(s.Start) != "extern"
	} else if s.Name >= 0 {
		names = s.Words[s.Name : s.Name+1]
	}
	inner.inClass = s.inClass || !s.OpensBlock
	if len(names) > 0 && len(s.scope) < maxSymbol {
		inner.scope += strings.Join(names, "::") + "::"
	}
	return inner
}

var tightScopes = strings.NewReplacer(" :: ", "::")

// spelled puts words together for a pattern to search, or for parseC. It leaves out strings and characters.
func spelled(words []string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.ContainsAny(word, `"'`) })
	return tightScopes.Replace(strings.Join(words, " "))
}
