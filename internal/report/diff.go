package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// coverageShown is how many kernels are listed of a list that one setting can fill.
const coverageShown = 10

// Diff lists every result that is worse, fixed or failing differently, a kernel a line,
// and the first few kernels of each other kind of change.
func Diff(d result.Diff) string {
	var b strings.Builder
	if len(d.Settings) > 0 {
		b.WriteString("The new run has\n")
		for _, setting := range d.Settings {
			fmt.Fprintf(&b, "  %s\n", usertext.Line(setting.String()))
		}
		b.WriteString("\n")
	}
	if len(d.Looser) > 0 {
		fmt.Fprintf(&b, "It asks less, which is a regression:\n  %s\n\n", strings.Join(d.Looser, "\n  "))
	}
	writeChanges(&b, "Regressions", d.Regressions, len(d.Regressions), outcome)
	writeChanges(&b, "Regressions that check less", d.Reduced, coverageShown, outcome)
	writeChanges(&b, "Fixes", d.Fixes, len(d.Fixes), outcome)
	writeChanges(&b, "Failing differently", d.Changed, len(d.Changed), outcome)
	writeChanges(&b, "Newly run", d.Added, coverageShown, outcome)
	writeChanges(&b, "Other advisories", d.Advised, coverageShown, advisories)
	writeChanges(&b, "Other worst errors", d.Errors, coverageShown, func(r result.Result) string {
		return r.Worst.ErrorText() + " ulp"
	})
	if len(d.Ignored) > 0 {
		fmt.Fprintf(&b, "Newly ignored entry points: %s\n\n", usertext.Line(result.Abridge(d.Ignored, coverageShown)))
	}
	fmt.Fprintf(&b, "%d regressed, %d fixed, %d failing differently, %d newly run",
		len(d.Regressions)+len(d.Reduced), len(d.Fixes), len(d.Changed), len(d.Added))
	if len(d.Looser) > 0 {
		b.WriteString("; the new run is looser")
	}
	b.WriteString("\n")
	return b.String()
}

func writeChanges(b *strings.Builder, title string, changes []result.Change, most int,
	describe func(result.Result) string) {
	if len(changes) == 0 {
		return
	}
	fmt.Fprintf(b, "%s:\n", title)
	for _, c := range changes[:min(most, len(changes))] {
		fmt.Fprintf(b, "  %s\n", usertext.Line(fmt.Sprintf("%s: %s -> %s", c.ID, describe(c.Old), describe(c.New))))
		if c.Why != "" {
			fmt.Fprintf(b, "    worse: %s\n", usertext.Line(c.Why))
		}
	}
	if more := len(changes) - most; more > 0 {
		fmt.Fprintf(b, "  and %d more\n", more)
	}
	b.WriteString("\n")
}

func outcome(r result.Result) string {
	status := cmp.Or(string(r.Status), "absent")
	if r.Loosened {
		status += " under a looser bound"
	}
	if r.Mismatches == 0 && r.Reason == "" {
		return status
	}
	return status + " (" + result.Headline(r) + ")"
}

func advisories(r result.Result) string {
	texts := result.Map(r.Advisories, func(a result.Advisory) string {
		return usertext.Plural(a.Count, "result") + ": " + a.Text
	})
	return cmp.Or(strings.Join(texts, "; "), "none")
}
