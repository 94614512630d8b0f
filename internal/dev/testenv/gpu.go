package testenv

import (
	"bytes"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

//go:embed testdata/driver.c
var source []byte

// CUDAHeaders returns the folder that holds NVIDIA's cuda.h.
func CUDAHeaders(t testing.TB) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(Prefix(t, "cuda"), "targets", "*", "include", "cuda.h"))
	if len(found) == 0 {
		Missing(t, "cuda-cudart-dev")
	}
	return filepath.Dir(found[0])
}

// GPUDriver builds testdata/driver.c against cuda.h as lib/name in a new folder, and
// returns that folder. The options go to the C compiler.
func GPUDriver(t testing.TB, name string, options ...string) string {
	t.Helper()
	prefix := t.TempDir()
	if err := os.Mkdir(filepath.Join(prefix, "lib"), 0o755); err != nil {
		t.Fatal(err)
	}
	CompileC(t, source, append(options, "-shared", "-fPIC", "-o", filepath.Join(prefix, "lib", name))...)
	return prefix
}

// CompileC runs the C compiler on a text that may include cuda.h, and returns its output.
func CompileC(t testing.TB, text []byte, options ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Tool(t, "clang-19"),
		append(options, "-Werror", "-I", CUDAHeaders(t), "-x", "c", "-")...)
	cmd.Stdin = bytes.NewReader(text)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return output
}
