package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
)

// markdownErrors returns the table of one run's worst errors, if it has any.
func markdownErrors(results []result.Result) string {
	var b strings.Builder
	for _, a := range result.Accuracies(results) {
		fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", cell(a.Name), errorCell(a, a.ErrorText()), a.BoundText(),
			cell(a.Input()))
	}
	if b.Len() == 0 {
		return ""
	}
	return "\n### Worst errors\n\n| Function | Error in ulp | Bound | Input |\n|---|--:|--:|---|\n" + b.String()
}

// markdownComparison returns one table of several runs' worst errors, if they have any.
func markdownComparison(reports []result.Source) string {
	rows := result.CompareAccuracies(reports)
	if len(rows) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(
		"## Worst errors\n\nEach cell has the worst error in ulp, and then the bound, if there is one.\n\n| Function |")
	for _, r := range reports {
		title := result.Title(r.Run)
		if slices.ContainsFunc(reports,
			func(other result.Source) bool { return other != r && result.Title(other.Run) == title }) {
			title += " (" + r.Path + ")"
		}
		fmt.Fprintf(&b, " %s |", cell(title))
	}
	b.WriteString("\n|---|" + strings.Repeat("--:|", len(reports)) + "\n")
	for _, row := range rows {
		fmt.Fprintf(&b, "| %s |", cell(row.Name))
		for _, a := range row.Runs {
			switch {
			case a == nil:
				b.WriteString(" |")
			case a.Bound == 0:
				fmt.Fprintf(&b, " %s |", errorCell(*a, a.ErrorText()))
			default:
				fmt.Fprintf(&b, " %s |", errorCell(*a, a.ErrorText()+" of "+a.BoundText()))
			}
		}
		b.WriteString("\n")
	}
	return b.String() + "\n"
}

func errorCell(a result.Accuracy, text string) string {
	if remark := a.Remark(); remark != "" {
		return "**" + text + "** (" + remark + ")"
	}
	return text
}
