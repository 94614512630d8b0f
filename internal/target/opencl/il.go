package opencl

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/spirv"
)

const (
	deviceILVersion            = 0x105B
	deviceSPIRVInstructionSets = 0x12B9
	deviceSPIRVExtensions      = 0x12BA
	deviceSPIRVCapabilities    = 0x12BB
)

// ilFunc has the shape of clCreateProgramWithIL.
type ilFunc func(context handle, module *byte, length uintptr, err *status) handle

// findIL returns the function that takes SPIR-V, or nil if the device claims no version of it.
// Oclgrind has the function all the same, and hangs in it.
func (t *Target) findIL(platform handle) (create ilFunc) {
	if spirv.Versions(infoText(t.cl.GetDeviceInfo, t.device, deviceILVersion)) == nil {
		return nil
	}
	if t.version >= 210 {
		return t.cl.CreateProgramWithIL
	}
	if t.Lists("cl_khr_il_program") && t.cl.GetExtensionFunction != nil {
		if address := t.cl.GetExtensionFunction(platform, "clCreateProgramWithILKHR"); address != 0 {
			purego.RegisterFunc(&create, address)
		}
	}
	return create
}

// featuresOf20 are optional in OpenCL C 3.0, and part of every device that has 2.0.
var featuresOf20 = []string{"__opencl_c_generic_address_space", "__opencl_c_pipes", "__opencl_c_device_enqueue"}

// SPIRV returns the SPIR-V that the device claims to take.
func (t *Target) SPIRV() spirv.Support {
	get := t.cl.GetDeviceInfo
	s := spirv.Support{
		AddressBits: t.info.AddressBits,
		Features:    append(strings.Fields(infoText(get, t.device, deviceExtensions)), t.features()...),
	}
	if t.createFromIL == nil {
		return s
	}
	s.Versions = spirv.Versions(infoText(get, t.device, deviceILVersion))
	// A device need not list what its version of OpenCL has made a part of the core.
	for _, e := range t.info.Extensions {
		if name := ext.InOpenCL[e.Name]; e.Present && name != "" {
			s.Features = append(s.Features, name)
		}
	}
	if t.info.OpenCLC == 200 {
		s.Features = append(s.Features, featuresOf20...)
		if t.info.Extension(ext.Images).Present {
			s.Features = append(s.Features, "__opencl_c_read_write_images")
		}
	}
	if t.Lists("cl_khr_spirv_queries") || t.version >= 310 {
		s.Capabilities = infoList[spirv.Capability](get, t.device, deviceSPIRVCapabilities)
		for _, name := range slices.Concat(infoList[*byte](get, t.device, deviceSPIRVExtensions),
			infoList[*byte](get, t.device, deviceSPIRVInstructionSets)) {
			s.Extensions = append(s.Extensions, unix.BytePtrToString(name))
		}
	}
	return s
}

// buildIL builds a SPIR-V module, unless it declares what the device does not claim.
func (t *Target) buildIL(src target.Source) (target.Program, error) {
	module, err := spirv.Parse(src.Text)
	if err != nil {
		return nil, &target.BuildError{Log: fmt.Sprintf("%s is no module of kernels: %v", src.Name, err)}
	}
	if lacked := t.SPIRV().Lacks(module); lacked != "" {
		return nil, spirv.Unclaimed(lacked)
	}
	var code status
	created := t.createFromIL(t.context, unsafe.SliceData(module.Binary), uintptr(len(module.Binary)), &code)
	runtime.KeepAlive(module)
	if err := code.of("clCreateProgramWithIL"); code.isSetUp() {
		return nil, err
	} else if err != nil {
		return nil, &target.BuildError{Log: err.Error()}
	}
	return described(t.build(created, optionText("", src.Options)))
}
