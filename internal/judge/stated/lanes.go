package stated

// This file judges functions that the lanes of a warp, a sub-group or a work-group compute together.
// The kernel tells where the device put each work-item, so nothing here assumes a mapping, or a size that the
// target does not state.

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
)

// The words of the argument place, for each work-item.
const (
	placeGroup = iota // the sub-group's number in its work-group
	placeLane
	placeSize
	placeMost // the size of the launch's largest sub-group
	placeWords
)

// maxLanes is the most work-items in a work-group whose lanes are judged.
const maxLanes = 1024

func init() {
	for _, f := range collectives() {
		Register("lanes_"+f.name, Check{Fits: f.fits, Prepare: f.prepare, Judge: f.judge})
	}
}

func (f collective) fits(c *Case) error {
	items, size := product(c.Global), product(c.Local)
	out, _ := c.Arg("out")
	place, _ := c.Arg("place")
	switch {
	case c.Local == nil || size > maxLanes:
		return fmt.Errorf("needs local, with at most %d work-items", maxLanes)
	case !allChecked(out) || out.Data != nil || out.Len()%items != 0:
		return fmt.Errorf("needs out, without data, and with the same number of %q elements for each work-item", Checked)
	case !allChecked(place) || place.Data != nil || place.Type != num.UInt || place.Len() != placeWords*items:
		return fmt.Errorf("needs place, without data, and with %d %q uints for each work-item", placeWords, Checked)
	}
	for _, name := range []string{"b", "c", "width"} {
		a, given := c.Arg(name)
		if (given || slices.Contains(f.needs, name)) && (a.Data == nil || a.Type.IsFloat() || a.Type.Bits() != 32 || a.Len() != items && a.Len() != items/size) {
			return fmt.Errorf("needs %s, with data: a 32-bit integer for each work-item, or for each work-group", name)
		}
	}
	if masks, given := c.Arg("masks"); given && (!allRandom(masks) || masks.Type.IsFloat() || masks.Len() != items/size && masks.Len() != 2*items/size) {
		return fmt.Errorf("needs masks to be one or two %q integers for each work-group", Random)
	}
	x, _ := c.Arg("x")
	if f.draw != nil && (!allRandom(x) || x.Len()%items != 0) {
		return fmt.Errorf("needs x, with the same number of %q elements for each work-item", Random)
	}
	return f.shape(layout{x.Type, x.Len() / items}, layout{out.Type, out.Len() / items})
}

func allRandom(a Arg) bool {
	return a.Data != nil && !a.Data.has(func(r Run) bool { return r.Is != Random })
}

// layout is the elements that each work-item has of an argument.
type layout struct {
	num.Type
	words int
}

// A shape refuses the layouts of x and out that a function cannot have.
type shape func(x, out layout) error

func shapeOf(needs string, holds func(x, out layout) bool) shape {
	return func(x, out layout) error {
		if !holds(x, out) {
			return errors.New("needs " + needs)
		}
		return nil
	}
}

// subGroup is the work-items that one place names, in the order of their lanes.
type subGroup struct {
	workGroup, number, most int
	items                   []int
}

// subGroups reads the places, and marks those wrong that contradict each other.
func (j *laneJudge) subGroups() (all []subGroup, sound bool) {
	place, size := j.Arg("place"), product(j.Local)
	word := func(item, which int) uint64 { return place.After[placeWords*item+which] }
	// warp is the size that the sub-groups must have, if it is known. A whole work-group is one of any size.
	warp := j.Device.WarpSize
	if warp != 0 && word(0, placeSize) == uint64(size) && word(0, placeMost) == uint64(size) {
		warp = size
	}
	for first := 0; first < product(j.Global); first += size {
		members := make([][]int, size)
		for item := first; item < first+size; item++ {
			if number := word(item, placeGroup); number < uint64(size) {
				members[number] = append(members[number], item)
			} else {
				j.wrong(place, placeWords*item+placeGroup, answer{}, "", "or another sub-group's number", nil)
			}
		}
		short := 0
		for number, items := range members {
			if len(items) > 0 && len(items) < warp {
				short++
			}
			g := subGroup{first / size, number, int(word(0, placeMost)), slices.Repeat([]int{-1}, len(items))}
			for _, item := range items {
				blame := func(which, want int, note string) {
					j.wrong(place, placeWords*item+which, answer{bits: uint64(want)}, "", note, nil)
				}
				switch lane := word(item, placeLane); {
				case word(item, placeSize) != uint64(len(items)):
					blame(placeSize, len(items), fmt.Sprintf("the number of work-items that say they are in sub-group %d", number))
				case word(item, placeMost) != word(0, placeMost) || g.most < len(items):
					blame(placeMost, max(g.most, len(items)), "the greatest size is the same everywhere, and no less than any size")
				case warp != 0 && g.most != warp:
					blame(placeMost, warp, "the size of the device's warps")
				case len(items) < warp && short > 1:
					blame(placeSize, warp, "only one warp of a work-group can be short")
				case lane >= uint64(len(items)) || g.items[lane] >= 0:
					blame(placeLane, slices.Index(g.items, -1), "or another lane that no work-item has")
				default:
					g.items[lane] = item
				}
			}
			all = append(all, g)
		}
	}
	return all, len(j.wrongs) == 0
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
	answer
}

