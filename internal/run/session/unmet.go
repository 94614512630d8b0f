package session

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/result"
)

// unmet says where a run checks less than --require, --baseline or --only-failed asks.
func (s *Session) unmet(r *result.Report, part Part) (all []string) {
	for _, name := range s.required {
		if !s.Device.Extension(name).Present {
			all = append(all, fmt.Sprintf("--require: the target lacks %s", name))
		}
	}
	for _, loss := range s.known.Losses(r) {
		all = append(all, "against the baseline: "+loss)
	}
	for _, loss := range s.rerunLosses(r, part) {
		all = append(all, "against the report of --only-failed: "+loss)
	}
	return all
}
