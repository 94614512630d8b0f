package targets

import (
	"context"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/entry"
	"github.com/bitexact/bitexact/internal/target/spirv"
)

func (j *joined) loadSPIRV(ctx context.Context, src target.Source, module []byte) (target.Program, error) {
	compiled := target.Source{
		Name: src.Name + dialect.SPIRV.Suffix(), Dialect: dialect.SPIRV, Text: module,
		Options: spirv.DriverOptions(src.Options),
	}
	loaded, err := j.load(ctx, compiled)
	if err != nil {
		return nil, err
	}
	parsed, _ := spirv.Parse(module) // it has loaded
	return &program{
		Demangled: entry.Demangle(loaded), module: parsed.Binary, sharesAsCUDA: src.Dialect.Facts().CPlusPlus,
	}, nil
}

func isLocal(arg target.Arg) bool {
	_, local := arg.(target.LocalMemory)
	return local
}
