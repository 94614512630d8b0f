package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/usertext"
)

// writeApproximations says across which ranges of results the passes that rest on approximate instructions hold.
func writeApproximations(b *strings.Builder, results []result.Result) {
	for _, source := range []struct {
		target.Range
		text string
	}{
		{target.RangeISA, "all that the PTX ISA allows"},
		{target.RangeRecorded, "what real GPUs are recorded to give"},
	} {
		kernels, instructions := 0, map[string]bool{}
		for _, r := range results {
			rests := false
			for _, a := range r.Approximations {
				if r.Status == result.Pass && a.Range == source.Range {
					rests, instructions[a.Instruction] = true, true
				}
			}
			if rests {
				kernels++
			}
		}
		if kernels > 0 {
			fmt.Fprintf(b, "Approximate instructions: %s passed across %s for %s\n", usertext.Plural(kernels, "kernel"),
				source.text, usertext.Line(result.Abridge(slices.Sorted(maps.Keys(instructions)), 3)))
		}
	}
}
