package session

import (
	"context"
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// selfTest has the target prove itself in each dialect that a part of the run uses.
func (s *Session) selfTest(ctx context.Context, part Part) error {
	used := map[dialect.Dialect]bool{}
	for _, p := range s.plansOf(part) {
		for _, test := range p.Tests {
			for _, k := range test.Kernels {
				if k.Runs() {
					used[k.Dialect] = true
				}
			}
		}
	}
	for _, in := range slices.Sorted(maps.Keys(used)) {
		if err := s.worker.SelfTest(ctx, in); err != nil {
			return err
		}
	}
	return nil
}
