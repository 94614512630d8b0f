package main

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

func TestAnOptionThatMissesTheDeviceLoosensNothing(test *testing.T) {
	t := parallel(test)
	testenv.Clang(t)
	scratch(t, "hostflag.cu", read(t, "testdata/hostflag.cu"),
		"cuda.h", "#define __global__ __attribute__((global))\n#include <__clang_cuda_builtin_vars.h>\n")
	const clang = "clang-19 -x cuda --cuda-device-only -nogpuinc -nogpulib --offload-arch=sm_75 -include cuda.h -O2 -S "
	for options, want := range map[string]result.Status{
		"-Xarch_host -ffast-math":              result.Fail,
		"-Ofast -O2 '-DFLAGS=-O2 -ffast-math'": result.Fail,
		"-Xarch_device -ffast-math":            result.Skip,
	} {
		out := t.TempDir()
		cmd := command(t, "run", "hostflag.cu", "--target=custom+sim", "--source=cuda", "--out="+out,
			"--compiler="+clang+options+" {in} -o {out}")
		printed, _ := cmd.CombinedOutput()
		if r := results(t, out)["hostflag/add_rte_float/scalar"]; r.Status != want {
			t.Errorf("with %s it is %+v, want %s:\n%s", options, r, want, printed)
		}
	}
}

func TestClangsOptionsLoosenNothingInLLVMIR(test *testing.T) {
	t := parallel(test)
	testenv.Clang(t)
	subtracts := strings.ReplaceAll(read(t, "testdata/add.ll"), "fadd", "fsub")
	scratch(t, "mine/right.ll", strings.ReplaceAll(read(t, "testdata/add.ll"), "LABEL", "right"),
		"mine/wrong.ll", strings.ReplaceAll(subtracts, "LABEL", "wrong"),
		"mine/k.cl", kernel(t, dialect.OpenCL, "add_rte_float", "opencl"))
	bitexact(t, 1, "run mine --target clang+sim --build-options -ffast-math --out out",
		"For LLVM IR, the build options change no rule")
	got := results(t, "out")
	statuses := map[string]result.Status{"right": result.Pass, "wrong": result.Fail, "opencl": result.Skip}
	for label, want := range statuses {
		if r := got["mine/add_rte_float/"+label]; r.Status != want {
			t.Errorf("%s is %+v, want %s", label, r, want)
		}
	}
}
