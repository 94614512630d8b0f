package specs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/result"
)

const module = "github.com/bitexact/bitexact/"

// others lists the other built-in suites that are part of the same run.
func (s *suite) others() []string {
	own, _ := os.Getwd()
	own, _ = filepath.EvalSymlinks(own)
	return slices.DeleteFunc(archives.Names(), func(name string) bool {
		dir := filepath.Join(filepath.Dir(own), name)
		_, err := os.Stat(dir)
		return err != nil || name == s.name || !s.launcher.runs(dir, module+"suites/"+name)
	})
}

// unlessOthersWork returns the error of a suite that checks nothing, or nil if another suite of the run has work.
func (s *suite) unlessOthersWork(ctx context.Context, own error) error {
	others := s.others()
	if len(others) == 0 {
		return own
	}
	if err := s.Add(ctx, others...); err != nil {
		return err
	}
	for _, p := range s.Plans {
		if slices.Contains(others, p.Suite.Name) && slices.ContainsFunc(s.Runnable(p), builtinSelector()) {
			return nil
		}
	}
	return fmt.Errorf("no suite of this run has anything to check; in %s, %w", s.name, own)
}

// idle returns an error that says why the suite would check nothing, if so. One shard of a run may be idle.
func (s *suite) idle() error {
	selects := func(r result.Result) bool { return s.selected[r.ID] }
	if elsewhere := builtinSelector(); s.Shard.Count > 1 {
		selects = func(r result.Result) bool { return s.selected[r.ID] || elsewhere(r) }
	}
	if err := s.Idle(); err != nil || slices.ContainsFunc(s.Runnable(s.Plans[0]), selects) {
		return err
	}
	return fmt.Errorf("no kernel that runs on %s passes Ginkgo's filters; 'bitexact list' shows the ids", s.Target)
}

// builtinSelector is selector for the specs of another built-in suite or shard.
func builtinSelector() func(result.Result) bool {
	return selector(func(suite string) string { return suite + " " + suite }, nil)
}

// selector does for a spec what Ginkgo's filters will, given the text and the labels of what holds it. Ginkgo has
// checked the filters by now.
func selector(outerText func(suite string) string, outerLabels []string) func(result.Result) bool {
	settings, _ := ginkgo.GinkgoConfiguration()
	labels := types.MustParseLabelFilter(settings.LabelFilter)
	focus, skip := strings.Join(settings.FocusStrings, "|"), strings.Join(settings.SkipStrings, "|")
	focused, skipped := regexp.MustCompile(focus), regexp.MustCompile(skip)
	byFile := len(settings.FocusFiles)+len(settings.SkipFiles) > 0 // which a result does not name
	return func(r result.Result) bool {
		text := outerText(r.ID.Suite()) + " " + string(r.ID)
		return !byFile && labels(slices.Concat(outerLabels, labelsOf(r))) && focused.MatchString(text) &&
			(skip == "" || !skipped.MatchString(text))
	}
}
