package faults

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/suite"
	"github.com/bitexact/bitexact/runner"
)

func TestLLVM19SelectsAnUnsignedFieldForASignedShift(t *testing.T) {
	testenv.Clang(t)
	results, err := runner.Run(t.Context(),
		runner.Options{Target: "clang+sim", Filter: `/shift_of_mask_u?int/to_top_16\.ir$`}, "combined")
	if err != nil || len(results) != 2 || results[1].Status != "pass" {
		t.Fatalf("%+v: %v", results, err)
	}
	for _, text := range []string{"FAIL", "computes: shr_int(and_int(a, 0xffff0000), 0x00000010)",
		"0xffffffff (-1)\n      got  0x0000ffff (65535)\n      want 0xffffffff (-1)"} {
		if !strings.Contains(results[0].Detail, text) {
			t.Errorf("no %q in:\n%s", text, results[0].Detail)
		}
	}
}

// Nothing here runs AMD's machine code, so this reads it: the built-in kernel must have the shape that shows the fault.
func TestLLVM19DropsTheMasksOfAWideMultiplyForAMDGPU(t *testing.T) {
	builtin, err := suite.Load("combined", nil)
	testenv.Must(t, err)
	file, err := builtin.File("opencl/pairs.uint.cl")
	testenv.Must(t, err)
	for entry, keeps := range map[string]bool{"multiply24_uint__wide_add": false, "multiply24_uint__widened": true} {
		clang := exec.CommandContext(t.Context(), testenv.Tool(t, "clang-19"), "-x", "cl", "--target=amdgcn-amd-amdhsa",
			"-mcpu=gfx900", "-nogpulib", "-O2", "-S", "-o", "-", "-")
		clang.Stdin = strings.NewReader("#define convert_ulong(x) (ulong)(x)\n" +
			"#define get_global_id(d) __builtin_amdgcn_workitem_id_x()\n" + string(file.Only(entry)))
		code, err := clang.Output()
		testenv.Must(t, err)
		if regexp.MustCompile(`_u24|0xffffff\b|v_bfe`).Match(code) != keeps ||
			!keeps && !strings.Contains(string(code), "v_mad_u64_u32") {
			t.Errorf("%s is compiled to:\n%.2000s", entry, code)
		}
	}
}
