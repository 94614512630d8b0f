package exact

import (
	"maps"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

func TestTablesNameFunctionsThatThereAre(t *testing.T) {
	for _, function := range slices.Concat(oscillating, slices.Collect(maps.Keys(rounded)), slices.Collect(maps.Keys(moving))) {
		uses := func(r *op.Row) bool { return r.Key.Function == function && unrounded(r, catalog.Find).of != nil }
		if !slices.ContainsFunc(catalog.All(), uses) {
			t.Errorf("no op is the function %q", function)
		}
	}
}
