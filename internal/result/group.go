package result

import "github.com/bitexact/bitexact/internal/op/dialect"

// Results are grouped at two depths: into causes, and each cause into findings.
// Advisories are grouped likewise: by their text, and then into findings.

// key is one way in which results can be alike. Each depth fills in the fields that it goes by.
type key struct {
	// kernel is a result that others follow.
	kernel ID

	suite, function string
	dialect         dialect.Dialect
	status, alone   Status
	known, wrong    bool

	// evidence is the traits, or what stands in for them.
	evidence, clause, reason, log string
}

// group puts each item with the earlier ones that share any of its keys. It keeps their order.
func group[T any](items []T, keysOf func(T) []key) (groups [][]T) {
	index := map[key]int{}
	for _, item := range items {
		at, keys := len(groups), keysOf(item)
		for _, k := range keys {
			if i, found := index[k]; found {
				at = i
			}
		}
		if at == len(groups) {
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
		for _, k := range keys {
			index[k] = at
		}
	}
	return groups
}
