package library

import (
	"bytes"
	"regexp"

	"github.com/bitexact/bitexact/internal/target/source"
)

const parentheses = `\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`

var (
	cAttribute = regexp.MustCompile(`\b(?:__attribute__|__attribute|__launch_bounds__|__declspec|__align__|alignas|` +
		`_Pragma|noexcept|throw)\s*` + parentheses + `|\[\[[^\]]*\]\]|\bnoexcept\b|\b(?:public|protected|private)\s*:`)
	cTemplate = regexp.MustCompile(`\btemplate\s*<`)
	cScope    = regexp.MustCompile(`(?:\bnamespace\b\s*([\w:]*)|\bextern\s*("C"|))\s*$`)
	cClass    = regexp.MustCompile(`^[\w\s]*\b(?:struct|class|union)\b\s*(?:\w+\s+)*?(\w*)\s*(?:<[^=]*>\s*)?` +
		`(?:final\s*)?(?::[^:].*\s*)?$`)
	cBranch = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(if|el|endif)`)
)

// statement is the text before a semicolon or a body, outside any function.
type statement struct {
	within
	file             string
	text, code       []byte
	start, body, end int // body is end if it has none
	line             int // of start
	// head is the code up to the body, with spaces for its attributes and its template's parameters.
	head     []byte
	template bool
	// opens means that it opens a namespace, a class or an extern block.
	opens bool
}

// within is what encloses a statement.
type within struct {
	// scope is the namespaces and classes, each followed by ::
	scope string
	// hidden means that one of them is a namespace without a name.
	hidden  bool
	inClass bool
}

func (s statement) lineOf(at int) int { return s.line + bytes.Count(s.text[s.start:at], []byte("\n")) }

// statements cuts a file into statements, and notes the namespaces that it opens.
func statements(file string, text, code []byte, namespaces map[string]bool) (all []statement) {
	var outer []within
	s := statement{file: file, text: text, code: code, line: 1}
	for {
		next := bytes.IndexAny(code[s.start:], ";{}")
		if s.body = s.start + next; next < 0 {
			s.body = len(code)
		}
		s.end, s.opens = s.body, false
		if s.head, s.template = headOf(code[s.start:s.body]); next < 0 {
			return append(all, s)
		}
		after, inner := s.body+1, s.within
		if code[s.body] == '{' {
			if inner, s.opens = s.opened(); s.opens {
				outer = append(outer, s.within)
				namespaces[inner.scope] = namespaces[inner.scope] || !inner.inClass
			} else {
				s.end = source.Closing(code, s.body)
				after = s.end
			}
		} else if n := len(outer) - 1; code[s.body] == '}' && n >= 0 {
			inner, outer = outer[n], outer[:n]
		}
		all = append(all, s)
		s.within, s.line, s.start = inner, s.lineOf(after), after
	}
}

func spaces(text []byte) []byte { return bytes.Repeat([]byte(" "), len(text)) }

func headOf(code []byte) (head []byte, template bool) {
	head = cAttribute.ReplaceAllFunc(code, spaces)
	for rest := head; ; template = true {
		at := cTemplate.FindIndex(rest)
		if at == nil {
			return head, template
		}
		end := at[1]
		for depth := 1; depth > 0 && end < len(rest); end++ {
			switch rest[end] {
			case '<':
				depth++
			case '>':
				depth--
			}
		}
		copy(rest[at[0]:], spaces(rest[at[0]:end]))
		rest = rest[end:]
	}
}

// opened returns what encloses the statements after the brace, and whether that opens a scope.
func (s statement) opened() (inner within, opens bool) {
	inner = s.within
	if bytes.HasSuffix(bytes.TrimSpace(s.head), []byte(")")) {
		return inner, false
	}
	var name []byte
	if match := cScope.FindSubmatch(s.head); match != nil {
		name = match[1]
		inner.hidden = s.hidden || name != nil && len(name) == 0
	} else if match := cClass.FindSubmatch(s.head); match != nil && !cEnum.Match(s.head) {
		name, inner.inClass = match[1], true
	} else {
		return inner, false
	}
	if len(name) > 0 && len(s.scope) < maxSymbol {
		inner.scope += string(name) + "::"
	}
	return inner, true
}

// endsForSure reports whether the body ends where it seems to, whichever way its #if lines go.
func (s statement) endsForSure() bool {
	nesting := func(code []byte) int { return bytes.Count(code, []byte("{")) - bytes.Count(code, []byte("}")) }
	code, depth, done := s.code[s.body:s.end], 0, 0
	var atIf []int // the depth at each #if that is open
	for _, at := range cBranch.FindAllSubmatchIndex(s.text[s.body:s.end], -1) {
		depth, done = depth+nesting(code[done:at[0]]), at[0]
		switch word, n := string(s.text[s.body:][at[2]:at[3]]), len(atIf)-1; {
		case word == "if":
			atIf = append(atIf, depth)
		case n < 0, word == "el" && atIf[n] != depth:
			return false
		case word == "endif":
			atIf = atIf[:n]
		}
	}
	return nesting(code) == 0
}
