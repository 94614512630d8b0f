package worker

import (
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

// forDialect is a target as it is for the sources of one dialect, which the build options may not all reach.
type forDialect struct {
	target.Target
	source dialect.Dialect
}

func (f forDialect) Device() target.Device { return f.Target.Device().For(f.source) }

// Unwrap returns the target itself, for the sake of its optional interfaces.
func (f forDialect) Unwrap() target.Target { return f.Target }

// judgeOps judges kernels of one op, which are listed by the dialect of their source.
func (c *child) judgeOps(o sweep.Options, kernels map[dialect.Dialect][]sweep.Kernel) error {
	defer func() { c.judge.Target = c.target }()
	for _, source := range slices.Sorted(maps.Keys(kernels)) {
		c.judge.Target = forDialect{c.target, source}
		if err := c.judge.Run(o, kernels[source]); err != nil {
			return err
		}
	}
	return nil
}
