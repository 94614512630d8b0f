package library

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/target/source"
)

var (
	cTypedef = regexp.MustCompile(`\btypedef\b([\w\s:]*?)\b(\w+)\s*$|\busing\s+(\w+)\s*=([\w\s:]*)$`)
	cEnum    = regexp.MustCompile(`\benum\b`)
	// cInitialized matches a variable up to its initializer. Its name is in the first group if it points to a function.
	cInitialized = regexp.MustCompile(`^[^(=]*?(?:\(\s*\*[\w\s]*?(\w+)\s*\)\s*\([^()]*\)|\b(\w+))\s*(?:\[[^=]*\]\s*)?=`)
	cLambda      = regexp.MustCompile(`=\s*\+?\s*\[`)
	// cCall matches a statement that begins as the use of a macro does.
	cCall = regexp.MustCompile(`^\s*([A-Za-z]\w*)\s*\(`)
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
		code, directives := source.Strip(texts[file])
		all = append(all, statements(file, texts[file], code, r.namespaces)...)
		r.readDirectives(file, directives)
	}
	bodies := 0
	for _, s := range all {
		bodies += min(s.end-s.body, 1)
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
		r.addPlace(s.file, name, why, !s.inClass && !s.hidden && r.listable(s.code[s.start:s.end]))
	}
	variable := cInitialized.FindSubmatch(s.head)
	if cOperator.Match(s.head) {
		variable = nil
	}
	at := r.findMaker(s, variable)
	if at >= 0 {
		place(at, errMacro)
	}
	switch {
	case s.body < s.end && !s.endsForSure():
		place(s.body, errors.New("where the body there ends depends on an #if"))
	case variable != nil:
		r.variable(s, variable)
	case s.body == s.end:
		if link := cLinks.FindIndex(s.code[s.start:s.body]); link != nil && at < 0 {
			place(s.start+link[0], errors.New("an alias or assembly code may define functions there"))
		}
	case r.function(s) || at >= 0:
	case !s.holdsData():
		place(s.body, errUnread)
	}
}

// findMaker returns where a statement uses a macro that may define functions, or -1.
func (r *cReader) findMaker(s statement, variable [][]byte) int {
	head := s.head
	if variable != nil {
		head = variable[0]
	}
	for _, at := range identifier.FindAllIndex(head, -1) {
		if r.makers[string(head[at[0]:at[1]])] {
			return s.start + at[0]
		}
	}
	// Outside a class, only a macro can stand so. It may come from the build options, or from the toolkit.
	if at := cCall.FindSubmatchIndex(head); at != nil && !s.inClass {
		name := string(head[at[2]:at[3]])
		if !r.defines(name) && name != "static_assert" && named([]string{name}, r.typedefs).kind == unknown {
			return s.start + at[2]
		}
	}
	return -1
}

// holdsData reports whether the braces are those of an enumeration or an initializer.
func (s statement) holdsData() bool {
	named := len(bytes.TrimSpace(s.head)) > 0
	return named && !bytes.ContainsRune(s.head, '(') && !bytes.ContainsRune(s.code[s.body:s.end], ';')
}

// variable adds one that can be called as a function is: a lambda, a pointer, or any object that has an op's own name.
func (r *cReader) variable(s statement, declared [][]byte) {
	probe := Function{name: string(declared[1]) + string(declared[2])}
	meanings := probe.meanings()
	ownName := slices.ContainsFunc(meanings, func(m meaning) bool { return m.vendor == "" })
	if cLambda.Match(s.head) || declared[1] != nil && meanings != nil || ownName && !s.inClass {
		f := r.addUnfit(s.file, probe.name, "it is a variable; add a function that calls it")
		f.scope, f.Title, f.uses = s.scope, s.scope+f.name, wordsOf(s.code[s.start+len(declared[0]):s.end])
		f.private, f.indirect = s.hidden || cStatic.Match(s.head), true
	}
}

// findTypedefs notes the names of types. One that has two meanings, as under #if and #else, has none.
func (r *cReader) findTypedefs(all []statement) {
	meanings := map[string][]string{}
	for _, s := range all {
		match := cTypedef.FindStringSubmatch(string(s.code[s.start:s.body]))
		if match != nil && s.body == s.end && !s.inClass {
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
