package compilers

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/entry"
	"github.com/bitexact/bitexact/internal/target/native"
)

// libdevicePrefix starts the name of each function of libdevice, NVIDIA's math library.
const libdevicePrefix = "__nv_"

// findLibraries returns the bitcode that OpenCL C is linked with: libclc, and then libdevice
// if it is installed and this libclc calls it, as release 22 does.
func findLibraries(c Clang) ([]string, error) {
	resolved, _ := filepath.EvalSymlinks(c.Path)
	conda := os.Getenv("CONDA_PREFIX")
	libclc := findFile(
		[]string{conda, filepath.Dir(filepath.Dir(resolved)), filepath.Dir(filepath.Dir(c.Path)), "/usr/local", "/usr"},
		[]string{"share/clc", "lib/clc", "lib64/clc"}, "nvptx64--nvidiacl.bc")
	if libclc == "" {
		const advice = "install one no newer than it, such as Debian's libclc-19 or libclc-15"
		return nil, fmt.Errorf("no libclc for %v; %s", c, advice)
	}
	bitcode, err := os.ReadFile(libclc)
	if err != nil {
		return nil, err
	}
	libdevice := findFile(
		[]string{os.Getenv(native.CUDA.Variable), conda, native.CUDA.Usual, "/usr/lib/cuda"},
		[]string{"nvvm/libdevice"}, "libdevice.10.bc")
	// Bitcode keeps the names of its symbols as plain text.
	if libdevice == "" || !bytes.Contains(bitcode, []byte(libdevicePrefix)) {
		return []string{libclc}, nil
	}
	return []string{libclc, libdevice}, nil
}

// findFile returns the first file of a name in one of some folders under one of some prefixes, or else "".
func findFile(prefixes, folders []string, name string) string {
	return cmp.Or(native.Existing(prefixes, folders, name)...)
}

// LibclcGap returns a skip if a compilation with libclc, which gave PTX or an error, has met
// a function that libclc does not have for NVPTX.
func LibclcGap(src target.Source, text []byte, err error) error {
	if src.Dialect != dialect.OpenCL {
		return nil
	}
	if refusal, ok := errors.AsType[*target.BuildError](err); ok && bytes.Contains(src.Text, []byte("native_")) {
		if lacked := unlowered.FindStringSubmatch(refusal.Log); lacked != nil {
			const why = "this libclc leaves a native_ function to llvm.%s, which LLVM cannot turn into PTX"
			return &target.Unsupported{Reason: fmt.Sprintf(why, lacked[1])}
		}
	}
	for _, f := range entry.Undefined(text) {
		// libclc has some built-in functions only as macros in headers of its own, and Clang's are in use.
		if f.Mangled {
			return &target.Unsupported{Reason: fmt.Sprintf("this libclc has no function %s to link", f.Name)}
		}
		if strings.HasPrefix(f.Name, libdevicePrefix) && !bytes.Contains(src.Text, []byte(f.Name)) {
			return &target.Unsupported{Reason: "this libclc calls NVIDIA's libdevice, which is not linked; " +
				"clang+ targets find it under CUDA_PATH"}
		}
	}
	return nil
}

// unlowered matches the back end's refusal of the generic intrinsics that libclc's native_ functions call.
var unlowered = regexp.MustCompile(`(?:Cannot select: .* = |no libcall available for )f(sin|cos|exp2?|log2?|log10)\b`)
