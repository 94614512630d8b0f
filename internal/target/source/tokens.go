package source

import (
	"bytes"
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

func isName(text string) bool {
	return text != "" && inName(text[0]) && (text[0] < '0' || text[0] > '9')
}

func inName(c byte) bool { return isWord(c) || c == '$' || c >= 0x80 }

var (
	rawString   = regexp.MustCompile(`^(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`)
	number      = regexp.MustCompile(`^\d(?:[eEpP][+-]|'\w|[\w.])*`)
	punctuators = []string{"...", "##", "::", "->", "==", "!=", "<=", ">="}
)

// tokenSize measures the token, the comment or the white character with which a text starts.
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
		return len(strings.TrimSuffix(text[:through(2, "\n")], "\n"))
	case c == '"' || c == '\'':
		for i := 1; i < len(text) && text[i] != '\n'; i++ {
			switch text[i] {
			case c:
				return i + 1
			case '\\':
				i++
			}
		}
		return 1 // as in the prose of an #error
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
	if i := slices.IndexFunc(punctuators, func(p string) bool { return strings.HasPrefix(text, p) }); i >= 0 {
		return len(punctuators[i])
	}
	return 1
}

// uncommented returns a text of C or PTX without its comments, and with each logical line on one line.
func uncommented(text []byte) (out []byte) {
	// lineStart is where the last line of out starts, and commented says that it has lost a comment.
	lineStart, commented := 0, false
	for rest := string(LogicalLines(text)); rest != ""; {
		next := rest[:tokenSize(rest)]
		switch rest = rest[len(next):]; {
		case strings.HasPrefix(next, "/*") || strings.HasPrefix(next, "//"):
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

// tokensOf cuts a text that has no comments into tokens. If directives is set, each of those is one.
func tokensOf(text string, directives bool) (all []token) {
	for at, lineIsNew := 0, true; at < len(text); {
		size := tokenSize(text[at:])
		if directives && lineIsNew && text[at] == '#' {
			line, _, _ := strings.Cut(text[at:], "\n")
			size = len(line)
		}
		if t := text[at : at+size]; strings.TrimSpace(t) != "" {
			all, lineIsNew = append(all, token{t, at, at + size}), false
		} else if t == "\n" {
			lineIsNew = true
		}
		at += size
	}
	return all
}

// wordsOf lists the texts of a line's tokens.
func wordsOf(line string) (words []string) {
	for _, t := range tokensOf(line, false) {
		words = append(words, t.text)
	}
	return words
}

func namesIn(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isName(word) })
}

// directiveOf returns a directive's keyword and the rest of it.
func directiveOf(t token) (keyword, rest string) {
	rest = strings.TrimSpace(t.text[1:])
	if rest != "" {
		keyword = rest[:tokenSize(rest)]
	}
	return keyword, strings.TrimSpace(rest[len(keyword):])
}
