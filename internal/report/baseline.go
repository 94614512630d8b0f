package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/usertext"
)

// WriteNews prints how results, which the baseline has marked, depart from it.
func WriteNews(w io.Writer, results []result.Result, b *baseline.Baseline) error {
	var lines strings.Builder
	var known, failures, fixes, listedAndRun int
	for _, r := range results {
		expected, listed := b.Expects(r.ID)
		if listed && r.Status != result.Skip && r.Status != result.Missing {
			listedAndRun++
		}
		id := usertext.Line(string(r.ID))
		switch {
		case r.Known:
			known++
		case r.Fixed:
			fixes++
			fmt.Fprintf(&lines, "  unexpected pass: %s (listed as %s)\n", id, expected)
		case r.Status == result.Missing: // there may be thousands, and the findings have named them
			failures++
		case r.News() && listed:
			failures++
			fmt.Fprintf(&lines, "  new %s: %s (listed as %s)\n", r.Status, id, expected)
		case r.News():
			failures++
			fmt.Fprintf(&lines, "  new %s: %s\n", r.Status, id)
		}
	}
	head := fmt.Sprintf("Baseline: %s, %s, %d passed unexpectedly",
		usertext.Plural(known, "known failure"), usertext.Plural(failures, "new failure"), fixes)
	if idle := b.Len() - listedAndRun; idle > 0 {
		head += fmt.Sprintf("; %d listed but not run", idle)
	}
	_, err := io.WriteString(w, head+"\n"+lines.String())
	return err
}
