package exact

import (
	"iter"
	"math/big"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// answers is the set of results that a step may have.
type answers struct {
	values []uint64
	// ranges holds floats that are too many to list.
	ranges []interval
	// unrounded holds what further arithmetic may be given instead, by contraction.
	unrounded []interval
	// unknown means that there may be others.
	unknown bool
}

// Beyond these numbers of values and of intervals, a set grows to the range that holds them all.
const mostValues, mostIntervals = 16, 4

func (a *answers) add(values ...uint64) {
	for _, v := range values {
		if !slices.Contains(a.values, v) {
			a.values = append(a.values, v)
		}
	}
}

// addBetween adds the floats from one to another.
func (a *answers) addBetween(t num.Type, low, high uint64) {
	if t.Rank(high)-t.Rank(low) >= mostValues {
		a.ranges = append(a.ranges, between(t, low, high))
		return
	}
	for rank := t.Rank(low); rank <= t.Rank(high); rank++ {
		a.add(t.Unrank(rank))
	}
}

// flush adds the zeros, if there is a subnormal number.
func (a *answers) flush(t num.Type) {
	tiny := func(v interval) bool { return !v.abs().above(t.Float64(t.MinNormal() - 1)) }
	if slices.ContainsFunc(a.values, t.IsSubnormal) || slices.ContainsFunc(a.ranges, tiny) {
		a.add(0, t.SignBit())
	}
}

// merge keeps the set small, and takes nothing out of it.
func (a *answers) merge(t num.Type) {
	switch {
	case len(a.values) <= mostValues:
	case t.IsFloat():
		a.values = slices.DeleteFunc(a.values, func(v uint64) bool {
			if t.IsFinite(v) {
				a.ranges = append(a.ranges, valueOf(t, v))
			}
			return t.IsFinite(v)
		})
	default:
		a.values, a.unknown = a.values[:mostValues], true
	}
	a.ranges, a.unrounded = hull(a.ranges), hull(a.unrounded)
}

// hull joins many intervals into one of finite numbers, beside any that are infinite.
func hull(all []interval) []interval {
	if len(all) <= mostIntervals {
		return all
	}
	var finite interval
	all = slices.DeleteFunc(all, func(v interval) bool {
		if !v.isNumber() || v.isPoint() && v.lo.IsInf() {
			return false
		}
		finite.lo, finite.hi = least(finite.lo, v.lo), greatest(finite.hi, v.hi)
		return true
	})
	slices.SortFunc(all, func(x, y interval) int { return x.sign() - y.sign() })
	all = slices.CompactFunc(all, func(x, y interval) bool { return x.sign() == y.sign() && x.isNaN == y.isNaN })
	if finite.isNumber() {
		all = append(all, finite)
	}
	return all
}

func (a answers) has(t num.Type, got uint64) bool {
	if slices.ContainsFunc(a.values, func(v uint64) bool { return t.Same(v, got) }) {
		return true
	}
	return !t.IsNaN(got) && slices.ContainsFunc(a.ranges, func(v interval) bool {
		return v.has(big.NewFloat(t.Float64(got)))
	})
}

// combinations yields each choice of one element from every list. It reuses its slice.
func combinations[T any](lists [][]T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		count, chosen := 1, make([]T, len(lists))
		for _, list := range lists {
			count *= len(list)
		}
		for n := range count {
			for i, list := range lists {
				chosen[i], n = list[n%len(list)], n/len(list)
			}
			if !yield(chosen) {
				return
			}
		}
	}
}
