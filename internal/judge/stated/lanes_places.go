package stated

// This file finds the sub-groups from the places that a kernel has stored.

import (
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/target"
)

// The words of the argument place, for each work-item.
const (
	placeGroup = iota // the sub-group's number in its work-group
	placeLane
	placeSize
	placeMost // the size of the launch's largest sub-group
	placeWords
)

// subGroup is the work-items that one place names, in the order of their lanes.
type subGroup struct {
	workGroup, number, most int
	items                   []int
}

func (g subGroup) describe(lane int) string {
	return fmt.Sprintf("lane %d of %d in sub-group %d of work-group %d", lane, len(g.items), g.number, g.workGroup)
}

func (j *laneJudge) placeWord(item, which int) uint64 { return j.place.After[placeWords*item+which] }

func (j *laneJudge) misplaced(item, which, want int, note string) {
	j.wrong(j.place, placeWords*item+which, op.Answer{Bits: uint64(want)}, "", note, nil)
}

// subGroups reads the places, and marks those wrong that contradict each other.
func (j *laneJudge) subGroups() (all []subGroup, sound bool) {
	// warp is the size that the sub-groups must have, if it is known. A whole work-group is one of any size.
	size, warp, most := target.Items(j.Local), j.Device.WarpSize, int(j.placeWord(0, placeMost))
	if warp != 0 && j.placeWord(0, placeSize) == uint64(size) && most == size {
		warp = size
	}
	for first := 0; first < target.Items(j.Global); first += size {
		members := make([][]int, size)
		for item := first; item < first+size; item++ {
			if number := j.placeWord(item, placeGroup); number < uint64(size) {
				members[number] = append(members[number], item)
			} else {
				j.misplaced(item, placeGroup, 0, "or another sub-group's number")
			}
		}
		short := 0
		for number, items := range members {
			if len(items) > 0 && len(items) < warp {
				short++
			}
			g := subGroup{first / size, number, most, slices.Repeat([]int{-1}, len(items))}
			j.assignLanes(g, items, warp, short)
			all = append(all, g)
		}
	}
	return all, len(j.wrongs) == 0
}

// assignLanes puts each work-item in its lane. Short counts the work-group's sub-groups so far that fill no warp.
func (j *laneJudge) assignLanes(g subGroup, items []int, warp, short int) {
	size := len(items)
	for _, item := range items {
		lane := j.placeWord(item, placeLane)
		switch {
		case j.placeWord(item, placeSize) != uint64(size):
			note := fmt.Sprintf("the number of work-items that say they are in sub-group %d", g.number)
			j.misplaced(item, placeSize, size, note)
		case j.placeWord(item, placeMost) != uint64(g.most) || g.most < size:
			const note = "the greatest size is the same everywhere, and no less than any size"
			j.misplaced(item, placeMost, max(g.most, size), note)
		case warp != 0 && g.most != warp:
			j.misplaced(item, placeMost, warp, "the size of the device's warps")
		case size < warp && short > 1:
			j.misplaced(item, placeSize, warp, "only one warp of a work-group can be short")
		case lane >= uint64(size) || g.items[lane] >= 0:
			j.misplaced(item, placeLane, slices.Index(g.items, -1), "or another lane that no work-item has")
		default:
			g.items[lane] = item
		}
	}
}
