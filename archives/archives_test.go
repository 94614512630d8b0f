package archives_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/ptx"
)

func load(t *testing.T, name string) *suite.Suite {
	t.Helper()
	s, err := suite.Load(name, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func files(t *testing.T, name string) archives.Tree {
	t.Helper()
	tree, err := load(t, name).Tree()
	testenv.Must(t, err)
	return tree
}

func TestGeneratedPTXRoundTrips(t *testing.T) {
	for _, name := range archives.Names() {
		for file, text := range files(t, name) {
			if !strings.HasSuffix(file, ".ptx") {
				continue
			}
			if module, err := ptx.Parse(file, text); err != nil || module.String() != string(text) {
				t.Errorf("%s: %s does not print as it was parsed (%v)", name, file, err)
			}
		}
	}
}

var newTarget = regexp.MustCompile(`(?m)^\.target (sm_(75|[89]\d|1\d\d)[af]?)$`)

func TestPtxasAcceptsEveryModule(t *testing.T) {
	ptxas := filepath.Join(testenv.CUDA(t), "bin/ptxas")
	for _, name := range archives.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, accepted := t.TempDir(), 0
			for file, text := range files(t, name) {
				// ptxas refuses 32-bit addresses outright. Each such module has a 64-bit counterpart.
				if !strings.HasSuffix(file, ".ptx") || strings.Contains(string(text), ".address_size 32") {
					continue
				}
				path := filepath.Join(dir, filepath.Base(file))
				if err := os.WriteFile(path, text, 0o644); err != nil {
					t.Fatal(err)
				}
				// From sm_75 on, a module is assembled for its own target, which shows that this has its instructions.
				arch := "sm_90"
				if own := newTarget.FindSubmatch(text); own != nil {
					arch = string(own[1])
				}
				if out, err := exec.Command(ptxas, "-arch="+arch, "-O0", path, "-o", path+".cubin").
					CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%.2000s", file, err, out)
				}
				accepted++
			}
			if accepted == 0 {
				t.Error("the suite has no PTX")
			}
		})
	}
}
