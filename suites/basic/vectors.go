package basic

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/ptx"
)

// vectorAccess is a vload or a vstore. Each work-item has a slot of two vectors
// and one scalar, so that few slots are aligned, and works on the second vector.
type vectorAccess struct {
	stores bool
	space  string
	t      num.Type
	width  int
}

func addVectorAccesses(suite *gen.Draft, t num.Type) {
	for _, function := range []string{"vload", "vstore"} {
		for _, space := range []string{"global", "local", "private", "constant"} {
			if function == "vstore" && space == "constant" {
				continue
			}
			test, group := manifest.Test{Name: fmt.Sprintf("%s_%s_%s", function, space, t)}, "vectors_"+t.String()
			for _, shape := range gen.Widths()[1:] {
				v := vectorAccess{function == "vstore", space, t, shape.Width}
				k := suite.AddOpenCL(test, shape.Label, group, t, v.statedCase(), v.openCL)
				v.lower(suite.AddPTX(test, &k, group))
				test.Kernels = append(test.Kernels, k)
			}
			suite.Add(test)
		}
	}
}

func (v vectorAccess) slot() int    { return 2*v.width + 1 }
func (v vectorAccess) staged() bool { return v.space == "local" || v.space == "private" }

func (v vectorAccess) statedCase() *stated.Case {
	w := v.width
	in := input(v.t, workItems*v.slot())
	out := output(v.t, workItems*w, stated.Contents{{Of: stated.Contents{{From: "in", Start: w, Count: w}}, Step: v.slot()}})
	if v.space == "constant" {
		in.Kind = stated.Constant
	}
	if v.stores {
		in.Count, out.Count = out.Count, in.Count
		out.Want = stated.Contents{{Of: stated.Contents{{Is: stated.Kept, Count: w}, {From: "in", Count: w}, {Is: stated.Kept}}, Step: w}}
	}
	// The offset is an argument, so that no compiler can do without the memory.
	return launch(out, in, stated.Arg{Name: "offset", Kind: stated.Value, Type: num.UInt, Data: stated.All("1"), Count: 1})
}

func (v vectorAccess) openCL(entry string) string {
	var lines []string
	line := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	in, home := "__global const", fmt.Sprintf("in + %d * i", v.slot())
	if v.space == "constant" {
		in = "__constant"
	}
	if v.stores {
		home = fmt.Sprintf("out + %d * i", v.slot())
	}
	line("size_t i = get_global_id(0);")
	slot, each := home, fmt.Sprintf("for (int k = 0; k < %d; k++)", v.slot())
	if v.staged() {
		if slot = "slot"; v.space == "local" {
			line("__local %s tile[%d];", v.t, groupSize*v.slot())
			line("__local %s *slot = tile + %d * get_local_id(0);", v.t, v.slot())
		} else {
			line("%s slot[%d];", v.t, v.slot())
		}
		line("%s slot[k] = (%s)[k];", each, home)
	}
	var lanes []string
	for k := range v.width {
		lanes = append(lanes, fmt.Sprintf("in[%d * i + %d]", v.width, k))
	}
	if v.stores {
		if line("vstore%d((%s%[1]d)(%[3]s), offset, %s);", v.width, v.t, strings.Join(lanes, ", "), slot); v.staged() {
			line("%s (%s)[k] = slot[k];", each, home)
		}
	} else {
		line("%s%d v = vload%[2]d(offset, %s);", v.t, v.width, slot)
		for k := range v.width {
			line("out[%d * i + %d] = v.s%[2]x;", v.width, k)
		}
	}
	return gen.OpenCLKernel(entry, fmt.Sprintf("__global %s *out, %s %[1]s *in, uint offset", v.t, in), lines...)
}

func (v vectorAccess) lower(e gen.Entry) {
	i, size := e.ThreadIndex(), v.t.Size()
	packed, slotted := e.Pointer("out"), e.Pointer("in")
	if v.stores {
		packed, slotted = slotted, packed
	}
	vector, home := place{ptx.Global, e.Index(packed, i, v.width*size)}, place{ptx.Global, e.Index(slotted, i, v.slot()*size)}
	slot := home
	if v.staged() {
		slot.space = ptxSpaces[v.space]
		slot.base = e.Index(array(e, slot.space, v.t, groupSize*v.slot()), e.Op(ptx.Mov, ptx.U32)(ptx.TidX), v.slot()*size)
		move(e, v.t, v.slot(), slot, home)
	}
	second := place{slot.space, e.Index(slot.base, e.Scalar(ptx.U32, "offset"), v.width*size)}
	if !v.stores {
		move(e, v.t, v.width, vector, second)
	} else if move(e, v.t, v.width, second, vector); v.staged() {
		move(e, v.t, v.slot(), home, slot)
	}
	e.Do(ptx.Ret)()
}
