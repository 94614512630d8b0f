// Package store keeps a run's results in its output folder as they come.
//
// A run starts by writing a report.json in which every planned kernel is missing.
// Each result is then appended to a journal, which is folded into report.json now
// and then, and at the end. So report.json is always whole and true, and together
// with the journal it is always up to date.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/bitexact/bitexact/internal/result"
)

// Store is an output folder that one run holds.
type Store struct {
	dir     string
	journal *os.File
	// report is what report.json held when the folder was opened, then what this run has so far.
	report     *result.Report
	unreadable error    // why there is a report.json but no report
	folded     int64    // how much of the journal the report has
	unmet      []string // for Close to add
	stop, done chan struct{}
}

// Open takes hold of a folder, and changes no report in it. If another run has
// the folder, it waits or returns ErrBusy. It refuses a folder where a user's own file has the name
// of the report or of the journal.
func Open(dir string, wait bool) (*Store, error) {
	if err := checkOurs(dir, JournalName); err != nil {
		return nil, fmt.Errorf("output folder: %w", err)
	}
	journal, err := lock(dir, wait)
	if err != nil {
		return nil, fmt.Errorf("output folder: %w", err)
	}
	s := &Store{dir: dir, journal: journal}
	s.report, err = Load(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		s.unreadable = err
	}
	if s.unreadable != nil {
		if err := checkOurs(dir, result.FileName); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// Earlier returns the report that Open found, or nil. It is for use before Start or Resume.
func (s *Store) Earlier() *result.Report { return s.report }

// Start begins a new run, with a missing result for each planned kernel. An earlier
// report that has any result is kept as PreviousName.
func (s *Store) Start(run result.Run, planned []result.Result) (*Journal, error) {
	if err := s.KeepEarlier(); err != nil {
		return nil, err
	}
	return s.begin(result.NewReport(run, planned))
}

// Resume carries on the run in the folder, and returns the finished results that keep accepts, as it returns
// them. It refuses a run with other flags or suites. In a folder with no report it is Start, and so it is if the
// report is that of another compiler, driver or bitexact, since none of its results says anything of this one.
func (s *Store) Resume(
	run result.Run, planned []result.Result, keep func(result.Result) (result.Result, bool),
) (*Journal, map[result.ID]result.Result, error) {
	earlier, finished := s.report, map[result.ID]result.Result{}
	if s.unreadable != nil {
		return nil, nil, fmt.Errorf("cannot resume: %w", s.unreadable)
	}
	if earlier != nil {
		if differences := refusals(earlier.Run, run); len(differences) > 0 {
			return nil, nil, fmt.Errorf("cannot resume the run in %s: this one has %s", s.dir,
				result.JoinDifferences(differences))
		}
		run.Vendor, run.Product = cmp.Or(run.Vendor, earlier.Vendor), cmp.Or(run.Product, earlier.Product)
	}
	if earlier == nil || len(result.ToolDifferences(earlier.Run, run)) > 0 {
		journal, err := s.Start(run, planned)
		return journal, finished, err
	}
	for _, r := range earlier.Results {
		if kept, ok := keep(r); ok && r.Status != result.Missing {
			finished[r.ID] = kept
		}
	}
	results := slices.Clone(planned)
	for i, r := range results {
		if done, ok := finished[r.ID]; ok && r.Status == result.Missing {
			results[i] = done
			run.Kept++
		}
	}
	run.Started = earlier.Started
	if run.ID == earlier.ID { // a further part of one run
		run.Kept, run.Unmet = earlier.Kept, earlier.Unmet
	}
	journal, err := s.begin(result.NewReport(run, results))
	return journal, finished, err
}

// refusals lists what a user has changed, so that a run is not the earlier one again.
func refusals(earlier, run result.Run) []result.Difference {
	all := result.FlagDifferences(earlier, run)
	if len(result.ToolDifferences(earlier, run)) == 0 { // another release has other archives
		all = append(all, result.ArchiveDifferences(earlier.Archives, run.Archives)...)
	}
	if d := (result.Difference{Setting: "--shard", Old: shardName(earlier.Shards),
		New: shardName(run.Shards)}); d.Old != d.New {
		all = append(all, d)
	}
	return all
}

func shardName(s *result.Shards) string {
	switch {
	case len(s.Lacks()) == 0:
		return ""
	case len(s.Have) == 1:
		return fmt.Sprintf("%d/%d", s.Have[0], s.Of)
	}
	return result.NameShards(s.Have, s.Of)
}

func (s *Store) begin(r *result.Report) (*Journal, error) {
	if err := s.RemoveViews(); err != nil {
		return nil, err
	}
	if err := result.WriteReport(s.dir, r); err != nil {
		return nil, err
	}
	if err := s.journal.Truncate(0); err != nil {
		return nil, fmt.Errorf("emptying the journal: %w", err)
	}
	s.report, s.stop, s.done = r, make(chan struct{}), make(chan struct{})
	go s.refresh()
	return &Journal{s.journal, r.ID}, nil
}

// refresh folds the journal into report.json until the run ends, in at most a fiftieth of the time.
func (s *Store) refresh() {
	defer close(s.done)
	for pause := time.Second; ; {
		select {
		case <-s.stop:
			return
		case <-time.After(pause):
		}
		start := time.Now()
		// The journal keeps everything, and Close reports an error that lasts.
		if s.fold() == nil {
			pause = max(time.Second, 50*time.Since(start))
		}
	}
}

func (s *Store) fold() error {
	text, err := io.ReadAll(io.NewSectionReader(s.journal, 0, 1<<62))
	if err != nil {
		return fmt.Errorf("reading the journal: %w", err)
	}
	if int64(len(text)) == s.folded {
		return nil
	}
	s.report = replay(s.report, text)
	if err := result.WriteReport(s.dir, s.report); err != nil {
		return err
	}
	s.folded = int64(len(text))
	return nil
}

// AddUnmet has Close add to the report's Unmet.
func (s *Store) AddUnmet(unmet []string) { s.unmet = append(s.unmet, unmet...) }

// Close brings report.json up to date, removes the journal and lets go of the
// folder. If the report cannot be written, the journal stays.
func (s *Store) Close() error {
	defer s.journal.Close()
	if s.stop == nil { // no run began
		if info, err := s.journal.Stat(); err != nil || info.Size() > 0 {
			return err
		}
		return os.Remove(s.journal.Name())
	}
	close(s.stop)
	<-s.done
	if len(s.unmet) > 0 {
		s.report.Unmet = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.report.Unmet, s.unmet))))
		s.folded = -1 // so that the report is written, whatever the journal holds
	}
	if err := s.fold(); err != nil {
		return fmt.Errorf("%w; the results so far are in %s, and --resume carries on from them", err, s.journal.Name())
	}
	return os.Remove(s.journal.Name())
}
