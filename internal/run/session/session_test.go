package session

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/baseline"
	"github.com/bitexact/bitexact/internal/result/store"
)

const kernel = "integer/popc_uchar/scalar"

// run runs one quick kernel, and returns its report and the session's notes.
func run(t *testing.T, c Config, part Part) (*result.Report, string, error) {
	t.Helper()
	c.Filter, c.Jobs = "^"+kernel+"$", 1
	s, err := Open(t.Context(), c)
	testenv.Must(t, err)
	defer s.Close()
	var notes strings.Builder
	s.Notes = &notes
	testenv.Must(t, s.Add(t.Context(), "integer"))
	r, err := s.Run(t.Context(), part, func(result.Result) {})
	return r, notes.String(), err
}

// mark gives the result in a folder a count of inputs that no run gives it, and edits its report.
func mark(t *testing.T, dir string, edit func(*result.Report)) {
	t.Helper()
	r, err := store.Load(dir)
	testenv.Must(t, err)
	r.Results[0].Inputs = 1
	edit(r)
	testenv.Must(t, result.WriteReport(dir, r))
}

func TestStrictAndMaxULPAreVariablesAndAreReportedAndReplayed(t *testing.T) {
	t.Setenv("BITEXACT_STRICT", "1")
	t.Setenv("BITEXACT_MAX_ULP", "0.5")
	c, flags := Default(), pflag.NewFlagSet("", pflag.ContinueOnError)
	c.RunFlags(flags)
	testenv.Must(t, FromEnvironment(flags))
	s, err := Open(t.Context(), c)
	testenv.Must(t, err)
	defer s.Close()
	testenv.Must(t, s.Add(t.Context(), "geometrics"))
	if run := s.describe(""); !run.Strict || run.MaxULP != 0.5 {
		t.Errorf("the report has %+v", run)
	}
	if line := s.replay(s.describe(""), s.Plans[0], "a/b/c"); !strings.Contains(line, " --strict --max-ulp 0.5 ") {
		t.Errorf("the replay line is %s", line)
	}
}

func TestABoundIsPositiveAndFinite(t *testing.T) {
	for _, text := range []string{"0", "-0", "-1", "nan", "inf", "1e999", "", "0,5"} {
		if new(bound).Set(text) == nil {
			t.Errorf("%q is taken", text)
		}
	}
	for _, ulp := range []float64{-1, math.NaN(), math.Inf(1)} {
		c := Default()
		c.MaxULP = ulp
		if _, err := c.Check(); err == nil {
			t.Errorf("%v is taken", ulp)
		}
	}
}

func TestResuming(t *testing.T) {
	c := Default()
	c.Out, c.Resume = t.TempDir(), true
	_, _, err := run(t, c, Part{})
	testenv.Must(t, err)
	unfinish := func(r *result.Report) {
		r.Results = append(r.Results, result.Result{ID: "integer/zz/scalar", Status: result.Missing})
	}
	mark(t, c.Out, unfinish)
	if r, notes, err := run(t, c, Part{}); err != nil || r.Results[0].Inputs != 1 ||
		!strings.Contains(notes, "kept 1 result,") {
		t.Errorf("a finished kernel is run again: %+v, %q, %v", r, notes, err)
	}
	if r, notes, err := run(t, c, Part{}); err != nil || r.Results[0].Inputs != 256 ||
		!strings.Contains(notes, "is finished") {
		t.Errorf("a finished run's pass stands: %+v, %q, %v", r, notes, err)
	}
	for _, again := range []result.Result{{Status: result.Timeout}, {Status: result.Error, Blame: result.BlameTool}} {
		mark(t, c.Out, func(r *result.Report) {
			r.Results[0].Status, r.Results[0].Blame = again.Status, again.Blame
			unfinish(r)
		})
		if r, notes, err := run(t, c, Part{}); err != nil || r.Results[0].Inputs != 256 ||
			!strings.Contains(notes, "kept 0") {
			t.Errorf("a %s stands: %+v, %q, %v", again.Shown(), r, notes, err)
		}
	}
	mark(t, c.Out, unfinish)
	strict, loose := c, c
	strict.Strict, loose.MaxULP = true, 9
	for flag, other := range map[string]Config{"--strict": strict, "--max-ulp": loose} {
		if _, _, err := run(t, other, Part{}); !strings.Contains(fmt.Sprint(err), flag) {
			t.Errorf("resuming with %s gives %v", flag, err)
		}
	}
	mark(t, c.Out, func(r *result.Report) { r.Version, r.Archives[0].Digest = "0.1.0", "another" })
	if r, notes, err := run(t, c, Part{}); err != nil || r.Results[0].Inputs != 256 ||
		!strings.Contains(notes, store.PreviousName) {
		t.Errorf("another release's pass stands: %+v, %q, %v", r, notes, err)
	}
	if kept, err := result.ReadReport(filepath.Join(c.Out, store.PreviousName)); err != nil ||
		kept.Results[0].Inputs != 1 {
		t.Errorf("another release's report is kept as %+v, %v", kept, err)
	}
}

func TestAPartThatComesAgainRunsAgain(t *testing.T) {
	c, part := Default(), Part{Run: "same", Suite: "integer"}
	c.Out = t.TempDir()
	_, _, err := run(t, c, part)
	testenv.Must(t, err)
	mark(t, c.Out, func(*result.Report) {})
	if r, _, err := run(t, c, part); err != nil || r.Results[0].Inputs != 256 {
		t.Errorf("the earlier pass stands: %+v, %v", r, err)
	}
}

func TestAnUnwritableBaselineIsRefusedAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.Must(t, os.WriteFile("file", []byte("not a baseline"), 0o644))
	testenv.Must(t, os.Symlink("nowhere/at/all", "dangling"))
	for _, path := range []string{"file", "file/known.csv", "dangling/known.csv", ".", "new/", "out", "out/report.json",
		strings.Repeat("n", 250)} {
		c := Default()
		c.WriteBaseline, c.Out = path, "out"
		if _, err := Open(t.Context(), c); !strings.Contains(fmt.Sprint(err), "--write-baseline") {
			t.Errorf("%s gives %v", path, err)
		}
	}
	testenv.Must(t,
		(&Session{Config: Config{Out: "out", WriteBaseline: "out/deep/known.csv",
			Baseline: "./out/deep/known.csv"}}).openBaselines())
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("the folder now holds %v", left)
	}
}

func TestAListedFlakeGetsRoundsInWhichToPass(t *testing.T) {
	known, err := baseline.Parse("s/t/late,Flake\ns/t/never,Flake\ns/t/listed,Crash\n")
	testenv.Must(t, err)
	for id, want := range map[result.ID]string{"s/t/late": "flaky 3", "s/t/never": fmt.Sprint("crash ", flakeRounds),
		"s/t/listed": "crash 1", "s/t/new": "crash 1"} {
		f := flakes{known: known, held: map[result.ID]result.Result{}}
		got := "no result"
		for round, again := 1, true; again && round < 100; round, again = round+1, f.nextRound()[id] {
			r := result.Result{ID: id, Status: result.Crash}
			if id == "s/t/late" && round == 3 {
				r.Status = result.Pass
			}
			if r, final := f.decide(r); final {
				got = fmt.Sprint(r.Status, " ", round)
			}
		}
		if got != want {
			t.Errorf("%s ends as %s, want %s", id, got, want)
		}
	}
}
