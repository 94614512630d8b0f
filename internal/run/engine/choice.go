package engine

import (
	"maps"
	"regexp"
	"regexp/syntax"

	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
)

// Choice is the part of a suite that the user asks for.
type Choice struct {
	Filter  *regexp.Regexp // nil matches every id
	Without []ext.Name
	Shard   Shard
	// Only, unless it is nil, holds the only ids that may be chosen, by suite.
	Only map[string]map[result.ID]bool
}

func (c Choice) takes(id result.ID) bool {
	return (c.Only == nil || c.Only[id.Suite()][id]) && (c.Filter == nil || c.Filter.MatchString(string(id)))
}

// RulesOut reports whether the choice is sure to hold no id of a suite, whatever its tests are.
// It runs the filter's automaton over the suite's name, and looks for a state that survives.
func (c Choice) RulesOut(suite string) bool {
	if c.Only != nil && c.Only[suite] == nil {
		return true
	}
	if c.Filter == nil {
		return false
	}
	tree, _ := syntax.Parse(c.Filter.String(), syntax.Perl) // it has compiled once
	prog, _ := syntax.Compile(tree.Simplify())
	if len(follow(prog, []uint32{uint32(prog.Start)}, false)) > 0 { // a match may begin anywhere
		return false
	}
	states := follow(prog, []uint32{uint32(prog.Start)}, true)
	for _, r := range suite + "/" {
		var next []uint32
		for state := range states {
			switch inst := &prog.Inst[state]; {
			case inst.Op == syntax.InstMatch:
				return false
			case inst.MatchRune(r):
				next = append(next, inst.Out)
			}
		}
		states = follow(prog, next, false)
	}
	return len(states) == 0
}

// follow returns the states that read a character or match, and that are reached from some others
// without reading one. It takes every assertion to hold, but for ^ away from the start.
func follow(prog *syntax.Prog, from []uint32, atStart bool) map[uint32]bool {
	reads := map[uint32]bool{}
	for ; len(from) > 0; from = from[1:] {
		if _, seen := reads[from[0]]; seen {
			continue
		}
		reads[from[0]] = false
		switch inst := prog.Inst[from[0]]; inst.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			from = append(from, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			from = append(from, inst.Out)
		case syntax.InstEmptyWidth:
			if atStart || syntax.EmptyOp(inst.Arg)&syntax.EmptyBeginText == 0 {
				from = append(from, inst.Out)
			}
		default:
			reads[from[0]] = true
		}
	}
	maps.DeleteFunc(reads, func(_ uint32, does bool) bool { return !does })
	return reads
}
