package gpu

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/native"
)

const ptxKernels = `.version 6.0
.target sm_52
.address_size 64
.func helper() { ret; }
.visible .entry fault() { ret; }
.visible .entry popc_uint(.param .u64 out, .param .u64 a, .param .u32 n) { ret; }
.visible .entry shape(.param .u64 out) { ret; }
`

const hipKernels = `
__device__ int helper() { return 0; }
extern "C" __global__ void fault() {}
extern "C" __global__ void popc_uint(unsigned *out, const unsigned *a, unsigned n) {}
__global__ void shape(unsigned *out) {}
`

// counters is what the stand-in tells its tests.
type counters struct {
	Live      func() int32 `c:"standInLive"`
	Overtakes func() int32 `c:"standInOvertakes"`
}

// useDriver builds a stand-in as the toolkit's library, and locks the test to its thread.
func useDriver(t *testing.T, toolkit native.Toolkit, name string, options ...string) counters {
	runtime.LockOSThread()
	t.Setenv(toolkit.Variable, testenv.GPUDriver(t, name, options...))
	library, err := toolkit.Load(name)
	testenv.Must(t, err)
	var c counters
	testenv.Must(t, library.Bind(&c, "c"))
	return c
}

// closeLast closes the device after all else, and checks that nothing is left.
func closeLast(t *testing.T, device target.Target, c counters) {
	t.Cleanup(func() {
		testenv.Must(t, device.Close())
		if c.Live() != 0 {
			t.Errorf("%d of the driver's objects were never released", c.Live())
		}
	})
}

func TestCUDA(t *testing.T) {
	c := useDriver(t, native.CUDA, "libcuda.so.1")
	if _, err := OpenCUDA(2); err == nil || !strings.Contains(err.Error(), "no CUDA device 2") {
		t.Errorf("a third device of two gives %v", err)
	}
	device, err := OpenCUDA(1)
	testenv.Must(t, err)
	closeLast(t, device, c)
	if d := device.Device(); d.Name != "Stand-in 1 (sm_86)" || !d.Extension(ext.FP16).Present ||
		!d.Extension(ext.BF16).Present || d.Exclusive || d.Limits.LocalMemory != 49152 {
		t.Errorf("the device is %+v", d)
	}
	program := testenv.Build(t, device, dialect.PTX, ptxKernels)
	checkLaunches(t, device, program, c)
	for arch, runs := range map[string]bool{"sm_86": true, "sm_89": false, "sm_80a": false} {
		built, err := device.Build(t.Context(),
			target.Source{Dialect: dialect.PTX, Text: []byte(strings.Replace(ptxKernels, "sm_52", arch, 1))})
		if err == nil {
			testenv.Must(t, built.Close())
		}
		if _, skipped := errors.AsType[*target.Unsupported](err); skipped == runs || runs && err != nil {
			t.Errorf("PTX for %s gives %v", arch, err)
		}
	}
	_, err = device.Build(t.Context(), target.Source{Dialect: dialect.PTX, Text: []byte("nonsense")})
	if refusal, ok := errors.AsType[*target.BuildError](err); !ok ||
		refusal.Log != "CUDA_ERROR_INVALID_PTX\nline 1: missing .version directive" {
		t.Errorf("bad PTX gives %v", err)
	}

	// This goroutine has its thread to itself, so another has no context.
	elsewhere := make(chan error)
	go func() {
		_, err := device.Build(t.Context(), target.Source{Dialect: dialect.PTX, Text: []byte(ptxKernels)})
		elsewhere <- err
	}()
	if err := <-elsewhere; err == nil || !strings.Contains(err.Error(), "CUDA_ERROR_INVALID_CONTEXT") {
		t.Errorf("a call from another thread gives %v", err)
	}
}

