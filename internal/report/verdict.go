package report

import (
	"io"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// WriteVerdict prints a report's verdict, and what the run left out.
func WriteVerdict(w io.Writer, r *result.Report) error {
	text := "Verdict: " + string(r.Verdict) + "\n"
	for _, gap := range r.Gaps {
		text += "  " + usertext.Line(gap) + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
