package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/target/compilers"
)

// task is tests that one worker runs, and what it has learnt of their files.
type task struct {
	*Engine
	plan  *Plan
	tests []Test
	cost  uint64
	// earlier is set in a task of one test. It holds the results of that test's other kernels.
	earlier []result.Result
	// hangs, if set, takes over the kernels that seem to hang behind a shared entry point.
	hangs *hangs

	ended  map[string]bool // by test
	worker *worker.Worker
	files  map[string]*file
	// fileOrder holds the files in the order of their first kernels.
	fileOrder []*file
	units     map[grouping]*unit
	built     int // units so far
}

// trial is a way to run kernels.
type trial struct {
	widest scope
	// These are as in worker.Kernel. hurriedInBatch holds only for the kernels that share an entry point.
	measure, untilWrong, hurried, hurriedInBatch bool
}

// attempt is one run of a kernel.
type attempt struct {
	*Kernel
	scope scope
	worker.Outcome
	// stalled means that a hurried launch did not end, which is no result.
	stalled bool
}

// begin gets the task ready to run on a worker.
func (t *task) begin(w *worker.Worker) error {
	t.worker, t.ended = w, map[string]bool{}
	w.Forget()
	return t.load()
}

func (t *task) run(ctx context.Context, w *worker.Worker) error {
	defer func() { t.files, t.fileOrder, t.units = nil, nil, nil }()
	if err := t.begin(w); err != nil {
		return err
	}
	// A death costs the worker every program that it has built. So once a file has
	// caused one, its kernels wait until the others are done.
	type begun struct {
		done    []attempt
		waiting []*Kernel
	}
	var unfinished []begun
	for _, test := range t.tests {
		var now, later []*Kernel
		for _, k := range test.Kernels {
			if t.files[k.File].crashed {
				later = append(later, k)
			} else {
				now = append(now, k)
			}
		}
		done, err := t.runAndConfirm(ctx, now)
		if err == nil && later == nil {
			err = t.endTest(ctx, done)
		}
		if err != nil {
			return err
		}
		if later != nil {
			unfinished = append(unfinished, begun{done, later})
		}
	}
	for _, test := range unfinished {
		done, err := t.runAndConfirm(ctx, test.waiting)
		if err == nil {
			err = t.endTest(ctx, append(test.done, done...))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// endTest delivers a test's results, or hands the test on if some of its kernels have stalled.
func (t *task) endTest(ctx context.Context, done []attempt) error {
	if err := t.buildAlone(ctx, done); err != nil {
		return err
	}
	t.ended[done[0].Planned.ID.Test()] = true
	results, stalled := t.earlier, []*Kernel(nil)
	for _, a := range done {
		if a.stalled {
			stalled = append(stalled, a.Kernel)
		} else {
			results = append(results, a.Result)
		}
	}
	if stalled != nil {
		t.hangs.await(t.plan, stalled, results)
		return nil
	}
	return t.deliver(t.plan, results)
}

func (e *Engine) deliver(p *Plan, results []result.Result) error {
	noteLoneWidth(results)
	return e.Deliver(p, results)
}

// dropEnded leaves the task with the tests that it has yet to run.
func (t *task) dropEnded() {
	t.tests = slices.DeleteFunc(t.tests, func(test Test) bool { return t.ended[test.Kernels[0].Planned.ID.Test()] })
}

// runAndConfirm runs kernels of one test until each has its result, or has stalled.
func (t *task) runAndConfirm(ctx context.Context, kernels []*Kernel) (done []attempt, err error) {
	for some := range slices.Chunk(kernels, chunkSize) {
		attempts, err := t.try(ctx, trial{hurriedInBatch: t.hangs.takesMore()}, some...)
		if err == nil {
			err = t.confirm(ctx, attempts)
		}
		if err != nil {
			return nil, err
		}
		done = append(done, attempts...)
	}
	for _, a := range done {
		if f := t.files[a.File]; f.crashed { // so that its next death costs no other file a build
			f.scope = max(f.scope, batched)
		}
	}
	return done, nil
}

// try runs each kernel once, in the widest scope that builds.
func (t *task) try(ctx context.Context, how trial, kernels ...*Kernel) ([]attempt, error) {
	attempts := make([]attempt, len(kernels))
	var pending []*attempt
	for i, k := range kernels {
		attempts[i].Kernel, pending = k, append(pending, &attempts[i])
	}
	for len(pending) > 0 {
		job := worker.Job{Options: t.Options, Op: kernels[0].Planned.Op}
		job.Suggest = t.plan.Suite.Own()
		for _, a := range pending {
			a.scope = max(t.scopeOf(a.Kernel), how.widest)
			order := t.order(a.Kernel, a.scope)
			order.Measure, order.UntilWrong = how.measure, how.untilWrong
			order.Hurried = how.hurried || how.hurriedInBatch && a.scope.sharesEntry()
			job.Kernels = append(job.Kernels, order)
		}
		outcomes, err := t.worker.Run(ctx, job)
		if err == nil {
			err = t.worker.CheckMachine(ctx, job, outcomes)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kernels[0].Planned.ID.Test(), err)
		}
		for _, o := range outcomes {
			t.record(pending[o.Index], o, job.Kernels[o.Index].Hurried)
		}
		pending = slices.DeleteFunc(pending, func(a *attempt) bool { return a.Result.Status != "" })
	}
	return attempts, nil
}

// record makes an outcome an attempt's own, unless the kernel is to be built with fewer others.
func (t *task) record(a *attempt, o worker.Outcome, hurried bool) {
	if o.Fatal {
		t.files[a.File].crashed = true
	}
	if o.BuildFailed && t.lacksIntrinsic(a.Kernel, o) {
		o.Result = result.Result{Status: result.Skip, Skip: result.SkipDialect, Reason: compilers.LacksIntrinsic}
	} else if o.BuildFailed && a.scope != alone {
		t.narrow(a.Kernel, a.scope)
		return
	}
	a.Outcome, a.stalled = o, hurried && hung(o)
	r := &a.Result
	if o.Misfit && t.plan.Suite.UsersKernels() {
		r.Blame = result.BlameInput
	}
	r.ID, r.Op, r.Expression, r.Requires = a.Planned.ID, a.Planned.Op, a.Shape.Expression, a.Planned.Requires
	if r.Failed() {
		r.Dialect = cmp.Or(r.Dialect, a.Shape.Rules, a.Dialect)
	}
}

// lacksIntrinsic reports whether a built-in kernel did not build for want of an intrinsic that LLVM leaves optional.
// Each of those has a file to itself. A back end that lacks one may well abort, and take its worker with it.
func (t *task) lacksIntrinsic(k *Kernel, o worker.Outcome) bool {
	return k.Dialect == dialect.LLVM && !t.plan.Suite.Own() &&
		(o.LacksIntrinsic || compilers.RefusesIntrinsic(t.files[k.File].Text, o.Result.Log))
}

// hung reports whether a launch did not end in time.
func hung(o worker.Outcome) bool { return o.Result.Status == result.Timeout && !o.BuildFailed }

// noteLoneWidth says so where one of a test's widths is wrong and the others are right. Every other kernel is a scalar
// one.
func noteLoneWidth(results []result.Result) {
	var failed []*result.Result
	passed, elsewhere := 0, false
	for i, r := range results {
		if r.Op == "" || !r.ID.IsScalar() && !r.ID.IsVector() {
			elsewhere = elsewhere || r.Mismatches > 0
			continue
		}
		if r.Status == result.Pass {
			passed++
		} else {
			failed = append(failed, &results[i])
		}
	}
	if len(failed) == 1 && passed > 0 && failed[0].Mismatches > 0 && (!elsewhere || failed[0].ID.IsScalar()) {
		failed[0].SetTraits(append(failed[0].Traits, result.Trait{Kind: result.OneWidth, Of: fmt.Sprint(passed + 1)}))
	}
}
