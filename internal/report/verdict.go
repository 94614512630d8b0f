package report

import (
	"io"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// WriteVerdict prints a report's verdict after a label, and what the run left out.
func WriteVerdict(w io.Writer, label string, r *result.Report) error {
	text := label + ": " + string(r.Verdict) + "\n"
	for _, gap := range r.Gaps {
		text += "  " + usertext.Line(gap) + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