// laneJudge is the judging of one trial.
type laneJudge struct {
	*Trial
	collective
	rights, wrongs []laneAnswer // the first few
}

func (f collective) judge(t *Trial) {
	j := &laneJudge{Trial: t, collective: f}
	t.excerpt = &excerpt{}
	if groups, sound := j.subGroups(); sound {
		for _, g := range groups {
			j.judgeGroup(g)
		}
		places := t.Arg("place")
		for i := range places.verdicts {
			places.verdicts[i] = uncounted
		}
		array, hash := make([]byte, places.size()), fnv.New64a()
		places.Type.StoreAll(array, places.After)
		hash.Write(array)
		t.excerpt.places, t.excerpt.hash = places.Name, hash.Sum64()
	} else {
		for _, e := range []*Elements{t.Arg("out"), t.Arg("place")} {
			for i, v := range e.verdicts {
				if v != wrong {
					e.omit(i, result.Undecided)
				}
			}
		}
	}
	if t.excerpt.answers = j.wrongs; j.wrongs == nil {
		t.excerpt.answers = j.rights
	}
}

// calls divides a sub-group's lanes: those in neither mask, and those that make each call.
func (j *laneJudge) calls(g subGroup) (idle []int, calls [2][]int) {
	own := []uint64{^uint64(0)}
	bits := 64
	if masks := j.Arg("masks"); masks != nil {
		n := len(masks.Before) / (product(j.Global) / product(j.Local))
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
	out, items := j.Arg("out"), product(j.Global)
	c := laneCall{subGroup: g, out: layout{out.Type, len(out.After) / items}}
	if x := j.Arg("x"); x != nil {
		c.in, c.xs = layout{x.Type, len(x.Before) / items}, x.Before
	}
	idle, calls := j.calls(g)
	for _, c.lane = range idle {
		for i := g.items[c.lane] * c.out.words; i < (g.items[c.lane]+1)*c.out.words; i++ {
			if out.verdicts[i] = uncounted; !out.unwritten(i) {
				j.wrong(out, i, answer{bits: out.Before[i]}, c.String(), "must not be written: the lane makes no call", nil)
			}
		}
	}
	operands := [...]*Elements{j.Arg("b"), j.Arg("c"), j.Arg("width")}
	for _, c.active = range calls {
		for _, c.lane = range c.active {
			item := g.items[c.lane]
			values := [...]uint64{0, 0, uint64(g.most)}
			for n, e := range operands {
				if e != nil {
					values[n] = e.Before[item*len(e.Before)/items]
				}
			}
			c.b, c.c, c.width = int(values[0]), int(values[1]), min(int(values[2]), g.most)
			if operands[2] != nil && (c.width == 0 || c.width&(c.width-1) != 0) {
				continue
			}
			for c.word = range c.out.words {
				j.judgeCall(&c, out, item*c.out.words+c.word)
			}
		}
	}
}

func (j *laneJudge) judgeCall(c *laneCall, out *Elements, i int) {
	a := j.reference(c)
	switch {
	case a.undefined, out.Type.IsFloat() && out.Type.IsInf(a.bits) && j.Device.Float.Of(out.Type).NoInfNaN:
	case (out.After[i]^a.bits)&^a.open != 0:
		if !out.shows(i, a.bits) {
			out.Wrong(i, a.bits, "")
		} else {
			j.wrong(out, i, a, c.String(), c.explain(a), j.operands(c))
		}
	case out.unwritten(i): // poison that happens to be right is no evidence
		out.omit(i, result.Undecided)
	default:
		if out.Right(i); len(j.rights) < judge.MaxExamples {
			j.rights = append(j.rights, laneAnswer{out, i, a})
		}
	}
}

// operands lists those that the case has of a lane's x, b, c and width.
func (j *laneJudge) operands(c *laneCall) (values []result.Value) {
	for word := range c.in.words {
		values = append(values, result.NewValue(c.in.Type, c.wordOf(c.lane, word)))
	}
	for n, name := range []string{"b", "c", "width"} {
		if e := j.Arg(name); e != nil {
			values = append(values, result.NewValue(e.Type, uint64([]int{c.b, c.c, c.width}[n])))
		}
	}
	return values
}

func (j *laneJudge) wrong(e *Elements, i int, a answer, lane, note string, operands []result.Value) {
	e.Wrong(i, a.bits, note, operands...)
	if m, kept := e.wrong[i]; kept {
		if lane != "" {
			m.Where += ", " + lane
		}
		e.wrong[i] = m
		j.wrongs = append(j.wrongs, laneAnswer{e, i, a})
	}
}
