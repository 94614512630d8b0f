package intrinsics

// This file lists OpenCL C's functions of sub-groups and work-groups.

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/ptx"
)

var (
	subGroupTypes = append(scalarLayouts(num.Char, num.UChar, num.Short, num.UShort), shuffleTypes...)
	// broadcastTypes has each width once, and each size of element.
	broadcastTypes = slices.Concat(subGroupTypes, []op.Layout{
		{Type: num.UChar, Words: 16}, {Type: num.Short, Words: 3}, {Type: num.Int, Words: 2},
		{Type: num.Float, Words: 8}, {Type: num.ULong, Words: 4},
	})
	ballotTypes = []op.Layout{ballotLayout}
)

// laneExtension is a set of functions that a device has or lacks together.
type laneExtension struct {
	name      ext.Name
	callers   op.Callers
	workGroup bool
	// types is what most of them take.
	types []op.Layout
}

var (
	extSubGroups  = laneExtension{types: subGroupTypes}
	extVote       = nonUniformExtension(ext.SubGroupVote)
	extBallot     = nonUniformExtension(ext.SubGroupBallot)
	extArithmetic = nonUniformExtension(ext.SubGroupArithmetic)
	extShuffle    = nonUniformExtension(ext.SubGroupShuffle)
	extRelative   = nonUniformExtension(ext.SubGroupShuffleRelative)
	extClusters   = nonUniformExtension(ext.SubGroupClusters)
	extRotate     = nonUniformExtension(ext.SubGroupRotate)
	extWorkGroups = laneExtension{ext.WorkGroupCollectives, op.AllLanes, true, shuffleTypes}
	extUniform    = laneExtension{ext.WorkGroupArithmetic, op.AllLanes, true, shuffleTypes}
)

func nonUniformExtension(name ext.Name) laneExtension {
	return laneExtension{name: name, callers: op.ActiveLanes, types: subGroupTypes}
}

// function returns the function that a call starts with. A truth is any value but zero, so the call compares it.
func (e laneExtension) function(f op.LaneFunc, call string, types []op.Layout, out op.Layout, b op.Source) laneOp {
	if out == truthLayout {
		call += " != 0"
	}
	form := laneCall(call, e.name)
	return laneOp{
		Collective: op.Collective{
			LaneFunc: f, Function: form.Name, Kind: form.Name, Out: out, B: b, Callers: e.callers,
			WorkGroup: e.workGroup,
		},
		types: types,
		spell: func(r *op.Row, x op.Layout) {
			r.Set(form, dialect.OpenCL)
			r.Edit(dialect.OpenCL).OpenCLC = 200
			// cl_khr_subgroups itself has only the wider scalars.
			if e.name == "" && (x.Words > 1 || x.Bits() < 32 && !x.IsFloat()) {
				r.Edit(dialect.OpenCL).Since = ext.SubGroupTypes
			}
		},
	}
}

func (e laneExtension) move(f op.LaneFunc, call string, b op.Source) laneOp {
	return e.function(f, call, e.types, op.Layout{}, b)
}

func (e laneExtension) vote(o combiner, call string) laneOp {
	return e.function(laneReduce.of(o.onTruths()), call, predicateTypes, truthLayout, op.Absent)
}

// folds returns the reductions and scans whose names start with a prefix.
func (e laneExtension) folds(prefix, operands string, folds []laneFold, combiners []combiner) (all []laneOp) {
	for _, fold := range folds {
		for _, o := range combiners {
			f := e.move(fold.of(o), prefix+fold.name+"_"+o.name+operands, op.Absent)
			if o.logical {
				f = e.function(f.LaneFunc, f.Function+operands, predicateTypes, truthLayout, op.Absent)
			} else if o.bitwise {
				f.types = slices.DeleteFunc(slices.Clone(f.types), op.Layout.IsFloat)
			}
			all = append(all, f)
		}
	}
	return all
}

func subGroupOps() []laneOp {
	folds := []laneFold{laneReduce, laneInclusive, laneExclusive}
	basic := []combiner{combineAdd, combineMin, combineMax}
	further := []combiner{
		combineMul, combineAnd, combineOr, combineXor, combineAnd.onTruths(), combineOr.onTruths(),
		combineXor.onTruths(),
	}
	clustered := append(
		extClusters.folds("sub_group_clustered_", "($x, $width)", folds[:1], slices.Concat(basic, further)),
		extRotate.move(laneRotate, "sub_group_clustered_rotate($x, (int)($b % (2 * most)), $width)", op.Uniform),
	)
	for i := range clustered {
		clustered[i].Width = op.Constant
	}
	return slices.Concat(
		subGroupMoves(), subGroupBallots(), clustered,
		[]laneOp{
			extSubGroups.vote(combineAnd, "sub_group_all($x)"),
			extSubGroups.vote(combineOr, "sub_group_any($x)"),
			extVote.vote(combineAnd, "sub_group_non_uniform_all($x)"),
			extVote.vote(combineOr, "sub_group_non_uniform_any($x)"),
			extVote.function(laneElect, "sub_group_elect()", nil, truthLayout, op.Absent),
			extVote.function(laneAllEqual, "sub_group_non_uniform_all_equal($x)", subGroupTypes, truthLayout,
				op.Absent),
			extWorkGroups.vote(combineAnd, "work_group_all($x)"),
			extWorkGroups.vote(combineOr, "work_group_any($x)"),
		},
		extSubGroups.folds("sub_group_", "($x)", folds, basic),
		extArithmetic.folds("sub_group_non_uniform_", "($x)", folds, slices.Concat(basic, further)),
		extWorkGroups.folds("work_group_", "($x)", folds, basic),
		extUniform.folds("work_group_", "($x)", folds, further),
	)
}

