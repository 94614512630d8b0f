package targets

import "github.com/bitexact/bitexact/internal/target"

func (p simProgram) Approximations(entry string) (all []target.Approximation) {
	for _, a := range p.Module.Approximations(entry) {
		source := target.RangeISA
		if a.Recorded {
			source = target.RangeRecorded
		}
		all = append(all, target.Approximation{Instruction: a.Instruction, Range: source})
	}
	return all
}
