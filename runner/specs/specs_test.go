package specs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

// tree returns a folder that has the packages of two suites.
func tree(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testenv.Must(t, err)
	for _, name := range []string{"atomics", "geometrics"} {
		testenv.Must(t, os.MkdirAll(filepath.Join(dir, "suites", name), 0o755))
	}
	return dir
}

func TestACommandLineNamesItsSuites(t *testing.T) {
	dir := tree(t)
	testenv.Must(t, os.WriteFile(dir+"/suites/atomics/atomics.test", nil, 0o644))
	for line, want := range map[string]bool{
		"/cache/ginkgo ./suites/...": true, "ginkgo --timeout 1h -r": true, "ginkgo run -r suites": true, "ginkgo suites/geometrics suites/atomics/": true,
		"ginkgo suites/atomics/atomics.test": true, "go test -count 1 ./...": true, "go test " + module + "suites/...": true, "go test " + dir + "/suites/atomics": true,

		"ginkgo ./suites/geometrics": false, "ginkgo suites": false, "ginkgo -r --output-dir . suites/geometrics": false, "ginkgo ./suites/atom/...": false,
		"ginkgo --skip-package=half,atom ./...": false, "ginkgo suites/geometrics -- ./...": false, "go test " + module + "suites/geometrics": false, "bash ./...": false,
	} {
		if got := (launcher{args: strings.Fields(line), dir: dir}).runs(dir+"/suites/atomics", module+"suites/atomics"); got != want {
			t.Errorf("%s: %v", line, got)
		}
	}
}

func TestARunThatChecksNothingFails(t *testing.T) {
	if os.Getenv("RUN_AS_SUITE") != "" {
		Describe(t, "geometrics")
		ginkgo.RunSpecs(t, "geometrics")
		return
	}
	self, err := os.Executable()
	testenv.Must(t, err)
	dir := tree(t)
	const alone, both = "./suites/geometrics", "./suites/..."
	for _, c := range []struct {
		packages, settings, flag string
		passes                   bool
		prints                   string
	}{
		{alone, "BITEXACT_FILTER=dot_float/v3", "", true, "Verdict on geometrics: partial"},
		{alone, "BITEXACT_FILTER=atomic_or", "", false, "matches no kernel"},
		{both, "BITEXACT_FILTER=atomic_or", "", true, ""},
		{both, "BITEXACT_FILTER=clz_int", "", false, "no suite of this run"},
		{alone, "", "-ginkgo.focus=atomic_or", false, "Ginkgo's filters"},
		{both, "", "-ginkgo.focus=atomic_or", true, ""},
		{both, "", "-ginkgo.label-filter=fp46", false, "no suite of this run"},
		{alone, "BITEXACT_WITHOUT=fp64", "-ginkgo.label-filter=fp64", false, "Ginkgo's filters"},
		{alone, "BITEXACT_SHARD=1/1000", "-ginkgo.focus=dot_float/v3", true, ""},
		{alone, "BITEXACT_SHARD=1/2", "-ginkgo.focus=nothing", false, "Ginkgo's filters"},
	} {
		// A shell stands in for Ginkgo's command: it has that name, and the packages among its arguments.
		cmd := exec.Command("sh", "-c", `(cd suites/geometrics && exec "$SELF" -test.run `+t.Name()+" "+c.flag+"); exit", c.packages)
		cmd.Args[0], cmd.Dir, cmd.Env = "ginkgo", dir, append(os.Environ(), "RUN_AS_SUITE=1", "SELF="+self, "BITEXACT_JOBS=1")
		cmd.Env = append(cmd.Env, strings.Fields(c.settings)...)
		if out, err := cmd.CombinedOutput(); (err == nil) != c.passes || !strings.Contains(string(out), c.prints) {
			t.Errorf("%+v gives %v:\n%s", c, err, out)
		}
	}
}
