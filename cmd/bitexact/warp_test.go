package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

func TestASubGroupFaultIsFoundAndReproduced(t *testing.T) {
	testenv.Intel(t)
	testenv.Tool(t, "cc")
	scratch(t)
	reproduce := func(dir string, status int, texts ...string) {
		program := exec.Command("./repro")
		program.Dir = dir
		finish(t, program, status, texts...)
	}
	for dir, id := range map[string]string{"wrong": "sub_group_non_uniform_reduce_logical_xor/divergent", "right": "sub_group_scan_exclusive_add_float/ragged"} {
		bitexact(t, 0, "repro warp/"+id+" --target opencl --out "+dir)
		finish(t, exec.Command("make", "-C", dir, "CFLAGS=-Wall -Wextra -Werror"), 0)
	}
	reproduce("wrong", 1, "in sub-group ", "WRONG")
	reproduce("right", 0, "lane 1 of", "PASSED")
	write(t, "right/kernel.cl", strings.Replace(read(t, "right/kernel.cl"), "= sub,", "= sub + 1,", 1))
	reproduce("right", 2, "other sub-groups")
}

func TestClangPassesTheWarpsReductionsAndVotes(t *testing.T) {
	testenv.Clang(t)
	bitexact(t, 0, "run warp --target clang+sim --arch sm_80 --filter /(reduce_m.._sync_uint|ballot_sync|ptx_shfl_up)/masked", "PASSED 4 of 4 tests")
}
