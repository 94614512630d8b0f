// Package catalog looks up the rows that package intrinsics declares.
package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/usertext"
	_ "github.com/bitexact/bitexact/intrinsics" // registers the rows
)

// All lists every op, by name.
var All = sync.OnceValue(func() []*op.Row {
	rows := op.Registered()
	all := make([]*op.Row, len(rows))
	for i := range rows {
		all[i] = &rows[i]
	}
	slices.SortFunc(all, func(a, b *op.Row) int { return strings.Compare(a.Name, b.Name) })
	return all
})

var byName = sync.OnceValue(func() map[string]*op.Row {
	index := map[string]*op.Row{}
	for _, row := range All() {
		for _, name := range []string{row.Name, row.CUDA.Alias, row.HIP.Alias} {
			index[name] = row
		}
	}
	delete(index, "")
	return index
})

// Find returns the op with a name or a vendor's spelling, in any letter case.
func Find(name string) (*op.Row, bool) {
	row, ok := byName()[strings.ToLower(name)]
	return row, ok
}

// Lookup is Find with an error that suggests the nearest name.
func Lookup(name string) (*op.Row, error) {
	if row, ok := Find(name); ok {
		return row, nil
	}
	return nil, usertext.Unknown("op", name, slices.Sorted(maps.Keys(byName())))
}

// Family lists the ops of one built-in suite.
func Family(name string) []*op.Row {
	return slices.DeleteFunc(slices.Clone(All()), func(r *op.Row) bool { return r.Family != name })
}
