package library

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bitexact/bitexact/internal/target/source"
)

var (
	cTypedef = regexp.MustCompile(`\btypedef\b([\w\s:]*?)\b(\w+) ;$|\busing (\w+) =([\w\s:]*) ;$`)
	cLambda  = regexp.MustCompile(`= (?:\+ )?\[`)
)

// cReader reads the files of one source in a C dialect. It expands no macros, so a compiler has the last word.
// Each statement is one that it understands, or else a place at which there may be functions.
type cReader struct {
	*Library
	macros
	typedefs map[string]valueType
}

func (l *Library) readC() (withinLimit bool) {
	r := &cReader{
		Library: l, typedefs: map[string]valueType{},
		macros: macros{words: map[string][]string{}, makers: map[string]bool{}, unlisted: map[string]bool{}},
	}
	l.namespaces = map[string]bool{}
	texts := l.texts()
	var all []statement
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		text := string(texts[file])
		code := source.ReadCode(text)
		all = append(all, statements(file, text, code, r.namespaces)...)
		r.readDirectives(file, code.Directives)
	}
	bodies := 0
	for _, s := range all {
		bodies += min(s.End-s.brace, 1)
	}
	if bodies > maxFunctions {
		return false
	}
	r.spread()
	r.findTypedefs(all)
	l.macroWords = r.words
	for _, s := range all {
		r.statement(s)
	}
	return true
}

var (
	errMacro  = errors.New("a macro may define functions there; run the preprocessor's output, or the PTX")
	errUnread = errors.New("bitexact cannot read the declaration there")
)

// statement adds the function that a statement defines, or its place if it may define any.
func (r *cReader) statement(s statement) {
	place := func(at int, why error) {
		name := fmt.Sprintf("%s:%d", s.file, s.lineOf(at))
		r.addPlace(s.file, name, why, !s.inClass && !s.hidden && r.listable(s.Words[s.Start:s.End]))
	}
	at := r.findMaker(s)
	if at >= 0 {
		place(at, errMacro)
	}
	switch {
	case !s.ClosesForSure(s.brace, s.End):
		place(s.brace, errors.New("where the body there ends depends on an #if"))
	case s.isVariable():
		r.variable(s)
	case s.brace == s.End:
		if link := findLink(s.Words[s.Start:s.End]); link >= 0 && at < 0 {
			place(s.Start+link, errors.New("an alias or assembly code may define functions there"))
		}
	case r.function(s) && s.brace >= s.Head, at >= 0: // a brace in the head is a macro's argument, or a default
	case !s.holdsData():
		place(s.brace, errUnread)
	}
}

func (s statement) isVariable() bool { return s.At(s.Head) == "=" && s.Name >= 0 && s.Params == 0 }

// findMaker returns where a statement uses a macro that may define functions, or -1.
func (r *cReader) findMaker(s statement) int {
	end := s.brace
	if s.isVariable() {
		end = s.Head
	}
	if i := slices.IndexFunc(s.Words[s.Start:end], func(word string) bool { return r.makers[word] }); i >= 0 {
		return s.Start + i
	}
	// Outside a class, only a macro can stand so. It may come from the build options, or from the toolkit.
	head := s.Plain(s.Start, end)
	if len(head) < 2 || head[1] != "(" || !unicode.IsLetter(rune(head[0][0])) || s.inClass ||
		r.defines(head[0]) || head[0] == "static_assert" || named(head[:1], r.typedefs).kind != unknown {
		return -1
	}
	return s.Find(s.Start, end, head[0])
}

// holdsData reports whether the braces are those of an enumeration or an initializer.
func (s statement) holdsData() bool {
	head, end := s.Plain(s.Start, s.brace), s.After(s.brace)
	return head != nil && !slices.Contains(head, "(") && !slices.Contains(s.Words[s.brace:end], ";") &&
		!slices.Contains(s.Words[end:s.End], "{")
}

// variable adds one that can be called as a function is: a lambda, a pointer, or any object that has an op's own name.
func (r *cReader) variable(s statement) {
	probe, head := Function{name: s.Words[s.Name]}, s.Plain(s.Start, s.Head)
	meanings := probe.meanings()
	ownName := slices.ContainsFunc(meanings, func(m meaning) bool { return m.vendor == "" })
	isLambda := cLambda.MatchString(spelled(s.Words[s.Head:max(s.Head, s.brace)]))
	if isLambda || slices.Contains(head, "(") && meanings != nil || ownName && !s.inClass {
		f := r.addUnfit(s.file, probe.name, "it is a variable; add a function that calls it")
		f.scope, f.Title, f.uses = s.scope, s.scope+f.name, source.NamesIn(s.Words[s.Head:s.End])
		f.private, f.indirect = s.hidden || slices.Contains(head, "static"), true
	}
}

// findTypedefs notes the names of types. One that has two meanings, as under #if and #else, has none.
func (r *cReader) findTypedefs(all []statement) {
	meanings := map[string][]string{}
	for _, s := range all {
		if s.brace < s.End || s.inClass {
			continue
		}
		if match := cTypedef.FindStringSubmatch(spelled(s.Words[s.Start:s.End])); match != nil {
			meanings[match[2]+match[3]] = append(meanings[match[2]+match[3]], match[1]+match[4])
		}
	}
	const depth = 4 // of typedefs of typedefs
	for range depth {
		known := maps.Clone(r.typedefs)
		for name, texts := range meanings {
			t := named(strings.Fields(texts[0]), known)
			if slices.ContainsFunc(texts, func(text string) bool { return named(strings.Fields(text), known) != t }) {
				t = valueType{}
			}
			r.typedefs[name] = t
		}
	}
}
