package gpu

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/bitexact/bitexact/internal/target"
)

// Errors that have a meaning of their own here. Those that HIP has too have the same numbers there.
const (
	errorOutOfMemory           result = 2
	errorStubLibrary           result = 34
	errorDeviceUnavailable     result = 46
	errorNoBinaryForGPU        result = 209
	errorECCUncorrectable      result = 214
	errorJITCompilerNotFound   result = 221
	errorUnsupportedPTXVersion result = 222
	errorJITDisabled           result = 223
	errorLaunchOutOfResources  result = 701
	errorSystemNotReady        result = 802
	errorDriverMismatch        result = 803
	errorCompatNotSupported    result = 804
)

// setUp explains the errors that come of the machine or its installation, whatever the kernel.
var setUp = map[result]string{
	errorOutOfMemory: "the device or the host is out of memory; stop other programs that use it, or " +
		"lower --jobs",
	errorStubLibrary:           "this library is the toolkit's stub; take its stubs folder off LD_LIBRARY_PATH",
	errorDeviceUnavailable:     "the device is busy, or its compute mode forbids this process to use it",
	errorNoBinaryForGPU:        "the code is for another architecture than the device's",
	errorECCUncorrectable:      "the device's memory is faulty",
	errorJITCompilerNotFound:   "the driver is installed without its PTX compiler, libnvidia-ptxjitcompiler",
	errorUnsupportedPTXVersion: "the PTX version is newer than the driver; update the driver",
	errorJITDisabled:           "the driver may not compile PTX; unset CUDA_DISABLE_PTX_JIT",
	errorSystemNotReady:        "a service that the driver needs, such as the fabric manager, is not running",
	errorDriverMismatch:        "the driver's library and its kernel module are of different releases",
	errorCompatNotSupported:    "the forward-compatible driver library does not support this device",
}

// sticky lists the errors after which a process can use its context no more:
// each way for a kernel to fault, and the failures of memory and of shared devices.
var sticky = []result{214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911}

// check returns nil for success, a *target.Unimplemented for an error of the set-up, a fatal
// *target.Fault for a sticky error, which any call may be the first to report, and
// otherwise an error that says what failed.
func (a *api) check(doing string, code result) error {
	switch {
	case code == 0:
		return nil
	case setUp[code] != "":
		return &target.Unimplemented{Reason: fmt.Sprintf("%s: %s (%s)", doing, setUp[code], a.name(code))}
	case code == errorLaunchOutOfResources:
		return &target.Unsupported{Reason: "needs more registers for a group of this size than the device has"}
	case slices.Contains(sticky, code):
		return &target.Fault{Message: a.name(code), Fatal: true}
	}
	return fmt.Errorf("%s: %s", doing, a.name(code))
}

// refusal returns the error for a module or function that does not load.
func (a *api) refusal(code result, log string) error {
	if log != "" {
		log = "\n" + log
	}
	err := a.check("loading the kernels", code)
	if lack, ok := errors.AsType[*target.Unimplemented](err); ok {
		lack.Reason += log
	} else if !slices.Contains(sticky, code) {
		return &target.BuildError{Log: a.name(code) + log}
	}
	return err
}

func (a *api) name(code result) string {
	var name *byte
	if a.GetErrorName == nil || a.GetErrorName(code, &name) != 0 || name == nil {
		return fmt.Sprintf("error %d", code)
	}
	return unix.BytePtrToString(name)
}
