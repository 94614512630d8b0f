// Package specs presents a built-in suite to Ginkgo, as a spec for each kernel.
//
// Ginkgo's first process runs the kernels, on every core, and each spec waits for
// its own result. So a run is the same with -p and without.
package specs

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"
	"github.com/spf13/pflag"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/session"
)

// suite is one built-in suite under Ginkgo.
type suite struct {
	*session.Session
	name     string
	launcher launcher
	selected map[result.ID]bool
	arrivals map[result.ID]chan result.Result

	stop   context.CancelFunc
	done   chan struct{}
	report *result.Report
	err    error
}

// Describe declares the specs of a built-in suite, with the settings in the BITEXACT_
// environment variables. Call ginkgo.RunSpecs next: Ginkgo's command knows a suite by that import.
func Describe(t *testing.T, name string) {
	t.Helper()
	s := &suite{name: name, launcher: findLauncher(), selected: map[result.ID]bool{}, arrivals: map[result.ID]chan result.Result{}, done: make(chan struct{})}
	if err := s.open(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	gomega.RegisterFailHandler(ginkgo.Fail)
	ginkgo.Describe(name, ginkgo.Label(name), func() {
		for _, r := range s.Plans[0].Results() {
			s.arrivals[r.ID] = make(chan result.Result, 1)
			ginkgo.It(string(r.ID), ginkgo.Label(result.Extensions(r)...), func(ctx ginkgo.SpecContext) { s.check(ctx, r.ID) })
		}
	})
	ginkgo.SynchronizedBeforeSuite(s.start, s.receive)
	ginkgo.SynchronizedAfterSuite(func() {}, s.finish)
	for _, spec := range ginkgo.PreviewSpecs(name).SpecReports {
		if spec.LeafNodeType == types.NodeTypeIt && spec.State == types.SpecStatePassed {
			s.selected[result.ID(spec.LeafNodeText)] = true
		}
	}
	if err := s.plan(t.Context()); err != nil {
		t.Fatal(err)
	}
	if settings, _ := ginkgo.GinkgoConfiguration(); len(s.selected) == 0 && s.Out != "" && settings.ParallelProcess == 1 && !settings.DryRun {
		// Ginkgo will run no node, and the report must still say why.
		if _, err := s.Run(t.Context(), s.part(), func(result.Result) {}); err != nil {
			t.Fatal(err)
		}
	}
}

func (s *suite) open(ctx context.Context) (err error) {
	c, flags := session.Default(), pflag.NewFlagSet("", pflag.ContinueOnError)
	c.RunFlags(flags)
	if err := session.FromEnvironment(flags); err != nil {
		return err
	}
	c.Anchor(moduleRoot())
	if s.Session, err = session.Open(ctx, c); err != nil {
		return err
	}
	if err = s.Add(ctx, s.name); err != nil {
		s.Close()
	}
	return err
}

// plan refuses a run that would check nothing. A filter may leave this suite idle, so long as it leaves another some work.
func (s *suite) plan(ctx context.Context) (err error) {
	if err = s.idle(); err != nil {
		err = s.unlessOthersWork(ctx, err)
	}
	if err == nil && s.Out != "" { // the report holds every suite, so that one which never starts shows as missing
		err = s.Add(ctx)
	}
	return err
}

// moduleRoot is where relative paths start, since each suite runs in its own folder.
func moduleRoot() string {
	start, _ := os.Getwd()
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return start
}

func (s *suite) part() session.Part {
	// The suites of one run have one parent, and Ginkgo's command gives them one seed.
	run := "ginkgo-" + s.launcher.id
	flag.Visit(func(f *flag.Flag) {
		if f.Name == "ginkgo.seed" {
			run += "-" + f.Value.String()
		}
	})
	return session.Part{Run: run, Suite: s.name, Omits: func(id result.ID) bool { return !s.selected[id] }}
}

// start sets the kernels going. If there are other processes, it returns all the results for them.
func (s *suite) start(interrupt ginkgo.SpecContext) []byte {
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	go func() {
		defer close(s.done)
		s.report, s.err = s.Run(ctx, s.part(), func(r result.Result) { s.arrivals[r.ID] <- r })
	}()
	if settings, _ := ginkgo.GinkgoConfiguration(); settings.ParallelTotal == 1 {
		return nil
	}
	select {
	case <-interrupt.Done():
		return nil
	case <-s.done:
	}
	gomega.Expect(s.err).To(gomega.Succeed())
	text, err := json.Marshal(s.report.Results)
	gomega.Expect(err).To(gomega.Succeed())
	return text
}

func (s *suite) receive(text []byte) {
	if ginkgo.GinkgoParallelProcess() == 1 {
		return
	}
	var results []result.Result
	gomega.Expect(json.Unmarshal(text, &results)).To(gomega.Succeed())
	for _, r := range results {
		s.arrivals[r.ID] <- r
	}
	close(s.done)
}

func (s *suite) check(interrupt context.Context, id result.ID) {
	var r result.Result
	select {
	case <-interrupt.Done():
		return
	case r = <-s.arrivals[id]:
	case <-s.done:
		if len(s.arrivals[id]) == 0 {
			ginkgo.AbortSuite(literally(fmt.Sprintf("%s has no result: %v", id, s.err)))
		}
		r = <-s.arrivals[id]
	}
	s.arrivals[id] <- r // for --flake-attempts
	switch {
	case r.Fixed:
		ginkgo.Fail(literally(string(id) + " passes, though the baseline lists it"))
	case r.News():
		ginkgo.Fail(literally(report.Failure(r)))
	case r.Known:
		ginkgo.Skip("a known failure: the baseline lists it")
	case r.Status == result.Skip:
		ginkgo.Skip(literally(r.Reason))
	case len(r.Advisories) > 0:
		ginkgo.AddReportEntry("advisories", literally(strings.Join(report.Advisories([]result.Result{r}), "\n")), ginkgo.ReportEntryVisibilityFailureOrVerbose)
	}
}

// literally keeps Ginkgo from taking a driver's braces for colours.
func literally(text string) string { return strings.ReplaceAll(text, "{{", "{ {") }

// finish prints the summary. After an interruption or --fail-fast, it stops the kernels first.
func (s *suite) finish() {
	if s.stop == nil {
		return
	}
	s.stop()
	if <-s.done; s.report != nil {
		fmt.Println()
		gomega.Expect(s.Summarize(os.Stdout, s.report)).To(gomega.Succeed())
		gomega.Expect(report.WriteVerdict(os.Stdout, "Verdict on "+s.name, s.report)).To(gomega.Succeed())
	}
	gomega.Expect(s.err).To(gomega.Succeed())
	if s.Strict {
		gomega.Expect(s.report.Ignored).To(gomega.BeEmpty(), "entry points that name no op")
	}
	if err := s.AllSkipped(s.report.Results); err != nil { // a target may refuse what the plan let through
		gomega.Expect(s.unlessOthersWork(context.Background(), err)).To(gomega.Succeed())
	}
}
