package targets

import (
	"context"

	"github.com/bitexact/bitexact/internal/target"
)

func (n named) Functions(ctx context.Context, src target.Source) ([]string, error) {
	src.Options = n.options
	return target.Functions(ctx, n.Target, src)
}
