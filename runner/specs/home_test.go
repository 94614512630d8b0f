package specs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

func TestGinkgosReportsDoNotHoldTheHomeFolder(t *testing.T) {
	self, err := os.Executable()
	testenv.Must(t, err)
	home := tree(t)
	cmd := exec.Command(self, "-test.run=TestARunThatChecksNothingFails",
		"-ginkgo.json-report=r.json", "-ginkgo.junit-report=r.xml")
	cmd.Dir = filepath.Join(home, "suites/geometrics")
	cmd.Env = append(os.Environ(), "HOME="+home, "RUN_AS_SUITE=geometrics", "BITEXACT_FILTER=dot_float/v3")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	for _, name := range []string{"r.json", "r.xml"} {
		text, err := os.ReadFile(filepath.Join(cmd.Dir, name))
		testenv.Must(t, err)
		if strings.Contains(string(text), home) || !strings.Contains(string(text), "${HOME}/suites/geometrics") {
			t.Errorf("%s is\n%.2000s", name, text)
		}
	}
}

func TestAPlaceInTheHomeFolderDoesNotNameIt(t *testing.T) {
	home := tree(t)
	t.Setenv("HOME", home)
	if got := withoutHome(home + "/k.cl"); got != "${HOME}/k.cl" {
		t.Errorf("from outside it is %s", got)
	}
	t.Chdir(home + "/suites")
	if got := withoutHome(home + "/k.cl"); got != "../k.cl" {
		t.Errorf("from within it is %s", got)
	}
}
