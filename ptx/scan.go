package ptx

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokEOF    tokenKind = iota
	tokName             // add, %r1, $L0
	tokDotted           // .reg, .shared::cta; the text lacks the dot
	tokNumber
	tokString
	tokPunct
)

type token struct {
	kind       tokenKind
	text       string
	start, end int // byte offsets
	line       int
}

func (t token) describe() string {
	const longest = 40
	switch t.kind {
	case tokEOF:
		return "the end of the file"
	case tokDotted:
		return fmt.Sprintf("%.*q", longest, "."+t.text)
	}
	return fmt.Sprintf("%.*q", longest, t.text)
}

// A scanner holds one token of lookahead, and the comments that came before it.
type scanner struct {
	file     string
	strict   bool
	src      string
	pos      int
	line     int
	tok      token
	prevEnd  int
	comments []Comment
}

// failAt abandons the parse. Parse turns the panic into its error.
func (s *scanner) failAt(offset int, format string, args ...any) {
	before := s.src[:offset]
	panic(&SyntaxError{
		File:    s.file,
		Line:    1 + strings.Count(before, "\n"),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
		Message: fmt.Sprintf(format, args...),
	})
}

// forgive fails only a strict parse.
func (s *scanner) forgive(offset int, what string) {
	if s.strict {
		s.failAt(offset, "ptxas does not take %s", what)
	}
}

func (s *scanner) unexpected(wanted string) {
	s.failAt(s.tok.start, "expected %s, found %s", wanted, s.tok.describe())
}

// normalize drops a byte order mark and a C string's final NUL, and makes every line end in a bare line feed.
func normalize(src []byte) string {
	src = bytes.TrimRight(bytes.TrimPrefix(src, []byte("\uFEFF")), "\x00")
	if bytes.IndexByte(src, '\r') < 0 {
		return string(src)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(src))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWord(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' }

// at returns the byte at offset i, or 0 past the end.
func (s *scanner) at(i int) byte {
	if i < len(s.src) {
		return s.src[i]
	}
	return 0
}

func (s *scanner) wordEnd(i int) int {
	for i < len(s.src) && isWord(s.src[i]) {
		i++
	}
	return i
}

func (s *scanner) lineEnd(i int) int {
	if n := strings.IndexByte(s.src[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s.src)
}

// next returns the current token and scans the one after it.
func (s *scanner) next() token {
	prev := s.tok
	s.prevEnd = prev.end
	s.skipSpace()
	start := s.pos
	kind, end := s.measure(start)
	s.tok, s.pos = token{kind, s.src[start:end], start, end, s.line}, end
	if kind == tokDotted {
		s.tok.text = s.tok.text[1:]
	}
	return prev
}

// ignoredLine starts a line marker of the C preprocessor, or the old form of debugging data.
var ignoredLine = regexp.MustCompile(`^(#[ \t]*(line[ \t]+)?\d|@@DWARF)`)

func (s *scanner) skipSpace() {
	for {
		switch c := s.at(s.pos); {
		case c == '\n':
			s.line++
			s.pos++
		case c == ' ' || c == '\t' || c == '\f' || c == '\v':
			s.pos++
		case c == '/' && s.at(s.pos+1) == '/':
			end := s.lineEnd(s.pos)
			s.comment(s.src[s.pos+2 : end])
			s.pos = end
		case (c == '#' || c == '@' && s.at(s.pos+1) == '@') &&
			ignoredLine.MatchString(s.src[s.pos:min(s.pos+16, len(s.src))]):
			s.pos = s.lineEnd(s.pos)
		case c == '/' && s.at(s.pos+1) == '*':
			text, _, closed := strings.Cut(s.src[s.pos+2:], "*/")
			if !closed {
				s.failAt(s.pos, "this comment is never closed")
			}
			for line := range strings.SplitSeq(text, "\n") {
				s.comment(line)
			}
			s.line += strings.Count(text, "\n")
			s.pos += len("/**/") + len(text)
		default:
			return
		}
	}
}

func (s *scanner) comment(text string) {
	s.comments = append(s.comments, Comment(strings.TrimRight(text, " \t\x00")))
}

// measure returns the kind and the end of the token that starts at i.
func (s *scanner) measure(i int) (tokenKind, int) {
	switch c, d := s.at(i), s.at(i+1); {
	case i == len(s.src):
		return tokEOF, i
	case isDigit(c):
		return tokNumber, s.numberEnd(i)
	// A % that starts no name is a remainder.
	case isWord(c), c == '%' && isWord(d) && (!isDigit(d) || s.tok.kind != tokNumber && !s.is(")")):
		return tokName, s.wordEnd(i + 1)
	case c == '.' && isWord(d):
		end := s.wordEnd(i + 1)
		for s.at(end) == ':' && s.at(end+1) == ':' && isWord(s.at(end+2)) {
			end = s.wordEnd(end + 2)
		}
		return tokDotted, end
	case c == '"':
		return tokString, s.stringEnd(i)
	case c == d && strings.IndexByte("<>&|=", c) >= 0, d == '=' && (c == '<' || c == '>' || c == '!'):
		return tokPunct, i + 2
	case strings.IndexByte(",;:@(){}[]<>=+-*/%&|^~!?", c) >= 0:
		return tokPunct, i + 1
	case c == '#':
		s.failAt(i, "preprocessor lines are not PTX: run the C preprocessor first")
	}
	r, _ := utf8.DecodeRuneInString(s.src[i:])
	s.failAt(i, "unexpected character %q", r)
	return tokEOF, i
}

func (s *scanner) numberEnd(start int) int {
	end := s.wordEnd(start)
	if s.src[start] == '0' && strings.IndexByte("xfdb", s.at(start+1)|0x20) >= 0 {
		return end
	}
	if s.at(end) == '.' {
		end = s.wordEnd(end + 1)
	}
	if s.src[end-1]|0x20 == 'e' && (s.at(end) == '+' || s.at(end) == '-') {
		end = s.wordEnd(end + 1)
	}
	return end
}

func (s *scanner) stringEnd(start int) int {
	for i := start + 1; i < len(s.src) && s.src[i] != '\n'; i++ {
		if s.src[i] == '"' {
			return i + 1
		}
		if s.src[i] == '\\' && s.at(i+1) != '\n' {
			i++
		}
	}
	s.failAt(start, "this string is never closed")
	return start
}

func (s *scanner) is(punct string) bool { return s.tok.kind == tokPunct && s.tok.text == punct }

func (s *scanner) accept(punct string) bool {
	if !s.is(punct) {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(punct string) {
	if !s.accept(punct) {
		s.unexpected(`"` + punct + `"`)
	}
}

func (s *scanner) acceptDotted(word string) bool {
	if s.tok.kind != tokDotted || s.tok.text != word {
		return false
	}
	s.next()
	return true
}

func (s *scanner) take(kind tokenKind, wanted string) token {
	if s.tok.kind != kind {
		s.unexpected(wanted)
	}
	return s.next()
}

// touching reports whether the current token follows the last with no space between.
func (s *scanner) touching() bool { return s.tok.start == s.prevEnd }
