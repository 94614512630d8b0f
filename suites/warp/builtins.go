package warp

// This file makes built-ins of a function's forms, and of the questions about a sub-group.

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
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

var laneID = gen.Builtin{Result: unsigned, Preludes: map[dialect.Dialect]string{dialect.CUDA: cudaLane}, Forms: gen.Forms{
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

// architectures holds the first version of PTX with each one's instructions.
var architectures = map[ext.Name]op.Needs{
	ext.SM70:   {SM: 70, Version: ptx.Version{Major: 6, Minor: 2}},
	ext.SM80:   {SM: 80, Version: ptx.Version{Major: 7}},
	ext.SM100a: {SM: 100, Specific: true, Version: ptx.Version{Major: 8, Minor: 6}},
}

// builtin returns the kernel's function in a dialect. It takes x, b, c, the width and the mask.
func (k kernel) builtin(d dialect.Dialect) gen.Builtin {
	own, x := k.forms[d], cmp.Or(k.x.Type, num.Int)
	suffix := map[bool]string{false: "i", true: "f"}[x.IsFloat()] + strconv.Itoa(x.Bits())
	form := op.Spelled(strings.NewReplacer(
		"$x", "$0", "$b", "$1", "$c", "$2", "$width", "$3", "$mask", "$4", "$T", dialect.LLVM.Type(x).Name, "$S", suffix,
	).Replace(own.text))
	form.Lower = func(b *ptx.Builder, o ...ptx.Operand) ptx.Reg {
		return own.lower(b, operands{x, o[0], o[1], o[2], o[3], o[4]})
	}
	form.Version = ptx.Version{Major: 6, Minor: 2} // which brought activemask
	preludes := map[dialect.Dialect]string{dialect.OpenCL: gen.Enable("cl_khr_subgroups")}
	for _, name := range k.requires(d) {
		if isArchitecture(name) {
			form.Needs = architectures[name]
		} else if name == ext.HIP62 {
			preludes[d] = "#define HIP_ENABLE_WARP_SYNC_BUILTINS\n"
		}
	}
	result := gen.Type{Scalar: k.out().Type, Lanes: k.out().words, Packed: !k.inOpenCL() && k.out().words > 1}
	return gen.Builtin{Result: result, Forms: gen.Forms{d: form}, Preludes: preludes}
}
