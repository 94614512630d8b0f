package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/result/store"
	"github.com/bitexact/bitexact/internal/run/engine"
	"github.com/bitexact/bitexact/internal/run/plan"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/usertext"
)

// Part makes a session one of several that take turns to write one report, as
// Ginkgo's suites do.
type Part struct {
	// Run is the same in all of them.
	Run string
	// Suite is the one that this session runs. The others that it has planned are only recorded.
	Suite string
	// Omits, if set, reports whether the user has left a kernel out.
	Omits func(result.ID) bool
}

// ledger is the results of a run so far.
type ledger struct {
	mu      sync.Mutex
	results map[result.ID]result.Result
	journal *store.Journal
	each    func(result.Result)
}

// Run runs the planned kernels, and calls each, one call at a time, for every
// result of the report. After an error the report, if any, holds what was finished.
func (s *Session) Run(ctx context.Context, part Part, each func(result.Result)) (_ *result.Report, err error) {
	run, planned := s.describe(cmp.Or(part.Run, rand.Text())), s.Planned()
	l := &ledger{results: map[result.ID]result.Result{}, each: each}
	var finished map[result.ID]result.Result
	if s.Out != "" {
		folder, openErr := store.Open(s.Out, part.Run != "")
		if openErr != nil {
			return nil, openErr
		}
		defer func() { err = errors.Join(err, folder.Close()) }()
		if earlier := folder.Earlier(); s.Resume || earlier != nil && earlier.ID == run.ID {
			l.journal, finished, err = folder.Resume(run, planned, func(r result.Result) result.Result { return s.reopen(r, part) })
		} else {
			l.journal, err = folder.Start(run, planned)
		}
		if err != nil {
			return nil, err
		}
	}
	plans := slices.DeleteFunc(slices.Clone(s.Plans), func(p *plan.Plan) bool { return part.Suite != "" && p.Suite.Name != part.Suite })
	wanted, err := l.begin(plans, finished, part)
	if err == nil {
		err = s.execute(ctx, plans, wanted, l)
	}
	results := slices.Collect(maps.Values(l.results))
	if err == nil && s.WriteBaseline != "" {
		err = baseline.Write(s.WriteBaseline, results)
	}
	return result.NewReport(run, results), err
}

// reopen judges an earlier result by today's baseline. What the user left out then is to run now.
func (s *Session) reopen(r result.Result, part Part) result.Result {
	if r.Skip == result.SkipUser && r.Reason == omitted && (part.Suite == "" || r.ID.Suite() == part.Suite) {
		r.Status, r.Skip, r.Reason = result.Missing, "", plan.Unfinished
	}
	return s.known.Mark(r)
}

// omitted is the reason of a kernel that a Part omits.
const omitted = "left out by Ginkgo's filters"

// begin enters every result that takes no work, and returns the kernels that remain.
func (l *ledger) begin(plans []*plan.Plan, finished map[result.ID]result.Result, part Part) (map[result.ID]bool, error) {
	wanted := map[result.ID]bool{}
	for _, p := range plans {
		for _, r := range p.Results() {
			if earlier, ok := finished[r.ID]; ok {
				r = earlier
			}
			switch l.results[r.ID] = r; {
			case r.Status != result.Missing:
				l.each(r)
			case part.Omits != nil && part.Omits(r.ID):
				r.Status, r.Skip, r.Reason = result.Skip, result.SkipUser, omitted
				if err := l.add(r); err != nil {
					return nil, err
				}
			default:
				wanted[r.ID] = true
			}
		}
	}
	return wanted, nil
}

func (l *ledger) add(r result.Result) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.results[r.ID] = r
	if l.each(r); l.journal != nil {
		return l.journal.Add(r)
	}
	return nil
}

// Engine returns the engine for the session's settings, with one worker and nothing to deliver to.
func (s *Session) Engine() *engine.Engine {
	return &engine.Engine{Level: inputs.Level(s.Level), Seed: s.Seed, Batches: s.Device.Batches, Workers: []*worker.Worker{s.worker}}
}

func (s *Session) execute(ctx context.Context, plans []*plan.Plan, wanted map[result.ID]bool, l *ledger) error {
	e := s.Engine()
	e.Wanted = func(id result.ID) bool { return wanted[id] }
	e.Deliver = func(p *plan.Plan, results []result.Result) error {
		for _, r := range results {
			if !r.Status.OK() {
				r.Replay = s.replay(p, r.ID)
			}
			if err := l.add(s.known.Mark(r)); err != nil {
				return err
			}
		}
		return nil
	}
	for len(e.Workers) < s.Jobs && !s.Device.Exclusive {
		e.Workers = append(e.Workers, worker.New(s.Target, s.Timeout))
	}
	return e.Run(ctx, plans)
}

func (s *Session) describe(id string) result.Run {
	run := result.Run{
		ID: id, Version: result.Version, Started: time.Now().UTC().Truncate(time.Second), Vendor: s.Vendor, Product: s.Product, Device: s.Device,
		Level: inputs.Level(s.Level), Seed: s.Seed, Filter: s.Filter, Without: s.choice.Without, Shards: s.Shard.Record(),
	}
	for _, p := range s.Plans {
		run.Archives = append(run.Archives, result.Archive{Name: p.Suite.Name, Digest: p.Suite.Tree.Digest()})
	}
	return run
}

// replay writes the command that runs one kernel again in the same way.
func (s *Session) replay(p *plan.Plan, id result.ID) string {
	origin := p.Suite.Origin
	if strings.HasPrefix(origin, "-") {
		origin = "./" + origin
	}
	words := []string{"bitexact", "run", origin, "--target", s.Target, "--level", s.Level, "--seed", fmt.Sprint(s.Seed)}
	for _, name := range s.choice.Without {
		words = append(words, "--without", string(name))
	}
	if s.Timeout != Default().Timeout {
		words = append(words, "--timeout", s.Timeout.String())
	}
	return usertext.Command(append(words, "--filter", "^"+regexp.QuoteMeta(string(id))+"$")...)
}

// Summarize prints the text that a run ends with.
func (s *Session) Summarize(w io.Writer, results []result.Result) error {
	err := report.Write(w, results, s.Device)
	if err == nil && s.known != nil {
		err = report.WriteNews(w, results, s.known)
	}
	return err
}

// RunWhole is Run for a session that has the report to itself. It is an error if nothing is checked.
func (s *Session) RunWhole(ctx context.Context, each func(result.Result)) (*result.Report, error) {
	if err := s.Idle(); err != nil {
		return nil, err
	}
	r, err := s.Run(ctx, Part{}, each)
	if err == nil && s.Shard.Count <= 1 && result.Count(r.Results).Skipped() == len(r.Results) {
		err = s.nothingRan(r.Results)
	}
	return r, err
}
