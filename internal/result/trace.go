package result

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bitexact/bitexact/internal/op"
)

// mostLeaders bounds the kernels of one op that each other one is compared with.
const mostLeaders = 32

// traceContexts lets a kernel follow another of its op whose traits it has too. A kernel in a context sees few
// of the inputs, so its wrong results have more in common than the fault explains, and may be too few for a
// diagnosis. A plain one sees them all, and follows only a kernel with which it shares a wrong call.
func traceContexts(failures []*failure) {
	leaders := map[key][]*failure{}
	fewerTraits := func(a, b *failure) int { return a.narrowness() - b.narrowness() }
	for _, f := range slices.SortedStableFunc(slices.Values(failures), fewerTraits) {
		if f.Op == "" || f.Mismatches == 0 || f.Incomplete() {
			continue
		}
		k := f.failureMode()
		k.function, k.evidence = f.Op, fmt.Sprint(f.has(unwritten))
		if i := slices.IndexFunc(leaders[k], f.mayFollow); i >= 0 {
			f.follows = leaders[k][i]
		} else if len(leaders[k]) < mostLeaders {
			leaders[k] = append(leaders[k], f)
			slices.SortStableFunc(leaders[k], func(a, b *failure) int { return fewerTraits(b, a) }) // the closest first
		}
	}
}

// narrowness counts a failure's telling traits, and in a context one more if any is tentative.
func (f *failure) narrowness() int {
	if f.rank == inContext && len(f.claimed()) < len(f.Traits) {
		return len(f.telling) + 1
	}
	return len(f.telling)
}

func (f *failure) mayFollow(leader *failure) bool {
	seesFewer := f.rank == inContext && leader.rank < inContext && f.origin == ""
	return every(leader.telling, f.has) && (seesFewer || sharesCall(f, leader))
}

func sharesCall(a, b *failure) bool {
	return slices.ContainsFunc(a.Examples, func(m Mismatch) bool {
		return slices.ContainsFunc(b.Examples, func(n Mismatch) bool {
			return m.Got == n.Got && slices.Equal(m.Args, n.Args)
		})
	})
}

// traceExpressions lets an expression follow an op that it calls, if each of its examples calls
// an op where that is wrong by itself.
func traceExpressions(failures []*failure) {
	byOp := map[string][]*failure{}
	for _, f := range failures {
		if f.Op != "" && f.Status == Fail && len(byOp[f.Op]) < mostLeaders {
			byOp[f.Op] = append(byOp[f.Op], f)
		}
	}
	for _, f := range failures {
		if f.expression == nil || f.Status != Fail || f.detail() != "" {
			continue
		}
		for _, m := range f.Examples {
			culprit := f.culprit(m, byOp)
			if f.follows == nil || culprit == nil {
				f.follows = culprit
			}
			if culprit == nil {
				break
			}
		}
	}
}

// culprit returns the failure of an op that explains one of the expression's wrong results, if one does.
func (f *failure) culprit(m Mismatch, byOp map[string][]*failure) *failure {
	loaded := bitsOf(m.Args)
	if f.expression.Has(func(e *op.Expr) bool { return e.Operand >= len(loaded) }) {
		return nil
	}
	for _, call := range calls(f.expression) {
		for _, suspect := range byOp[call.Op.Name] {
			alike := suspect.origin == f.origin && suspect.dialect == f.dialect && suspect.Known == f.Known
			if alike && suspect.failsOn(call.Op, call.Operands()(loaded)) {
				return suspect
			}
		}
	}
	return nil
}

// failsOn reports whether an op's kernel was wrong on these operands. A report keeps few examples, so operands
// also count if they fit the traits of a plain kernel, and either those name a rare kind of operand or a sixteenth
// of all inputs are wrong.
func (f *failure) failsOn(row *op.Row, x op.Args) bool {
	if slices.ContainsFunc(f.Examples, func(m Mismatch) bool { return slices.Equal(bitsOf(m.Args), x) }) {
		return true
	}
	likely := 16*f.Mismatches >= f.Inputs
	for _, t := range f.telling {
		if !t.Kind.Operands(row)(x) {
			return false
		}
		likely = likely || traitKinds[t.Kind].rare
	}
	return likely && f.rank == plainScalar && f.Mismatches > 0
}

// calls lists an expression's calls, the inner ones first.
func calls(e *op.Expr) []*op.Expr {
	all := slices.DeleteFunc(slices.Collect(e.All), func(e *op.Expr) bool { return e.Op == nil })
	slices.Reverse(all)
	return all
}

func bitsOf(values []Value) op.Args {
	return Map(values, func(v Value) uint64 {
		bits, _ := strconv.ParseUint(v.Bits, 0, 64)
		return bits
	})
}
