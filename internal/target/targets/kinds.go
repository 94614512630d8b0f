package targets

import (
	"errors"
	"strconv"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/clang"
	"github.com/bitexact/bitexact/internal/target/gpu"
	"github.com/bitexact/bitexact/internal/target/hiphost"
	"github.com/bitexact/bitexact/internal/target/joined"
	"github.com/bitexact/bitexact/internal/target/opencl"
	"github.com/bitexact/bitexact/internal/target/rtc"
	"github.com/bitexact/bitexact/internal/target/simtarget"
)

var kinds = []Kind{
	{
		Name:  "sim",
		Tests: "PTX, on the embedded interpreter",
		open:  func(string) (target.Target, error) { return simtarget.Open(), nil },
	},
	{
		Name:      "opencl",
		Tests:     "an OpenCL driver: its compiler, its built-in functions and its device",
		selectors: byIndexOrName,
		open:      func(selector string) (target.Target, error) { return opencl.Open(selector) },
		count:     opencl.Count,
	},
	{
		Name:      "cuda",
		Tests:     "a CUDA driver's PTX compiler and its GPU, or another libcuda such as ZLUDA's",
		selectors: byIndex,
		open:      func(selector string) (target.Target, error) { return gpu.OpenCUDA(index(selector)) },
		count:     gpu.CountCUDA,
	},
	{
		Name:      "hip",
		Tests:     "hiprtc, AMD's device libraries and an AMD GPU",
		selectors: byIndex,
		open:      func(selector string) (target.Target, error) { return gpu.OpenHIP(index(selector)) },
		count:     gpu.CountHIP,
	},
	{
		Name:  "hip-host",
		Tests: "AMD's HIP headers and device libraries, run on the CPU",
		open:  func(string) (target.Target, error) { return hiphost.Open() },
	},
	{
		Name:  "nvrtc+sim",
		Tests: "NVRTC and CUDA's headers, on the embedded interpreter",
		open:  onSim(openNVRTC),
	},
	{
		Name:  "clang+sim",
		Tests: "Clang, libclc and LLVM's PTX back end, on the embedded interpreter",
		open:  onSim(openClang),
	},
	{
		Name:      "nvrtc+cuda",
		Tests:     "NVRTC, a CUDA driver and its GPU together",
		selectors: byIndex,
		open:      onCUDA(openNVRTC),
		count:     gpu.CountCUDA,
	},
	{
		Name:      "clang+cuda",
		Tests:     "Clang, libclc, a CUDA driver and its GPU together",
		selectors: byIndex,
		open:      onCUDA(openClang),
		count:     gpu.CountCUDA,
	},
}

// index reads a selector that parse has checked. No selector means the first device.
func index(selector string) int {
	n, _ := strconv.Atoi(selector)
	return n
}

// compiler opens a compiler of PTX for a compute capability.
type compiler func(capability int) (joined.Compiler, error)

func openNVRTC(capability int) (joined.Compiler, error) { return rtc.OpenNVRTC(capability) }
func openClang(capability int) (joined.Compiler, error) { return clang.OpenNVPTX(capability) }

func (open compiler) join(executor target.Target, capability int) (target.Target, error) {
	opened, err := open(capability)
	if err != nil {
		return nil, errors.Join(err, executor.Close())
	}
	return joined.Join(opened, executor), nil
}

func onSim(c compiler) func(string) (target.Target, error) {
	return func(string) (target.Target, error) { return c.join(simtarget.Open(), simtarget.Capability) }
}

func onCUDA(c compiler) func(string) (target.Target, error) {
	return func(selector string) (target.Target, error) {
		device, err := gpu.OpenCUDA(index(selector))
		if err != nil {
			return nil, err
		}
		both, err := c.join(device, device.Capability())
		if err != nil {
			return nil, err
		}
		if err := joined.Check(both); err != nil {
			return nil, errors.Join(err, both.Close())
		}
		return both, nil
	}
}
