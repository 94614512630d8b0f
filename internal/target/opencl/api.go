// Package opencl runs OpenCL C and SPIR-V kernels on any device that the ICD loader offers,
// from OpenCL 1.1 to 3.0.
package opencl

import (
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/bitexact/bitexact/internal/target/native"
)

// handle is any OpenCL object.
type handle uintptr

// infoFunc has the shape of the clGet...Info functions that take one object.
type infoFunc func(object handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status

// deviceInfoFunc has the shape of those that take an object and a device.
type deviceInfoFunc func(object, device handle, name uint32, size uintptr, value unsafe.Pointer,
	sizeOut *uintptr) status

// api is the part of CL/cl.h that this package calls.
type api struct {
	GetPlatformIDs func(count uint32, platforms *handle,
		countOut *uint32) status `cl:"clGetPlatformIDs"`
	GetPlatformInfo infoFunc `cl:"clGetPlatformInfo"`
	GetDeviceIDs    func(platform handle, kind uint64, count uint32, devices *handle,
		countOut *uint32) status `cl:"clGetDeviceIDs"`
	GetDeviceInfo infoFunc `cl:"clGetDeviceInfo"`

	CreateContext func(properties *uintptr, count uint32, devices *handle, notify, data uintptr,
		err *status) handle `cl:"clCreateContext"`
	ReleaseContext     func(context handle) status `cl:"clReleaseContext"`
	CreateCommandQueue func(context, device handle, properties uint64,
		err *status) handle `cl:"clCreateCommandQueue"`
	ReleaseCommandQueue func(queue handle) status `cl:"clReleaseCommandQueue"`
	Flush               func(queue handle) status `cl:"clFlush"`
	Finish              func(queue handle) status `cl:"clFinish"`

	CreateBuffer func(context handle, flags uint64, size uintptr, host unsafe.Pointer,
		err *status) handle `cl:"clCreateBuffer"`
	CreateSubBuffer func(buffer handle, flags uint64, kind uint32, info *region,
		err *status) handle `cl:"clCreateSubBuffer"`
	ReleaseMemObject   func(memory handle) status `cl:"clReleaseMemObject"`
	EnqueueReadBuffer  copyFunc                   `cl:"clEnqueueReadBuffer"`
	EnqueueWriteBuffer copyFunc                   `cl:"clEnqueueWriteBuffer"`

	CreateImage func(context handle, flags uint64, format *imageFormat, desc *imageDesc, host unsafe.Pointer,
		err *status) handle `cl:"clCreateImage,optional"`
	CreateImage2D func(context handle, flags uint64, format *imageFormat, width, height, rowPitch uintptr,
		host unsafe.Pointer, err *status) handle `cl:"clCreateImage2D"`
	CreateImage3D func(context handle, flags uint64, format *imageFormat,
		width, height, depth, rowPitch, slicePitch uintptr, host unsafe.Pointer,
		err *status) handle `cl:"clCreateImage3D"`
	CreateSampler func(context handle, normalized, addressing, filter uint32,
		err *status) handle `cl:"clCreateSampler"`
	ReleaseSampler   func(sampler handle) status `cl:"clReleaseSampler"`
	EnqueueReadImage func(queue, image handle, blocking uint32, origin, size *uintptr, rowPitch, slicePitch uintptr,
		host unsafe.Pointer, waits uint32, events, event *handle) status `cl:"clEnqueueReadImage"`

	CreateProgramWithBinary func(context handle, count uint32, devices *handle, lengths *uintptr, binaries **byte,
		loaded, err *status) handle `cl:"clCreateProgramWithBinary"`
	GetKernelArgInfo func(kernel handle, index, name uint32, size uintptr, value unsafe.Pointer,
		sizeOut *uintptr) status `cl:"clGetKernelArgInfo,optional"`

	CreateProgramWithIL  ilFunc `cl:"clCreateProgramWithIL,optional"`
	GetExtensionFunction func(platform handle,
		name string) uintptr `cl:"clGetExtensionFunctionAddressForPlatform,optional"`

	CreateProgramWithSource func(context handle, count uint32, texts **byte, lengths *uintptr,
		err *status) handle `cl:"clCreateProgramWithSource"`
	BuildProgram func(program handle, count uint32, devices *handle, options string,
		notify, data uintptr) status `cl:"clBuildProgram"`
	GetProgramInfo      infoFunc                    `cl:"clGetProgramInfo"`
	GetProgramBuildInfo deviceInfoFunc              `cl:"clGetProgramBuildInfo"`
	ReleaseProgram      func(program handle) status `cl:"clReleaseProgram"`

	CreateKernel func(program handle, name string,
		err *status) handle `cl:"clCreateKernel"`
	CreateKernelsInProgram func(program handle, count uint32, kernels *handle,
		countOut *uint32) status `cl:"clCreateKernelsInProgram"`
	GetKernelInfo          infoFunc       `cl:"clGetKernelInfo"`
	GetKernelWorkGroupInfo deviceInfoFunc `cl:"clGetKernelWorkGroupInfo"`
	SetKernelArg           func(kernel handle, index uint32, size uintptr,
		value unsafe.Pointer) status `cl:"clSetKernelArg"`
	EnqueueNDRangeKernel func(queue, kernel handle, dims uint32, offset, global, local *uintptr, waits uint32,
		events, event *handle) status `cl:"clEnqueueNDRangeKernel"`
	ReleaseKernel func(kernel handle) status `cl:"clReleaseKernel"`
}

// copyFunc has the shape of clEnqueueReadBuffer and clEnqueueWriteBuffer.
type copyFunc func(queue, buffer handle, blocking uint32, offset, size uintptr, host unsafe.Pointer, waits uint32,
	events, event *handle) status

// load binds the ICD loader, once.
var load = sync.OnceValues(func() (*api, error) {
	const loader = "libOpenCL.so.1"
	names := []string{loader, "/System/Library/Frameworks/OpenCL.framework/OpenCL"}
	library, err := native.Load(append(names, native.Under(os.Getenv("CONDA_PREFIX"), loader)...)...)
	if err != nil {
		return nil, fmt.Errorf(
			"no OpenCL loader (%w); install one and a driver, such as Debian's ocl-icd-libopencl1 and "+
				"pocl-opencl-icd", err)
	}
	cl := new(api)
	return cl, library.Bind(cl, "cl")
})

// on fixes the device of a query.
func (get deviceInfoFunc) on(device handle) infoFunc {
	return func(object handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status {
		return get(object, device, name, size, value, sizeOut)
	}
}

// argInfo returns the query of a kernel's parameter.
func (cl *api) argInfo(index uint32) infoFunc {
	return func(kernel handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status {
		return cl.GetKernelArgInfo(kernel, index, name, size, value, sizeOut)
	}
}

// infoList returns an array property, or nothing if the object lacks it.
func infoList[T any](get infoFunc, object handle, name uint32) []T {
	var size uintptr
	if get(object, name, 0, nil, &size) != success {
		return nil
	}
	var element T
	list := make([]T, size/unsafe.Sizeof(element))
	if len(list) == 0 ||
		get(object, name, uintptr(len(list))*unsafe.Sizeof(element), unsafe.Pointer(&list[0]), nil) != success {
		return nil
	}
	return list
}

// infoText returns a string property, or "" if the object lacks it.
func infoText(get infoFunc, object handle, name uint32) string {
	return native.Text(infoList[byte](get, object, name))
}

// infoNumber returns a scalar property, or zero if the object lacks it.
func infoNumber[T uint32 | uint64 | uintptr](get infoFunc, object handle, name uint32) T {
	var value T
	if get(object, name, unsafe.Sizeof(value), unsafe.Pointer(&value), nil) != success {
		return 0
	}
	return value
}
