package opencl

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target"
)

const (
	deviceImage3DMaxWidth     = 0x1013
	kernelArgAddressQualifier = 0x1196
	kernelArgAccessQualifier  = 0x1197
	kernelArgTypeName         = 0x1198
	kernelArgName             = 0x119A
	accessWriteOnly           = 0x11A1
)

var addressSpaces = map[uint32]target.AddressSpace{
	0x119B: target.SpaceGlobal,
	0x119C: target.SpaceLocal,
	0x119D: target.SpaceConstant,
	0x119E: target.SpacePrivate,
}

const keepArgInfo = "-cl-kernel-arg-info"

var _ target.SPIRLoader = (*Target)(nil)

// Lists reports whether CL_DEVICE_EXTENSIONS holds a name.
func (t *Target) Lists(extension string) bool {
	return slices.Contains(strings.Fields(infoText(t.cl.GetDeviceInfo, t.device, deviceExtensions)), extension)
}

// Has3DImages reports whether a 3D image may have any width at all.
func (t *Target) Has3DImages() bool {
	return infoNumber[uintptr](t.cl.GetDeviceInfo, t.device, deviceImage3DMaxWidth) > 0
}

// BuildSource compiles OpenCL C, and keeps its argument information.
func (t *Target) BuildSource(_ context.Context, text []byte) (target.DescribedProgram, error) {
	return described(t.compile(target.Source{Name: "source.cl", Text: text}, keepArgInfo))
}

// BuildSPIR builds a SPIR 1.2 binary with the options that cl_khr_spir prescribes.
func (t *Target) BuildSPIR(_ context.Context, bitcode []byte) (target.DescribedProgram, error) {
	device, start, length := t.device, unsafe.SliceData(bitcode), uintptr(len(bitcode))
	var code status
	created := t.cl.CreateProgramWithBinary(t.context, 1, &device, &length, &start, nil, &code)
	runtime.KeepAlive(bitcode)
	if code != success {
		return nil, &target.BuildError{Log: code.of("clCreateProgramWithBinary").Error()}
	}
	return described(t.build(created, "-x spir -spir-std=1.2 "+keepArgInfo))
}

func described(built target.Program, err error) (target.DescribedProgram, error) {
	if err != nil {
		return nil, err
	}
	return built.(*program), nil
}

// Signature asks the driver about an entry point of a program that kept its argument information.
func (p *program) Signature(entry string) (target.Signature, error) {
	cl := p.target.cl
	if cl.GetKernelArgInfo == nil {
		return target.Signature{},
			errors.New("the OpenCL loader lacks clGetKernelArgInfo; install one for OpenCL 1.2 or later")
	}
	k, err := p.kernel(entry)
	if err != nil {
		return target.Signature{}, err
	}
	var s target.Signature
	for i := range uint32(k.params) {
		get := cl.argInfo(i)
		param := target.Param{
			Name:    infoText(get, k.handle, kernelArgName),
			Type:    infoText(get, k.handle, kernelArgTypeName),
			Space:   addressSpaces[infoNumber[uint32](get, k.handle, kernelArgAddressQualifier)],
			Written: infoNumber[uint32](get, k.handle, kernelArgAccessQualifier) == accessWriteOnly,
		}
		if param.Type == "" || param.Space == "" {
			return target.Signature{}, fmt.Errorf("clGetKernelArgInfo does not describe parameter %d of %s", i+1, entry)
		}
		s.Params = append(s.Params, param)
	}
	s.GroupSize = k.group.Required
	return s, nil
}
