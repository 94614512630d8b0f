package specs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/internal/report"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/session"
	"github.com/bitexact/bitexact/runner"
)

// Mount declares a container named bitexact in your own Ginkgo suite, with a spec for each result
// that runner.Run would return. Call it as you would ginkgo.Describe, at the top level or within a
// container that is not Ordered. Its specs are Serial, since the kernels take every core.
//
// The target is opened while Ginkgo builds its tree, so before any BeforeSuite. If that fails, or there is nothing to
// check, the suite fails.
func Mount(o runner.Options, suites ...string) bool {
	decorators := []any{ginkgo.Offset(1), ginkgo.Ordered, ginkgo.ContinueOnFailure, ginkgo.Serial}
	return ginkgo.Describe("bitexact", decorators, func() {
		m := new(mount)
		if err := m.open(context.Background(), o, suites); err != nil {
			err = (&session.Config{Out: o.Out, OnlyFailed: o.OnlyFailed}).Refuse(err)
			ginkgo.Fail(literally(err.Error()))
		}
		ginkgo.BeforeAll(m.start)
		var last result.ID
		for _, p := range m.Plans {
			last = cmp.Or(declare(p, m.resultOf), last)
		}
		// With an AfterAll, Ginkgo would search all specs after each. It reports on the last even if it skips that.
		ginkgo.ReportAfterEach(func(spec ginkgo.SpecReport) {
			if result.ID(spec.LeafNodeText) == last && m.stop != nil {
				m.end()
			}
		})
	})
}

// mount is suites among a user's own specs.
type mount struct{ run }

func (m *mount) open(ctx context.Context, o runner.Options, suites []string) error {
	c, err := session.FromFields(o)
	if err != nil {
		return err
	}
	m.Session, err = session.OpenSuites(ctx, c, os.Stderr, suites...)
	if err != nil {
		return err
	}
	defer m.Close() // the device is not held while other specs run
	return m.Idle()
}

// start runs the kernels that Ginkgo's filters seem to select.
func (m *mount) start() {
	spec := ginkgo.CurrentSpecReport()
	labels := slices.Concat(spec.ContainerHierarchyLabels...)
	m.startOn(selector(" "+strings.Join(spec.ContainerHierarchyTexts, " "), labels))
}

func (m *mount) startOn(selects func(result.Result) bool) {
	selected := map[result.ID]bool{}
	for _, r := range m.Planned() {
		if selects(r) {
			selected[r.ID] = true
		}
	}
	m.selected = selected
	m.begin(session.Part{Omits: func(id result.ID) bool { return !selected[id] }}, func(string) {})
}

// resultOf starts again on every kernel if Ginkgo runs a spec that start did not foresee. A filter may match what only
// RunSpecs is told.
func (m *mount) resultOf(interrupt context.Context, id result.ID) (result.Result, bool) {
	if !m.selected[id] {
		m.wait()
		m.startOn(func(result.Result) bool { return true })
	}
	return m.await(interrupt, id)
}

func (m *mount) end() {
	defer m.Close()
	err := m.finish()
	if m.report != nil {
		fmt.Print("\n", m.notes.String(), m.summary(m.report, false, "ginkgo -v"),
			report.Verdict("Verdict", m.report))
	}
	if errors.Is(err, context.Canceled) { // no spec asked for the rest
		return
	}
	if m.report != nil {
		err = cmp.Or(err, m.AllSkipped(m.report.Results))
	}
	if err != nil {
		ginkgo.Fail(literally(err.Error()))
	}
}
