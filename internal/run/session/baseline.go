package session

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/result/store"
)

// openBaselines reads the known failures, and tries the file to be written: a run of hours must not end in a refusal.
func (s *Session) openBaselines() (err error) {
	read := baseline.Read
	if s.WriteBaseline != "" {
		if err := s.tryWriteBaseline(); err != nil {
			return fmt.Errorf("--write-baseline: %w", err)
		}
		if s.rewritesBaseline() {
			read = baseline.ReadOrNew
		}
	}
	if s.Baseline != "" {
		s.known, err = read(s.Baseline)
	}
	return err
}

// rewritesBaseline reports whether the run is judged by the file that it writes.
func (s *Session) rewritesBaseline() bool {
	return absolute(s.Baseline) == absolute(s.WriteBaseline) || result.SameFile(s.Baseline, s.WriteBaseline)
}

// writeBaseline never lets a run excuse itself: if the file took in its bad news,
// the same job would pass when tried again.
func (s *Session) writeBaseline(r *result.Report) error {
	worse := func(r result.Result) bool { return r.Failed() && !r.Known }
	if s.rewritesBaseline() && (len(r.Unmet) > 0 || slices.ContainsFunc(r.Results, worse)) {
		s.note("%s is left as it is, since this run is worse than that. "+
			"To accept the run, write the file without --baseline.", s.WriteBaseline)
		return nil
	}
	return baseline.Write(s.WriteBaseline, r)
}

func (s *Session) tryWriteBaseline() error {
	for _, name := range []string{result.FileName, store.PreviousName, store.JournalName} {
		if s.Out != "" && strings.HasPrefix(filepath.Join(absolute(s.Out), name)+"/", absolute(s.WriteBaseline)+"/") {
			return fmt.Errorf("--out needs %s for the report", s.WriteBaseline)
		}
	}
	return baseline.CheckWritable(s.WriteBaseline)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// flakeRounds is how often a listed flake must fail before it counts as failing every time.
// The engine tries a failing kernel twice in each round.
const flakeRounds = 4

// flakes holds back the failures of kernels that the baseline lists as flaky, until they pass or the rounds are over.
type flakes struct {
	known *baseline.Baseline
	round int // from 0

	mu   sync.Mutex
	held map[result.ID]result.Result // each kernel's first failure
}

// decide returns a kernel's result, or false if the kernel is to run again.
func (f *flakes) decide(r result.Result) (_ result.Result, final bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	first, held := f.held[r.ID]
	delete(f.held, r.ID)
	switch expected, _ := f.known.Expects(r.ID); {
	case held && r.Status == result.Pass:
		first.MarkFlaky()
		return first, true
	case expected != baseline.Flake || !r.Failed() || r.Status == result.Flaky || f.round == flakeRounds-1:
		return r, true
	case !held:
		first = r
	}
	f.held[r.ID] = first
	return r, false
}

// nextRound returns the kernels that are to run again.
func (f *flakes) nextRound() map[result.ID]bool {
	f.round++
	again := map[result.ID]bool{}
	for id := range f.held {
		again[id] = true
	}
	return again
}
