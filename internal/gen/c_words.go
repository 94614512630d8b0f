package gen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// words is all that the C printer knows of a dialect, beside its facts.
type words struct {
	// kernel and function stand before the return type of each.
	kernel, function  string
	restrict, barrier string
	// pointee qualifies a parameter, or what a pointer points to, and storage a variable in memory.
	pointee, storage map[Space]string
	// queries spells each question, given the number and the letter of its dimension. Others are derived.
	queries map[Question]string
	vector  func(t num.Type, lanes int) string
	// prelude returns the lines that start a file, given the types that it uses.
	prelude func(uses map[num.Type]bool) string
}

var openCLSpaces = map[Space]string{
	Private: "__private ", Local: "__local ", Global: "__global ", Constant: "__constant ",
	ConstantTable: "__constant ",
}

var openCLWords = words{
	kernel: "__kernel ", restrict: "restrict ", barrier: "barrier(CLK_LOCAL_MEM_FENCE)",
	pointee: openCLSpaces, storage: openCLSpaces,
	queries: map[Question]string{
		GlobalID: "get_global_id(%[1]d)", GlobalSize: "get_global_size(%[1]d)",
		LocalID: "get_local_id(%[1]d)", LocalSize: "get_local_size(%[1]d)",
		GroupID: "get_group_id(%[1]d)", NumGroups: "get_num_groups(%[1]d)",
	},
	vector: func(t num.Type, lanes int) string { return t.String() + Width(lanes) },
	prelude: func(uses map[num.Type]bool) (lines string) {
		if uses[num.Double] {
			lines += Enable("cl_khr_fp64")
		}
		if uses[num.Half] {
			lines += Enable("cl_khr_fp16")
		}
		return lines
	},
}

// Enable returns the lines that turn on an extension of OpenCL C, where the device has it.
func Enable(name string) string {
	return fmt.Sprintf("#ifdef %s\n#pragma OPENCL EXTENSION %[1]s : enable\n#endif\n", name)
}

const hipIncludes = "#ifndef __HIPCC_RTC__\n#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>\n#endif\n"

// cudaWords returns the words of CUDA C, or those of HIP, which differs in its types and its headers.
func cudaWords(d dialect.Dialect, includes string) words {
	return words{
		kernel: `extern "C" __global__ `, function: "__device__ ",
		restrict: "__restrict__ ", barrier: "__syncthreads()",
		storage: map[Space]string{Local: "__shared__ ", Global: "__device__ ", ConstantTable: "__constant__ "},
		queries: map[Question]string{
			LocalID: "threadIdx.%[2]s", LocalSize: "blockDim.%[2]s", GroupID: "blockIdx.%[2]s",
			NumGroups: "gridDim.%[2]s",
		},
		vector: func(t num.Type, lanes int) string {
			return strings.Replace(t.String(), "long", "longlong", 1) + Width(lanes)
		},
		prelude: func(uses map[num.Type]bool) string {
			lines := map[string]bool{}
			for t := range uses {
				if header := d.Type(t).Header; header != "" {
					lines["#include <"+header+">\n"] = true
				}
			}
			return includes + strings.Join(slices.Sorted(maps.Keys(lines)), "")
		},
	}
}
