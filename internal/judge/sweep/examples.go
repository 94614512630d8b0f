package sweep

import (
	"cmp"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/result"
)

// examples keeps the worst of some results, and those with the lowest numbers.
type examples []result.Mismatch

// add takes elements of an output, in order. It has each one explained that it keeps.
func (all *examples) add(b *block, output int, got []byte, elements []int, lanes int,
	explain func(i int, m *result.Mismatch)) {
	if len(elements) == 0 {
		return
	}
	o, want := b.Outputs[output], b.expected[output].Want
	distance := func(i int) float64 { return judge.Distance(o.Stored, o.Stored.Load(got, i), o.Stored.Load(want, i)) }
	worst, most := elements[0], 0.0
	for n := 0; n < len(elements) && o.Stored.IsFloat(); n++ {
		if d := distance(elements[n]); d > most {
			worst, most = elements[n], d
		}
	}
	chosen := slices.Clone(elements[:min(len(elements), judge.MaxExamples)])
	for _, i := range slices.Compact(slices.Sorted(slices.Values(append(chosen, worst)))) {
		m := b.Place(b.offset+b.first, b.Reader(b.operands)(i), output, i, lanes)
		m.Got, m.Want = result.NewValue(o.Stored, o.Stored.Load(got, i)),
			result.NewValue(o.Stored, o.Stored.Load(want, i))
		m.ULP = distance(i)
		explain(i, &m)
		*all = append(*all, m)
	}
	slices.SortStableFunc(*all, func(a, b result.Mismatch) int { return cmp.Compare(a.Index, b.Index) })
	*all = judge.FewExamples(*all)
}