func subGroupMoves() []laneOp {
	const (
		x = "$b % size % get_local_size(0)"
		y = "$b % size / get_local_size(0) % get_local_size(1)"
		z = "$b % size / get_local_size(0) / get_local_size(1)"
	)
	same := op.Layout{}
	in2D := extWorkGroups.move(laneShuffle, "work_group_broadcast($x, "+x+", "+y+")", op.Uniform)
	in3D := extWorkGroups.move(laneShuffle, "work_group_broadcast($x, "+x+", "+y+", "+z+")", op.Uniform)
	in2D.Function, in3D.Function = "work_group_broadcast_2d", "work_group_broadcast_3d"
	return []laneOp{
		extShuffle.move(laneShuffle, "sub_group_shuffle($x, $b % size)", op.PerLane),
		extShuffle.move(laneShuffleXor, "sub_group_shuffle_xor($x, $b % size)", op.PerLane),
		extRelative.move(laneShuffleUp, "sub_group_shuffle_up($x, $b % size)", op.PerLane),
		extRelative.move(laneShuffleDown, "sub_group_shuffle_down($x, $b % size)", op.PerLane),
		extRotate.move(laneRotate, "sub_group_rotate($x, (int)($b % (2 * most)))", op.Uniform),
		extSubGroups.function(laneShuffle, "sub_group_broadcast($x, $b % size)", broadcastTypes, same, op.Uniform),
		extBallot.function(laneShuffle, "sub_group_non_uniform_broadcast($x, $b % size)", broadcastTypes, same,
			op.Uniform),
		extBallot.move(laneBroadcastFirst, "sub_group_broadcast_first($x)", op.Absent),
		extWorkGroups.move(laneShuffle, "work_group_broadcast($x, $b % size)", op.Uniform),
		in2D, in3D,
	}
}

func subGroupBallots() []laneOp {
	inverse := ballotBit("inverse_ballot", "The caller's bit of x, which must be the same in every lane.",
		func(c *op.LaneCall) int { return c.Lane })
	inverse.Draw = inputs.WorkGroup.OneBallot
	extract := ballotBit("ballot_bit_extract", "Bit b of x, with b modulo the sub-group's size.",
		func(c *op.LaneCall) int { return c.B % len(c.Items) })
	count := func(name, lanes string, end func(*op.LaneCall) int) laneOp {
		f := ballotCount(name, lanes, end)
		return extBallot.function(f, "sub_group_"+name+"($x)", ballotTypes, wordLayout, op.Absent)
	}
	find := func(name, which string, pick func([]int) int) laneOp {
		f := ballotFind(name, which, pick)
		return extBallot.function(f, "sub_group_"+name+"($x)", ballotTypes, wordLayout, op.Absent)
	}
	mask := func(how ptx.Modifier, words string) laneOp {
		call := "get_sub_group_" + string(how) + "_mask()"
		return extBallot.function(laneRelation(how, words), call, nil, ballotLayout, op.Absent)
	}
	return []laneOp{
		extBallot.function(laneBallot, "sub_group_ballot($x)", predicateTypes, ballotLayout, op.Absent),
		extBallot.function(inverse, "sub_group_inverse_ballot($x)", ballotTypes, truthLayout, op.Absent),
		extBallot.function(extract, "sub_group_ballot_bit_extract($x, $b % size)", ballotTypes, truthLayout,
			op.PerLane),
		count("ballot_bit_count", "the lanes of the largest sub-group", func(c *op.LaneCall) int { return c.Most }),
		count("ballot_inclusive_scan", "the lanes up to the caller", func(c *op.LaneCall) int { return c.Lane + 1 }),
		count("ballot_exclusive_scan", "the lanes below the caller", func(c *op.LaneCall) int { return c.Lane }),
		find("ballot_find_lsb", "lowest", slices.Min),
		find("ballot_find_msb", "highest", slices.Max),
		mask(ptx.EQ, "equal to"), mask(ptx.GE, "at least"), mask(ptx.GT, "above"),
		mask(ptx.LE, "at most"), mask(ptx.LT, "below"),
	}
}