func checkLaunches(t *testing.T, device target.Target, program target.Program, c counters) {
	if got := slices.Sorted(slices.Values(program.Entries())); !slices.Equal(got,
		[]string{"fault", "popc_uint", "shape"}) {
		t.Errorf("entries are %q", got)
	}
	count := func(out, in target.Pointer) {
		testenv.Must(t, program.Launch(t.Context(), testenv.Line("popc_uint", 4, 2, out, in, testenv.Value(3))))
	}
	expect := func(p target.Pointer, want ...uint32) {
		t.Helper()
		if got := testenv.Read(t, device, p); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}

	// The second batch's upload need not wait for the first batch's kernel.
	first, second := testenv.Words(t, device, 9, 9, 9, 9), testenv.Words(t, device, 9, 9, 9, 9)
	count(first, testenv.Words(t, device, 1, 3, 7))
	count(second, testenv.Words(t, device, 0, 255, 15))
	expect(first, 1, 2, 3, 9)
	expect(second, 0, 8, 4, 9)
	count(first, second)
	testenv.Words(t, device, 1)
	testenv.Must(t, device.Wait(t.Context()))
	if c.Overtakes() == 0 {
		t.Error("no copy could overlap with a kernel")
	}

	// An upload to a buffer that a queued kernel writes must wait for it.
	count(first, second)
	testenv.Must(t, first.Buffer.Upload(first.Offset, first.Size))
	testenv.Must(t, device.Wait(t.Context()))
	expect(first, 1, 2, 3, 9)

	shape := testenv.Words(t, device, make([]uint32, 7)...)
	testenv.Must(t, program.Launch(t.Context(), target.Launch{
		Entry: "shape", Global: []int{10, 18, 28}, Local: []int{2, 3, 4},
		Args: []target.Arg{target.LocalMemory(64), shape, target.LocalMemory(8)},
	}))
	expect(shape, 5, 6, 7, 2, 3, 4, 72)

	for want, args := range map[string][]target.Arg{
		"has 3 parameters, not 2":              {first, second},
		"where a value of 8 bytes is expected": {first, second, testenv.Value(3, 0)},
	} {
		if err := program.Launch(t.Context(), testenv.Line("popc_uint", 1, 1, args...)); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("a launch gives %v, want %q in it", err, want)
		}
	}
	if err := program.Launch(t.Context(), testenv.Line("absent", 1, 1)); !errors.As(err, new(*target.BuildError)) {
		t.Errorf("an entry that does not load gives %v", err)
	}
}

func TestFaultIsFatal(t *testing.T) {
	useDriver(t, native.CUDA, "libcuda.so.1", "-DCAPABILITY=52")
	device, err := OpenCUDA(0)
	testenv.Must(t, err)
	if d := device.Device(); d.Extension(ext.FP16).Present || d.Extension(ext.BF16).Present ||
		!d.Extension(ext.FP64).Present {
		t.Errorf("sm_52 has %+v", d.Extensions)
	}
	program, err := device.Build(t.Context(), target.Source{Dialect: dialect.PTX, Text: []byte(ptxKernels)})
	testenv.Must(t, err)
	testenv.Must(t, program.Launch(t.Context(), testenv.Line("fault", 1, 1)))
	waitErr := device.Wait(t.Context())
	_, allocErr := device.Alloc(1)
	_, buildErr := device.Build(t.Context(), target.Source{Dialect: dialect.PTX, Text: []byte(ptxKernels)})
	for _, err := range []error{waitErr, allocErr, buildErr} {
		if fault, ok := errors.AsType[*target.Fault](err); !ok || !fault.Fatal ||
			fault.Message != "CUDA_ERROR_ILLEGAL_ADDRESS" {
			t.Errorf("after a fault, a call gives %v", err)
		}
	}
}

// TestHIP loads the real hiprtc's code objects into the stand-in, under HIP's names.
func TestHIP(t *testing.T) {
	rocm := testenv.HIP(t)
	if _, err := hipDriver.load(); err != nil {
		t.Errorf("AMD's library does not bind: %v", err)
	}
	c := useDriver(t, native.ROCm, "libamdhip64.so", hipAliases()...)
	t.Setenv("CONDA_PREFIX", rocm)
	device, err := OpenHIP(1, "gfx90a")
	testenv.Must(t, err)
	closeLast(t, device, c)
	checkLaunches(t, device, testenv.Build(t, device, dialect.HIP, hipKernels), c)
}

// hipAliases returns the options that give the stand-in's functions HIP's names.
func hipAliases() (aliases []string) {
	for field := range reflect.TypeFor[api]().Fields() {
		if cu, hip := symbol(field, "cu"), symbol(field, "hip"); cu != "" && hip != "" {
			aliases = append(aliases, "-Wl,--defsym="+hip+"="+cu)
		}
	}
	return aliases
}

func TestHIPRefusesAnArchitectureThatDoesNotLoad(t *testing.T) {
	rocm := testenv.HIP(t)
	useDriver(t, native.ROCm, "libamdhip64.so",
		append(hipAliases(), `-DFAILING="cuModuleLoadDataEx"`, "-DERROR=CUDA_ERROR_NO_BINARY_FOR_GPU")...)
	t.Setenv("CONDA_PREFIX", rocm)
	if _, err := OpenHIP(0, "gfx942"); err == nil ||
		!strings.Contains(err.Error(), "cannot run code for --arch gfx942") {
		t.Errorf("opening gives %v", err)
	}
}
