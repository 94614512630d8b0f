package targets

import (
	"context"

	"github.com/bitexact/bitexact/internal/target"
)

// Functions lists a source's functions, if the compiler is a target.Lister. What another one writes is
// no list of them: it may drop those that no kernel calls, or not say which are exported.
func (j *joined) Functions(ctx context.Context, src target.Source) ([]string, error) {
	return target.Functions(ctx, j.compiler, src)
}
