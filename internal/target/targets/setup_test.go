package targets_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/runner"
)

// machine makes the stand-in, built with some options, the driver of a run's workers.
func machine(t *testing.T, options ...string) {
	testenv.CUDA(t)
	t.Setenv("LD_LIBRARY_PATH", filepath.Join(testenv.GPUDriver(t, "libcuda.so.1", options...), "lib"))
}

// suite writes kernels that the stand-in runs as popc_uint, whatever their text.
func suite(t *testing.T, suffix, head string) string {
	text := head + "\n"
	for i := range 4 {
		if suffix == ".ptx" {
			text += fmt.Sprintf(
				".visible .entry popc_uint__%d(.param .u64 out, .param .u64 a, .param .u32 n) { ret; }\n", i)
		} else {
			text += fmt.Sprintf(
				"extern \"C\" __global__ void popc_uint__%d(unsigned *out, unsigned *a, unsigned n) {}\n", i)
		}
	}
	file := filepath.Join(t.TempDir(), "k"+suffix)
	testenv.Must(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

func ptxSuite(t *testing.T, version, arch string) string {
	return suite(t, ".ptx", ".version "+version+"\n.target "+arch+"\n.address_size 64")
}

// expect runs suites, which must all pass if want is "", and otherwise be refused or
// left unchecked with want in the message.
func expect(t *testing.T, spec, want string, suites ...string) {
	t.Helper()
	results, err := runner.Run(t.Context(), runner.Options{Target: spec}, suites...)
	if err != nil && (want == "" || !strings.Contains(err.Error(), want)) || err == nil && len(results) == 0 {
		t.Fatalf("the run gives %v, want %q", err, want)
	}
	for _, r := range results {
		told := err != nil || strings.Contains(r.Detail, want)
		if want == "" && r.Status != "pass" || want != "" && (!told || !r.Unchecked && r.Status != "skip") {
			t.Fatalf("%s is %s: %s; want %q", r.ID, r.Status, r.Detail, want)
		}
	}
}

func failing(function, code string) []string {
	return []string{`-DFAILING="` + function + `"`, "-DERROR=CUDA_ERROR_" + code}
}

func TestDriverIsNotBlamedForItsSetUp(t *testing.T) {
	for want, options := range map[string][]string{
		"no CUDA device":              failing("cuInit", "NO_DEVICE"),
		"the toolkit's stub":          failing("cuInit", "STUB_LIBRARY"),
		"prohibited compute mode":     {"-DMODE=CU_COMPUTEMODE_PROHIBITED", `-DLOCK=""`},
		"out of memory":               failing("cuMemAlloc_v2", "OUT_OF_MEMORY"),
		"lower --jobs":                failing("cuLaunchKernel", "OUT_OF_MEMORY"),
		"without its PTX compiler":    failing("cuModuleLoadDataEx", "JIT_COMPILER_NOT_FOUND"),
		"memory is faulty":            failing("cuStreamSynchronize", "ECC_UNCORRECTABLE"),
		"newer than the driver":       {"-DNEWEST_PTX=78"},
		"update the driver":           {"-DNEWEST_PTX=65"},
		"needs sm_80, and the device": {"-DCAPABILITY=75"},
	} {
		t.Run(want, func(t *testing.T) {
			machine(t, options...)
			expect(t, "cuda", want, ptxSuite(t, "8.0", "sm_80"))
		})
	}
}

func TestExclusiveDevice(t *testing.T) {
	lock, err := os.Create(filepath.Join(t.TempDir(), "device"))
	testenv.Must(t, err)
	defer lock.Close()
	machine(t, "-DMODE=CU_COMPUTEMODE_EXCLUSIVE_PROCESS", `-DLOCK="`+lock.Name()+`"`)
	// Each suite is work for another process.
	first, second := ptxSuite(t, "6.0", "sm_53"), filepath.Join(t.TempDir(), "other.ptx")
	testenv.Must(t, os.Rename(ptxSuite(t, "6.0", "sm_53"), second))
	expect(t, "cuda", "", first, second)
	testenv.Must(t, unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB))
	expect(t, "cuda", "the device is busy", first)
}

func TestNVRTCWithADriver(t *testing.T) {
	for want, options := range map[string][]string{
		"":                             nil,
		"no newer than the driver":     {"-DNEWEST_PTX=82"},
		"and the device is sm_35; set": {"-DCAPABILITY=35"},
	} {
		t.Run(want, func(t *testing.T) {
			machine(t, options...)
			expect(t, "nvrtc+cuda", want, suite(t, ".cu", "#include <cuda_fp16.h>"))
		})
	}
}

func TestClangWithADriver(t *testing.T) {
	testenv.Clang(t)
	machine(t)
	file := filepath.Join(t.TempDir(), "k.cl")
	testenv.Must(t,
		os.WriteFile(file, []byte("kernel void popc_uint(global uint *out, global uint *a, uint n) {}"), 0o600))
	expect(t, "clang+cuda", "", file)
}

// TestNVRTCInstallations lays NVRTC out as Debian does, where /lib is a link to /usr/lib, and adds its parts one by
// one.
func TestNVRTCInstallations(t *testing.T) {
	machine(t)
	toolkit, root := filepath.Dir(testenv.CUDAHeaders(t)), t.TempDir()
	libraries, headers := filepath.Join(root, "usr/lib/x86_64-linux-gnu"), filepath.Join(root, "usr/include")
	testenv.Must(t, os.MkdirAll(libraries, 0o700))
	testenv.Must(t, os.Symlink("usr/lib", filepath.Join(root, "lib")))
	if nvrtc, err := filepath.EvalSymlinks(filepath.Join(toolkit, "lib/libnvrtc.so.12")); os.Link(nvrtc,
		libraries+"/libnvrtc.so.12") != nil {
		testenv.Must(t, err)
		data, err := os.ReadFile(nvrtc)
		testenv.Must(t, err)
		testenv.Must(t, os.WriteFile(libraries+"/libnvrtc.so.12", data, 0o600))
	}
	t.Setenv("CUDA_PATH", root)
	plain, withHalf := suite(t, ".cu", ""), suite(t, ".cu", "#include <cuda_fp16.h>")
	expect(t, "nvrtc+cuda", "no cuda_fp16.h", plain)

	testenv.Must(t, os.Mkdir(headers, 0o700))
	testenv.Must(t, os.WriteFile(headers+"/cuda_fp16.h", []byte("#include <nv/target>\n"), 0o600))
	expect(t, "nvrtc+cuda", "libnvrtc-builtins", plain)

	testenv.Must(t,
		os.Symlink(filepath.Join(toolkit, "lib/libnvrtc-builtins.so.12.9"), libraries+"/libnvrtc-builtins.so.12.9"))
	expect(t, "nvrtc+cuda", "", plain)
	expect(t, "nvrtc+cuda", "the toolkit cannot compile cuda_fp16.h", withHalf)
	expect(t, "nvrtc+cuda", "the toolkit cannot compile cuda_bf16.h", suite(t, ".cu", "#include <cuda_bf16.h>"))
}
