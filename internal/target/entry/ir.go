package entry

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/source"
)

var (
	irRequired = regexp.MustCompile(`!reqd_work_group_size\s+(!\d+)`)
	irShape    = regexp.MustCompile(`^\s*=\s*!\{\s*i\d+ (\d+),\s*i\d+ (\d+),\s*i\d+ (\d+)\s*\}`)
	irGroupRef = regexp.MustCompile(`#\d+`)
	irFlatSize = regexp.MustCompile(`"amdgpu-flat-work-group-size"="(\d+),(\d+)"`)
)

// GroupsOfIR returns, by symbol, what the kernels of a module of LLVM IR declare of their work-groups:
// OpenCL's reqd_work_group_size, and AMD's bounds.
func GroupsOfIR(text string) map[string]target.Group {
	declared := map[string]target.Group{} // by the name of a node of metadata, or of a group of attributes
	entities := source.ReadIR(text)
	for _, e := range entities {
		if match := irShape.FindStringSubmatch(e.Tail); match != nil {
			declared[e.Name] = target.Require(numbers(match[1:])...)
		} else if match := irFlatSize.FindStringSubmatch(e.Tail); match != nil {
			bounds := numbers(match[1:])
			declared[e.Name] = amdBounds(bounds[0], bounds[1])
		}
	}
	groups := map[string]target.Group{}
	for _, e := range entities {
		name := irGroupRef.FindString(e.Tail)
		if required := irRequired.FindStringSubmatch(e.Tail); required != nil {
			name = required[1]
		}
		if g, ok := declared[name]; ok && e.Defines() {
			groups[source.IRSymbol(e.Name)] = g
		}
	}
	return groups
}

// numbers reads integers as C and PTX write them. One that is too large becomes the largest.
func numbers(texts []string) (all []int) {
	for _, text := range texts {
		n, _ := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(text), "U"), 0, 32)
		all = append(all, int(n))
	}
	return all
}
