package stated

// This file judges functions that the lanes of a warp, a sub-group or a work-group compute together.
// The kernel tells where the device put each work-item, so nothing here assumes a mapping, or a size that the
// target does not state.

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// collective judges a function on lanes, with the types of the case's arguments.
type collective struct{ *op.Collective }

func (f collective) fits(c *Case) error {
	items, size := target.Items(c.Global), target.Items(c.Local)
	out, _ := c.Arg("out")
	place, _ := c.Arg("place")
	switch {
	case c.Local == nil || size > op.MaxLanes:
		return fmt.Errorf("needs local, with at most %d work-items", op.MaxLanes)
	case !allChecked(out) || out.Data != nil || out.Len()%items != 0:
		return fmt.Errorf("needs out, without data, and with as many %q elements for each work-item", Checked)
	case !allChecked(place) || place.Data != nil || place.Type != num.UInt || place.Len() != placeWords*items:
		return fmt.Errorf("needs place, without data, and with %d %q uints for each work-item", placeWords, Checked)
	}
	groups := items / size
	needed := map[string]bool{"b": f.B != op.Absent, "c": f.C != op.Absent}
	for _, name := range laneOperands {
		a, given := c.Arg(name)
		fits := a.Data != nil && !a.Type.IsFloat() && a.Type.Bits() == 32 && (a.Len() == items || a.Len() == groups)
		if (given || needed[name]) && !fits {
			return fmt.Errorf("needs %s, with data: a 32-bit integer for each work-item, or for each work-group", name)
		}
	}
	masks, given := c.Arg("masks")
	if given && (!allRandom(masks) || masks.Type.IsFloat() || masks.Len() != groups && masks.Len() != 2*groups) {
		return fmt.Errorf("needs masks to be one or two %q integers for each work-group", Random)
	}
	x, _ := c.Arg("x")
	if f.Draw != nil && (!allRandom(x) || x.Len()%items != 0) {
		return fmt.Errorf("needs x, with the same number of %q elements for each work-item", Random)
	}
	if !f.Takes.Holds(x.layout(items), out.layout(items)) {
		return errors.New("needs " + f.Takes.Text)
	}
	return nil
}

// laneOperands names the integers that a call may take after x.
var laneOperands = [...]string{"b", "c", "width"}

// layout is what each of some work-items has of the argument.
func (a Arg) layout(items int) op.Layout { return op.Layout{Type: a.Type, Words: a.Len() / items} }

func allRandom(a Arg) bool {
	return a.Data != nil && !a.Data.has(func(r Run) bool { return r.Is != Random })
}

func (f collective) prepare(t *Trial) {
	groups := target.Items(t.Global) / target.Items(t.Local)
	type group = inputs.WorkGroup
	for _, a := range []struct {
		name string
		draw func(group)
	}{{"x", f.Draw}, {"b", group.Sources}, {"c", group.Bounds}, {"width", group.Widths}, {"masks", group.Masks}} {
		e := t.Arg(a.name)
		if e == nil || a.draw == nil || !allRandom(e.Arg) {
			continue
		}
		n, finite := len(e.Before)/groups, t.Device.Float.Of(e.Type).NoInfNaN
		for g := range groups {
			a.draw(group{Rand: t.Rand, Type: e.Type, X: e.Before[g*n:][:n], Number: g + t.Round*groups, Finite: finite})
		}
	}
}

// excerpt is what a reproducer checks of a trial: the first wrong elements, or else the first that were checked.
type excerpt struct {
	places  string
	hash    uint64
	answers []laneAnswer
}

// laneAnswer is what an element of an argument must hold.
type laneAnswer struct {
	arg   *Elements
	index int
	op.Answer
}

// laneJudge is the judging of one trial.
type laneJudge struct {
	*Trial
	collective
	out, place     *Elements
	rights, wrongs []laneAnswer // the first few
}

func (f collective) judge(t *Trial) {
	j := &laneJudge{Trial: t, collective: f, out: t.Arg("out"), place: t.Arg("place")}
	t.excerpt = &excerpt{}
	if groups, sound := j.subGroups(); sound {
		for _, g := range groups {
			j.judgeGroup(g)
		}
		for i := range j.place.verdicts {
			j.place.verdicts[i] = uncounted
		}
		array, hash := make([]byte, j.place.size()), fnv.New64a()
		j.place.Type.StoreAll(array, j.place.After)
		hash.Write(array)
		t.excerpt.places, t.excerpt.hash = j.place.Name, hash.Sum64()
	} else {
		for _, e := range []*Elements{j.out, j.place} {
			for i, v := range e.verdicts {
				if v != wrong {
					e.omit(i, result.Undecided)
				}
			}
		}
	}
	t.excerpt.answers = j.wrongs
	if j.wrongs == nil {
		t.excerpt.answers = j.rights
	}
}

