package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

// sandbox is a test with its own working folder and variables. They reach the commands that it starts and
// leave this process as it is, so that tests can run side by side.
type sandbox struct {
	*testing.T
	dir string
	env []string
}

// parallel lets a test run beside the others. It starts in this package's folder.
func parallel(t *testing.T) *sandbox {
	t.Parallel()
	dir, err := os.Getwd()
	testenv.Must(t, err)
	return &sandbox{t, dir, os.Environ()}
}

// Run runs a subtest, which starts with this test's folder and variables.
func (t *sandbox) Run(name string, body func(*sandbox)) {
	t.T.Run(name, func(sub *testing.T) { body(&sandbox{sub, t.dir, slices.Clone(t.env)}) })
}

// Setenv sets a variable for the commands that follow.
func (t *sandbox) Setenv(name, value string) { t.env = append(t.env, name+"="+value) }

// Path returns the full path of a file that a command would find under a name.
func (t *sandbox) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(t.dir, name)
}

// Command is exec.Command in the test's folder, with its variables.
func (t *sandbox) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = t.dir, append(slices.Clone(t.env), "PWD="+t.dir)
	return cmd
}
