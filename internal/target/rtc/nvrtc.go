package rtc

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/native"
)

// NVRTC compiles CUDA C to PTX, with NVRTC's default arithmetic.
type NVRTC struct {
	api     api
	name    string
	arch    string // the option that names the compute capability
	include string
}

// OpenNVRTC loads NVRTC, to compile for a compute capability such as 75.
func OpenNVRTC(capability int) (*NVRTC, error) {
	const advice = "install the CUDA Toolkit, or conda-forge's cuda-nvrtc and cuda-cudart-dev, and set CUDA_PATH to its folder"
	library, err := native.CUDA.Load("libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2")
	if err != nil {
		return nil, fmt.Errorf("no NVRTC (%w); %s", err, advice)
	}
	c := new(NVRTC)
	if err := library.Bind(&c.api, "nvrtc"); err != nil {
		return nil, err
	}
	file := library.File("nvrtcVersion")
	if c.include = cudaHeaders(file); c.include == "" {
		return nil, fmt.Errorf("there is no cuda_fp16.h beside %s; %s", file, advice)
	}
	var major, minor int32
	c.api.Version(&major, &minor)
	c.name = fmt.Sprintf("NVRTC %d.%d (%s)", major, minor, file)
	c.arch = fmt.Sprintf("--gpu-architecture=compute_%d", c.nearestArch(capability))
	return c, nil
}

// cudaHeaders returns the folder of the toolkit's headers, given one of its libraries.
func cudaHeaders(library string) string {
	for _, pattern := range []string{
		"../include",                 // NVIDIA's layout
		"../targets/*/include",       // conda's
		"../../include",              // Debian's
		"../../cuda_runtime/include", // pip's
	} {
		if found, _ := filepath.Glob(filepath.Join(filepath.Dir(library), pattern, "cuda_fp16.h")); len(found) > 0 {
			return filepath.Dir(found[0])
		}
	}
	return ""
}

// nearestArch returns the newest capability that NVRTC knows and the device runs.
func (c *NVRTC) nearestArch(capability int) int {
	var count int32
	c.api.GetNumSupportedArchs(&count)
	known := make([]int32, count+1)
	c.api.GetSupportedArchs(&known[0])
	for _, arch := range slices.Backward(known[:count]) {
		if int(arch) <= capability {
			return int(arch)
		}
	}
	return capability
}

// Describe says what the compiler takes and has.
func (c *NVRTC) Describe() target.Device {
	return target.Device{
		Compiler:   c.name,
		Options:    c.arch,
		Dialects:   []dialect.Dialect{dialect.CUDA},
		Extensions: Extensions(),
	}
}

// Extensions lists what CUDA C and HIP have as languages.
func Extensions() []target.Extension {
	var all []target.Extension
	for _, name := range []ext.Name{ext.FP64, ext.FP16, ext.Int64, ext.Int64Atomics, ext.Int64ExtendedAtomics} {
		all = append(all, target.Extension{Name: name, Present: true})
	}
	return all
}

// Compile returns a source's PTX.
func (c *NVRTC) Compile(_ context.Context, src target.Source) ([]byte, error) {
	options := []string{c.arch, "--include-path=" + c.include}
	builtIn := headers("cuda.h", "cuda_runtime.h", "device_launch_parameters.h")
	text, err := c.api.compile(src, builtIn, options, output{c.api.GetCodeSize, c.api.GetCode})
	return bytes.TrimRight(text, "\x00"), err
}
