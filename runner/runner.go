// Package runner runs suites from a Go program, with the engine that the command
// and the Ginkgo suites use.
//
// Kernels run in child processes, which are the calling program again. Each turns
// into a worker while the program is initialized, and never reaches main.
package runner

import (
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/session"
)

// Options are the flags of `bitexact run`. A zero field takes the flag's default. The environment is not read.
type Options struct {
	Target  string        `flag:"target"`
	Level   string        `flag:"level"`
	Filter  string        `flag:"filter"`
	Without []string      `flag:"without"`
	Require []string      `flag:"require"`
	Seed    uint64        `flag:"seed"`
	Timeout time.Duration `flag:"timeout"`
	Out     string        `flag:"out"`
	Strict  bool          `flag:"strict"`
	MaxULP  float64       `flag:"max-ulp"`
	Arch    string        `flag:"arch"`

	BuildOptions string `flag:"build-options"`
	Source       string `flag:"source"`
	Compiler     string `flag:"compiler"`

	Jobs       int    `flag:"jobs"`
	Shard      string `flag:"shard"` // such as "2/8"
	Resume     bool   `flag:"resume"`
	OnlyFailed string `flag:"only-failed"`

	Baseline      string `flag:"baseline"`
	WriteBaseline string `flag:"write-baseline"`
	Vendor        string `flag:"vendor"`
	Product       string `flag:"product"`
}

// Result is the outcome of one kernel.
type Result struct {
	// ID is suite/test/kernel.
	ID string
	// Status is pass, fail, skip, crash, timeout, error, flaky or missing.
	Status string
	// Inputs counts the inputs checked, and Mismatches the wrong results among them.
	Inputs, Mismatches uint64
	// UncheckedInputs counts the inputs that were made and not judged.
	UncheckedInputs UncheckedInputs
	// Detail says, for a reader, why the status is not a pass.
	Detail string
	// Advisories says, for a reader, where the kernel departs from what it should do but need not.
	Advisories string
	// Unchecked marks a result that is not OK, yet shows no fault: it is missing, or bitexact lacks what the kernel
	// uses.
	Unchecked bool
	// Known marks a failure that the Baseline lists, and Fixed a pass that it lists as a failure.
	Known, Fixed bool
	// Kept marks a result that Resume took over from the unfinished run.
	Kept bool
}

// UncheckedInputs has a count for each reason. It is no map, so that results can be compared with ==.
type UncheckedInputs struct {
	// Unspecified counts those for which nothing is promised.
	Unspecified uint64
	// Approximate counts those whose verdict hangs on bits that only the hardware knows.
	Approximate uint64
	// Undecided counts those for which bitexact could not narrow down what the result may be.
	Undecided uint64
}

// OK reports whether the result is a pass or a skip.
func (r Result) OK() bool { return result.Status(r.Status).OK() }

// open plans suites on the target.
func open(ctx context.Context, o Options, suites []string) (*session.Session, error) {
	c, err := session.FromFields(o)
	if err != nil {
		return nil, err
	}
	return session.OpenSuites(ctx, c, io.Discard, suites...)
}

// List returns the ids of the results that Run would return, and runs no kernel. It is an error if the Filter matches
// none.
func List(ctx context.Context, o Options, suites ...string) ([]string, error) {
	s, err := open(ctx, o, suites)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	ids := result.Map(s.Planned(), func(r result.Result) string { return string(r.ID) })
	if ids == nil {
		return nil, s.Idle()
	}
	return ids, nil
}

// Run runs suites, given by name or by path, or every built-in suite if none is
// given. It returns a result for each kernel, in the order of their ids. A kernel
// that fails is no error; a run that would check nothing is, and so is a strict one
// that leaves out a kernel of the user's, one with a kernel that does not fit its test, and
// one that checks less than Require, Baseline or OnlyFailed asks.
func Run(ctx context.Context, o Options, suites ...string) ([]Result, error) {
	s, err := open(ctx, o, suites)
	if err != nil {
		return nil, (&session.Config{Out: o.Out, OnlyFailed: o.OnlyFailed}).Refuse(err)
	}
	defer s.Close()
	whole, err := s.RunWhole(ctx, func(result.Result) {})
	if whole == nil {
		return nil, err
	}
	results := make([]Result, len(whole.Results))
	for i, r := range whole.Results {
		results[i] = Result{
			ID: string(r.ID), Status: string(r.Status), Inputs: r.Inputs, Mismatches: r.Mismatches, Detail: r.Reason,
			Advisories: strings.Join(report.Advisories([]result.Result{r}), "\n"), Unchecked: r.Incomplete(),
			Known: r.Known, Fixed: r.Fixed, Kept: s.Kept[r.ID],
			UncheckedInputs: UncheckedInputs{
				r.Unchecked[result.Unspecified], r.Unchecked[result.Approximate], r.Unchecked[result.Undecided],
			},
		}
		if !r.Status.OK() {
			results[i].Detail = report.Failure(r)
		}
	}
	return results, cmp.Or(err, whole.StrictError(), whole.UnmetError())
}
