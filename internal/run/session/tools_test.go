package session

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/run/worker"
)

func TestTheDigestFollowsACompilersFilesAndNothingElse(t *testing.T) {
	cc, dir := testenv.Tool(t, "cc"), filepath.Join(t.TempDir(), "my tools")
	write := func(name, text string) {
		testenv.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755))
	}
	build := func(text string, args ...string) {
		write("source.c", text)
		cmd := exec.Command(cc, append([]string{"source.c"}, args...)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	digest := func() string {
		t.Chdir(dir)
		s := Session{worker: new(worker.Worker)}
		s.Compiler = "env LD_LIBRARY_PATH=lib sh -c './wrap {in} {out} 2>> build.log'"
		s.BuildOptions = "-I include -mlink-builtin-bitcode=extra.bc"
		return s.digestTools(t.Context())
	}
	write("wrap", "#!/bin/sh\nexec \"$(dirname \"$0\")/real\" \"$@\"\n")
	write("lib/README", "")
	library := func(n string) { build("int pass(void) { return "+n+"; }", "-shared", "-o", "lib/libpasses.so") }
	library("0")
	build("int pass(void); int main(void) { return pass(); }", "-Llib", "-lpasses", "-o", "real")
	last := digest()
	for _, step := range []struct {
		what    string
		do      func()
		changes bool
	}{
		{"a log", func() { testenv.Must(t, os.WriteFile("build.log", []byte("x"), 0o644)) }, false},
		{"another place", func() { testenv.Must(t, os.Rename(dir, dir+"2")); dir += "2" }, false},
		{"a linked library", func() { library("1") }, true},
		{"the library's built-ins", func() { write("share/passes/kernel.bc", "a") }, true},
		{"a header", func() { write("include/math.h", "b") }, true},
		{"bitcode in an option", func() { write("extra.bc", "c") }, true},
		{"the program behind the script", func() { build("int main(void) { return 2; }", "-o", "real") }, true},
	} {
		step.do()
		now := digest()
		if (now != last) != step.changes {
			t.Errorf("after %s the digest goes from %q to %q", step.what, last, now)
		}
		last = now
	}
}
