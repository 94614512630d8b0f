package store

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/result"
)

var (
	first   = result.Run{ID: "first", Version: "0.1.0"}
	planned = []result.Result{{ID: "s/t/a", Status: result.Missing}, {ID: "s/t/b", Status: result.Missing}}
	passed  = result.Result{
		ID: "s/t/a", Status: result.Pass, Loosened: true,
		Advisories: []result.Advisory{{Text: "should", Count: 1}}, Worst: &result.Worst{ULP: 1, Curve: []result.Point{{1, 2, 3}}},
	}
)

func keepAll(r result.Result) (result.Result, bool) { return r, true }

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir, false)
	testenv.Must(t, err)
	return s
}

// killed returns the folder of a run that died with one result in its journal, and the next half written.
func killed(t *testing.T) string {
	dir := t.TempDir()
	s := open(t, dir)
	journal, err := s.Start(first, planned)
	testenv.Must(t, err)
	close(s.stop)
	<-s.done
	testenv.Must(t, journal.Add(passed))
	_, err = s.journal.WriteString("\n" + `{"run":"other","result":{"id":"s/t/b","status":"pass"}}` + "\n" + `{"run":"first","result":{"id":"s/t/b","status":"pass"`)
	testenv.Must(t, errors.Join(err, s.journal.Close()))
	return dir
}

func wantHalfDone(t *testing.T, path string) {
	t.Helper()
	if r, err := Load(path); err != nil || !reflect.DeepEqual(r.Results, []result.Result{passed, planned[1]}) {
		t.Errorf("%s holds %+v, %v", path, r, err)
	}
}

func TestAKilledRunKeepsWhatItFinished(t *testing.T) {
	dir := killed(t)
	wantHalfDone(t, dir)
	s := open(t, dir)
	if _, finished, err := s.Resume(result.Run{ID: "second", Version: first.Version}, planned, keepAll); err != nil || len(finished) != 1 {
		t.Errorf("resuming gives %v, %v", finished, err)
	}
	testenv.Must(t, s.Close())
	wantHalfDone(t, dir)
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestARefusalLosesNothing(t *testing.T) {
	for setting, run := range map[string]result.Run{
		"--strict": {Version: first.Version, Strict: true}, "seed": {Version: "0.2.0", Seed: 1},
		"--shard": {Version: first.Version, Shards: &result.Shards{Have: []int{1}, Of: 2}},
	} {
		dir := killed(t)
		s := open(t, dir)
		if _, _, err := s.Resume(run, planned, keepAll); err == nil || !strings.Contains(err.Error(), setting) {
			t.Errorf("another %s gives %v", setting, err)
		}
		testenv.Must(t, s.Close())
		wantHalfDone(t, dir)
	}
}

func TestAnotherReleasesJournalIsSetAside(t *testing.T) {
	dir := killed(t)
	s := open(t, dir)
	if _, finished, err := s.Resume(result.Run{ID: "second", Version: "0.2.0"}, planned, keepAll); err != nil || len(finished) != 0 {
		t.Errorf("resuming gives %v, %v", finished, err)
	}
	testenv.Must(t, s.Close())
	wantHalfDone(t, filepath.Join(dir, PreviousName))
	if r, err := Load(dir); err != nil || !reflect.DeepEqual(r.Results, planned) {
		t.Errorf("the new report is %+v, %v", r, err)
	}
}

func TestAFolderHoldsOneRunAtATime(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	if _, err := Open(dir, false); !errors.Is(err, ErrBusy) {
		t.Errorf("a second run gets %v", err)
	}
	testenv.Must(t, s.Close())
	testenv.Must(t, open(t, dir).Close())
}
