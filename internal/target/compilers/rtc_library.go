package compilers

import (
	"context"
	"slices"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/entry"
	"github.com/bitexact/bitexact/ptx"
)

// Functions lists the functions that a source exports. NVRTC keeps them only in code that is to be linked.
func (c *NVRTC) Functions(ctx context.Context, src target.Source) ([]string, error) {
	src.Options = append(slices.Clip(src.Options), "--relocatable-device-code=true")
	text, err := c.Compile(ctx, src)
	if err != nil {
		return nil, err
	}
	module, err := ptx.Parse(src.Name, text)
	if err != nil {
		return nil, err
	}
	return entry.ExportsOfPTX(module), nil
}
