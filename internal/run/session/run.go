package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/result/store"
	"github.com/bitexact/bitexact/internal/run/engine"
	"github.com/bitexact/bitexact/internal/run/plan"
	"github.com/bitexact/bitexact/internal/run/worker"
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

// Run runs the planned kernels, and calls each, one call at a time, for every
// result of the report. After an error the report, if any, holds what was finished.
func (s *Session) Run(ctx context.Context, part Part, each func(result.Result)) (_ *result.Report, err error) {
	defer func() { err = s.Secrets().HideError(err) }()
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
			l.journal, finished, err = folder.Resume(run, planned, func(r result.Result) (result.Result, bool) {
				return s.known.Mark(run.Sample(), r), s.keeps(r, part)
			})
			if err == nil && earlier != nil && earlier.Version != run.Version {
				s.note("bitexact %s began the run in %s, and judged by other rules. So the run starts again, and those results are kept in %s.",
					earlier.Version, s.Out, store.PreviousName)
			}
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
		err = s.execute(ctx, run, plans, wanted, l)
	}
	r := result.NewReport(run, slices.Collect(maps.Values(l.results)))
	if err == nil && s.WriteBaseline != "" {
		err = baseline.Write(s.WriteBaseline, r)
	}
	return r, err
}

// keeps reports whether an earlier result stands. A part that does not resume keeps only the other
// parts' results, and what the user left out then is to run now.
func (s *Session) keeps(r result.Result, part Part) bool {
	if part.Suite != "" && r.ID.Suite() != part.Suite {
		return true
	}
	return s.Resume && (r.Skip != result.SkipUser || r.Reason != omitted)
}

// Engine returns the engine for the session's settings, with one worker and nothing to deliver to.
func (s *Session) Engine() *engine.Engine {
	return &engine.Engine{Options: sweep.Options{Level: inputs.Level(s.Level), Seed: s.Seed, MaxULP: s.MaxULP}, Batches: s.Device.Batches, Workers: []*worker.Worker{s.worker}}
}

// execute runs the wanted kernels. One that fails where the baseline lists a flake gets more rounds in which to pass.
func (s *Session) execute(ctx context.Context, run result.Run, plans []*plan.Plan, wanted map[result.ID]bool, l *ledger) error {
	e := s.Engine()
	for len(e.Workers) < s.Jobs && !s.Device.Exclusive {
		e.Workers = append(e.Workers, worker.New(s.Target, s.Options, s.Timeout))
	}
	e.Dropped = func(err error) {
		s.note("Not every process could open the device, so fewer than --jobs %d ran at once: %v", s.Jobs, err)
	}
	e.Wanted = func(id result.ID) bool { return wanted[id] }
	flakes := flakes{known: s.known, held: map[result.ID]result.Result{}}
	secrets := s.Secrets()
	e.Deliver = func(p *plan.Plan, results []result.Result) error {
		for _, r := range results {
			if r = r.WithoutSecrets(secrets); s.Strict {
				r = result.Strictly(r)
			}
			r, settled := flakes.settle(r)
			if !settled {
				continue
			}
			if !r.Status.OK() || len(r.Advisories) > 0 {
				r.Replay = s.replay(run, p, r.ID)
			}
			if err := l.add(s.known.Mark(run.Sample(), r)); err != nil {
				return err
			}
		}
		return nil
	}
	for {
		if err := e.Run(ctx, plans); err != nil {
			return err
		}
		if wanted = flakes.nextRound(); len(wanted) == 0 {
			return nil
		}
	}
}

func (s *Session) describe(id string) result.Run {
	run := result.Run{
		ID: id, Version: result.Version, Commit: result.Commit(), Started: time.Now().UTC().Truncate(time.Second), Vendor: s.Vendor, Product: s.Product, Device: s.Device,
		Level: inputs.Level(s.Level), Seed: s.Seed, Arch: s.Arch, BuildOptions: s.BuildOptions, Source: s.Source, Compiler: s.Compiler,
		Strict: s.Strict, MaxULP: s.MaxULP, Filter: s.Filter, OnlyFailed: s.OnlyFailed, Without: s.choice.Without, Shards: s.Shard.Record(),
		Timeout: result.Duration(s.Timeout), RuleChanges: result.NameChanges(s.Device.Math), Baseline: s.Baseline,
	}
	for _, p := range s.Plans {
		run.Archives = append(run.Archives, result.Archive{Name: p.Suite.Name, Digest: digestOf(p.Suite), Own: p.Suite.Own()})
		for _, ignored := range p.Suite.Ignored {
			run.Ignored = append(run.Ignored, p.Suite.Name+"/"+ignored.Name)
		}
	}
	return run.WithoutSecrets()
}

// RunWhole is Run for a session that has the report to itself. It is an error if nothing is checked.
func (s *Session) RunWhole(ctx context.Context, each func(result.Result)) (*result.Report, error) {
	if err := s.Idle(); err != nil {
		return nil, err
	}
	r, err := s.Run(ctx, Part{}, each)
	if err == nil {
		err = s.AllSkipped(r.Results)
	}
	if err == nil && s.failed != nil {
		s.noteRerun(r)
	}
	return r, err
}
