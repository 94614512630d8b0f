package gpu

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

// symbol returns the name that a field of api has in one of the two interfaces.
func symbol(field reflect.StructField, key string) string {
	return strings.TrimSuffix(field.Tag.Get(key), ",optional")
}

func TestBindingMatchesCUDAHeader(t *testing.T) {
	checkBinding(t, "cu", "CUresult", "#include <cuda.h>\n", map[string]int{
		"CU_STREAM_NON_BLOCKING":                          streamNonBlocking,
		"CU_EVENT_DISABLE_TIMING":                         eventDisableTiming,
		"CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK":       maxThreadsPerBlock,
		"CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK": maxSharedMemoryPerBlock,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR":    computeCapabilityMajor,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR":    computeCapabilityMinor,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_MODE":                computeMode,
		"CU_DEVICE_ATTRIBUTE_WARP_SIZE":                   warpSize,
		"CU_COMPUTEMODE_DEFAULT":                          modeDefault,
		"CU_COMPUTEMODE_PROHIBITED":                       modeProhibited,
		"CUDA_ERROR_OUT_OF_MEMORY":                        int(errorOutOfMemory),
		"CUDA_ERROR_STUB_LIBRARY":                         int(errorStubLibrary),
		"CUDA_ERROR_DEVICE_UNAVAILABLE":                   int(errorDeviceUnavailable),
		"CUDA_ERROR_NO_BINARY_FOR_GPU":                    int(errorNoBinaryForGPU),
		"CUDA_ERROR_ECC_UNCORRECTABLE":                    int(errorECCUncorrectable),
		"CUDA_ERROR_JIT_COMPILER_NOT_FOUND":               int(errorJITCompilerNotFound),
		"CUDA_ERROR_UNSUPPORTED_PTX_VERSION":              int(errorUnsupportedPTXVersion),
		"CUDA_ERROR_JIT_COMPILATION_DISABLED":             int(errorJITDisabled),
		"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES":              int(errorLaunchOutOfResources),
		"CUDA_ERROR_SYSTEM_NOT_READY":                     int(errorSystemNotReady),
		"CUDA_ERROR_SYSTEM_DRIVER_MISMATCH":               int(errorDriverMismatch),
		"CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE":       int(errorCompatNotSupported),
		"CU_JIT_ERROR_LOG_BUFFER":                         jitErrorLogBuffer,
		"CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES":              jitErrorLogBufferSize,
	})
}

func TestBindingMatchesHIPHeader(t *testing.T) {
	checkBinding(t, "hip", "hipError_t", "#include <hip/hip_runtime_api.h>\n",
		map[string]int{
			"hipStreamNonBlocking": streamNonBlocking, "hipEventDisableTiming": eventDisableTiming,
			"hipErrorOutOfMemory":          int(errorOutOfMemory),
			"hipDeviceAttributeWarpSize":   hipWarpSize,
			"hipErrorNoBinaryForGpu":       int(errorNoBinaryForGPU),
			"hipErrorECCNotCorrectable":    int(errorECCUncorrectable),
			"hipErrorLaunchOutOfResources": int(errorLaunchOutOfResources),
		},
		"-D__HIP_PLATFORM_AMD__", "-isystem", testenv.Prefix(t, "hip-headers")+"/usr/include")
}

// checkBinding has the C compiler compare each function's symbol, parameters and
// result, and each constant, with the vendor's header.
func checkBinding(t *testing.T, key, resultType, include string, constants map[string]int, options ...string) {
	header := testenv.CompileC(t, []byte(include), append(options, "-E", "-P")...)
	var asserts strings.Builder
	asserts.WriteString(include + "#define TEXT(x) #x\n#define EXPANDED(x) TEXT(x)\n")
	assert := func(what, condition string, args ...any) {
		fmt.Fprintf(&asserts, "_Static_assert(%s, %q);\n", fmt.Sprintf(condition, args...), what)
	}
	for field := range reflect.TypeFor[api]().Fields() {
		name := symbol(field, key)
		if name == "" || name == "hipDrvGetErrorName" { // newer than Debian's HIP 5.2
			continue
		}
		assert(name+" is the current version", `__builtin_strcmp(EXPANDED(%s), "%s") == 0`,
			strings.TrimSuffix(name, "_v2"), name)
		prototype := regexp.MustCompile(`\b` + resultType + `\s+` + name + `\s*\(([^)]*)\)`).FindSubmatch(header)
		if prototype == nil {
			t.Errorf("the header has no %s that returns a %s", name, resultType)
			continue
		}
		params := strings.Split(string(prototype[1]), ",")
		if len(params) != field.Type.NumIn() || field.Type.Out(0) != reflect.TypeFor[result]() {
			t.Errorf("%s takes %q, but is bound as %v", name, params, field.Type)
			continue
		}
		for i, param := range params {
			cType := regexp.MustCompile(`\w+\s*$`).ReplaceAllString(param, "")
			assert(fmt.Sprintf("parameter %d of %s", i+1, name), "%s", sameShape("(*("+cType+"*)0)", field.Type.In(i)))
		}
	}
	constants["sizeof("+resultType+")"] = int(reflect.TypeFor[result]().Size())
	for name, value := range constants {
		assert(name, "%s == %d", name, value)
	}
	testenv.CompileC(t, []byte(asserts.String()), append(options, "-fsyntax-only")...)
}

// sameShape returns a C condition: that an expression is passed as a Go type is.
func sameShape(expression string, goType reflect.Type) string {
	isPointer := fmt.Sprintf("__builtin_classify_type(%s) == 5", expression)
	isInteger := fmt.Sprintf("(__builtin_classify_type(%[1]s) == 1 || __builtin_classify_type(%[1]s) == 3)", expression)
	sameSize := fmt.Sprintf(" && sizeof(%s) == %d", expression, goType.Size())
	switch {
	case goType.Kind() == reflect.String:
		return fmt.Sprintf("_Generic(%s, const char *: 1, default: 0)", expression)
	case goType.Kind() == reflect.Pointer:
		return isPointer + " && " + sameShape("(*"+expression+")", goType.Elem())
	case goType.Kind() == reflect.UnsafePointer, goType == reflect.TypeFor[handle]():
		return isPointer
	// A size, a device's address, or a number in a pointer's place.
	case goType.Kind() == reflect.Uintptr, goType.Kind() == reflect.Uint64:
		return "(" + isPointer + " || " + isInteger + ")" + sameSize
	}
	return isInteger + sameSize
}

// TestStickyErrors finds in cuda.h the errors that end a process's use of CUDA.
func TestStickyErrors(t *testing.T) {
	header := testenv.CompileC(t, []byte("#include <cuda.h>\n"), "-E", "-P", "-C")
	var documented []result
	for _, entry := range regexp.MustCompile(`(?s)/\*\*(.*?)\*/\s*(?:CUDA_ERROR_\w+\s*=\s*(\d+))?`).
		FindAllSubmatch(header, -1) {
		var code result
		if _, err := fmt.Sscan(string(entry[2]), &code); err == nil &&
			strings.Contains(string(entry[1]), "relaunched") {
			documented = append(documented, code)
		}
	}
	if len(documented) == 0 ||
		slices.ContainsFunc(documented, func(code result) bool { return !slices.Contains(sticky, code) }) {
		t.Errorf("sticky errors are %v, and cuda.h has %v", sticky, documented)
	}
}
