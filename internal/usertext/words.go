package usertext

import (
	"errors"
	"strings"

	"github.com/mattn/go-shellwords"
)

var errNoShell = errors.New("it is split into words and goes through no shell, " +
	"so quotes must be closed, and any of ; & | < > ( ) ` must stand within them")

// Split reads words with a shell's quoting. It expands nothing, and refuses what only a shell could do.
// The error does not repeat the line, which may hold a secret.
func Split(line string) ([]string, error) {
	parser := shellwords.NewParser()
	words, err := parser.Parse(line)
	if err != nil || parser.Position >= 0 {
		return nil, errNoShell
	}
	return words, nil
}

// mapWords changes each word of a line. A line whose words all stay keeps its spelling.
// Any other has no more quotes than Split needs.
func mapWords(line string, change func(word string) string) (string, error) {
	words, err := Split(line)
	changed := false
	for i, old := range words {
		word := change(old)
		changed = changed || word != old
		if word == "" || strings.ContainsAny(word, " \t\r\n'\"\\;&|<>()`#") {
			word = Command(word)
		}
		words[i] = word
	}
	if !changed {
		return line, err
	}
	return strings.Join(words, " "), nil
}
