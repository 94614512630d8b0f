package rtc

import (
	"fmt"
	"regexp"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/include"
	"github.com/bitexact/bitexact/internal/target/native"
)

// HIPRTC compiles HIP for AMD's GPUs, with hiprtc's default arithmetic.
type HIPRTC struct {
	// Name is the compiler's name, release and file.
	Name string
	api  api
}

// fileRelease finds the release in the library's file name. hiprtcVersion does not give it.
var fileRelease = regexp.MustCompile(`\.so\.(\d+\.\d+\.\d+)`)

// OpenHIPRTC loads hiprtc.
func OpenHIPRTC() (*HIPRTC, error) {
	include.ForgetEnvironment()
	library, err := native.ROCm.Load("libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5")
	if err != nil {
		return nil, fmt.Errorf("no hiprtc (%w); install ROCm, or conda-forge's hip-runtime-amd and rocm-device-libs, and set ROCM_PATH to its folder", err)
	}
	file := library.File("hiprtcVersion")
	c := &HIPRTC{Name: fmt.Sprintf("hiprtc (%s)", file), api: api{works: map[string]bool{}}}
	if release := fileRelease.FindStringSubmatch(resolved(file)); release != nil {
		c.Name = fmt.Sprintf("hiprtc %s (%s)", release[1], file)
	}
	return c, library.Bind(&c.api, "hiprtc")
}

var hipHeaders = headers("hip/hip_runtime.h", "hip/hip_fp16.h")

// CodeObject compiles a source to machine code: with no options, for the current device.
func (c *HIPRTC) CodeObject(src target.Source, options ...string) ([]byte, error) {
	return c.api.compile(src, hipHeaders, options, output{c.api.GetCodeSize, c.api.GetCode})
}

// Bitcode compiles a source to optimized LLVM bitcode, linked with AMD's device libraries.
func (c *HIPRTC) Bitcode(src target.Source, options ...string) ([]byte, error) {
	return c.api.compile(src, hipHeaders, append([]string{"-fgpu-rdc"}, options...), output{c.api.GetBitcodeSize, c.api.GetBitcode})
}

// HIPExtensions lists what hiprtc has.
func HIPExtensions() []target.Extension { return extensions(false, "hip/hip_bf16.h") }

// HIPLimits is what every GPU that hiprtc compiles for allows a launch.
var HIPLimits = target.Limits{GroupSize: 1024, LocalMemory: 64 << 10, ParameterSize: 4096}
