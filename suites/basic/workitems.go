package basic

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// queries lists what each work-item asks about each of three dimensions, used or not.
var queries = []string{"global_id", "global_size", "local_id", "local_size", "group_id", "num_groups"}

func addWorkItems(suite *gen.Draft) {
	functions, rank := manifest.Test{Name: "work_item_functions"}, onlyOpenCL("get_work_dim", "a PTX launch always has three dimensions")
	for dimensions := 1; dimensions <= 3; dimensions++ {
		label, global, local := fmt.Sprint(dimensions, "d"), []int{6, 1, 1}, []int{2, 1, 1}
		copy(global, []int{6, 6, 4}[:dimensions])
		copy(local, []int{2, 3, 4}[:dimensions])
		var want []uint64
		for item := range global[0] * global[1] * global[2] {
			for d := range 3 {
				id := item % global[d]
				for _, answer := range []int{id, global[d], id % local[d], local[d], id / local[d], global[d] / local[d]} {
					want = append(want, uint64(answer))
				}
				item /= global[d]
			}
		}
		c := facts(stated.Bits(num.UInt, want...))
		c.Global, c.Local = global[:dimensions], local[:dimensions]
		k := suite.AddOpenCL(functions, label, "work_items", num.UInt, c, func(entry string) string {
			lines := []string{fmt.Sprintf("out += %d * (get_global_id(0) + %d * (get_global_id(1) + %d * get_global_id(2)));", 3*len(queries), global[0], global[1])}
			for i := range 3 * len(queries) {
				lines = append(lines, fmt.Sprintf("out[%d] = get_%s(%d);", i, queries[i%len(queries)], i/len(queries)))
			}
			return gen.OpenCLKernel(entry, "__global uint *out", lines...)
		})
		lowerWorkItems(suite.AddPTX(functions, &k, "work_items"))
		functions.Kernels = append(functions.Kernels, k)

		c = facts(stated.Bits(num.UInt, uint64(dimensions), 0))
		c.Global = []int{1, 1, 1}[:dimensions]
		rank.Kernels = append(rank.Kernels, suite.AddOpenCL(rank, label, "work_items", num.UInt, c, writing(nil, "get_work_dim()", "get_global_offset(0)")))
	}
	suite.Add(functions)
	suite.Add(rank)
}

func lowerWorkItems(e gen.Entry) {
	var answers []ptx.Reg
	for _, axis := range []string{".x", ".y", ".z"} {
		read := func(name string) ptx.Reg { return e.Op(ptx.Mov, ptx.U32)(ptx.Reg(name + axis)) }
		thread, threads, block, blocks := read("%tid"), read("%ntid"), read("%ctaid"), read("%nctaid")
		id, size := e.Op(ptx.Mad, ptx.Lo, ptx.U32)(block, threads, thread), e.Op(ptx.Mul, ptx.Lo, ptx.U32)(blocks, threads)
		answers = append(answers, id, size, thread, threads, block, blocks)
	}
	var item ptx.Operand = ptx.Int(0)
	for d := 2; d >= 0; d-- {
		item = e.Op(ptx.Mad, ptx.Lo, ptx.U32)(item, answers[d*len(queries)+1], answers[d*len(queries)])
	}
	out := e.Index(e.Pointer("out"), item, 4*len(answers))
	for i, answer := range answers {
		e.Do(ptx.St, ptx.Global, ptx.U32)(ptx.At(out, int64(4*i)), answer)
	}
	e.Do(ptx.Ret)()
}
