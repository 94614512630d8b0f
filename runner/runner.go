// Package runner runs suites from a Go program, with the engine that the command
// and the Ginkgo suites use.
//
// Kernels run in child processes, which are the calling program again. Each turns
// into a worker while this package is initialized, and never reaches main.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/session"
)

// Options are the flags of `bitexact run` that have the same names. A zero field
// takes the flag's default. The environment is not read.
type Options struct {
	Target, Level, Filter string
	Without               []string
	Seed                  uint64
	Timeout               time.Duration
	Out                   string
	Strict                bool
	MaxULP                float64
	Arch                  string
}

// Result is the outcome of one kernel.
type Result struct {
	// ID is suite/test/kernel.
	ID string
	// Status is pass, fail, skip, crash, timeout, error, flaky or missing.
	Status string
	// Inputs counts the inputs checked, and Mismatches the wrong results among them.
	Inputs, Mismatches uint64
	// Detail says, for a reader, why the status is not a pass.
	Detail string
	// Advisories says, for a reader, where the kernel departs from what it should do but need not.
	Advisories string
	// Unchecked marks a result that is not OK, yet shows no fault: it is missing, or bitexact lacks what the kernel uses.
	Unchecked bool
}

// OK reports whether the result is a pass or a skip.
func (r Result) OK() bool { return result.Status(r.Status).OK() }

// Run runs suites, given by name or by path, or every built-in suite if none is
// given. It returns a result for each kernel, in the order of their ids. A kernel
// that fails is no error; a run that would check nothing is, and so is a strict one
// that ignores an entry point.
func Run(ctx context.Context, o Options, suites ...string) ([]Result, error) {
	c := session.Default()
	c.Target, c.Level, c.Timeout = cmp.Or(o.Target, c.Target), cmp.Or(o.Level, c.Level), cmp.Or(o.Timeout, c.Timeout)
	c.Filter, c.Without, c.Seed, c.Out = o.Filter, o.Without, o.Seed, o.Out
	c.Strict, c.MaxULP, c.Arch = o.Strict, o.MaxULP, o.Arch
	s, err := session.Open(ctx, c)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if err := s.Add(ctx, suites...); err != nil {
		return nil, err
	}
	whole, err := s.RunWhole(ctx, func(result.Result) {})
	if whole == nil {
		return nil, err
	}
	results := make([]Result, len(whole.Results))
	for i, r := range whole.Results {
		results[i] = Result{
			ID: string(r.ID), Status: string(r.Status), Inputs: r.Inputs, Mismatches: r.Mismatches, Detail: r.Reason,
			Advisories: strings.Join(report.Advisories([]result.Result{r}), "\n"), Unchecked: r.Unchecked(),
		}
		if !r.Status.OK() {
			results[i].Detail = report.Failure(r)
		}
	}
	if err == nil && o.Strict && len(whole.Ignored) > 0 {
		err = fmt.Errorf("these entry points name no op: %s", strings.Join(whole.Ignored, ", "))
	}
	return results, err
}
