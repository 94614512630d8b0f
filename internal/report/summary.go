// Package report writes what a reader sees in a terminal: the text that a run ends with,
// under Ginkgo and the command alike, and the answers of eval, show and ops.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/usertext"
)

const (
	findingsInFull = 25 // the rest get a line each
	reasonsShown   = 10
)

// Write prints the worst errors, the advisories, the failures, a table per extension, the PASSED line, and
// the counts of kernels and of skips. What matters most comes last, where a terminal leaves it in view.
func Write(w io.Writer, results []result.Result, device target.Device) error {
	var b strings.Builder
	writeAccuracies(&b, results)
	writeAdvisories(&b, results)
	writeFindings(&b, results)
	fmt.Fprintf(&b, "Target: %s\n", usertext.Line(Describe(device)))
	if device.Note != "" {
		fmt.Fprintf(&b, "Note: %s\n", usertext.Line(device.Note))
	}
	fmt.Fprintf(&b, "%s\n", extensionTable(results, device))
	tests, kernels := result.CountTests(results), result.Count(results)
	fmt.Fprintf(&b, "%s\nKernels: %s; %s checked\n", tests, kernels, usertext.Plural(result.Inputs(results), "input"))
	if n := result.CountAdvised(results); n > 0 {
		fmt.Fprintf(&b, "Advisories: on %s\n", usertext.Plural(n, "kernel"))
	}
	if kernels.Skipped() > 0 {
		fmt.Fprintf(&b, "Skipped: %s, %s\n", usertext.Plural(tests.Skipped, "test"), usertext.Plural(kernels.Skipped(), "kernel"))
		writeSkips(&b, result.Skips(results))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Describe names a device in a line.
func Describe(d target.Device) string {
	parts := slices.DeleteFunc([]string{d.Name, d.Driver}, func(s string) bool { return s == "" })
	if len(parts) == 0 {
		return d.Target
	}
	return d.Target + " (" + strings.Join(parts, ", ") + ")"
}

func writeFindings(b *strings.Builder, results []result.Result) {
	findings := slices.DeleteFunc(result.Findings(results), func(f result.Finding) bool { return f.Known })
	if len(findings) > 0 && b.Len() > 0 {
		b.WriteString("Findings:\n\n")
	}
	inFull := min(findingsInFull, len(findings))
	for _, f := range findings[:inFull] {
		fmt.Fprintf(b, "%s\n\n", Finding(f))
	}
	if rest := findings[inFull:]; len(rest) > 0 {
		fmt.Fprintf(b, "%s (--filter shows one in full, and --out keeps them all):\n", usertext.Plural(len(rest), "more finding"))
		for _, f := range rest {
			fmt.Fprintf(b, "%s: %s\n", findingHeading(f), usertext.Line(result.Headline(f.Result)))
		}
		b.WriteString("\n")
	}
}

func extensionTable(results []result.Result, device target.Device) string {
	t := table.NewWriter()
	t.AppendHeader(table.Row{"extension", "pass", "fail", "skip", result.NotChecked})
	t.SetColumnConfigs([]table.ColumnConfig{{Number: 5, Hidden: result.Count(results).Unchecked() == 0}})
	for _, row := range result.ByExtension(results) {
		name := row.Name
		if vendors := device.Extension(ext.Name(name)).VendorName; vendors != "" {
			name += " (" + vendors + ")"
		}
		t.AppendRow(table.Row{usertext.Line(name), row.Passed(), row.Failed(), row.Skipped(), row.Unchecked()})
	}
	return t.Render()
}

func writeSkips(b *strings.Builder, skips []result.SkipGroup) {
	shown := min(reasonsShown, len(skips))
	for _, skip := range skips[:shown] {
		fmt.Fprintf(b, "  %s: %s\n", usertext.Plural(skip.Kernels, "kernel"), usertext.Line(skip.Reason))
	}
	if rest := skips[shown:]; len(rest) > 0 {
		kernels := 0
		for _, skip := range rest {
			kernels += skip.Kernels
		}
		fmt.Fprintf(b, "  %s: %s, which --out keeps\n", usertext.Plural(kernels, "kernel"), usertext.Plural(len(rest), "other reason"))
	}
}