// calls divides a sub-group's lanes: those in neither mask, and those that make each call.
func (j *laneJudge) calls(g subGroup) (idle []int, calls [2][]int) {
	own := []uint64{^uint64(0)}
	bits := 64
	if masks := j.Arg("masks"); masks != nil {
		n := len(masks.Before) / (target.Items(j.Global) / target.Items(j.Local))
		own, bits = masks.Before[n*g.workGroup:][:n], masks.Type.Bits()
	}
	for lane := range g.items {
		if side := slices.IndexFunc(own, func(mask uint64) bool { return mask>>(lane%bits)&1 != 0 }); side >= 0 {
			calls[side] = append(calls[side], lane)
		} else {
			idle = append(idle, lane)
		}
	}
	return idle, calls
}

func (j *laneJudge) judgeGroup(g subGroup) {
	out, items := j.out, target.Items(j.Global)
	c := op.LaneCall{Items: g.items, Most: g.most, Out: out.layout(items)}
	if x := j.Arg("x"); x != nil {
		c.In, c.Xs = x.layout(items), x.Before
	}
	idle, calls := j.calls(g)
	for _, lane := range idle {
		for i := g.items[lane] * c.Out.Words; i < (g.items[lane]+1)*c.Out.Words; i++ {
			out.verdicts[i] = uncounted
			if !out.unwritten(i) {
				const note = "must not be written: the lane makes no call"
				j.wrong(out, i, op.Answer{Bits: out.Before[i]}, g.describe(lane), note, nil)
			}
		}
	}
	b, operandC, width := j.Arg("b"), j.Arg("c"), j.Arg("width")
	for _, c.Active = range calls {
		for _, c.Lane = range c.Active {
			item := g.items[c.Lane]
			c.B, c.C, c.Width = int(b.ofItem(item, items)), int(operandC.ofItem(item, items)), g.most
			if width != nil && !c.SetWidth(width.ofItem(item, items)) {
				continue
			}
			for c.Word = range c.Out.Words {
				j.judgeWord(g, &c, item*c.Out.Words+c.Word)
			}
		}
	}
}

// ofItem returns a work-item's own element or else its work-group's, and 0 for an argument that the case lacks.
func (e *Elements) ofItem(item, items int) uint64 {
	if e == nil {
		return 0
	}
	return e.Before[item*len(e.Before)/items]
}

func (j *laneJudge) judgeWord(g subGroup, c *op.LaneCall, i int) {
	a, out := j.Ref(c), j.out
	switch {
	case a.Undefined, out.Type.IsFloat() && out.Type.IsInf(a.Bits) && j.Device.Float.Of(out.Type).NoInfNaN:
	case (out.After[i]^a.Bits)&^a.Open != 0:
		if !out.shows(i, a.Bits) {
			out.Wrong(i, a.Bits, "")
		} else {
			j.wrong(out, i, a, g.describe(c.Lane), explain(c, a), j.operands(c))
		}
	case out.unwritten(i): // poison that happens to be right is no evidence
		out.omit(i, result.Undecided)
	default:
		out.Right(i)
		if len(j.rights) < judge.MaxExamples {
			j.rights = append(j.rights, laneAnswer{out, i, a})
		}
	}
}

// operands lists those that the case has of a lane's x, b, c and width.
func (j *laneJudge) operands(c *op.LaneCall) (values []result.Value) {
	for word := range c.In.Words {
		values = append(values, result.NewValue(c.In.Type, c.WordOf(c.Lane, word)))
	}
	for n, name := range laneOperands {
		if e := j.Arg(name); e != nil {
			values = append(values, result.NewValue(e.Type, uint64([]int{c.B, c.C, c.Width}[n])))
		}
	}
	return values
}

// lanesShown is the most lanes whose operands a failure lists.
const lanesShown = 16

// explain lists the operands that an answer comes from.
func explain(c *op.LaneCall, a op.Answer) string {
	var parts []string
	if a.Open != 0 {
		parts = append(parts, "the bits "+c.Out.Hex(a.Open)+" are open")
	}
	if c.Xs != nil && len(a.From) > 0 {
		var lanes []string
		for _, lane := range a.From[:min(len(a.From), lanesShown)] {
			lanes = append(lanes, fmt.Sprintf("%s in lane %d", c.In.Hex(c.WordOf(lane, c.Word%c.In.Words)), lane))
		}
		if more := len(a.From) - lanesShown; more > 0 {
			lanes = append(lanes, fmt.Sprintf("and %d more", more))
		}
		parts = append(parts, "x is "+strings.Join(lanes, ", "))
	}
	if len(c.Active) < len(c.Items) {
		parts = append(parts, fmt.Sprint("the active lanes are ", c.Active))
	}
	return strings.Join(parts, "; ")
}

func (j *laneJudge) wrong(e *Elements, i int, a op.Answer, lane, note string, operands []result.Value) {
	e.Wrong(i, a.Bits, note, operands...)
	if m, kept := e.wrong[i]; kept {
		if lane != "" {
			m.Where += ", " + lane
		}
		e.wrong[i] = m
		j.wrongs = append(j.wrongs, laneAnswer{e, i, a})
	}
}
