package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// coverageShown is how many kernels are listed of those that only one report ran.
const coverageShown = 10

// WriteDiff prints every regression, fix and changed failure, a kernel a line,
// and the first few kernels that only one of the reports ran.
func WriteDiff(w io.Writer, d result.Diff) error {
	var b strings.Builder
	if len(d.Settings) > 0 {
		b.WriteString("The new run has\n")
		for _, setting := range d.Settings {
			fmt.Fprintf(&b, "  %s\n", usertext.Line(setting.String()))
		}
		b.WriteString("\n")
	}
	writeChanges(&b, "Regressions", d.Regressions, len(d.Regressions))
	writeChanges(&b, "Fixes", d.Fixes, len(d.Fixes))
	writeChanges(&b, "Failing differently", d.Changed, len(d.Changed))
	writeChanges(&b, "No longer run", d.Dropped, coverageShown)
	writeChanges(&b, "Newly run", d.Added, coverageShown)
	fmt.Fprintf(&b, "%d regressed, %d fixed, %d failing differently, %d no longer run, %d newly run\n",
		len(d.Regressions), len(d.Fixes), len(d.Changed), len(d.Dropped), len(d.Added))
	_, err := io.WriteString(w, b.String())
	return err
}

func writeChanges(b *strings.Builder, title string, changes []result.Change, most int) {
	if len(changes) == 0 {
		return
	}
	fmt.Fprintf(b, "%s:\n", title)
	for _, c := range changes[:min(most, len(changes))] {
		fmt.Fprintf(b, "  %s\n", usertext.Line(fmt.Sprintf("%s: %s -> %s", c.ID, outcome(c.Old), outcome(c.New))))
	}
	if more := len(changes) - most; more > 0 {
		fmt.Fprintf(b, "  and %d more\n", more)
	}
	b.WriteString("\n")
}

func outcome(r result.Result) string {
	status := cmp.Or(string(r.Status), "absent")
	if r.Mismatches == 0 && r.Reason == "" {
		return status
	}
	return status + " (" + result.Headline(r) + ")"
}
