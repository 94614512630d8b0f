package source

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// token is a word, a literal or a punctuator of C or PTX, or else a whole directive of the preprocessor.
type token struct {
	text       string
	start, end int
}

func (t token) isDirective() bool { return len(t.text) > 1 && t.text[0] == '#' }

// IsName reports whether a token is an identifier or a keyword.
func IsName(text string) bool {
	return text != "" && inName(text[0]) && (text[0] < '0' || text[0] > '9')
}

func isWord(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func inName(c byte) bool { return isWord(c) || c == '$' || c >= 0x80 }

func isComment(text string) bool {
	return strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "//")
}

var (
	rawString   = regexp.MustCompile(`^(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`)
	number      = regexp.MustCompile(`^\d(?:[eEpP][+-]|'\w|[\w.])*`)
	punctuators = []string{"...", "##", "::", "->", "==", "!=", "<=", ">="}
)

// tokenSize measures the token, the comment, the white character or the line splice with which a text starts.
func tokenSize(text string) int {
	through := func(from int, end string) int {
		if at := strings.Index(text[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return len(text)
	}
	switch c := text[0]; {
	case strings.HasPrefix(text, "/*"):
		return through(2, "*/")
	case strings.HasPrefix(text, "//"):
		size := through(2, "\n")
		for strings.HasSuffix(text[:size], "\\\n") && size < len(text) {
			size = through(size, "\n")
		}
		return len(strings.TrimSuffix(text[:size], "\n"))
	case strings.HasPrefix(text, "\\\n"):
		return 2
	case c == '"' || c == '\'':
		return quotedSize(text)
	case c <= ' ' || c == ',' || c == '(' || c == ')':
		return 1
	case '0' <= c && c <= '9':
		return len(number.FindString(text))
	case inName(c):
		size := 1
		for size < len(text) && inName(text[size]) {
			size++
		}
		if strings.HasPrefix(text[size-1:], `R"`) {
			if m := rawString.FindStringSubmatch(text); m != nil {
				return through(len(m[0]), ")"+m[1]+`"`)
			}
		}
		return size
	}
	for _, p := range punctuators {
		if p[0] == text[0] && strings.HasPrefix(text, p) {
			return len(p)
		}
	}
	return 1
}

// longestCharacter bounds the search for the end of a character's literal.
const longestCharacter = 32

// quotedSize measures a string or a character. A string that is not closed takes the rest of its line, and a
// lone apostrophe stands for itself, as in the prose of an #error.
func quotedSize(text string) int {
	quote, i := text[0], 1
	if quote == '\'' {
		text = text[:min(len(text), longestCharacter)]
	}
	for ; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case quote:
			return i + 1
		case '\\':
			i++
		}
	}
	if quote == '\'' {
		return 1
	}
	return min(i, len(text))
}

// uncommented returns a text of C or PTX without its comments, and with each logical line on one line.
func uncommented(text []byte) (out []byte) {
	// lineStart is where the last line of out starts, and commented says that it has lost a comment.
	lineStart, commented := 0, false
	for rest := string(LogicalLines(text)); rest != ""; {
		next := rest[:tokenSize(rest)]
		rest = rest[len(next):]
		switch {
		case isComment(next):
			out, commented = append(out, ' '), true
		case next != "\n":
			out = append(out, next...)
		case commented && len(bytes.TrimSpace(out[lineStart:])) == 0:
			out, commented = out[:lineStart], false
		default:
			out = append(out, '\n')
			lineStart, commented = len(out), false
		}
	}
	return out
}

// lineSize measures a text up to the line feed that ends its first logical line.
func lineSize(text string) (size int) {
	for size < len(text) && text[size] != '\n' {
		size += tokenSize(text[size:])
	}
	return size
}

// tokensOf cuts a text into tokens, and passes over its comments. If directives is set, each of those is one.
func tokensOf(text string, directives bool) iter.Seq[token] {
	return func(yield func(token) bool) {
		for at, size, lineIsNew := 0, 0, true; at < len(text); at += size {
			size = tokenSize(text[at:])
			if directives && lineIsNew && text[at] == '#' {
				size = lineSize(text[at:])
			}
			t := text[at : at+size]
			if t[0] <= ' ' || t == "\\\n" || isComment(t) {
				lineIsNew = lineIsNew || t == "\n"
				continue
			}
			lineIsNew = false
			if !yield(token{t, at, at + size}) {
				return
			}
		}
	}
}

// WordsOf lists the texts of a line's tokens.
func WordsOf(line string) (words []string) {
	for t := range tokensOf(line, false) {
		words = append(words, t.text)
	}
	return words
}

// strip returns a text with spaces for its comments, its directives, its characters and every string but "C".
// It looks only at the tokens that it drops, and so is far quicker than tokensOf.
func strip(text []byte) (code []byte, directives [][]byte) {
	code = bytes.Clone(text)
	for rest := string(text); ; {
		at := strings.IndexAny(rest, `/#"'`)
		if at < 0 {
			return code, directives
		}
		// A quote may belong to the token before it, as in a raw string or in 1'000.
		from := at
		for from > 0 && inName(rest[from-1]) {
			from--
		}
		if from+tokenSize(rest[from:]) > at {
			at = from
		}
		start, size := len(text)-len(rest)+at, tokenSize(rest[at:])
		if rest[at] == '#' {
			size = lineSize(rest[at:])
			directives = append(directives, text[start:start+size])
		}
		if dropped := rest[at : at+size]; dropped != "/" && dropped != `"C"` {
			blank(code[start : start+size])
		}
		rest = rest[at+size:]
	}
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// NamesIn lists the words that are identifiers or keywords.
func NamesIn(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !IsName(word) })
}

// directiveOf returns a directive's keyword and the rest of it.
func directiveOf(t token) (keyword, rest string) {
	rest = strings.TrimSpace(t.text[1:])
	if rest != "" {
		keyword = rest[:tokenSize(rest)]
	}
	return keyword, strings.TrimSpace(rest[len(keyword):])
}
