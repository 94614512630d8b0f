package view

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// A comment on a GitHub pull request holds 65,536 characters.
const (
	markdownFindingBytes = 40000
	markdownRows         = 20
)

// writeMarkdown puts all of the users' and drivers' text in code spans and code
// blocks, where a forge makes no link, mention, emoji or formula of it.
func writeMarkdown(w io.Writer, r *result.Report) error {
	var b strings.Builder
	fmt.Fprintf(&b, "## bitexact: %s is %s\n\n", span(result.Title(r.Run)), verdictPhrase(r.Verdict))
	fmt.Fprintf(&b, "**%s**. Kernels: %s. Inputs checked: %d.\n", result.CountTests(r.Results), result.Count(r.Results), result.Inputs(r.Results))
	markdownList(&b, "What the run left out", r.Gaps)
	var fixed []string
	for _, res := range r.Results {
		if res.Fixed {
			fixed = append(fixed, string(res.ID))
		}
	}
	markdownList(&b, "Unexpected passes, to take out of the baseline", fixed)
	markdownCounts(&b, "Suite", result.BySuite(r.Results))
	markdownCounts(&b, "Extension", result.ByExtension(r.Results))
	markdownFindings(&b, result.Findings(r.Results))
	var skips []string
	for _, skip := range result.Skips(r.Results) {
		skips = append(skips, usertext.Plural(skip.Kernels, "kernel")+": "+skip.Reason)
	}
	markdownList(&b, "Skips", skips)
	b.WriteString("\n### The run\n\n| Setting | Value |\n|---|---|\n")
	for _, fact := range result.Facts(r.Run) {
		fmt.Fprintf(&b, "| %s | %s |\n", fact.Name, cell(fact.Value))
	}
	for _, archive := range r.Archives {
		fmt.Fprintf(&b, "| Archive %s | %s |\n", cell(archive.Name), cell(archive.Digest))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func verdictPhrase(v result.Verdict) string {
	if v == result.Partial {
		return "only partly tested (partial)"
	}
	return string(v)
}

func markdownList(b *strings.Builder, title string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(b, "\n### %s\n\n", title)
	for _, item := range items[:min(markdownRows, len(items))] {
		fmt.Fprintf(b, "- %s\n", span(item))
	}
	if more := len(items) - markdownRows; more > 0 {
		fmt.Fprintf(b, "- and %d more\n", more)
	}
}

func markdownCounts(b *strings.Builder, heading string, rows []result.Row) {
	fmt.Fprintf(b, "\n| %s | Pass | Fail | Skip |\n|---|--:|--:|--:|\n", heading)
	for _, row := range rows {
		failed := "0"
		if row.Failed() > 0 {
			failed = fmt.Sprintf("**%d**", row.Failed())
		}
		fmt.Fprintf(b, "| %s | %d | %s | %d |\n", cell(row.Name), row.Passed(), failed, row.Skipped())
	}
}

// markdownFindings shows the new findings, then the known ones, for as long as there is room.
func markdownFindings(b *strings.Builder, findings []result.Finding) {
	isKnown := func(f result.Finding) bool { return f.Known }
	fresh := slices.DeleteFunc(slices.Clone(findings), isKnown)
	if len(fresh) > 0 {
		b.WriteString("\n### Findings\n")
	}
	room := markdownFindingBytes
	for i, f := range fresh {
		text := report.Finding(f)
		if room -= len(text); room < 0 {
			fmt.Fprintf(b, "\nAnd %s: report.html has them all.\n", usertext.Plural(len(fresh)-i, "more finding"))
			break
		}
		fence := ticks(text, 3)
		fmt.Fprintf(b, "\n%stext\n%s\n%s\n", fence, text, fence)
	}
	var known []string
	for _, f := range findings {
		if isKnown(f) {
			known = append(known, f.Title())
		}
	}
	markdownList(b, "Known failures, which the baseline lists", slices.Compact(known))
}

var tickRun = regexp.MustCompile("`+")

// ticks returns a run of backticks, of the least length or more, that text does not hold.
func ticks(text string, least int) string {
	for _, run := range tickRun.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func span(text string) string {
	text = usertext.Line(text)
	mark := ticks(text, 1)
	if text == "" || len(mark) > 1 {
		text = " " + text + " "
	}
	return mark + text + mark
}

// cell is span inside a table, where a bar ends the cell even in a code span. Renderers
// disagree on a backslash before an escaped bar, so a space keeps them apart.
func cell(text string) string {
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(span(text))
}
