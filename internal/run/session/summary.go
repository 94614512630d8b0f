package session

import (
	"io"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
)

// WriteSummary prints the text that a run ends with, up to its verdict.
// With details or --details, that has every finding in full.
func (s *Session) WriteSummary(w io.Writer, r *result.Report, details bool) error {
	err := report.WriteSummary(w, r, details || s.Details)
	if err == nil && s.known != nil {
		err = report.WriteNews(w, r, s.known)
	}
	return err
}
