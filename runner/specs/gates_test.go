package specs

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/store"
)

// launch runs the suites of a tree as Ginkgo's command would, on three kernels.
func launch(t *testing.T, dir string, passes bool, settings string, prints ...string) {
	t.Helper()
	self, err := os.Executable()
	testenv.Must(t, err)
	const script = `for s in atomics geometrics; do
		(cd suites/$s && RUN_AS_SUITE=$s exec "$SELF" -test.run TestARunThatChecksNothing) || exit
	done; exit`
	cmd := exec.Command("sh", "-c", script, "./suites/...")
	cmd.Args[0], cmd.Dir = "ginkgo", dir
	cmd.Env = append(os.Environ(), "SELF="+self, "BITEXACT_JOBS=1", "BITEXACT_OUT="+dir+"/out",
		"BITEXACT_FILTER=^(atomics/atomic_or_local_int/contended|geometrics/dot_(float|double)/v3|geometrics/gone/v3)$")
	cmd.Env = append(cmd.Env, strings.Fields(settings)...)
	out, err := cmd.CombinedOutput()
	if (err == nil) != passes {
		t.Fatalf("%s gives %v:\n%s", settings, err, out)
	}
	for _, text := range prints {
		if !strings.Contains(string(out), text) {
			t.Errorf("%s does not print %q:\n%s", settings, text, out)
		}
	}
}

func TestSuitesResumeOnlyWhatTheyLeftUnfinished(t *testing.T) {
	dir := tree(t)
	launch(t, dir, true, "BITEXACT_RESUME=1")
	for _, c := range []struct {
		missing result.ID
		prints  string
		kept    int
	}{
		{"integer/clz_int/scalar", "is finished", 0}, // these suites would never give that result
		{"geometrics/dot_float/v3", "kept 1 result, with 1 kernel left", 2},
	} {
		r, err := store.Load(dir + "/out")
		testenv.Must(t, err)
		results := []result.Result{{ID: c.missing, Status: result.Missing}}
		for _, one := range r.Results {
			if one.Inputs = 1; one.ID != c.missing {
				results = append(results, one)
			}
		}
		testenv.Must(t, result.WriteReport(dir+"/out", result.NewReport(r.Run, results)))
		launch(t, dir, true, "BITEXACT_RESUME=1", c.prints)
		r, err = store.Load(dir + "/out")
		testenv.Must(t, err)
		kept := 0
		for _, one := range r.Results {
			if one.Inputs == 1 {
				kept++
			}
		}
		if kept != c.kept || r.Kept != c.kept || len(r.Unfinished()) > 0 {
			t.Errorf("without %s, %d results are kept, and the report says %d and %q",
				c.missing, kept, r.Kept, r.Unfinished())
		}
	}
	launch(t, dir, false, "BITEXACT_LEVLE=full", `did you mean "BITEXACT_LEVEL"`) //nolint:misspell // on purpose
	if _, err := store.Load(dir + "/out"); err == nil {
		t.Error("a refused run leaves the earlier report")
	}
}

func TestASuiteThatChecksLessFails(t *testing.T) {
	dir := tree(t)
	launch(t, dir, false, "BITEXACT_REQUIRE=images", "the target lacks images")
	testenv.Must(t, os.WriteFile(dir+"/known.csv", []byte("# run extensions=fp64+images\n"), 0o644))
	launch(t, dir, false, "BITEXACT_BASELINE="+dir+"/known.csv", "images is lost")
	testenv.Must(t, result.WriteReport(dir, result.NewReport(result.Run{Level: "quick"}, []result.Result{
		{ID: "atomics/atomic_or_local_int/contended", Status: result.Fail},
		{ID: "geometrics/gone/v3", Status: result.Fail},
	})))
	launch(t, dir, false, "BITEXACT_ONLY_FAILED="+dir, "now gone: geometrics/gone/v3")
	if r, err := store.Load(dir + "/out"); err != nil || !r.Fails() {
		t.Errorf("the report is %+v, %v", r, err)
	}
}
