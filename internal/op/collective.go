package op

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// Collective is a function that the lanes of a warp, a sub-group or a work-group compute together.
type Collective struct {
	LaneFunc
	// Function is the op's name without its type, and Kind is what it shares with its kin, such as "shuffles".
	Function, Kind string
	// X is each lane's value or predicate, and Out is its result.
	X, Out Layout
	// B is a source lane or a distance, C is shfl's operand c, and Width is the size of a segment or a cluster.
	B, C, Width Source
	// Literals lists the values of a literal B that are worth a kernel.
	Literals []uint64
	Callers  Callers
	// WorkGroup means that the lanes are the whole work-group.
	WorkGroup bool
}

// Source says how far an operand may vary.
type Source int

// The sources.
const (
	Absent Source = iota
	PerLane
	Uniform  // the same in every lane
	Constant // a literal
)

// Callers says which lanes make a call together.
type Callers int

// The kinds of callers.
const (
	AllLanes    Callers = iota
	ActiveLanes         // those in the same branch
	MaskedLanes         // those that an operand names
)

// LaneFunc is the reference of a collective function, on any types that it takes.
type LaneFunc struct {
	// Check is its name in a manifest, and Doc defines it.
	Check, Doc string
	Takes      Layouts
	// Draw chooses one work-group's x, if the function has one.
	Draw func(inputs.WorkGroup)
	Ref  func(*LaneCall) Answer
	// Unique, if set, tells whether Ref's answer is the only one for the floats that it comes from.
	// That holds of all that Draw chooses.
	Unique func(t num.Type, x []float64) bool
}

// Layouts is those that a function's x and its result may have, in words and as a test.
type Layouts struct {
	Text  string
	Holds func(x, out Layout) bool
}

// MaxLanes is the most lanes that make a call together.
const MaxLanes = 1024

// LaneCall is one lane's call, and which element of its result is asked for.
type LaneCall struct {
	Lane, Word int
	// Items holds the work-item of each lane, and Most is the size of the largest sub-group.
	Items []int
	Most  int
	// Active lists the lanes that make the call together, in order.
	Active []int
	// B and C are 32 bits, unsigned.
	B, C, Width int
	In, Out     Layout
	// Xs holds each work-item's x.
	Xs []uint64
}

// SetWidth lowers a width that is given to the greatest size. It reports whether that is a power of two, as it must be.
func (c *LaneCall) SetWidth(width uint64) bool {
	c.Width = min(int(width), c.Most)
	return bits.OnesCount(uint(c.Width)) == 1
}

// WordOf returns an element of a lane's x.
func (c *LaneCall) WordOf(lane, word int) uint64 { return c.Xs[c.Items[lane]*c.In.Words+word] }

// X returns a lane's scalar.
func (c *LaneCall) X(lane int) uint64 { return c.WordOf(lane, 0) }

// Between returns the active lanes from one up to, but not including, another.
func (c *LaneCall) Between(from, to int) []int {
	first, _ := slices.BinarySearch(c.Active, from)
	end, _ := slices.BinarySearch(c.Active, to)
	return c.Active[first:end]
}

// First is the first lane of the segment, or the cluster, that the caller is in.
func (c *LaneCall) First() int { return c.Lane - c.Lane%c.Width }

// Read returns a lane's x, which is undefined unless that lane is active.
func (c *LaneCall) Read(lane int) Answer {
	from := c.Between(lane, lane+1)
	if len(from) == 0 {
		return Undefined
	}
	return Answer{Bits: c.WordOf(lane, c.Word%c.In.Words), From: from}
}

// ReadIf returns a lane's x if the condition holds, and otherwise the caller's own.
func (c *LaneCall) ReadIf(inRange bool, lane int) Answer {
	if !inRange {
		lane = c.Lane
	}
	return c.Read(lane)
}

