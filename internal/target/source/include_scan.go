package source

import (
	"bytes"
	"regexp"
	"slices"
)

const (
	gap  = `(?:[ \t\f\v]|/\*(?:[^*]|\*+[^*/])*\*+/)*` // space and comments
	hash = `(?m:^)` + gap + `(?:#|%:|\?\?=)` + gap
)

var (
	// request matches what asks for a file, and captures its operand.
	request = regexp.MustCompile(`(?:` + hash +
		`(?:include_next|include|import|embed)\b|\b__has_(?:include_next|include|embed)` + gap + `\()` +
		gap + `("[^"\n]*"|<[^>\n]*>|[A-Za-z_]\w*)`)
	splice = regexp.MustCompile(`\\[ \t]*\n`)
)

// hasDirective reports whether a text may ask for a file.
func hasDirective(text []byte) bool {
	text = LogicalLines(text)
	// The words are far quicker to look for than the pattern.
	return slices.ContainsFunc([]string{"include", "import", "embed"}, func(word string) bool {
		return bytes.Contains(text, []byte(word))
	}) && request.Match(text)
}

// LogicalLines drops a byte-order mark, ends every line with a line feed, and joins the
// lines that end in a backslash. Blank lines after a joined one keep the numbering.
func LogicalLines(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if !splice.Match(text) {
		return text
	}
	var out, owed []byte
	for line := range bytes.Lines(text) {
		if at := splice.FindIndex(line); at != nil {
			out, owed = append(out, line[:at[0]]...), append(owed, '\n')
		} else {
			out, owed = append(append(out, line...), owed...), nil
		}
	}
	return out
}
