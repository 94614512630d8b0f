// Package specs presents suites to Ginkgo, as a spec for each kernel.
//
// Ginkgo's first process runs the kernels, on every core, and each spec waits for
// its own result. So a run is the same with -p and without.
package specs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/engine"
	"github.com/bitexact/bitexact/internal/run/session"
	"github.com/bitexact/bitexact/internal/usertext"
)

// run is the kernels behind some specs.
type run struct {
	*session.Session
	selected map[result.ID]bool
	arrivals map[result.ID]chan result.Result

	// notes holds the session's until the run ends, since Ginkgo is printing meanwhile.
	notes strings.Builder

	stop   context.CancelFunc
	done   chan struct{}
	report *result.Report
	err    error
}

func labelsOf(r result.Result) []string {
	// A user's suite may be named after any file, and Ginkgo's filters take these characters for operators.
	return append(result.Extensions(r), strings.Map(func(c rune) rune {
		if strings.ContainsRune("&|!,()/:", c) {
			return '_'
		}
		return c
	}, r.ID.Suite()))
}

// declare makes a spec of each of a plan's kernels, and returns the last one's id. await returns a kernel's result,
// unless the spec is interrupted.
func declare(p *engine.Plan, await func(context.Context, result.ID) (result.Result, bool)) (last result.ID) {
	folder, files := folderOf(p.Suite), map[string]types.CodeLocation{}
	for _, test := range p.Tests {
		for _, k := range test.Kernels {
			place, labels := place{p.Suite, k, folder}, ginkgo.Label(labelsOf(k.Planned)...)
			if _, known := files[k.File]; !known {
				files[k.File] = place.file()
			}
			ginkgo.It(string(k.Planned.ID), labels, files[k.File], func(ctx ginkgo.SpecContext) {
				if r, ok := await(ctx, k.Planned.ID); ok {
					check(r, place)
				}
			})
			last = k.Planned.ID
		}
	}
	return last
}

// expect makes room for the results of the planned kernels.
func (r *run) expect() {
	r.arrivals, r.done = map[result.ID]chan result.Result{}, make(chan struct{})
	for _, planned := range r.Planned() {
		r.arrivals[planned.ID] = make(chan result.Result, 1)
	}
}

// begin sets the kernels going. It gives the lines that tell of their progress to a function.
func (r *run) begin(part session.Part, print func(line string)) {
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	r.expect()
	r.Notes = &r.notes
	progress := r.Progress(part, print)
	go func() {
		defer close(r.done)
		defer progress.Start()()
		r.report, r.err = r.Run(ctx, part, func(one result.Result) {
			progress.Add(one)
			r.arrivals[one.ID] <- one
		})
	}()
}

func (r *run) await(interrupt context.Context, id result.ID) (one result.Result, ok bool) {
	select {
	case <-interrupt.Done():
		return one, false
	case one = <-r.arrivals[id]:
	case <-r.done:
		if len(r.arrivals[id]) == 0 {
			ginkgo.AbortSuite(literally(fmt.Sprintf("%s has no result: %v", id, r.err)))
		}
		one = <-r.arrivals[id]
	}
	r.arrivals[id] <- one // for --flake-attempts
	return one, true
}

// check gives a spec its kernel's outcome. A failure takes one line, since the summary prints each finding once for all
// its kernels.
func check(r result.Result, at place) {
	switch {
	case r.Fixed:
		failAt(at.line(), "it passes, though the baseline lists it")
	case r.News():
		line := result.Headline(r)
		if call := result.Causes(result.Run{}, []result.Result{r})[0].Call; call != "" {
			line += ": " + call
		}
		failAt(at.line(), usertext.Line(line))
	case r.Known:
		ginkgo.Skip("a known failure: the baseline lists it")
	case r.Status == result.Skip:
		ginkgo.Skip(literally(r.Reason))
	case len(r.Advisories) > 0:
		ginkgo.AddReportEntry("advisories", literally(strings.Join(report.Advisories([]result.Result{r}), "\n")),
			ginkgo.ReportEntryVisibilityFailureOrVerbose)
	}
}

// failAt fails the spec at a place of our choice. Ginkgo takes one for a callback's error alone; Fail always points at
// Go code.
func failAt(place types.CodeLocation, message string) {
	ginkgo.DeferCleanup(func() error { return errors.New(literally(message)) }, place)
}

// failOn fails the running node if there is an error. Gomega would add some thirty packages to each suite's binary.
func failOn(err error) {
	if err != nil {
		ginkgo.Fail(literally(err.Error()), 1)
	}
}

// literally keeps Ginkgo from taking a driver's braces for colours.
func literally(text string) string { return strings.ReplaceAll(text, "{{", "{ {") }

// wait returns when the run has ended. If a selected kernel has no result, as after an interruption or --fail-fast, it
// stops the run first.
func (r *run) wait() {
	for id := range r.selected {
		if arrival, ours := r.arrivals[id]; ours && len(arrival) == 0 {
			r.stop()
		}
	}
	<-r.done
	r.stop()
}

// finish ends the run. It returns what fails it, beside its kernels' results.
func (r *run) finish() error {
	r.wait()
	if r.report == nil {
		return r.err
	}
	return cmp.Or(r.err, r.report.StrictError(), r.report.UnmetError())
}

// summary returns the text that a report ends with, up to its verdict. detailsBy is how a reader asks for more.
func (r *run) summary(of *result.Report, brief bool, detailsBy string) (text string) {
	_, output := ginkgo.GinkgoConfiguration()
	s := cmp.Or(r.Session, new(session.Session)) // the last suite of a series may have been refused
	if details := s.Details || output.Verbosity().GTE(types.VerbosityLevelVerbose); brief && !details {
		text = report.Brief(of)
	} else {
		text = report.Summary(of, details)
	}
	return strings.ReplaceAll(text, "--details shows ", detailsBy+" shows ") + s.News(of)
}
