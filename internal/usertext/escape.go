// Package usertext handles text that users and drivers write: it decodes files as editors save
// them, keeps such text from acting as anything but text, and words the error for a mistyped name.
package usertext

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Lines spells out every character that could steer a terminal, but for line feeds and tabs.
func Lines(s string) string { return escape(s, "\n\t") }

// Line is Lines for text that must stay on one line.
func Line(s string) string { return escape(s, "") }

func escape(s, keep string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || strings.ContainsRune(keep, r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:+,@-]+$`)

// Command joins words into a POSIX shell command that passes each of them unchanged.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = w
		if !plainWord.MatchString(w) {
			quoted[i] = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
