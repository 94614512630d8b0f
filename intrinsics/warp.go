package intrinsics

// This file holds the references of the functions on lanes that move values and that vote.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/ptx"
)

var (
	truthLayout, wordLayout = op.Scalar(num.Int), op.Scalar(num.UInt)
	// A mask has a bit for each lane of a warp, and a ballot one for each of OpenCL C's 128.
	maskLayout, ballotLayout = op.Scalar(num.ULong), op.Layout{Type: num.UInt, Words: 4}
	// shflLayout is the value of shfl.sync, and then its predicate.
	shflLayout = op.Layout{Type: num.UInt, Words: 2}
)

var (
	takesAnything = op.Layouts{Text: "x and out to be alike", Holds: func(x, out op.Layout) bool { return x == out }}
	takesScalar   = op.Layouts{Text: "one x and one out of the same type", Holds: func(x, out op.Layout) bool {
		return x == out && x.Words == 1
	}}
	takesInteger = op.Layouts{Text: "one x and one out of the same integer type", Holds: func(x, out op.Layout) bool {
		return x == out && x.Words == 1 && !x.IsFloat()
	}}
	takesComparable = op.Layouts{Text: "one x, and integers in out", Holds: func(x, out op.Layout) bool {
		return x.Words == 1 && !out.IsFloat()
	}}
	takesPredicate = op.Layouts{Text: "one integer in x, and integers in out", Holds: func(x, out op.Layout) bool {
		return x.Words == 1 && !x.IsFloat() && !out.IsFloat()
	}}
	takesNothing = op.Layouts{Text: "integers in out", Holds: func(_, out op.Layout) bool { return !out.IsFloat() }}
	takesBallot  = op.Layouts{Text: "four uints in x, and integers in out", Holds: func(x, out op.Layout) bool {
		return x == ballotLayout && !out.IsFloat()
	}}
	takesWord = op.Layouts{Text: "one uint in x, and two in out", Holds: func(x, out op.Layout) bool {
		return x == wordLayout && out == shflLayout
	}}
)

type laneRef = func(*op.LaneCall) op.Answer

func laneMove(name, doc string, ref laneRef) op.LaneFunc {
	return op.LaneFunc{
		Check: "lanes_" + name, Doc: doc, Takes: takesAnything, Draw: inputs.WorkGroup.Anything, Ref: ref,
	}
}

// relativeMove is a shuffle of CUDA C's by a distance. CUDA C promises that a lane beyond the segment keeps its own
// value, but its instruction reads five bits of b.
func relativeMove(name, doc string, source func(c *op.LaneCall) (inRange bool, lane int)) op.LaneFunc {
	return laneMove(name, doc, func(c *op.LaneCall) op.Answer {
		if c.B >= c.Most {
			return op.Undefined
		}
		return c.ReadIf(source(c))
	})
}

