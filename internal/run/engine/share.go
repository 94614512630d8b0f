package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/plan"
	"github.com/bitexact/bitexact/internal/run/worker"
)

// share is tests that one worker runs, and what it has learnt of their files.
type share struct {
	*Engine
	plan  *plan.Plan
	tests []plan.Test
	cost  uint64

	worker *worker.Worker
	files  map[string]*file
	units  map[grouping]*worker.Unit
	built  int // units so far
	// measure is the kernel whose next run starts with a check of its elements' sizes.
	measure *plan.Kernel
}

// attempt is one run of a kernel.
type attempt struct {
	*plan.Kernel
	company company
	worker.Outcome
}

func (s *share) run(ctx context.Context, w *worker.Worker) error {
	s.worker, s.files, s.units = w, map[string]*file{}, map[grouping]*worker.Unit{}
	defer func() { s.files, s.units = nil, nil }()
	w.Forget()
	// A death costs the worker every program that it has built. So once a file has
	// caused one, its kernels wait until the others are done.
	type begun struct {
		results []result.Result
		waiting []*plan.Kernel
	}
	var unfinished []begun
	for _, t := range s.tests {
		var now, later []*plan.Kernel
		for _, k := range t.Kernels {
			if k.SPIR == nil && s.file(k).deadly {
				later = append(later, k)
			} else {
				now = append(now, k)
			}
		}
		results, err := s.settle(ctx, now)
		if err == nil && later == nil {
			err = s.deliver(results)
		}
		if err != nil {
			return err
		}
		if later != nil {
			unfinished = append(unfinished, begun{results, later})
		}
	}
	for _, t := range unfinished {
		results, err := s.settle(ctx, t.waiting)
		if err == nil {
			err = s.deliver(append(t.results, results...))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *share) deliver(results []result.Result) error {
	noteLoneWidth(results)
	return s.Deliver(s.plan, results)
}

// settle runs kernels of one test until each has its result.
func (s *share) settle(ctx context.Context, kernels []*plan.Kernel) ([]result.Result, error) {
	attempts, err := s.try(ctx, kernels, batched)
	if err != nil {
		return nil, err
	}
	results := make([]result.Result, len(attempts))
	for i, a := range attempts {
		r := a.Result
		if !r.Status.OK() {
			if r, err = s.confirm(ctx, a); err != nil {
				return nil, err
			}
		}
		r.ID, r.Op, r.Requires = a.Planned.ID, a.Planned.Op, a.Planned.Requires
		results[i] = r
	}
	return results, nil
}

// confirm runs a failed kernel again in the same way, and then alone if it shared its entry point.
func (s *share) confirm(ctx context.Context, first attempt) (result.Result, error) {
	r, one := first.Result, []*plan.Kernel{first.Kernel}
	if first.Unbuilt || first.Misfit { // another run would add nothing
		return r, nil
	}
	// A batch is of our making, and may be slow where none of its kernels is.
	slowBatch, company := first.company == batched && r.Status == result.Timeout, first.company
	if slowBatch {
		company = alone
	}
	// A kernel on other types than the op's fails with garbage, or writes out of bounds.
	if !s.plan.Suite.Batch && first.Row != nil && (r.Status == result.Fail || r.Status == result.Crash) {
		s.measure = first.Kernel
	}
	again, err := s.try(ctx, one, company)
	switch s.measure = nil; {
	case err != nil:
		return r, err
	case again[0].Misfit:
		r = again[0].Result
	case slowBatch && again[0].Result.Status == result.Timeout:
		r.Alone = result.Timeout
	case slowBatch:
		s.file(first.Kernel).company = max(s.file(first.Kernel).company, together)
		if r = again[0].Result; !r.Status.OK() {
			return s.confirm(ctx, again[0])
		}
	case again[0].Result.Status == result.Pass:
		r.Status, r.Reason = result.Flaky, fmt.Sprintf("%s (%s), then passed when run again", r.Reason, r.Status)
	case first.company == batched:
		if again, err = s.try(ctx, one, alone); err == nil {
			r.Alone = again[0].Result.Status
		}
	}
	return r, err
}

// try runs each kernel once, in no more company than most.
func (s *share) try(ctx context.Context, kernels []*plan.Kernel, most company) ([]attempt, error) {
	attempts := make([]attempt, len(kernels))
	var pending []*attempt
	for i, k := range kernels {
		attempts[i].Kernel, pending = k, append(pending, &attempts[i])
	}
	for len(pending) > 0 {
		job := worker.Job{Options: s.Options, Op: kernels[0].Planned.Op}
		for _, a := range pending {
			a.company = max(s.companyOf(a.Kernel), most)
			order := s.order(a.Kernel, a.company)
			order.Measure = s.measure == a.Kernel
			job.Kernels = append(job.Kernels, order)
		}
		outcomes, err := s.worker.Run(ctx, job)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kernels[0].Planned.ID.Test(), err)
		}
		for _, o := range outcomes {
			a := pending[o.Index]
			if a.SPIR == nil && o.Fatal {
				s.file(a.Kernel).deadly = true
			}
			if o.Unbuilt && a.company != alone {
				f := s.file(a.Kernel)
				f.company = max(f.company, a.company+1, together)
			} else {
				a.Outcome = o
			}
		}
		pending = slices.DeleteFunc(pending, func(a *attempt) bool { return a.Result.Status != "" })
	}
	return attempts, nil
}

// noteLoneWidth says so where one of a test's widths is wrong and the others are right.
func noteLoneWidth(results []result.Result) {
	var failed []*result.Result
	passed := 0
	for i, r := range results {
		if _, _, label := r.ID.Parts(); r.Op == "" || !slices.Contains([]string{"scalar", "v2", "v3", "v4", "v8", "v16"}, label) {
			continue
		}
		if r.Status == result.Pass {
			passed++
		} else {
			failed = append(failed, &results[i])
		}
	}
	if len(failed) == 1 && passed > 0 && failed[0].Mismatches > 0 {
		failed[0].Diagnosis = append(failed[0].Diagnosis, "only at this width")
	}
}
