package warp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
)

const (
	subGroupsPragma = "#ifdef cl_khr_subgroups\n#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n#endif\n"
	warpSyncMacro   = "#define HIP_ENABLE_WARP_SYNC_BUILTINS\n"
	cudaLane        = `static __device__ unsigned lane_id()
{
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}
`
)

// cKernel is a kernel that is being written in OpenCL C, CUDA C or HIP.
type cKernel struct {
	kernel
	d     dialect.Dialect
	lines []string
}

func (c *cKernel) line(depth int, format string, args ...any) {
	c.lines = append(c.lines, strings.Repeat("    ", depth)+fmt.Sprintf(format, args...))
}

func (k kernel) writeC(suite *gen.Draft, d dialect.Dialect) {
	c := &cKernel{kernel: k, d: d}
	c.place()
	params := c.load()
	c.branch()
	preamble := gen.Prelude(d, func(t num.Type) bool {
		return t == k.x.Type || d == dialect.OpenCL && slices.Contains(k.types, value{t, 1})
	})
	switch {
	case d == dialect.OpenCL:
		preamble += subGroupsPragma
	case d == dialect.CUDA:
		preamble += cudaLane
	case slices.Contains(k.requires(d), ext.HIP62):
		preamble = warpSyncMacro + preamble
	}
	suite.Write(d, k.file(d), preamble, fmt.Sprintf("%s %s(%s)\n{\n%s\n}\n", gen.CKernel(d), k.entry(), strings.Join(params, ", "), strings.Join(c.lines, "\n")))
}

// place finds where the device has put the work-item, and stores that.
func (c *cKernel) place() {
	if c.d == dialect.OpenCL {
		c.line(1, "uint n = get_local_size(0) * get_local_size(1) * get_local_size(2), g = get_group_id(0);")
		c.line(1, "uint item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0), i = g * n + item;")
	} else {
		c.line(1, "unsigned n = blockDim.x, g = blockIdx.x, item = threadIdx.x, i = g * n + item;")
	}
	switch {
	case c.wholeGroup:
		c.line(1, "%s sub = 0, lane = item, size = n, most = n;", gen.CType(c.d, num.UInt))
	case c.d == dialect.OpenCL:
		c.line(1, "uint sub = get_sub_group_id(), lane = get_sub_group_local_id(), size = get_sub_group_size(), most = get_max_sub_group_size();")
	default:
		lane := map[dialect.Dialect]string{dialect.CUDA: "lane_id()", dialect.HIP: "__lane_id()"}[c.d]
		c.line(1, "unsigned most = warpSize, sub = item / most, lane = %s, size = min(most, n - sub * most);", lane)
	}
	c.line(1, "place[4 * i] = sub, place[4 * i + 1] = lane, place[4 * i + 2] = size, place[4 * i + 3] = most;")
}

// load loads the operands, and returns the parameters.
func (c *cKernel) load() (params []string) {
	global, unsigned := "", gen.CType(c.d, num.UInt)
	if c.d == dialect.OpenCL {
		global = "__global "
	}
	param := func(qualifier string, t num.Type, name string) {
		params = append(params, global+qualifier+gen.CType(c.d, t)+" *"+name)
	}
	param("", c.out().Type, "out")
	param("", num.UInt, "place")
	if c.x.words > 0 {
		param("const ", c.x.Type, "xs")
	}
	if c.x.words > 1 {
		c.line(1, "%v x = vload%d(i, xs);", c.x, c.x.words)
	} else if c.x.words == 1 {
		c.line(1, "%s x = xs[i];", gen.CType(c.d, c.x.Type))
	}
	names, sources := c.arguments()
	for n, name := range names {
		param("const ", num.UInt, name+"s")
		element := name + "s[g]"
		if sources[n] == perItem {
			element = name + "s[i]"
		} else if name == "width" {
			element = "min(" + element + ", most)"
		}
		c.line(1, "%s %s = %s;", unsigned, name, element)
	}
	if c.masks > 0 {
		param("const ", c.maskType(), "masks")
	}
	if strings.Contains(c.forms[c.d].text, "&agreed") {
		c.line(1, "int agreed = 2;")
	}
	return params
}

// branch has each set of lanes make its call.
func (c *cKernel) branch() {
	typ, every, present := "unsigned", "0xffffffffu", "(0xffffffffu >> (32 - size))"
	if c.d == dialect.HIP {
		typ, every, present = "unsigned long long", "(~0ull >> (64 - warpSize))", "(~0ull >> (64 - size))"
	}
	member := func(mask string) string { return mask + " >> lane & 1" }
	for n, name := range []string{"first", "second"}[:c.masks] {
		if c.d == dialect.OpenCL {
			c.line(1, "uint %s = masks[%d * g + %d];", name, c.masks, n)
			member = func(mask string) string { return mask + " >> lane % 32 & 1" }
		} else {
			c.line(1, "%s %s = masks[%d * g + %d] & %s;", typ, name, c.masks, n, present)
		}
	}
	switch {
	case c.masks == 0 && c.size() == full.size():
		c.call(1, every)
	case c.masks == 0:
		c.call(1, present)
	case c.exits:
		c.line(1, "if (!(%s)) return;", member("first"))
		c.call(1, every)
	case c.oneCall:
		c.line(1, "%s own = %s ? first : second;", typ, member("first"))
		c.line(1, "if (%s) {", member("own"))
		c.call(2, "own")
		c.line(1, "}")
	default:
		c.line(1, "if (%s) {", member("first"))
		if c.call(2, "first"); c.masks == 2 {
			c.line(1, "} else if (%s) {", member("second"))
			c.call(2, "second")
		}
		c.line(1, "}")
	}
}

// call makes the call, or that one of several whose literal is the operand.
func (c *cKernel) call(depth int, mask string) {
	store := func(b, width string) string {
		text := strings.NewReplacer("$mask", mask, "$b", b, "$width", width).Replace(c.forms[c.d].text)
		if words := c.out().words; words > 1 {
			return fmt.Sprintf("vstore%d(%s, i, out);", words, text)
		}
		return "out[i] = " + text + ";"
	}
	switch {
	case c.b == literal:
		c.line(depth, "switch (b) {")
		for _, b := range c.literals {
			c.line(depth, "case %#x: %s break;", b, store(fmt.Sprintf("%#x", b), "width"))
		}
		c.line(depth, "}")
	case c.width == literal:
		c.line(depth, "switch (width) {")
		for _, width := range widths {
			c.line(depth, "case %d: %s break;", width, store("b", fmt.Sprint(width)))
		}
		c.line(depth, "}")
	default:
		c.line(depth, "%s", store("b", "width"))
	}
}
