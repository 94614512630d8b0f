package report

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/usertext"
)

// News says how a report, whose results the baseline has marked, departs from it.
func News(run *result.Report, b *baseline.Baseline) string {
	var lines strings.Builder
	var known, failures, fixes, unchecked int
	for _, r := range run.Results {
		expected, listed := b.Expects(r.ID)
		id := usertext.Line(string(r.ID))
		switch {
		case r.Known:
			known++
		case r.Fixed:
			fixes++
			fmt.Fprintf(&lines, "  unexpected pass: %s (listed as %s)\n", id, expected)
		case r.Incomplete(): // there may be thousands, and the causes have named them
			unchecked++
		case r.News() && listed:
			failures++
			fmt.Fprintf(&lines, "  new %s: %s (%s)\n", r.Status, id, b.Departure(run.Sample(), r))
		case r.News():
			failures++
			fmt.Fprintf(&lines, "  new %s: %s\n", r.Status, id)
		}
	}
	passed, unmatched := b.Unused(run)
	for _, pattern := range passed {
		fmt.Fprintf(&lines, "  every kernel of the pattern %s passes: take it out\n", usertext.Line(pattern))
	}
	for _, pattern := range unmatched {
		fmt.Fprintf(&lines, "  the pattern %s matches no kernel\n", usertext.Line(pattern))
	}
	head := fmt.Sprintf("Baseline: %s, %s, %d passed unexpectedly",
		usertext.Plural(known, "known failure"), usertext.Plural(failures, "new failure"), fixes)
	if unchecked > 0 {
		head += fmt.Sprintf("; %d not checked, which no baseline covers", unchecked)
	}
	if idle := b.Idle(run.Results); idle > 0 {
		head += fmt.Sprintf("; %d listed but not run", idle)
	}
	return head + "\n" + lines.String()
}