// MaskOf returns the word that is asked for of a mask with a bit for each lane.
func (c *LaneCall) MaskOf(lanes []int, set func(lane int) bool) Answer {
	a, size := Answer{From: lanes}, c.Out.Bits()
	if c.Most > size*c.Out.Words {
		return Undefined
	}
	for _, lane := range lanes {
		if lane/size == c.Word && set(lane) {
			a.Bits |= 1 << (lane % size)
		}
	}
	return a
}

// FirstLanes returns the numbers from 0 to n-1.
func FirstLanes(n int) []int {
	lanes := make([]int, n)
	for i := range lanes {
		lanes[i] = i
	}
	return lanes
}

// Params lists x, b, c, the width and the mask of the lanes that call.
func (f *Collective) Params() []Param {
	params := []Param{{Name: "x", Layout: f.X}, {Name: "b"}, {Name: "c"}, {Name: "width"}, {Name: "mask"}}
	for i, source := range []Source{f.B, f.C, f.Width} {
		if source != Absent {
			params[1+i].Layout = Scalar(num.UInt)
		}
	}
	return params
}

// Returns is the layout of one lane's result.
func (f *Collective) Returns() Layout { return f.Out }

// usualWarp is the least size of a warp in Eval.
const usualWarp = 32

// Eval returns each lane's result. A list has a value for each lane, or one for them all. The lanes that are listed
// all make the call, and are the first of a warp of 32, or of the next power of two that holds them.
func (f *Collective) Eval(lists []Args) (answers []Answer, err error) {
	operands, lanes, err := f.spread(lists)
	if err != nil {
		return nil, err
	}
	c := LaneCall{Items: FirstLanes(lanes), Active: FirstLanes(lanes), In: f.X, Out: f.Out, Xs: operands[0]}
	c.Most = max(usualWarp, 1<<bits.Len(uint(lanes-1)))
	for c.Lane = range lanes {
		c.B, c.C, c.Width = int(operands[1][c.Lane]), int(operands[2][c.Lane]), c.Most
		defined := f.Width == Absent || c.SetWidth(operands[3][c.Lane])
		for c.Word = range f.Out.Words {
			answer := Undefined
			if defined {
				answer = f.onlyAnswer(&c)
			}
			answers = append(answers, answer)
		}
	}
	return answers, nil
}

// spread gives each parameter a value in every lane, and counts the lanes.
func (f *Collective) spread(lists []Args) (operands []Args, lanes int, err error) {
	params := f.Params()
	for _, p := range params {
		list := Args{0}
		if p.Words != 0 {
			list, lists = lists[0], lists[1:]
			lanes = max(lanes, len(list)/p.Words)
		}
		operands = append(operands, list)
	}
	switch {
	case lanes <= 1:
		lanes = usualWarp
	case lanes > MaxLanes:
		return nil, 0, fmt.Errorf("there may be %d lanes at most", MaxLanes)
	}
	for i, p := range params {
		words := max(p.Words, 1)
		if len(operands[i]) == words {
			operands[i] = slices.Repeat(operands[i], lanes)
		} else if len(operands[i]) != words*lanes {
			return nil, 0, fmt.Errorf("%s needs one %s, or one for each of the %d lanes", p.Name, p.Layout, lanes)
		}
		uniform := i > 0 && i < 4 && []Source{f.B, f.C, f.Width}[i-1] >= Uniform
		if uniform && slices.Min(operands[i]) != slices.Max(operands[i]) {
			return nil, 0, fmt.Errorf("%s must be the same in every lane", p.Name)
		}
	}
	return operands, lanes, nil
}

func (f *Collective) onlyAnswer(c *LaneCall) Answer {
	answer := f.Ref(c)
	if f.Unique == nil || !c.In.IsFloat() {
		return answer
	}
	var x []float64
	for _, lane := range answer.From {
		x = append(x, c.In.Float64(c.X(lane)))
	}
	if !f.Unique(c.In.Type, x) {
		return Undefined
	}
	return answer
}
