package basic

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// tileSize is how many vectors a work-group copies: no multiple of its size.
const tileSize = 2*groupSize + 3

// groupCopy takes vectors from global memory to a tile in local memory, and out
// again. One of the two ways is the function under test.
type groupCopy struct {
	outward bool
	stride  int // of the global side of that way
	t       num.Type
	width   int
}

func addCopies(suite *gen.Draft, t num.Type) {
	group := "copies_" + t.String()
	for _, way := range []struct {
		name string
		groupCopy
	}{
		{"async_copy_global_to_local", groupCopy{stride: 1}}, {"async_copy_local_to_global", groupCopy{outward: true, stride: 1}},
		{"async_strided_copy_global_to_local", groupCopy{stride: 3}}, {"async_strided_copy_local_to_global", groupCopy{outward: true, stride: 3}},
	} {
		test := manifest.Test{Name: way.name + "_" + t.String()}
		for _, shape := range gen.Widths() {
			way.t, way.width = t, shape.Lanes()
			k := suite.AddOpenCL(test, shape.Label, group, t, way.statedCase(), way.openCL)
			way.lower(suite.AddPTX(test, &k, group))
			test.Kernels = append(test.Kernels, k)
		}
		suite.Add(test)
	}

	test := manifest.Test{Name: "prefetch_" + t.String()}
	for _, shape := range gen.Widths() {
		width := shape.Lanes()
		k := suite.AddOpenCL(test, shape.Label, group, t, plainCopy(t, width), func(entry string) string {
			return gen.OpenCLKernel(entry, vectorParams(t, width), "size_t i = get_global_id(0);", "prefetch(in + i, 1);", "out[i] = in[i];")
		})
		e := suite.AddPTX(test, &k, group)
		i, size := e.ThreadIndex(), stored(width)*t.Size()
		out, in := e.Index(e.Pointer("out"), i, size), e.Index(e.Pointer("in"), i, size)
		e.Do(ptx.Prefetch, ptx.Global, ptx.Modifier("L1"))(ptx.At(in, 0))
		move(e, t, width, place{ptx.Global, out}, place{ptx.Global, in})
		e.Do(ptx.Ret)()
		test.Kernels = append(test.Kernels, k)
	}
	suite.Add(test)
}

func vectorParams(t num.Type, width int) string {
	return fmt.Sprintf("__global %s *out, __global const %[1]s *in", t.String()+gen.Width(width))
}

// copied expects one vector of the input, less its padding.
func copied(width int) stated.Contents {
	if width == 3 {
		return stated.Contents{{From: "in", Count: 3}, {Is: stated.Any}}
	}
	return stated.Contents{{From: "in", Count: width}}
}

// plainCopy is the case in which each work-item copies one vector.
func plainCopy(t num.Type, width int) *stated.Case {
	n := workItems * stored(width)
	return launch(output(t, n, stated.Contents{{Of: copied(width), Step: stored(width)}}), input(t, n))
}

// strides returns how far apart the vectors lie in the input and in the output.
func (c groupCopy) strides() (in, out int) {
	if c.outward {
		return 1, c.stride
	}
	return c.stride, 1
}

func (c groupCopy) statedCase() *stated.Case {
	in, out := c.strides()
	size, want := stored(c.width), copied(c.width)
	if out > 1 {
		want = append(want, stated.Run{Is: stated.Kept, Count: (out - 1) * size})
	}
	n := workItems / groupSize * tileSize * size
	return launch(output(c.t, n*out, stated.Contents{{Of: want, Step: in * size}}), input(c.t, n*in))
}

func (c groupCopy) openCL(entry string) string {
	in, out := c.strides()
	function, stride := "async_work_group_copy", ""
	if c.stride > 1 {
		function, stride = "async_work_group_strided_copy", fmt.Sprint(c.stride, ", ")
	}
	async := func(to, from string) string {
		return fmt.Sprintf("event_t done = %s(%s, %s, %d, %s0);\n    wait_group_events(1, &done);", function, to, from, tileSize, stride)
	}
	each := fmt.Sprintf("for (size_t k = get_local_id(0); k < %d; k += %d) ", tileSize, groupSize)
	lines := []string{
		fmt.Sprintf("__local %s%s tile[%d];", c.t, gen.Width(c.width), tileSize),
		fmt.Sprintf("in += %d * get_group_id(0);", tileSize*in), fmt.Sprintf("out += %d * get_group_id(0);", tileSize*out),
	}
	if c.outward {
		lines = append(lines, each+"tile[k] = in[k];", "barrier(CLK_LOCAL_MEM_FENCE);", async("out", "tile"))
	} else {
		lines = append(lines, async("tile", "in"), each+"out[k] = tile[k];")
	}
	return gen.OpenCLKernel(entry, vectorParams(c.t, c.width), lines...)
}

// lower has the block's threads share the copy. Each takes other vectors on the way out than on the way in.
func (c groupCopy) lower(e gen.Entry) {
	inStride, outStride := c.strides()
	size, block := stored(c.width)*c.t.Size(), e.Op(ptx.Mov, ptx.U32)(ptx.CtaidX)
	out, in := e.Index(e.Pointer("out"), block, tileSize*outStride*size), e.Index(e.Pointer("in"), block, tileSize*inStride*size)
	tile, thread := array(e, ptx.Shared, c.t, tileSize*stored(c.width)), e.Op(ptx.Mov, ptx.U32)(ptx.TidX)
	each := func(swap ptx.Int, body func(k ptx.Reg)) {
		k, again := e.Op(ptx.Xor, ptx.B32)(thread, swap), e.NewLabel()
		e.Mark(again)
		body(k)
		e.Do(ptx.Add, ptx.U32)(k, k, ptx.Int(groupSize))
		e.If(e.Op(ptx.Setp, ptx.LT, ptx.U32)(k, ptx.Int(tileSize))).Do(ptx.Bra)(again)
	}
	each(0, func(k ptx.Reg) {
		move(e, c.t, c.width, place{ptx.Shared, e.Index(tile, k, size)}, place{ptx.Global, e.Index(in, k, inStride*size)})
	})
	e.Barrier()
	each(5, func(k ptx.Reg) {
		move(e, c.t, c.width, place{ptx.Global, e.Index(out, k, outStride*size)}, place{ptx.Shared, e.Index(tile, k, size)})
	})
	e.Do(ptx.Ret)()
}
