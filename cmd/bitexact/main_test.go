package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/store"
)

// The tests run the command as users do: the test binary turns into it.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_BITEXACT") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func command(t *sandbox, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := t.Command(self, args...)
	cmd.Env = append(cmd.Env, "RUN_AS_BITEXACT=1")
	return cmd
}

// finish runs a command, wants an exit status and some texts of it, and returns all that it printed.
func finish(t *sandbox, cmd *exec.Cmd, status int, texts ...string) string {
	t.Helper()
	out, _ := cmd.CombinedOutput()
	return wantEnd(t, cmd, out, status, texts...)
}

func wantEnd(t *sandbox, cmd *exec.Cmd, out []byte, status int, texts ...string) string {
	t.Helper()
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("%q exits with %d, not %d:\n%.4000s", cmd.Args[1:], got, status, out)
	}
	for _, text := range texts {
		if !bytes.Contains(out, []byte(text)) {
			t.Errorf("%q does not print %q:\n%.4000s", cmd.Args[1:], text, out)
		}
	}
	return string(out)
}

// bitexact is finish for arguments that hold no spaces.
func bitexact(t *sandbox, status int, args string, texts ...string) {
	t.Helper()
	finish(t, command(t, strings.Fields(args)...), status, texts...)
}

// timeOutOnce is finish for a run into the folder out, of which one kernel never ends. It returns the timeout that
// it came to: on a busy machine others overrun the first, and the run is made again with a longer one.
func timeOutOnce(t *sandbox, timeout time.Duration, args []string, texts ...string) time.Duration {
	t.Helper()
	for ; ; timeout *= 3 {
		cmd := command(t, append(args, "--out=out", "--timeout="+timeout.String())...)
		out, _ := cmd.CombinedOutput()
		refused := cmd.ProcessState.ExitCode() == 2 // for an overrun in the target's self-test
		if timeout > 30*time.Second || !refused && result.Count(load(t, "out").Results)[result.Timeout] <= 1 {
			wantEnd(t, cmd, out, 1, texts...)
			return timeout
		}
	}
}

// scratch makes a new folder, with these names and contents, the working one.
func scratch(t *sandbox, files ...string) {
	t.dir = t.TempDir()
	write(t, files...)
}

func write(t *sandbox, files ...string) {
	t.Helper()
	for ; len(files) > 0; files = files[2:] {
		name := t.Path(files[0])
		testenv.Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		testenv.Must(t, os.WriteFile(name, []byte(files[1]), 0o644))
	}
}

func read(t *sandbox, name string) string {
	t.Helper()
	text, err := os.ReadFile(t.Path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func load(t *sandbox, dir string) *result.Report {
	t.Helper()
	r, err := store.Load(t.Path(dir))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func results(t *sandbox, dir string) map[string]result.Result {
	t.Helper()
	all := map[string]result.Result{}
	for _, r := range load(t, dir).Results {
		all[string(r.ID)] = r
	}
	return all
}

// kernel returns an op's scalar kernel as <op>__<label>, with each old text replaced by the new one after it.
func kernel(t *sandbox, d dialect.Dialect, op, label string, changes ...string) string {
	t.Helper()
	row, err := catalog.Lookup(op)
	if err != nil {
		t.Fatal(err)
	}
	text := string(gen.Source(d, gen.Kernel{Entry: op + "__" + label, Shape: row.Shape(1)}))
	if d == dialect.PTX {
		text = text[strings.Index(text, ".visible"):]
	}
	for ; len(changes) > 0; changes = changes[2:] {
		if !strings.Contains(text, changes[0]) {
			t.Fatalf("no %q in:\n%s", changes[0], text)
		}
		text = strings.ReplaceAll(text, changes[0], changes[1])
	}
	return text
}

const ptxHead = ".version 6.0\n.target sm_53\n.address_size 64\n"
