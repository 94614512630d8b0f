package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

// Worker is a target in a child process, which it starts again as often as it must.
// One goroutine at a time may use it.
type Worker struct {
	// Uncached keeps its builds out of the drivers' caches, where thousands that never recur would only take up room.
	Uncached bool

	spec     string
	options  targets.Options
	timeout  time.Duration
	niceness int

	process *process
	device  target.Device
	sent    map[int]bool // the units that the child has
	forget  bool
	// noDigests says, by op, how getting digests ready has ended a child, if it has.
	noDigests map[string]string
}

// New returns a worker for a target. The timeout bounds one build or launch.
func New(spec string, options targets.Options, timeout time.Duration) *Worker {
	return &Worker{spec: spec, options: options, timeout: timeout, noDigests: map[string]string{}}
}

// OfKind returns a worker for each target of a kind that this machine has. The first takes over the process that has
// listed them, in which the driver is loaded already.
func OfKind(ctx context.Context, kind string, timeout time.Duration) (workers []*Worker, _ error) {
	p, err := start(false)
	if err != nil {
		return nil, err
	}
	lister := Worker{process: p}
	defer lister.Close()
	answer, err := lister.ask(ctx, request{List: kind}, nil)
	for _, spec := range answer.Names {
		workers = append(workers, New(spec, targets.Options{}, timeout))
	}
	if workers != nil {
		workers[0].process, lister.process = lister.process, nil
	}
	return workers, err
}

// OpenError says why a worker could not open its target.
type OpenError struct{ error }

// Unwrap returns the cause.
func (e *OpenError) Unwrap() error { return e.error }

// Device opens the target, unless it is open, and describes it. The error is an *OpenError.
func (w *Worker) Device(ctx context.Context) (_ target.Device, err error) {
	if w.process != nil && w.process.opened {
		return w.device, nil
	}
	ops, err := Fingerprints()
	if err == nil && w.process == nil {
		w.process, err = start(w.Uncached)
	}
	if err != nil {
		return target.Device{}, &OpenError{err}
	}
	w.process.setNiceness(w.niceness)
	answer, err := w.ask(ctx, request{Open: w.spec, Options: w.options, Timeout: w.timeout, Ops: ops}, nil)
	if _, died := errors.AsType[*death](err); died {
		err = fmt.Errorf("target %s: %w", w.spec, err)
	}
	if err != nil {
		w.Close()
		return target.Device{}, &OpenError{err}
	}
	w.device, w.sent, w.process.opened = answer.Device, map[int]bool{}, true
	return w.device, nil
}

func (w *Worker) ask(ctx context.Context, r request, each func(Outcome)) (reply, error) {
	answer, err := w.process.ask(ctx, r, func(s step) time.Duration { return w.deadline(r, s) }, each)
	if err != nil {
		w.process = nil
	} else if answer.Error != "" {
		err = errors.New(answer.Error)
	}
	if answer.Unusable {
		w.Close()
	}
	return answer, err
}

// Entries builds a source and lists its entry points. The error is errors.ErrUnsupported if the target does not take
// the dialect.
func (w *Worker) Entries(ctx context.Context, src target.Source) ([]string, error) {
	device, err := w.Device(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(device.Dialects, src.Dialect) {
		return nil, errors.ErrUnsupported
	}
	answer, err := w.ask(ctx, request{Entries: &src}, nil)
	if err != nil {
		return nil, err
	}
	return answer.Names, nil
}

// Forget lets go of the programs built so far.
func (w *Worker) Forget() {
	w.forget = true
	clear(w.sent)
}

// Run runs a job, and returns the outcome of at least one of its kernels. It
// stops early at a kernel that the child does not survive. The error is one that
// no kernel is to blame for.
func (w *Worker) Run(ctx context.Context, job Job) ([]Outcome, error) {
	if _, err := w.Device(ctx); err != nil {
		return nil, err
	}
	asked := job
	job.Kernels = slices.Clone(job.Kernels)
	for i, k := range job.Kernels {
		if u := k.Unit; w.sent[u.Key] {
			job.Kernels[i].Unit = &Unit{Key: u.Key, Source: target.Source{Dialect: u.Dialect}}
		} else {
			w.sent[u.Key] = !u.Once
		}
	}
	var outcomes []Outcome
	_, err := w.ask(ctx, request{Job: &job, Forget: w.forget, NoDigests: w.noDigests[job.Op]},
		func(o Outcome) { outcomes = append(outcomes, o) })
	w.forget = false
	if d, died := errors.AsType[*death](err); died && d.Activity == preparing {
		w.noDigests[job.Op] = "they hung, or ended the process (" + d.cause + ")"
		if outcomes == nil {
			return w.Run(ctx, asked)
		}
	} else if died && d.Activity != ownCode {
		return append(outcomes, w.outcomeOf(d)), nil
	}
	if len(outcomes) > 0 && ctx.Err() == nil {
		return outcomes, nil
	}
	return nil, err
}

func (w *Worker) outcomeOf(d *death) Outcome {
	o := Outcome{Index: int(d.Kernel), BuildFailed: d.Activity == building, Fatal: true}
	o.Result = result.Result{Status: result.Crash, Log: d.log, Reason: "the process died in a launch (" + d.cause + ")"}
	if d.timedOut {
		o.Result.Status, o.Result.Reason = result.Timeout, timeoutReason(o.BuildFailed, w.timeout)
		o.Result.Seconds = w.timeout.Seconds()
	} else if d.outOfMemory() {
		o.Result.MarkNotChecked("the process ran out of memory, or was killed from outside")
	} else if o.BuildFailed {
		o.Result.Reason = "the process died in the build (" + d.cause + ")"
	}
	return o
}

// Close ends the child. The worker can be used again.
func (w *Worker) Close() {
	if w.process != nil {
		_ = w.process.stop()
		w.process = nil
	}
}
