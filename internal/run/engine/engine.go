// Package engine takes a plan's kernels through workers, and makes sure of each
// failure before it reports it.
package engine

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/plan"
	"github.com/bitexact/bitexact/internal/run/worker"
)

// Engine runs plans on one target.
type Engine struct {
	sweep.Options
	// Batches is the device's own.
	Batches bool
	// Workers all run at once.
	Workers []*worker.Worker
	// Wanted says which of the planned kernels to run.
	Wanted func(result.ID) bool
	// Deliver takes the results of one test. Several goroutines call it at once.
	Deliver func(*plan.Plan, []result.Result) error
}

// Run runs every wanted kernel that its plan does not skip.
func (e *Engine) Run(ctx context.Context, plans []*plan.Plan) error {
	var shares []*share
	for _, p := range plans {
		shares = append(shares, e.divide(p)...)
	}
	// The dearest go first, so that no worker is left with one at the end.
	slices.SortStableFunc(shares, func(a, b *share) int { return cmp.Compare(b.cost, a.cost) })
	queue := make(chan *share, len(shares))
	for _, s := range shares {
		queue <- s
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	for _, w := range e.Workers {
		group.Go(func() error {
			defer w.Close()
			for s := range queue {
				if err := s.run(ctx, w); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// shareSizes bounds the tests of a share. Compiling is most of a quick run, so
// there a file is built once. Later it matters more that every worker has work.
var shareSizes = map[inputs.Level]int{inputs.Quick: 1 << 20, inputs.Full: 5, inputs.Exhaustive: 1}

// divide makes shares, each for one worker to build and run. At the quick level,
// tests that begin in the same file go together.
func (e *Engine) divide(p *plan.Plan) []*share {
	var shares []*share
	open := map[string]*share{}
	for _, t := range p.Tests {
		t.Kernels = slices.DeleteFunc(slices.Clone(t.Kernels), func(k *plan.Kernel) bool { return !k.Runs() || !e.Wanted(k.Planned.ID) })
		if len(t.Kernels) == 0 {
			continue
		}
		file := t.Kernels[0].File
		if e.Level != inputs.Quick {
			file = ""
		}
		s := open[file]
		if s == nil || t.Kernels[0].SPIR != nil || len(s.tests) == shareSizes[e.Level] {
			s = &share{Engine: e, plan: p}
			shares, open[file] = append(shares, s), s
		}
		s.tests, s.cost = append(s.tests, t), s.cost+t.Cost()
	}
	return shares
}
