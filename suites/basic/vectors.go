package basic

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// vectorAccess is a vload or a vstore. Each work-item has a slot of two vectors
// and one scalar, so that few slots are aligned, and works on the second vector.
type vectorAccess struct {
	stores bool
	space  gen.Space
	t      num.Type
	width  int
}

func addVectorAccesses(suite *gen.Draft, t num.Type) {
	for _, function := range []string{"vload", "vstore"} {
		for _, space := range []gen.Space{gen.Global, gen.Local, gen.Private, gen.Constant} {
			if function == "vstore" && space == gen.Constant {
				continue
			}
			test, group := manifest.Test{Name: fmt.Sprintf("%s_%s_%s", function, space, t)}, "vectors_"+t.String()
			for _, shape := range gen.Widths()[1:] {
				v := vectorAccess{function == "vstore", space, t, shape.Width}
				add(suite, &test, shape.Label, group, t, v.statedCase(), v.kernel())
			}
			suite.Add(test)
		}
	}
}

func (v vectorAccess) slot() int    { return 2*v.width + 1 }
func (v vectorAccess) staged() bool { return v.space == gen.Local || v.space == gen.Private }

func (v vectorAccess) statedCase() *stated.Case {
	w := v.width
	in := input(v.t, workItems*v.slot())
	second := stated.Contents{{From: "in", Start: w, Count: w}}
	out := output(v.t, workItems*w, stated.Contents{{Of: second, Step: v.slot()}})
	if v.space == gen.Constant {
		in.Kind = stated.Constant
	}
	if v.stores {
		in.Count, out.Count = out.Count, in.Count
		slot := stated.Contents{{Is: stated.Kept, Count: w}, {From: "in", Count: w}, {Is: stated.Kept}}
		out.Want = stated.Contents{{Of: slot, Step: w}}
	}
	// The offset is an argument, so that no compiler can do without the memory.
	return launch(out, in,
		stated.Arg{Name: "offset", Kind: stated.Value, Type: num.UInt, Data: stated.All("1"), Count: 1})
}

func (v vectorAccess) kernel() *gen.Func {
	f, t := &gen.Func{}, gen.Of(v.t)
	out, in := f.Output("out", t), f.Input("in", t)
	if v.space == gen.Constant {
		in.Type = t.PointerIn(gen.Constant)
	}
	offset, i := f.Param("offset", gen.Of(num.UInt)), f.Item()
	home := slice(in, v.slot(), i)
	if v.stores {
		home = slice(out, v.slot(), i)
	}
	slot := home
	switch v.space {
	case gen.Local:
		tile := f.Declare("tile", t.In(gen.Local), groupSize*v.slot())
		slot = f.Let("slot", t.PointerIn(gen.Local), slice(tile, v.slot(), gen.Ask(gen.LocalID)))
	case gen.Private:
		slot = f.Declare("slot", t.In(gen.Private), v.slot())
	}
	if v.staged() {
		f.Copy(slot, home, gen.Int(v.slot()))
	}
	second := gen.VectorAt(slot, offset, v.width)
	if !v.stores {
		vector := f.Let("v", second.As, second)
		for k := range v.width {
			f.Set(gen.Strided(out, v.width, i, k), gen.Lane{Of: vector, Number: k})
		}
		return f
	}
	var lanes gen.Vector
	for k := range v.width {
		lanes = append(lanes, gen.Strided(in, v.width, i, k))
	}
	f.Set(second, lanes)
	if v.staged() {
		f.Copy(home, slot, gen.Int(v.slot()))
	}
	return f
}
