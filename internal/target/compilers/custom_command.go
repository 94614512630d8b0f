package compilers

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bitexact/bitexact/internal/target"
)

// The places in a command where the names of its two files go.
const (
	in  = "{in}"
	out = "{out}"
)

// The limits on what a compiler writes, and on what is kept of what it prints.
const (
	maxOutput = 256 << 20
	maxLog    = 64 << 10
)

// CheckCommand returns an error if a command does not name both of its files.
func CheckCommand(command []string) error {
	for _, place := range []string{in, out} {
		if len(command) == 0 ||
			!slices.ContainsFunc(command[1:], func(word string) bool { return strings.Contains(word, place) }) {
			return fmt.Errorf(
				"the command's arguments must hold %s for the source file and %s for the file that it writes", in, out)
		}
	}
	return nil
}

// Commands returns the one command that turns a file into another.
func (c *Custom) Commands(src target.Source, from, to string) [][]string {
	command, files := []string{c.path}, strings.NewReplacer(in, from, out, to)
	for _, word := range src.Options {
		command = append(command, files.Replace(word))
	}
	return [][]string{command}
}

// run compiles a text in a file of its own, and returns the file that the command writes. The files' names
// owe nothing to the suite, so a command that hands them to a shell cannot be made to do something else.
//
// The command stays in the worker's process group, which is killed after a timeout and at the end of the run.
func (c *Custom) run(ctx context.Context, src target.Source, text []byte) ([]byte, error) {
	dir, err := os.MkdirTemp("", "bitexact-compile-")
	if err != nil {
		return nil, &target.Unimplemented{Reason: err.Error()}
	}
	defer os.RemoveAll(dir)
	from, to := filepath.Join(dir, "kernels"+src.Dialect.Suffix()), filepath.Join(dir, "compiled"+c.output.Suffix())
	if err := os.WriteFile(from, text, 0o600); err != nil {
		return nil, &target.Unimplemented{Reason: err.Error()}
	}
	var printed head
	cmd := exec.CommandContext(ctx, c.path, c.Commands(src, from, to)[0][1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &printed, &printed, 100*time.Millisecond // its children may outlive it
	err = cmd.Run()
	log := strings.TrimSpace(strings.ReplaceAll(printed.String(), from, src.Name))
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was killed at the deadline\n%s", c.name, log)
	case cmd.ProcessState == nil:
		return nil, &target.Unimplemented{Reason: "the compiler does not start: " + err.Error()}
	case !cmd.ProcessState.Success():
		return nil, c.failure(cmd.ProcessState, log)
	}
	compiled, err := readAtMost(to, maxOutput+1)
	wrote := "nothing"
	if len(compiled) > maxOutput {
		wrote = fmt.Sprintf("more than %d MiB", maxOutput>>20)
	}
	if err != nil || len(compiled) == 0 || len(compiled) > maxOutput {
		return nil, &target.BuildError{
			Log: strings.TrimSpace(fmt.Sprintf("%s\n%s wrote %s to %s", log, c.name, wrote, out)),
		}
	}
	return compiled, nil
}

// fatal lists the signals that an exit status is taken to stand for.
var fatal = []syscall.Signal{
	syscall.SIGKILL, syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP,
}

// failure tells a compiler's refusal from its crash, and that from its being killed.
func (c *Custom) failure(state *os.ProcessState, log string) error {
	status, _ := state.Sys().(syscall.WaitStatus)
	// A script ends with 128 more than the signal that ended its compiler.
	signal := syscall.Signal(state.ExitCode() - 128)
	if status.Signaled() {
		signal = status.Signal()
	}
	switch {
	case !status.Signaled() && !slices.Contains(fatal, signal):
		return &target.BuildError{Log: strings.TrimSpace(fmt.Sprintf("%s\n%s: %v", log, c.name, state))}
	case signal == syscall.SIGKILL:
		return &target.Unimplemented{Reason: "the compiler ran out of memory, or was killed from outside"}
	default:
		return &target.Fault{Message: fmt.Sprintf("the compiler died (%s)", unix.SignalName(signal)), Log: log}
	}
}

func readAtMost(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(text []byte) (int, error) {
	*h = append(*h, text[:min(len(text), maxLog-len(*h))]...)
	return len(text), nil
}

// String ends with a whole line if some is lost, since a part of a secret could not be told for one.
func (h head) String() string {
	if end := bytes.LastIndexByte(h, '\n'); len(h) == maxLog && end >= 0 {
		h = h[:end]
	}
	return string(h)
}
