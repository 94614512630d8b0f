package compilers

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/native"
	"github.com/bitexact/bitexact/internal/target/source"
)

type (
	program uintptr
	result  int32
)

// api is the part of nvrtc.h and hiprtc.h that this package calls.
type api struct {
	works map[string]bool // what of the toolkit is known to compile

	Version        func(major, minor *int32) result `nvrtc:"nvrtcVersion" hiprtc:"hiprtcVersion"`
	GetErrorString func(code result) string         `nvrtc:"nvrtcGetErrorString" hiprtc:"hiprtcGetErrorString"`
	CreateProgram  func(p *program, text, name string, headers int32,
		texts, names **byte) result `nvrtc:"nvrtcCreateProgram" hiprtc:"hiprtcCreateProgram"`
	CompileProgram func(p program, count int32,
		options **byte) result `nvrtc:"nvrtcCompileProgram" hiprtc:"hiprtcCompileProgram"`
	DestroyProgram func(p *program) result `nvrtc:"nvrtcDestroyProgram" hiprtc:"hiprtcDestroyProgram"`

	GetLogSize func(p program,
		size *uintptr) result `nvrtc:"nvrtcGetProgramLogSize" hiprtc:"hiprtcGetProgramLogSize"`
	GetLog         func(p program, log *byte) result     `nvrtc:"nvrtcGetProgramLog" hiprtc:"hiprtcGetProgramLog"`
	GetCodeSize    func(p program, size *uintptr) result `nvrtc:"nvrtcGetPTXSize" hiprtc:"hiprtcGetCodeSize"`
	GetCode        func(p program, code *byte) result    `nvrtc:"nvrtcGetPTX" hiprtc:"hiprtcGetCode"`
	GetBitcodeSize func(p program, size *uintptr) result `hiprtc:"hiprtcGetBitcodeSize"`
	GetBitcode     func(p program, code *byte) result    `hiprtc:"hiprtcGetBitcode"`

	GetNumSupportedArchs func(count *int32) result `nvrtc:"nvrtcGetNumSupportedArchs"`
	GetSupportedArchs    func(archs *int32) result `nvrtc:"nvrtcGetSupportedArchs"`
}

// output is one of the things that a compiled program holds.
type output struct {
	size func(p program, size *uintptr) result
	get  func(p program, data *byte) result
}

// fixedWidthTypes stands in for <stdint.h>, which neither compiler has.
const fixedWidthTypes = `#pragma once
typedef signed char int8_t; typedef unsigned char uint8_t;
typedef short int16_t; typedef unsigned short uint16_t;
typedef int int32_t; typedef unsigned uint32_t;
typedef long long int64_t; typedef unsigned long long uint64_t;
`

// headers returns the headers that files written for nvcc or hipcc include: the
// fixed-width types, and as empty files those that the compiler has built in.
func headers(builtIn ...string) map[string]string {
	all := map[string]string{
		"stdint.h": fixedWidthTypes,
		"cstdint": `#include <stdint.h>
namespace std { using ::int8_t; using ::uint8_t; using ::int16_t; using ::uint16_t;
using ::int32_t; using ::uint32_t; using ::int64_t; using ::uint64_t; }
`,
	}
	for _, name := range append(builtIn, "math.h") {
		all[name] = "\n"
	}
	return all
}

// extensions lists what CUDA C and HIP have as languages, and then what comes with the toolkit.
func extensions(ofToolkit ...target.Extension) []target.Extension {
	var all []target.Extension
	for _, name := range []ext.Name{ext.FP64, ext.FP16, ext.Int64, ext.Int64Atomics, ext.Int64ExtendedAtomics} {
		all = append(all, target.Extension{Name: name, Present: true})
	}
	return append(all, ofToolkit...)
}

// floatHeader matches the toolkits' headers of narrow floats, which not every release has.
var floatHeader = regexp.MustCompile(`\b(cuda|hip/hip)_(fp(16|8|6|4)|bf16)\.h`)

// compile returns one output of a source, or a *target.BuildError with the compiler's log.
func (a *api) compile(src target.Source, headers map[string]string, options []string, wanted output) ([]byte, error) {
	options = slices.Concat(options, src.Options)
	compiled, err := source.Compile(src, source.Toolkit, func(text []byte) ([]byte, error) {
		return a.compileText(src.Name, text, headers, options, wanted)
	})
	refusal, ok := errors.AsType[*target.BuildError](err)
	if !ok {
		return compiled, err
	}
	// The source is not to blame if the compiler refuses as well what the toolkit alone provides.
	what, text := "an empty file", ""
	if header := floatHeader.FindString(refusal.Log); header != "" && src.Headers[header] == nil {
		what, text = header, "#include <"+header+">\n"
	}
	if a.works[what] {
		return nil, err
	}
	if _, broken := a.compileText("set-up", []byte(text), headers, options, wanted); broken != nil {
		return nil, &target.Unimplemented{Reason: fmt.Sprintf("the toolkit cannot compile %s, which %v", what, broken)}
	}
	a.works[what] = true
	return nil, err
}

func (a *api) compileText(name string, text []byte, headers map[string]string, options []string,
	wanted output) ([]byte, error) {
	names := slices.Sorted(maps.Keys(headers))
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = headers[name]
	}
	// hiprtc writes the source to a file of this name.
	file := cmp.Or(path.Base(name), "kernels")
	var p program // hiprtc refuses a text of no bytes
	if code := a.CreateProgram(&p, string(text)+"\n", file, int32(len(names)), native.CStrings(texts),
		native.CStrings(names)); code != 0 {
		return nil, &target.Unimplemented{
			Reason: fmt.Sprintf("the compiler does not take %s: %s", name, a.GetErrorString(code)),
		}
	}
	defer a.DestroyProgram(&p)
	if code := a.CompileProgram(p, int32(len(options)), native.CStrings(options)); code != 0 {
		log, _ := a.read(p, output{a.GetLogSize, a.GetLog}) // without a log, the code must do
		return nil, &target.BuildError{Log: cmp.Or(native.Text(log), a.GetErrorString(code))}
	}
	return a.read(p, wanted)
}

func (a *api) read(p program, o output) ([]byte, error) {
	var size uintptr
	code := o.size(p, &size)
	data := make([]byte, size+1)
	if code == 0 {
		code = o.get(p, &data[0])
	}
	if code != 0 {
		return nil, fmt.Errorf("reading the compiler's output: %s", a.GetErrorString(code))
	}
	return data[:size], nil
}
