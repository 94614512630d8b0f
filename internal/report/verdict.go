package report

import (
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

// Verdict gives a report's verdict after a label, what the run left out, and where that fails it.
func Verdict(label string, r *result.Report) string {
	text := label + ": " + string(r.Verdict) + "\n"
	for _, gap := range r.Gaps {
		text += "  " + usertext.Line(gap) + "\n"
	}
	if len(r.Unmet) > 0 {
		text += "The run fails, since it falls short:\n"
	}
	for _, unmet := range r.Unmet {
		text += "  " + usertext.Line(unmet) + "\n"
	}
	return text
}
