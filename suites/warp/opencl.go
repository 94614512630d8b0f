package warp

// This file lists the functions of OpenCL C.

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
)

var (
	wideScalars = append(slices.Clone(wide), value{num.Half, 1})
	allScalars  = append(scalars(num.Char, num.UChar, num.Short, num.UShort), wideScalars...)
	// withVectors has each width once, and each size of element.
	withVectors = append(slices.Clone(allScalars), value{num.UChar, 16}, value{num.Short, 3}, value{num.Int, 2}, value{num.Float, 8}, value{num.ULong, 4})
	ballot      = value{num.UInt, 4}
)

// extension is a set of functions that a device has or lacks together.
type extension struct {
	needs    []ext.Name
	settings []setting
}

var (
	uniform    = []setting{full, ragged}
	nonUniform = []setting{full, divergent}

	subGroups   = extension{nil, uniform}
	voting      = extension{[]ext.Name{ext.SubGroupVote}, nonUniform}
	ballots     = extension{[]ext.Name{ext.SubGroupBallot}, nonUniform}
	arithmetic  = extension{[]ext.Name{ext.SubGroupArithmetic}, nonUniform}
	shuffling   = extension{[]ext.Name{ext.SubGroupShuffle}, nonUniform}
	relative    = extension{[]ext.Name{ext.SubGroupShuffleRelative}, nonUniform}
	clusters    = extension{[]ext.Name{ext.SubGroupClusters}, nonUniform}
	rotating    = extension{[]ext.Name{ext.SubGroupRotate}, nonUniform}
	collectives = extension{[]ext.Name{ext.WorkGroupCollectives}, uniform}
	groupwide   = extension{[]ext.Name{ext.WorkGroupCollectives, ext.WorkGroupArithmetic}, uniform}
)

// function returns the function that a call starts with. A truth is any value but zero, so the kernel compares it.
func (e extension) function(call, check string, types []value, result value, b source) function {
	name, _, _ := strings.Cut(call, "(")
	f := function{name: name, family: name, check: check, types: types, result: result, b: b, settings: e.settings, wholeGroup: strings.HasPrefix(name, "work_group")}
	if strings.Contains(call, "$width") {
		f.width = literal
	}
	if result == truth {
		call += " != 0"
	}
	f.forms = forms{dialect.OpenCL: {needs: e.needs, text: call}}
	return f
}

// folds returns the reductions and scans whose names start with a prefix.
func (e extension) folds(prefix, operands string, types []value, kinds, operators string) (all []function) {
	for kind := range strings.FieldsSeq(kinds) {
		for operator := range strings.FieldsSeq(operators) {
			check := kind + "_" + operator
			f := e.function(prefix+check+operands, check, types, value{}, absent)
			switch {
			case strings.HasPrefix(operator, "logical"):
				f = e.function(prefix+check+operands, check, predicates, truth, absent)
			case operator == "and" || operator == "or" || operator == "xor":
				f.types = slices.DeleteFunc(slices.Clone(types), value.IsFloat)
			}
			all = append(all, f)
		}
	}
	return all
}

func openCLFunctions() []function {
	const (
		scans   = "reduce scan_inclusive scan_exclusive"
		basic   = "add min max"
		further = "mul and or xor logical_and logical_or logical_xor"
	)
	same, masks := value{}, []value{ballot}
	all := slices.Concat([]function{
		subGroups.function("sub_group_all(x)", "reduce_logical_and", predicates, truth, absent),
		subGroups.function("sub_group_any(x)", "reduce_logical_or", predicates, truth, absent),
		subGroups.function("sub_group_broadcast(x, $b % size)", "shuffle", withVectors, same, perGroup),

		voting.function("sub_group_elect()", "elect", nil, truth, absent),
		voting.function("sub_group_non_uniform_all(x)", "reduce_logical_and", predicates, truth, absent),
		voting.function("sub_group_non_uniform_any(x)", "reduce_logical_or", predicates, truth, absent),
		voting.function("sub_group_non_uniform_all_equal(x)", "all_equal", allScalars, truth, absent),

		ballots.function("sub_group_non_uniform_broadcast(x, $b % size)", "shuffle", withVectors, same, perGroup),
		ballots.function("sub_group_broadcast_first(x)", "broadcast_first", allScalars, same, absent),
		ballots.function("sub_group_ballot(x)", "ballot", predicates, ballot, absent),
		ballots.function("sub_group_inverse_ballot(x)", "inverse_ballot", masks, truth, absent),
		ballots.function("sub_group_ballot_bit_extract(x, $b % size)", "ballot_bit_extract", masks, truth, perItem),

		shuffling.function("sub_group_shuffle(x, $b % size)", "shuffle", allScalars, same, perItem),
		shuffling.function("sub_group_shuffle_xor(x, $b % size)", "shuffle_xor", allScalars, same, perItem),
		relative.function("sub_group_shuffle_up(x, $b % size)", "shuffle_up", allScalars, same, perItem),
		relative.function("sub_group_shuffle_down(x, $b % size)", "shuffle_down", allScalars, same, perItem),
		rotating.function("sub_group_rotate(x, (int)($b % (2 * most)))", "rotate", allScalars, same, perGroup),
		rotating.function("sub_group_clustered_rotate(x, (int)($b % (2 * most)), $width)", "rotate", allScalars, same, perGroup),

		collectives.function("work_group_all(x)", "reduce_logical_and", predicates, truth, absent),
		collectives.function("work_group_any(x)", "reduce_logical_or", predicates, truth, absent),
		collectives.function("work_group_broadcast(x, $b % size)", "shuffle", wideScalars, same, perGroup),
	},
		subGroups.folds("sub_group_", "(x)", allScalars, scans, basic),
		arithmetic.folds("sub_group_non_uniform_", "(x)", allScalars, scans, basic+" "+further),
		clusters.folds("sub_group_clustered_", "(x, $width)", allScalars, "reduce", basic+" "+further),
		collectives.folds("work_group_", "(x)", wideScalars, scans, basic),
		groupwide.folds("work_group_", "(x)", wideScalars, scans, further),
	)
	for name := range strings.FieldsSeq("bit_count inclusive_scan exclusive_scan find_lsb find_msb") {
		all = append(all, ballots.function("sub_group_ballot_"+name+"(x)", "ballot_"+name, masks, word, absent))
	}
	for relation := range strings.FieldsSeq("eq ge gt le lt") {
		all = append(all, ballots.function("get_sub_group_"+relation+"_mask()", relation+"_mask", nil, ballot, absent))
	}
	return append(all, inBoxes(all)...)
}

// inBoxes returns the functions again in a work-group of three dimensions. That tests the order of the lanes, so one type is enough.
func inBoxes(functions []function) (all []function) {
	for _, f := range functions {
		if len(f.types) > 1 {
			f.name, f.types = f.name+"_uint", []value{word}
		}
		if f.settings = []setting{box}; f.name != "work_group_broadcast_uint" {
			all = append(all, f)
		}
	}
	const x, y, z = "$b % size % get_local_size(0)", "$b % size / get_local_size(0) % get_local_size(1)", "$b % size / get_local_size(0) / get_local_size(1)"
	for i, ids := range []string{x + ", " + y, x + ", " + y + ", " + z} {
		f := collectives.function("work_group_broadcast(x, "+ids+")", "shuffle", wideScalars, value{}, perGroup)
		f.name, f.settings = f.name+[]string{"_2d", "_3d"}[i], []setting{{label: box.label, local: box.local[:2+i]}}
		all = append(all, f)
	}
	return all
}