// CUDA C's shuffles.
var (
	laneShfl = laneMove("shfl", "The x of lane b, modulo the width, in the caller's segment of width lanes.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.First() + c.B%c.Width) })
	laneShflUp = relativeMove("shfl_up",
		"The x of the lane b below the caller, or its own if that is outside its segment of width lanes.",
		func(c *op.LaneCall) (bool, int) { return c.Lane-c.B >= c.First(), c.Lane - c.B })
	laneShflDown = relativeMove("shfl_down",
		"The x of the lane b above the caller, or its own if that is outside its segment of width lanes.",
		func(c *op.LaneCall) (bool, int) { return c.Lane+c.B < c.First()+c.Width, c.Lane + c.B })
	laneShflXor = relativeMove("shfl_xor",
		"The x of the caller's lane xor b, or its own if that is in a later segment of width lanes.",
		func(c *op.LaneCall) (bool, int) { return c.Lane^c.B < c.First()+c.Width, c.Lane ^ c.B })
)

// OpenCL C's. It defines no source out of range, so its kernels pass b modulo the size.
var (
	laneShuffle = laneMove("shuffle", "The x of lane b, modulo the group's size.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.B % len(c.Items)) })
	laneShuffleUp = laneMove("shuffle_up", "The x of the lane b below the caller, with b modulo the sub-group's size.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.Lane - c.B%len(c.Items)) })
	laneShuffleDown = laneMove("shuffle_down",
		"The x of the lane b above the caller, with b modulo the sub-group's size.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.Lane + c.B%len(c.Items)) })
	laneShuffleXor = laneMove("shuffle_xor", "The x of the caller's lane xor b, with b modulo the sub-group's size.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.Lane ^ c.B%len(c.Items)) })
	laneRotate = laneMove("rotate", "The x of the lane b above the caller, going round in its sub-group or cluster.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.First() + (c.Lane+c.B%(2*c.Most))%c.Width) })
	laneBroadcastFirst = laneMove("broadcast_first", "The x of the first lane that calls.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.Active[0]) })
)

// bareShfl is a mode of PTX's instruction, for any c.
func bareShfl(mode string, source func(lane, b, segments, bound int) (inRange bool, from int)) op.LaneFunc {
	doc := "The value of shfl.sync." + mode + ", and then whether its source was in range. " +
		"Bits 0 to 4 of c are a bound, and bits 8 to 12 a mask of segments."
	f := laneMove("ptx_shfl_"+mode, doc, func(c *op.LaneCall) op.Answer {
		segments := c.C >> 8 % 32
		inRange, from := source(c.Lane, c.B%32, segments, c.Lane&segments|c.C%32&^segments)
		a := c.ReadIf(inRange, from)
		if c.Word == 1 {
			a.Bits = truthBit(inRange)
		}
		return a
	})
	f.Takes = takesWord
	return f
}

var (
	bareShflUp   = bareShfl("up", func(lane, b, _, bound int) (bool, int) { return lane-b >= bound, lane - b })
	bareShflDown = bareShfl("down", func(lane, b, _, bound int) (bool, int) { return lane+b <= bound, lane + b })
	bareShflBfly = bareShfl("bfly", func(lane, b, _, bound int) (bool, int) { return lane^b <= bound, lane ^ b })
	bareShflIdx  = bareShfl("idx", func(lane, b, segments, bound int) (bool, int) {
		return lane&segments|b&^segments <= bound, lane&segments | b&^segments
	})
)

// AMD's keep within each 32 lanes, as RDNA does even in a wave of 64.
var (
	laneBpermute = laneMove("ds_bpermute", "The x of lane b, within each 32 lanes.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.Lane&^31 | c.B&31) })
	lanePermute = laneMove("ds_permute", "Each lane sends its x b lanes up, going round within each 32 lanes.",
		func(c *op.LaneCall) op.Answer { return c.Read(c.Lane&^31 | (c.Lane-c.B)&31) })
	laneSwizzle = laneMove("ds_swizzle",
		"The x of the lane that the pattern b gives: by three masks of five bits, or within each four lanes.", swizzle)
	laneDPP = laneMove("move_dpp",
		"The x of the lane that the control b gives: within each four lanes, or along a row of 16.", moveDPP)
)

func quadPermute(c *op.LaneCall) op.Answer { return c.Read(c.Lane&^3 | c.B>>(c.Lane%4*2)&3) }

func swizzle(c *op.LaneCall) op.Answer {
	switch {
	case c.B < 0x8000:
		return c.Read(c.Lane&^31 | ((c.Lane&c.B|c.B>>5)^c.B>>10)&31)
	case c.B <= 0x80ff:
		return quadPermute(c)
	}
	return op.Undefined
}

func moveDPP(c *op.LaneCall) op.Answer {
	row, at, n := c.Lane&^15, c.Lane%16, c.B%16
	switch {
	case c.B <= 0xff:
		return quadPermute(c)
	case c.B == 0x100+n && n > 0 && at+n < 16: // row_shl
		return c.Read(c.Lane + n)
	case c.B == 0x110+n && n > 0 && at >= n: // row_shr
		return c.Read(c.Lane - n)
	case c.B == 0x120+n && n > 0: // row_ror
		return c.Read(row + (at+16-n)%16)
	case c.B == 0x140: // row_mirror
		return c.Read(c.Lane ^ 15)
	case c.B == 0x141: // row_half_mirror
		return c.Read(c.Lane ^ 7)
	}
	return op.Undefined
}

func laneMbcnt(half string, first int) op.LaneFunc {
	doc := "b plus the number of bits in x, which is half of a mask of 64, that stand for lanes below the caller."
	f := laneMove("mbcnt_"+half, doc, func(c *op.LaneCall) op.Answer {
		below := uint64(1)<<min(max(c.Lane-first, 0), 32) - 1
		return op.Answer{Bits: uint64(c.B+bits.OnesCount64(c.X(c.Lane)&below)) & c.Out.Mask()}
	})
	f.Takes = takesInteger
	return f
}

// activeWhere counts the active lanes that meet a test.
func activeWhere(c *op.LaneCall, test func(lane int) bool) (n int) {
	for _, lane := range c.Active {
		n += int(truthBit(test(lane)))
	}
	return n
}

func votesYes(c *op.LaneCall) func(int) bool { return func(lane int) bool { return c.X(lane) != 0 } }

func likeCaller(c *op.LaneCall) func(int) bool {
	return func(lane int) bool { return c.X(lane) == c.X(c.Lane) }
}

func laneVote(name, doc string, ref laneRef) op.LaneFunc {
	return op.LaneFunc{
		Check: "lanes_" + name, Doc: doc, Takes: takesPredicate, Draw: inputs.WorkGroup.Predicates, Ref: ref,
	}
}

func laneMatch(name, doc string, ref laneRef) op.LaneFunc {
	return op.LaneFunc{
		Check: "lanes_" + name, Doc: doc, Takes: takesComparable, Draw: inputs.WorkGroup.Neighbours, Ref: ref,
		Unique: func(_ num.Type, x []float64) bool { // one compares bits, and another values
			return !slices.ContainsFunc(x, func(x float64) bool { return math.IsNaN(x) || x == 0 && math.Signbit(x) })
		},
	}
}

func laneQuery(name, doc string, ref laneRef) op.LaneFunc {
	return op.LaneFunc{Check: "lanes_" + name, Doc: doc, Takes: takesNothing, Ref: ref}
}

var (
	laneBallot = laneVote("ballot", "A bit for each lane that calls with an x other than 0.",
		func(c *op.LaneCall) op.Answer { return c.MaskOf(c.Active, votesYes(c)) })
	laneCount = laneVote("count", "The number of lanes that call with an x other than 0.",
		func(c *op.LaneCall) op.Answer {
			return op.Answer{Bits: uint64(activeWhere(c, votesYes(c))), From: c.Active}
		})
	laneUni = laneVote("uni", "1 if x is 0 in all the lanes that call or in none, and otherwise 0.",
		func(c *op.LaneCall) op.Answer {
			return op.Answer{Bits: truthBit(activeWhere(c, votesYes(c))%len(c.Active) == 0), From: c.Active}
		})
	laneAllEqual = laneMatch("all_equal", "1 if x is the same in all the lanes that call, and otherwise 0.",
		func(c *op.LaneCall) op.Answer {
			return op.Answer{Bits: truthBit(activeWhere(c, likeCaller(c)) == len(c.Active)), From: c.Active}
		})
	laneMatchAny = laneMatch("match_any", "A bit for each lane that calls with the caller's x.",
		func(c *op.LaneCall) op.Answer { return c.MaskOf(c.Active, likeCaller(c)) })
	laneMatchAll = laneMatch("match_all", "A bit for each lane that calls, if x is the same in them all, or else 0.",
		func(c *op.LaneCall) op.Answer {
			same := activeWhere(c, likeCaller(c)) == len(c.Active)
			return c.MaskOf(c.Active, func(int) bool { return same })
		})
	laneElect = laneQuery("elect", "1 in the first lane that calls, and 0 in the others.",
		func(c *op.LaneCall) op.Answer { return op.Answer{Bits: truthBit(c.Lane == c.Active[0])} })
	laneActivemask = laneQuery("activemask",
		"A bit for each lane that calls. Nothing makes the lanes of a branch arrive together, so only the "+
			"caller's is sure.",
		func(c *op.LaneCall) op.Answer {
			a := c.MaskOf(c.Active, func(int) bool { return true })
			a.Open = c.MaskOf(c.Active, func(lane int) bool { return lane != c.Lane }).Bits
			return a
		})
)

func laneRelation(how ptx.Modifier, words string) op.LaneFunc {
	doc, holds := "A bit for each lane whose number is "+words+" the caller's.", relation[int](how)
	return laneQuery(string(how)+"_mask", doc, func(c *op.LaneCall) op.Answer {
		return c.MaskOf(op.FirstLanes(min(c.Most, op.MaxLanes)), func(other int) bool { return holds(other, c.Lane) })
	})
}

// ballotReader is one of OpenCL C's functions of a mask of 128 lanes.
// The reference gets the bits that are set below the greatest size, in order.
func ballotReader(name, doc string, of func(c *op.LaneCall, set []int) op.Answer) op.LaneFunc {
	ref := func(c *op.LaneCall) op.Answer {
		if c.Most > 128 {
			return op.Undefined
		}
		clear := func(lane int) bool { return c.WordOf(c.Lane, lane/32)>>(lane%32)&1 == 0 }
		return of(c, slices.DeleteFunc(op.FirstLanes(c.Most), clear))
	}
	return op.LaneFunc{Check: "lanes_" + name, Doc: doc, Takes: takesBallot, Draw: inputs.WorkGroup.Ballots, Ref: ref}
}

func ballotBit(name, doc string, lane func(*op.LaneCall) int) op.LaneFunc {
	return ballotReader(name, doc, func(c *op.LaneCall, set []int) op.Answer {
		return op.Answer{Bits: truthBit(slices.Contains(set, lane(c)))}
	})
}

func ballotCount(name, lanes string, end func(*op.LaneCall) int) op.LaneFunc {
	return ballotReader(name, "The number of bits that x has for "+lanes+".",
		func(c *op.LaneCall, set []int) op.Answer {
			n, _ := slices.BinarySearch(set, end(c))
			return op.Answer{Bits: uint64(n)}
		})
}

func ballotFind(name, which string, pick func([]int) int) op.LaneFunc {
	return ballotReader(name, "The "+which+" lane that has a bit in x.", func(c *op.LaneCall, set []int) op.Answer {
		if len(set) == 0 || set[0] >= len(c.Items) {
			return op.Undefined
		}
		return op.Answer{Bits: uint64(pick(set))}
	})
}
