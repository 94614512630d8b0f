package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// stalling is a compiler that copies the user's source to the temporary folder, as nvcc does, and then hangs once.
const stalling = `grep -q '#include' "$1" && mkdir started && {
	cp "$1" "$TMPDIR/copy" && echo $PPID > worker.new && mv worker.new worker; sleep 600; }
` + planted

func eventually(t *sandbox, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("a minute has passed, and still not: %s", what)
		}
	}
}

// stalledRun starts a command whose compiler hangs, and returns it with its worker and its temporary folder.
func stalledRun(t *sandbox, args ...string) (cmd *exec.Cmd, worker int, temp string) {
	temp = t.TempDir()
	scratch(t, "k.cl", "#include \"k.h\"\nkernel void clz_uint__a(global uint *out, global uint *a, uint n) {}\n",
		"k.h", "",
		"cc.sh", stalling, "head.txt", ptxHead, "clz.txt", kernel(t, dialect.PTX, "clz_uint", "NAME"))
	cmd = command(t, append(args, "k.cl", "--target=custom+sim", "--source=opencl",
		"--compiler=sh cc.sh {in} {out}")...)
	cmd.Env = append(cmd.Env, "TMPDIR="+temp)
	testenv.Must(t, cmd.Start())
	eventually(t, "the compiler runs", func() bool { _, err := os.Stat(t.Path("worker")); return err == nil })
	worker, err := strconv.Atoi(strings.TrimSpace(read(t, "worker")))
	testenv.Must(t, err)
	if isEmpty(temp) {
		t.Fatal("there is nothing to clean up")
	}
	return cmd, worker, temp
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

func TestAKilledRunLeavesNothingInTheTemporaryFolder(test *testing.T) {
	t := parallel(test)
	for name, signals := range map[string]struct{ parent, worker syscall.Signal }{
		"SIGINT": {parent: syscall.SIGINT}, "SIGTERM": {parent: syscall.SIGTERM}, "SIGKILL": {parent: syscall.SIGKILL},
		"the worker": {worker: syscall.SIGKILL}, "both": {syscall.SIGKILL, syscall.SIGKILL},
	} {
		t.Run(name, func(t *sandbox) {
			cmd, worker, temp := stalledRun(t, "run")
			testenv.Must(t, syscall.Kill(worker, signals.worker))
			testenv.Must(t, cmd.Process.Signal(signals.parent))
			if _ = cmd.Wait(); signals.parent != syscall.SIGKILL && !isEmpty(temp) {
				t.Error("the run has ended before its files are gone")
			}
			eventually(t, "the folder is empty", func() bool { return isEmpty(temp) })
		})
	}
}

func TestTheNextRunCleansUpAfterAJobThatWasKilledWhole(test *testing.T) {
	t := parallel(test)
	cmd, worker, temp := stalledRun(t, "run")
	next := func() {
		other := command(t, "list", "integer", "--filter=/clz_uint/scalar")
		other.Env = cmd.Env
		finish(t, other, 0)
	}
	if next(); isEmpty(temp) {
		t.Fatal("a run has removed the files of one that still lives")
	}
	testenv.Must(t, cmd.Process.Signal(syscall.SIGSTOP))
	threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", cmd.Process.Pid))
	if err != nil {
		testenv.Missing(t, "/proc")
	}
	for _, thread := range threads {
		children := read(t, fmt.Sprintf("/proc/%d/task/%s/children", cmd.Process.Pid, thread.Name()))
		for child := range strings.FieldsSeq(children) {
			pid, _ := strconv.Atoi(child)
			testenv.Must(t, syscall.Kill(pid, syscall.SIGKILL))
		}
	}
	_ = syscall.Kill(-worker, syscall.SIGKILL) // its compiler
	testenv.Must(t, cmd.Process.Kill())
	if _ = cmd.Wait(); isEmpty(temp) {
		t.Fatal("some process has lived to clean up")
	}
	if next(); !isEmpty(temp) {
		t.Error("the files are still there")
	}
}

func TestAFailedReproducerLeavesNoFolder(test *testing.T) {
	t := parallel(test)
	cmd, _, _ := stalledRun(t, "repro", "--out=new/bug", "k/clz_uint/a")
	testenv.Must(t, cmd.Process.Signal(syscall.SIGINT))
	if err := cmd.Wait(); err == nil {
		t.Error("an interrupted command succeeds")
	}
	// The Makefile is short enough to be written, and main.c is not.
	finish(t, inShell(t, "ulimit -f 6; trap '' XFSZ; bitexact repro integer/clz_uint/scalar --out new/bug"), 2,
		"main.c: file too large")
	if _, err := os.Stat(t.Path("new")); err == nil {
		t.Error("a part of the folder is left")
	}
}
