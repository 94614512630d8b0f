package report

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// One "should" can touch a hundred ops. The first few are shown in full, and the next are named.
const (
	advisoriesInFull = 2
	advisoriesNamed  = 40
)

// Advisories returns a paragraph for each distinct advisory, in lines that are safe for a terminal.
func Advisories(results []result.Result) []string {
	return result.Map(result.AdvisoriesByText(results), func(findings []result.Finding) string {
		inFull := min(advisoriesInFull, len(findings))
		parts := result.Map(findings[:inFull], Finding)
		if others := result.Map(findings[inFull:], result.Finding.Title); others != nil {
			parts = append(parts, usertext.Line("The same advisory for "+result.Abridge(others, advisoriesNamed)))
		}
		return strings.Join(parts, "\n")
	})
}

// writeAdvisories prints the paragraphs or, in brief, only counts those that are long.
func writeAdvisories(b *strings.Builder, results []result.Result, brief bool) {
	paragraphs := Advisories(results)
	switch text := strings.Join(paragraphs, "\n\n"); {
	case text == "":
	case brief && strings.Count(text, "\n") > longTable:
		fmt.Fprintf(b, "Advisories, which fail a run only under --strict: --details shows %s\n\n",
			usertext.Plural(len(paragraphs), "kind"))
	default:
		fmt.Fprintf(b, "Advisories, which fail a run only under --strict:\n\n%s\n\n", text)
	}
}
