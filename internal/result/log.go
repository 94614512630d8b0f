package result

// This file reads what compilers and drivers print.

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/internal/usertext"
)

var (
	errorLine = regexp.MustCompile(`(?i)error|assert|undefined|unresolved|cannot (find|select)|unimplemented`)
	// stockLine matches what logs say whatever the fault is.
	stockLine = regexp.MustCompile(
		`(?i)errors? generated|signal|failed to build|error\(s\) while|internal error!|build_program_failure`)
	position = regexp.MustCompile(`^\S*:\d+(:\d+)?: |^\S+\(\d+\): `)
	number   = regexp.MustCompile(`\b(0x[0-9a-f]+|[a-z]?\d+)\b`)
	symbol   = regexp.MustCompile(`\w*[\d_]\w*|'[^']*'|"[^"]*"`)
)

// tellingLine returns the first line of a log that names a fault, without its place in the source.
func tellingLine(log string) string {
	for line := range strings.Lines(log) {
		if errorLine.MatchString(line) && !stockLine.MatchString(line) {
			return TrimLog(position.ReplaceAllString(strings.TrimSpace(line), ""))
		}
	}
	return ""
}

// TrimLog keeps the start of a long log, which is where a compiler or a dying driver names the cause.
func TrimLog(log string) string {
	const mostLines, mostRunes = 12, 240
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(log, "\r\n", "\n")), "\n")
	more := len(lines) - mostLines
	lines = lines[:min(mostLines, len(lines))]
	for i, line := range lines {
		if runes := []rune(line); len(runes) > mostRunes {
			lines[i] = string(runes[:mostRunes]) + "..."
		}
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("... (%s in report.json)", usertext.Plural(more, "more line")))
	}
	return strings.Join(lines, "\n")
}
