package warp

// This file makes built-ins of a function's forms, and of the questions about a sub-group.

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/ptx"
)

const cudaLane = `static __device__ unsigned lane_id()
{
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}
`

func reading(special ptx.Operand) op.Form {
	return op.Form{Lower: func(b *ptx.Builder, _ ...ptx.Operand) ptx.Reg { return b.Op(ptx.Mov, ptx.U32)(special) }}
}

var laneID = gen.Builtin{Result: unsigned, Preludes: map[dialect.Dialect]string{dialect.CUDA: cudaLane},
	Forms: gen.Forms{
		dialect.OpenCL: op.Call("get_sub_group_local_id", 0),
		dialect.CUDA:   op.Call("lane_id", 0),
		dialect.HIP:    op.Call("__lane_id", 0),
		dialect.PTX:    reading(ptx.Reg("%laneid")),
		dialect.LLVM:   op.Spelled("call i32 @llvm.nvvm.read.ptx.sreg.laneid()"),
	}}

var warpSize = gen.Builtin{Result: unsigned, Forms: gen.Forms{
	dialect.OpenCL: op.Call("get_max_sub_group_size", 0),
	dialect.CUDA:   op.Spelled("warpSize"),
	dialect.HIP:    op.Spelled("warpSize"),
	dialect.PTX:    reading(ptx.Symbol("WARP_SZ")),
	dialect.LLVM:   op.Spelled("call i32 @llvm.nvvm.read.ptx.sreg.warpsize()"),
}}

// builtin returns the kernel's function in a dialect. It takes x, b, c, the width and the mask.
func (k kernel) builtin(d dialect.Dialect) gen.Builtin {
	form := k.form(d)
	preludes := map[dialect.Dialect]string{dialect.OpenCL: gen.Enable("cl_khr_subgroups")}
	if form.Since == ext.HIP62 {
		preludes[d] = "#define HIP_ENABLE_WARP_SYNC_BUILTINS\n"
	}
	result := gen.Type{Scalar: k.Out.Type, Lanes: k.Out.Words, Packed: !k.inOpenCL() && k.Out.Words > 1}
	return gen.Builtin{Result: result, Forms: gen.Forms{d: form}, Preludes: preludes}
}
