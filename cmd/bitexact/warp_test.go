package main

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

func TestASubGroupFaultIsFoundAndReproduced(test *testing.T) {
	t := parallel(test)
	testenv.Intel(t)
	testenv.Tool(t, "cc")
	scratch(t)
	bitexact(t, 0, "repro warp/sub_group_non_uniform_reduce_logical_xor/divergent --target opencl --out bug", "FAIL")
	finish(t, t.Command("make", "-C", "bug", "CFLAGS=-Wall -Wextra -Werror"), 0)
	kernel := read(t, "bug/kernel.cl")
	for status, c := range []struct{ old, new, text string }{
		{"xor(x)", "xor(x != 0)", "PASSED"}, {"", "", "WRONG"}, {"= sub;", "= sub + 1;", "other sub-groups"},
	} {
		write(t, "bug/kernel.cl", strings.ReplaceAll(kernel, c.old, c.new))
		program := t.Command("./repro")
		program.Dir = t.Path("bug")
		finish(t, program, status, c.text)
	}
}

func TestClangPassesTheWarpsReductionsAndVotes(test *testing.T) {
	t := parallel(test)
	testenv.Clang(t)
	bitexact(t, 0,
		"run warp --target clang+sim --arch sm_80 --filter /(reduce_m.._sync_uint|ballot_sync|ptx_shfl_up)/masked",
		"PASSED 4 of 4 tests")
}
