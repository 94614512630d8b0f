package opencl

import (
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
)

const inChild = "BITEXACT_TEST_CHILD"

// TestRuntimes runs TestDevice in a process for each runtime, since the loader
// reads its environment once.
func TestRuntimes(t *testing.T) {
	for name, use := range map[string]func(testing.TB){"pocl": testenv.PoCL, "rusticl": testenv.Rusticl,
		"intel": testenv.Intel} {
		t.Run(name, func(t *testing.T) {
			use(t)
			t.Setenv(inChild, name)
			if out, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestDevice$").
				CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

func TestBrokenCompiler(t *testing.T) {
	if os.Getenv(inChild) == "" {
		testenv.PoCL(t)
		t.Setenv(inChild, "pocl")
		t.Setenv("POCL_EXTRA_BUILD_FLAGS", "-Dkernel=broken")
		if out, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestBrokenCompiler$").
			CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	runtime.LockOSThread()
	device, err := Open("")
	must(t, err)
	if _, err = device.Build(t.Context(),
		target.Source{Dialect: dialect.OpenCL, Text: []byte(kernels)}); !errors.As(err, new(*target.Unimplemented)) {
		t.Errorf("a compiler that builds nothing gives %v", err)
	}
}

const kernels = `
kernel void reverse(global uint *out, global const uint *in, local uint *scratch, uint add) {
	size_t i = get_local_id(0);
	scratch[i] = in[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	out[get_global_id(0)] = scratch[get_local_size(0) - 1 - i] + add;
}
#ifdef __IMAGE_SUPPORT__
kernel void copy(write_only image2d_t out, read_only image2d_t in) {
	const sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
	int2 at = (int2)(get_global_id(0), get_global_id(1));
	write_imageui(out, at, read_imageui(in, plain, at));
}
#endif
`

func TestDevice(t *testing.T) {
	name := os.Getenv(inChild)
	if name == "" {
		t.Skip("run by TestRuntimes")
	}
	runtime.LockOSThread()
	device, err := Open(name)
	must(t, err)
	info := device.Device()
	if info.Extension(ext.FP64).Present == (name == "rusticl") ||
		info.Float.Float.FlushesSubnormals != (name == "rusticl") || info.Limits.GroupSize < 4 {
		t.Errorf("%s is described as %+v", name, info)
	}

	_, err = device.Build(t.Context(),
		target.Source{Dialect: dialect.OpenCL, Text: []byte("kernel void f() { no_such_name; }")})
	if refusal, ok := errors.AsType[*target.BuildError](err); !ok || !strings.Contains(refusal.Log, "no_such_name") {
		t.Errorf("a bad source gives %v", err)
	}

	built, err := device.Build(t.Context(),
		target.Source{Dialect: dialect.OpenCL, Text: []byte(kernels), OpenCLC: min(info.OpenCLC, 200)})
	must(t, err)
	if !slices.Contains(built.Entries(), "reverse") {
		t.Errorf("entries are %q", built.Entries())
	}
	checkBuffers(t, device, built)
	if info.Extension(ext.Images).Present {
		checkImages(t, device, built)
	}
	must(t, built.Close())
	must(t, device.Close())
}

// checkBuffers changes the input between launches, which a stale copy would
// miss, and passes more distinct ranges than the cache of sub-buffers holds.
func checkBuffers(t *testing.T, device *Target, built target.Program) {
	b, err := device.Alloc(3 * target.Alignment)
	must(t, err)
	const in, out = target.Alignment, 2 * target.Alignment
	for round := range uint32(maxViews + 2) {
		for i := range uint32(8) {
			binary.LittleEndian.PutUint32(b.Bytes()[in+4*i:], round+i)
		}
		must(t, b.Upload(in, 32))
		must(t, built.Launch(t.Context(),
			target.Launch{Entry: "reverse", Global: []int{8}, Local: []int{4}, Args: []target.Arg{
				target.Pointer{Buffer: b, Offset: out, Size: 32 + 4*int(round)},
				target.Pointer{Buffer: b, Offset: in, Size: 32},
				target.LocalMemory(16),
				target.Value{100, 0, 0, 0},
			}}))
		must(t, b.Download(out, 32))
		must(t, device.Wait(t.Context()))
		for i := range uint32(8) {
			if got, want := binary.LittleEndian.Uint32(b.Bytes()[out+4*i:]), round+(i^3)+100; got != want {
				t.Fatalf("round %d: element %d is %d, want %d", round, i, got, want)
			}
		}
	}
	if err := built.Launch(t.Context(),
		target.Launch{Entry: "reverse", Global: []int{8}, Local: []int{4}}); err == nil {
		t.Error("a launch without arguments ran with the last launch's")
	}
	if b.Upload(out, 2*target.Alignment) == nil {
		t.Error("an upload past the end was queued")
	}
	must(t, b.Free())
}

func checkImages(t *testing.T, device *Target, built target.Program) {
	size := []int{4, 2}
	in, out := make([]byte, 8*pixelSize), make([]byte, 8*pixelSize)
	for i := range in {
		in[i] = byte(i + 1)
	}
	must(t, built.Launch(t.Context(), target.Launch{Entry: "copy", Global: size, Local: []int{2, 1}, Args: []target.Arg{
		target.Image{Size: size, Channel: target.ChannelUint, Written: true, Pixels: out},
		target.Image{Size: size, Channel: target.ChannelUint, Pixels: in},
	}}))
	must(t, device.Wait(t.Context()))
	if !slices.Equal(in, out) {
		t.Errorf("the copied image is %v", out)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestChoose(t *testing.T) {
	all := []candidate{
		{device: 0, name: "pthread-Intel(R) Xeon(R)", platformName: "Portable Computing Language",
			platformVersion: "OpenCL 3.0 PoCL 3.1"},
		{device: 1, name: "Intel(R) Xeon(R)", platformName: "Intel(R) OpenCL"},
		{device: 2, name: "llvmpipe", platformName: "rusticl"},
	}
	for selector, want := range map[string]handle{"": 0, "2": 2, "pocl": 0, "INTEL": 1, "pipe": 2,
		"Intel(R) Xeon(R)": 1} {
		if got, err := choose(all, selector); err != nil || got.device != want {
			t.Errorf("choose(%q) = %d, %v; want %d", selector, got.device, err, want)
		}
	}
	for selector, want := range map[string]string{"3": "no OpenCL device 3", "-1": "no OpenCL device -1",
		"xeon": "several", "amd": "opencl:2 (rusticl, llvmpipe)"} {
		if _, err := choose(all, selector); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("choose(%q) gives %v, want %q in it", selector, err, want)
		}
	}
}
