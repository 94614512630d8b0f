package clang

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/bitexact/bitexact/internal/target/native"
)

// LibraryOptions returns none: Clang writes every function that OpenCL C exports.
func (*NVPTX) LibraryOptions() []string { return nil }

// LibraryOptions returns none, as NVPTX's does.
func (*SPIRV) LibraryOptions() []string { return nil }

// FindForROCm is Find, but prefers ROCm's own Clang, which is sure to read its bitcode.
func FindForROCm() (Clang, error) {
	return Find(filepath.Join(cmp.Or(os.Getenv(native.ROCm.Variable), native.ROCm.Usual), "llvm", "bin"))
}

// PrintAMD returns the text of hiprtc's bitcode.
func (c Clang) PrintAMD(ctx context.Context, bitcode []byte) (string, error) {
	text, err := c.Run(ctx, bitcode, "--target=amdgcn-amd-amdhsa", "-nogpulib", "-x", "ir",
		"-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "-")
	return string(text), err
}
