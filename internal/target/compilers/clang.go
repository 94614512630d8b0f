package compilers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/source"
)

// Clang is an installed compiler.
type Clang struct {
	Path    string
	Version string
}

// FindClang returns the Clang of the first folder that has one: those given, those on
// PATH, then CONDA_PREFIX's. Within a folder the highest clang-N comes before clang.
func FindClang(first ...string) (Clang, error) {
	source.ForgetEnvironment()
	dirs := append(first, filepath.SplitList(os.Getenv("PATH"))...)
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		dirs = append(dirs, filepath.Join(conda, "bin"))
	}
	for _, dir := range dirs {
		path := newestIn(dir)
		if path == "" {
			continue
		}
		c := Clang{Path: path}
		version, err := c.Run(context.Background(), nil, "-dumpversion")
		if err != nil {
			return Clang{}, fmt.Errorf("%s does not run: %w", path, err)
		}
		c.Version = strings.TrimSpace(string(version))
		return c, nil
	}
	return Clang{}, errors.New("no clang on PATH; install Clang 19 or later, such as Debian's clang-19")
}

var programName = regexp.MustCompile(`^clang(?:-(\d+))?$`)

func newestIn(dir string) string {
	if !filepath.IsAbs(dir) {
		return "" // as os/exec has it, the current folder is no place to find programs
	}
	entries, _ := os.ReadDir(dir) // PATH may name folders that do not exist
	newest, path := -1, ""
	for _, entry := range entries {
		if match := programName.FindStringSubmatch(entry.Name()); match != nil {
			if release, _ := strconv.Atoi(match[1]); release > newest {
				newest, path = release, filepath.Join(dir, entry.Name())
			}
		}
	}
	return path
}

// release returns the first number of the version.
func (c Clang) release() int {
	major, _, _ := strings.Cut(c.Version, ".")
	n, _ := strconv.Atoi(major)
	return n
}

func (c Clang) String() string { return fmt.Sprintf("Clang %s (%s)", c.Version, c.Path) }

// Run gives Clang its standard input and returns its standard output. If Clang
// fails, the error is a *target.BuildError with its messages.
func (c Clang) Run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	return run(ctx, c.Path, input, append([]string{"-fno-crash-diagnostics"}, args...)...)
}

// compile returns what Clang makes of a source and the files that it includes.
func (c Clang) compile(ctx context.Context, src target.Source, args []string) ([]byte, error) {
	output, err := source.Compile(src, source.Toolkit, func(text []byte) ([]byte, error) {
		return c.Run(ctx, text, append(args, "-o", "-", "-")...)
	})
	if refusal, ok := errors.AsType[*target.BuildError](err); ok {
		refusal.Log = strings.ReplaceAll(refusal.Log, "<stdin>", src.Name)
	}
	return output, err
}

// command returns the command that does what compile does, from one file to another.
func (c Clang) command(args []string, in, out string) []string {
	return slices.Concat([]string{c.Path}, args, []string{"-I.", "-o", out, in})
}

func run(ctx context.Context, program string, input []byte, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var log bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &log
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		if status, _ := exit.Sys().(syscall.WaitStatus); status.Signaled() && status.Signal() == syscall.SIGKILL {
			return nil, &target.Unimplemented{
				Reason: filepath.Base(program) + " ran out of memory, or was killed from outside",
			}
		}
		return nil, &target.BuildError{
			Log: cmp.Or(strings.TrimSpace(log.String()), filepath.Base(program)+": "+err.Error()),
		}
	}
	return output, err
}
