package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// ClangRelease makes another release of Clang than Debian's 19 the test's: 13 or 22, which are Debian's packages
// unpacked with their libclc, or 21 or 23, which are conda-forge's and link the system's libclc.
func ClangRelease(t testing.TB, release string) {
	t.Helper()
	Clang(t)
	dir := Prefix(t, "clang"+release)
	if unpacked, _ := filepath.Glob(filepath.Join(dir, "usr/lib/*-linux-gnu")); len(unpacked) > 0 {
		dir = filepath.Join(dir, "usr")
		t.Setenv("LD_LIBRARY_PATH", unpacked[0])
	}
	t.Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("CONDA_PREFIX", "")
}

// CUDARelease makes another release of NVRTC than 12.9 the toolkit of the test: 12.0 or 13.2.
func CUDARelease(t testing.TB, release string) {
	t.Helper()
	t.Setenv("CUDA_PATH", Prefix(t, "cuda"+release))
}
