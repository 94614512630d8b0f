package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// NewCauses lists the causes that no baseline expects.
func NewCauses(r *result.Report) []result.Cause {
	return result.Where(r.Causes, func(c result.Cause) bool { return !c.Known })
}

// writeFindings prints each cause's findings in full, if the reader has asked for that or they are few.
func writeFindings(b *strings.Builder, causes []result.Cause, details bool) (written bool) {
	all := result.Map(causes, result.Cause.Findings)
	if !details && len(slices.Concat(all...)) > fewFindings {
		return false
	}
	if len(causes) > 0 && b.Len() > 0 {
		b.WriteString("Findings:\n\n")
	}
	for i, findings := range all {
		if len(findings) > 1 {
			fmt.Fprintf(b, "== %s ==\n\n", usertext.Line(causes[i].Title))
		}
		for _, f := range findings {
			fmt.Fprintf(b, "%s\n\n", Finding(f))
		}
	}
	return true
}

func writeCauses(b *strings.Builder, causes []result.Cause, detailed bool) {
	if len(causes) == 0 {
		return
	}
	fmt.Fprintf(b, "\n%s", usertext.Plural(len(causes), "cause"))
	if !detailed {
		b.WriteString(" (--details shows their inputs, logs and replay lines)")
	}
	b.WriteString(":\n")
	for _, c := range causes {
		fmt.Fprintln(b, c)
	}
	b.WriteString("\n")
}
