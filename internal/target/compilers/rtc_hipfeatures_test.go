package compilers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/ext"
)

const gfx90a = "--offload-arch=gfx90a"

// class stands in for one of ROCm's narrow floats, with constructors for the host or for the device.
func class(name, side string) string {
	return "struct " + name + " { " + side + " " + name + "(float); " + side + " operator float() const; };\n"
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	testenv.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testenv.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func checkExtensions(t *testing.T, c *HIPRTC, want map[ext.Name]bool, options ...string) {
	t.Helper()
	for _, e := range c.Extensions(append(options, gfx90a)...) {
		if present, stated := want[e.Name]; stated && present != e.Present {
			t.Errorf("%s is present: %t", e.Name, e.Present)
		}
		delete(want, e.Name)
	}
	if len(want) > 0 {
		t.Errorf("not listed: %v", want)
	}
}

// Later releases read the narrow floats before every source, as this one is made to, and come without headers.
func TestTypesThatHiprtcHasBuiltIn(t *testing.T) {
	testenv.HIP(t)
	c, err := OpenHIPRTC()
	testenv.Must(t, err)
	checkExtensions(t, c, map[ext.Name]bool{ext.BF16: false, ext.FP8: false, ext.FP8FNUZ: false, ext.HIP62: true})

	builtIn := "-include" + write(t, filepath.Join(t.TempDir(), "built-in.h"), class("__hip_bfloat16", "__device__")+
		class("__hip_fp8_e4m3", "__host__")+class("__hip_fp8_e4m3_fnuz", "__device__"))
	checkExtensions(t, c, map[ext.Name]bool{ext.BF16: true, ext.FP8: false, ext.FP8FNUZ: true}, builtIn)
	const includes = "#include <hip/hip_bf16.h>\n#include <hip/hip_fp8.h>\n"
	_, err = c.Bitcode(sourceOf(includes+hipFloats[0].use()), builtIn, gfx90a)
	testenv.Must(t, err)
}

func TestTypesInROCmsHeaders(t *testing.T) {
	library := filepath.Join(testenv.HIP(t), "lib", "libhiprtc.so.6")
	root := t.TempDir()
	write(t, filepath.Join(root, "include/hip/hip_bf16.h"), class("__hip_bfloat16", "__device__"))
	write(t, filepath.Join(root, "include/hip/hip_fp8.h"), "#include <climits_and_other_headers_of_the_host>\n")
	testenv.Must(t, os.Mkdir(filepath.Join(root, "lib"), 0o700))
	testenv.Must(t, os.Symlink(library, filepath.Join(root, "lib", "libhiprtc.so")))
	t.Setenv("ROCM_PATH", root)
	c, err := OpenHIPRTC()
	testenv.Must(t, err)
	testenv.HIP(t) // so that hiprtc does not find the headers by itself
	checkExtensions(t, c, map[ext.Name]bool{ext.BF16: true, ext.FP8: false, ext.HIP62: true})
}

// The release in the file's name does not decide.
func TestAHiprtcWithoutWarpSync(t *testing.T) {
	testenv.HIP(t)
	c, err := OpenHIPRTC()
	testenv.Must(t, err)
	checkExtensions(t, c, map[ext.Name]bool{ext.HIP62: false}, "-UHIP_ENABLE_WARP_SYNC_BUILTINS")
}
