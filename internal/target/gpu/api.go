// Package gpu runs kernels through the CUDA driver API and the HIP module API,
// which differ in little but their names.
package gpu

import (
	"unsafe"
)

type (
	// handle is a context, module, function, stream or event.
	handle uintptr
	// result is a CUresult or a hipError_t.
	result int32
)

// api is the part of cuda.h and hip_runtime_api.h that this package calls. The
// CUDA names are the symbols that cuda.h's macros stand for.
type api struct {
	file string // where the library is

	Init             func(flags uint32) result   `cu:"cuInit" hip:"hipInit"`
	DriverGetVersion func(version *int32) result `cu:"cuDriverGetVersion" hip:"hipDriverGetVersion"`
	GetErrorName     func(code result,
		name **byte) result `cu:"cuGetErrorName,optional" hip:"hipDrvGetErrorName,optional"`
	DeviceGetCount func(count *int32) result                   `cu:"cuDeviceGetCount" hip:"hipGetDeviceCount"`
	DeviceGet      func(device *int32, ordinal int32) result   `cu:"cuDeviceGet" hip:"hipDeviceGet"`
	DeviceGetName  func(name *byte, size, device int32) result `cu:"cuDeviceGetName" hip:"hipDeviceGetName"`

	DeviceGetAttribute func(value *int32,
		attribute, device int32) result `cu:"cuDeviceGetAttribute" hip:"hipDeviceGetAttribute,optional"`
	PrimaryCtxRetain  func(context *handle, device int32) result `cu:"cuDevicePrimaryCtxRetain"`
	PrimaryCtxRelease func(device int32) result                  `cu:"cuDevicePrimaryCtxRelease_v2"`
	CtxSetCurrent     func(context handle) result                `cu:"cuCtxSetCurrent"`
	SetDevice         func(ordinal int32) result                 `hip:"hipSetDevice"`

	ModuleLoadDataEx func(module *handle, image unsafe.Pointer, count uint32, options *int32,
		values *uintptr) result `cu:"cuModuleLoadDataEx" hip:"hipModuleLoadDataEx"`
	ModuleGetFunction func(function *handle, module handle,
		name string) result `cu:"cuModuleGetFunction" hip:"hipModuleGetFunction"`
	ModuleUnload func(module handle) result `cu:"cuModuleUnload" hip:"hipModuleUnload"`

	LaunchKernel func(function handle, groupsX, groupsY, groupsZ, sizeX, sizeY, sizeZ, shared uint32, stream handle,
		params, extra *unsafe.Pointer) result `cu:"cuLaunchKernel" hip:"hipModuleLaunchKernel"`

	MemAlloc func(address *uint64,
		size uintptr) result `cu:"cuMemAlloc_v2" hip:"hipMalloc"`
	MemFree      func(address uint64) result `cu:"cuMemFree_v2" hip:"hipFree"`
	MemHostAlloc func(host *unsafe.Pointer, size uintptr,
		flags uint32) result `cu:"cuMemHostAlloc" hip:"hipHostMalloc"`
	MemFreeHost     func(host unsafe.Pointer) result `cu:"cuMemFreeHost" hip:"hipHostFree"`
	MemcpyHtoDAsync func(address uint64, host unsafe.Pointer, size uintptr,
		stream handle) result `cu:"cuMemcpyHtoDAsync_v2" hip:"hipMemcpyHtoDAsync"`
	MemcpyDtoHAsync func(host unsafe.Pointer, address uint64, size uintptr,
		stream handle) result `cu:"cuMemcpyDtoHAsync_v2" hip:"hipMemcpyDtoHAsync"`

	StreamCreate func(stream *handle,
		flags uint32) result `cu:"cuStreamCreate" hip:"hipStreamCreateWithFlags"`
	StreamWaitEvent func(stream, event handle, flags uint32) result `cu:"cuStreamWaitEvent" hip:"hipStreamWaitEvent"`

	StreamSynchronize func(stream handle) result               `cu:"cuStreamSynchronize" hip:"hipStreamSynchronize"`
	StreamDestroy     func(stream handle) result               `cu:"cuStreamDestroy_v2" hip:"hipStreamDestroy"`
	EventCreate       func(event *handle, flags uint32) result `cu:"cuEventCreate" hip:"hipEventCreateWithFlags"`
	EventRecord       func(event, stream handle) result        `cu:"cuEventRecord" hip:"hipEventRecord"`
	EventDestroy      func(event handle) result                `cu:"cuEventDestroy_v2" hip:"hipEventDestroy"`
}

// Constants that have the same value in both interfaces.
const (
	streamNonBlocking  = 1
	eventDisableTiming = 2
)
