package atomics

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// words holds what OpenCL C and CUDA C spell differently.
type words struct {
	global, shared, barrier string
	item, member, group     string
}

var (
	openclWords = words{"__global ", "__local", "barrier(CLK_LOCAL_MEM_FENCE);", "get_global_id(0)", "get_local_id(0)", "get_group_id(0)"}
	cudaWords   = words{"", "__shared__", "__syncthreads();", "blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x", "blockIdx.x"}
)

const int64Pragmas = `#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
`

// writeC writes the kernel in OpenCL C, CUDA C or HIP. A local kernel copies its
// work-group's cells in, and out again.
func (a atomic) writeC(suite *gen.Draft, d dialect.Dialect) {
	w, spell, preamble := cudaWords, a.cudaCall, ""
	if d == dialect.OpenCL {
		w, spell = openclWords, a.openclCall
		if a.typ.Bits() == 64 {
			preamble = int64Pragmas
		}
	}
	typ := gen.CType(d, a.typ)
	params := []string{w.global + typ + " *cells", w.global + typ + " *old", w.global + "const int *at"}
	for _, name := range a.op.operands() {
		params = append(params, w.global+"const "+typ+" *"+name)
	}

	body := []string{"int i = " + w.item + ";"}
	line := func(format string, args ...any) { body = append(body, fmt.Sprintf(format, args...)) }
	memory, rebase := "cells", ""
	if a.space == local {
		memory, rebase = "own", " - first"
		line("int l = %s, first = %s * %d;", w.member, w.group, a.cells())
		line("%s %s own[%d];", w.shared, typ, a.cells())
		line("if (l < %d) own[l] = cells[first + l];", a.cells())
		line("%s", w.barrier)
	}
	for k, c := range a.calls() {
		number := fmt.Sprintf("%d + i", k*a.workItems())
		address := fmt.Sprintf("&%s[at[%s]%s]", memory, number, rebase)
		if k == 0 {
			address = memory
		}
		var operands []string
		for _, name := range a.op.operands() {
			operands = append(operands, name+"["+number+"]")
		}
		if c.discarded {
			line("%s;", spell(address, operands))
		} else {
			line("old[%s] = %s;", number, spell(address, operands))
		}
	}
	if a.space == local {
		line("%s", w.barrier)
		line("if (l < %d) cells[first + l] = own[l];", a.cells())
	}
	suite.Write(d, a.group(), preamble, fmt.Sprintf("%s %s(%s)\n{\n    %s\n}\n",
		gen.CKernel(d), a.entry(), strings.Join(params, ", "), strings.Join(body, "\n    ")))
}

func (a atomic) openclCall(address string, operands []string) string {
	prefix := "atomic_"
	if a.typ.Bits() == 64 {
		prefix = "atom_"
	}
	return callOf(prefix+string(a.op), address, operands)
}

var cudaNames = map[op]string{
	add: "Add", sub: "Sub", xchg: "Exch", minimum: "Min", maximum: "Max",
	inc: "Inc", dec: "Dec", cmpxchg: "CAS", and: "And", or: "Or", xor: "Xor",
}

// cudaCall keeps to the overloads that CUDA C documents. atomicInc and atomicDec
// take unsigned int and a limit. At 64 bits, only atomicMin and atomicMax take a
// signed type, and subtraction is addition.
func (a atomic) cudaCall(address string, operands []string) string {
	o, typ, wide := a.op, a.typ, a.typ.Bits() == 64
	if o == inc || o == dec || wide && o != minimum && o != maximum {
		typ = typ.Unsigned()
	}
	if typ != a.typ {
		cast := gen.CType(dialect.CUDA, typ)
		address = "(" + cast + " *)" + address
		for i := range operands {
			operands[i] = "(" + cast + ")" + operands[i]
		}
	}
	switch {
	case typ == num.ULong && o == sub:
		o, operands = add, []string{"-" + operands[0]}
	case typ == num.ULong && o == inc:
		o, operands = add, []string{"1ull"}
	case typ == num.ULong && o == dec:
		o, operands = add, []string{"~0ull"}
	case o == inc || o == dec:
		operands = []string{"0xffffffffu"}
	}
	return callOf("atomic"+cudaNames[o], address, operands)
}

func callOf(function, address string, operands []string) string {
	return function + "(" + strings.Join(append([]string{address}, operands...), ", ") + ")"
}
