package joined

import (
	"context"
	"errors"
	"slices"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/entry"
	"github.com/bitexact/bitexact/internal/target/spirv"
	"github.com/bitexact/bitexact/ptx"
)

// LibraryCompiler is a Compiler that is known to write every function that a source exports, if it has some options.
// Another may drop those that no kernel calls, so its output is no list of them.
type LibraryCompiler interface {
	LibraryOptions() []string
}

// Functions lists the functions that the compiler's output exports.
func (j *joined) Functions(ctx context.Context, src target.Source) ([]string, error) {
	compiler, ok := j.compiler.(LibraryCompiler)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	src.Options = slices.Concat(src.Options, compiler.LibraryOptions())
	output, err := j.compiler.Compile(ctx, src)
	if err != nil {
		return nil, err
	}
	if j.device.Via == dialect.SPIRV {
		module, err := spirv.Parse(output)
		if err != nil {
			return nil, err
		}
		return module.Functions(), nil
	}
	module, err := ptx.Parse(src.Name, output)
	if err != nil {
		return nil, err
	}
	return entry.ExportsOfPTX(module), nil
}
