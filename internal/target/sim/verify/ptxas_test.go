package verify_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/target/sim"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the mutations")
	seeds     = flag.Uint64("seeds", 1, "how many seeds of mutations to compare with ptxas")
)

// verdict is what the interpreter makes of a module.
type verdict string

const (
	runs    verdict = "runs"
	lacks   verdict = "lacks"
	refuses verdict = "refuses"
)

// judge loads a module and decodes its kernel k.
func judge(text string) (verdict, error) {
	m, err := sim.Load("t.ptx", []byte(text))
	if err == nil {
		// Decoding comes before the launch is looked at, so an empty one will do.
		if err = new(sim.Machine).Run(context.Background(), m, sim.Launch{Entry: "k"}); !errors.As(err,
			new(*sim.Refusal)) && !errors.As(err, new(*sim.Lack)) {
			err = nil
		}
	}
	switch {
	case err == nil:
		return runs, nil
	case errors.As(err, new(*sim.Lack)):
		return lacks, err
	}
	return refuses, err
}

// agree fails the test if the interpreter runs what ptxas refuses, or refuses what ptxas accepts.
func agree(t *testing.T, what string, ours verdict, err error, refusal string) {
	t.Helper()
	if ours == runs && refusal != "" && !strings.Contains(refusal, "signal: ") { // a crash of ptxas is no verdict
		t.Errorf("runs %s, but ptxas says: %s", what, refusal)
	} else if ours == refuses && refusal == "" {
		t.Errorf("refuses %s, which ptxas accepts: %v", what, err)
	}
}

type assembler struct{ path, file string }

func newAssembler(t *testing.T) assembler {
	return assembler{filepath.Join(testenv.CUDA(t), "bin/ptxas"), filepath.Join(t.TempDir(), "t.ptx")}
}

// refusal returns what ptxas says against a module, or "" if it accepts it.
func (a assembler) refusal(t *testing.T, text, arch string) string {
	testenv.Must(t, os.WriteFile(a.file, []byte(text), 0o644))
	out, err := exec.Command(a.path, "-O0", "-w", "-arch="+arch, a.file, "-o", a.file+".cubin").CombinedOutput()
	if err == nil {
		return ""
	} else if !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return cmp.Or(string(out), err.Error())
}

var complaint = regexp.MustCompile(`t\.ptx, line (\d+); (?:error|fatal) *: (.*)`)

// refusals asks ptxas about many lines at once, which wrap puts into a module from its second line on.
// It drops those that ptxas names until the rest assemble, and halves them when it names none.
func (a assembler) refusals(t *testing.T, lines []string, wrap func(...string) string, arch string) map[string]string {
	found := map[string]string{}
	for len(lines) > 0 {
		out := a.refusal(t, wrap(lines...), arch)
		if out == "" {
			break
		}
		for _, m := range complaint.FindAllStringSubmatch(out, -1) {
			if n, _ := strconv.Atoi(m[1]); n >= 2 && n-2 < len(lines) {
				found[lines[n-2]] = cmp.Or(found[lines[n-2]], m[2])
			}
		}
		var rest []string
		for _, line := range lines {
			if found[line] == "" {
				rest = append(rest, line)
			}
		}
		switch {
		case len(rest) < len(lines):
		case len(lines) == 1:
			found[lines[0]], rest = fmt.Sprintf("%.200q", out), nil
		default:
			maps.Copy(found, a.refusals(t, lines[:len(lines)/2], wrap, arch))
			rest = lines[len(lines)/2:]
		}
		lines = rest
	}
	return found
}
