package promises

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"sync"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

const root = "../../../"

// release describes a folder of fixtures.
type release struct {
	dir           string
	names, ids    int    // the rows of ops.tsv.gz and ids.tsv.gz
	timeout       string // for mine.zip, which may have an endless kernel
	knownFailures string // what a run of mine.zip prints against baseline.csv
}

var releases = []release{
	{"testdata/4f032fd/", 1859, 14768, "2s", "4 known failures"},
	{"testdata/050329d/", 4016, 27355, "5m", "5 known failures"},
}

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	for _, r := range releases {
		t.Run(path.Base(r.dir), func(t *testing.T) { test(t, r) })
	}
}

// build links the command, once for all the tests.
var build func() (string, error)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "promises-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	build = sync.OnceValues(func() (string, error) {
		name := filepath.Join(dir, "bitexact")
		out, err := exec.Command("go", "build", "-ldflags=-s", "-o", name, module+"cmd/bitexact").CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%w\n%s", err, out)
		}
		return name, nil
	})
	m.Run()
}

func binary(t *testing.T) string {
	t.Helper()
	name, err := build()
	testenv.Must(t, err)
	return name
}

func bitexact(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), binary(t), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v:\n%s", args, err, out)
	}
	return string(out)
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	testenv.Must(t, err)
	return data
}
