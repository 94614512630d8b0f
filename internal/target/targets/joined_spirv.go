package targets

import (
	"context"
	"slices"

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
	return &spirvProgram{entry.Demangle(loaded), parsed.Binary, src.Dialect.Facts().CPlusPlus}, nil
}

// spirvProgram is the driver's program, and what it was built from.
type spirvProgram struct {
	*entry.Demangled
	module       []byte
	sharesAsCUDA bool // LocalMemory arguments are no parameters in its source
}

func (p *spirvProgram) Describe(name string) target.Description {
	e := p.Demangled.Describe(name)
	e.SPIRV = p.module
	return e
}

func (p *spirvProgram) Launch(ctx context.Context, l target.Launch) error {
	if p.sharesAsCUDA &&
		slices.ContainsFunc(l.Args, func(arg target.Arg) bool { _, local := arg.(target.LocalMemory); return local }) {
		return &target.Unsupported{Reason: "SPIR-V has no dynamic shared memory"}
	}
	return p.Demangled.Launch(ctx, l)
}
