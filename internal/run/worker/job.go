package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/spir"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// built is a unit's program, or why there is none.
type built struct {
	source  target.Source
	program target.Program
	err     error
	once    bool
}

// run sends an outcome for each kernel. It stops at an error that leaves the process unusable.
func (c *child) run(job *Job) error {
	sweeps := map[dialect.Dialect][]sweep.Kernel{}
	for i := range job.Kernels {
		if err := c.begin(job, i, sweeps); err != nil {
			return err
		}
	}
	return c.judgeOps(job.Options, sweeps)
}

// begin runs a kernel that has launches of its own. An op's kernel joins the sweeps, which share inputs.
func (c *child) begin(job *Job, i int, sweeps map[dialect.Dialect][]sweep.Kernel) error {
	k, start := job.Kernels[i], time.Now()
	watch := func(call func(context.Context) error) error { return c.watch(launching, i, call) }
	if k.SPIR != nil { // It builds its own two programs, and the parent keeps its deadline, launch by launch.
		var r result.Result
		err := watch(func(context.Context) (err error) {
			o := spir.Options{Level: job.Level, Seed: job.Seed}
			r, err = k.SPIR.Run(context.Background(), deadlineRenewer{c.target, c}, o)
			return err
		})
		return c.finishCase(i, start, r, err)
	}
	b, in := c.build(k.Unit, i), k.Unit.Dialect
	if b.err != nil {
		return c.finish(Outcome{Index: i, BuildFailed: true}, b.err)
	}
	if err := watch(func(context.Context) error { return c.admit(b, k) }); err != nil {
		return c.finish(Outcome{Index: i}, err)
	}
	row := k.Shape.Row(job.Op)
	if row == nil {
		kernel := stated.Kernel{
			Target: forDialect{c.target, in}, Program: b.program, Entry: k.Entry, Dialect: in,
			MaxULP: job.MaxULP, Atol: job.Atol, Rtol: job.Rtol, Watch: watch,
		}
		r, err := k.Shape.Case.At(job.Level).Run(context.Background(), kernel, job.Seed)
		return c.finishCase(i, start, r, err)
	}
	buildTime := time.Since(start).Seconds()
	kernel := sweep.Kernel{
		Shape: k.Shape.Shape(row), Dialect: cmp.Or(k.Shape.Rules, in), Program: b.program, Entry: k.Entry,
		Binding: k.Shape.Binding, Branch: k.Branch, UntilWrong: k.UntilWrong, Watch: watch,
	}
	if k.Digests {
		kernel.Fused = func() (fused target.Source, has bool) {
			fused = target.Source{Name: "fused" + in.Suffix(), Dialect: in, OpenCLC: b.source.OpenCLC}
			fused.Text = gen.Fused(in, k.Entry, kernel.Shape, b.source.Text)
			return fused, fused.Text != nil
		}
	}
	usersKernel := job.Suggest && !k.Shape.Library && in != dialect.Native
	if usersKernel {
		kernel.Binding = kernel.In(k.Unit.Source)
	}
	kernel.Done = func(r result.Result, err error) {
		r.Seconds += buildTime
		err = c.withSignature(err, kernel, usersKernel)
		_ = c.finish(Outcome{Index: i, Result: r}, err) // the judge returns a fatal error itself
	}
	if err := c.fit(&kernel, k, usersKernel); err != nil {
		return c.finish(Outcome{Index: i}, err)
	}
	sweeps[in] = append(sweeps[in], kernel)
	return nil
}

// finishCase is finish for a kernel that has made launches of its own.
func (c *child) finishCase(i int, start time.Time, r result.Result, err error) error {
	r.Seconds = time.Since(start).Seconds()
	err = c.finish(Outcome{Index: i, Result: r}, err)
	if err == nil && r.Status == result.Fail { // it may have written anywhere
		return sweep.ErrStray
	}
	return err
}

func (c *child) build(u *Unit, kernel int) *built {
	if b := c.programs[u.Key]; b != nil {
		return b
	}
	b := &built{source: u.Source, once: u.Once}
	c.programs[u.Key] = b
	b.err = c.watch(building, kernel, func(ctx context.Context) error {
		program, err := u.Form.Build(ctx, c.target, u.Source)
		if err != nil {
			return err
		}
		b.program = program
		if u.Batch {
			b.program = &batches{Program: program, child: c, compiled: map[geometry]bool{}}
		}
		return nil
	})
	return b
}

func (c *child) forget(unwanted func(*built) bool) {
	for key, b := range c.programs {
		if unwanted(b) {
			delete(c.programs, key)
			if b.program != nil {
				_ = b.program.Close() // its results are in, and a broken target shows at its next use
			}
		}
	}
}

// finish sends a kernel's outcome, which the target's error overrides. It returns that error if it is fatal.
func (c *child) finish(o Outcome, err error) error {
	if err != nil {
		o.Result = result.Result{Status: result.Error, Seconds: o.Result.Seconds, Reason: err.Error()}
	}
	r := &o.Result
	o.BuildFailed = o.BuildFailed || errors.As(err, new(lateBuildError))
	if unsupported, ok := errors.AsType[*target.Unsupported](err); ok {
		r.Status, r.Skip, r.Reason = result.Skip, result.SkipDialect, unsupported.Reason
		o.LacksIntrinsic = unsupported.Intrinsic
	} else if _, ok := errors.AsType[*target.Unimplemented](err); ok {
		r.MarkNotChecked(r.Reason)
	} else if errors.Is(err, errTimeout) {
		r.Status, r.Reason = result.Timeout, timeoutReason(o.BuildFailed, c.timeout)
		r.Log = strings.TrimPrefix(err.Error(), errTimeout.Error()+": ")
		o.Fatal = o.BuildFailed // a compiler's own children end with the worker's process group
	} else if refusal, ok := errors.AsType[*target.BuildError](err); ok {
		r.Reason, r.Log = "does not build", refusal.Log
	} else if fault, ok := errors.AsType[*target.Fault](err); ok {
		r.Status, r.Reason, r.Log, o.Fatal = result.Crash, fault.Message, fault.Log, fault.Fatal
		if fault.Overrun || fault.Undefined {
			r.Status, r.Stray = result.Fail, fault.Overrun
		}
	}
	_, o.Misfit = errors.AsType[*target.Misfit](err)
	c.send(reply{Outcome: &o})
	if o.Fatal {
		return err
	}
	return nil
}

func timeoutReason(inBuild bool, timeout time.Duration) string {
	if inBuild {
		return fmt.Sprintf("the build took more than %v", timeout)
	}
	return fmt.Sprintf("a launch took more than %v", timeout)
}

// deadlineRenewer starts the parent's deadline afresh after each launch of a test that makes many.
type deadlineRenewer struct {
	target.Target
	child *child
}

func (r deadlineRenewer) Wait(ctx context.Context) error {
	return errors.Join(r.Target.Wait(ctx), r.child.note(r.child.step.Activity, int(r.child.step.Kernel)))
}

// Unwrap returns the target itself, for the sake of its optional interfaces.
func (r deadlineRenewer) Unwrap() target.Target { return r.Target }
