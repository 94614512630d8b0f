package entry

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/target"
)

var (
	irHeader   = regexp.MustCompile(`(?m)^[ \t]*define\b[^@\n]*@([-\w$.]+|"[^"\n]*")(.*)`)
	irRequired = regexp.MustCompile(`!reqd_work_group_size\s+(!\d+)`)
	irShape    = regexp.MustCompile(`(?m)^[ \t]*(!\d+)\s*=\s*!\{\s*i\d+ (\d+),\s*i\d+ (\d+),\s*i\d+ (\d+)\s*\}`)
	irGroupRef = regexp.MustCompile(`#\d+`)
	irFlatSize = regexp.MustCompile(`(?m)^attributes (#\d+) = .*"amdgpu-flat-work-group-size"="(\d+),(\d+)"`)
)

// GroupsOfIR returns, by symbol, what the kernels of a module of LLVM IR declare of their work-groups:
// OpenCL's reqd_work_group_size, and AMD's bounds.
func GroupsOfIR(text string) map[string]target.Group {
	declared := map[string]target.Group{} // by the name of a node of metadata, or of a group of attributes
	for _, match := range irShape.FindAllStringSubmatch(text, -1) {
		declared[match[1]] = target.Require(numbers(match[2:])...)
	}
	for _, match := range irFlatSize.FindAllStringSubmatch(text, -1) {
		bounds := numbers(match[2:])
		declared[match[1]] = amdBounds(bounds[0], bounds[1])
	}
	groups := map[string]target.Group{}
	for _, header := range irHeader.FindAllStringSubmatch(text, -1) {
		name := irGroupRef.FindString(header[2])
		if required := irRequired.FindStringSubmatch(header[2]); required != nil {
			name = required[1]
		}
		if g, ok := declared[name]; ok {
			groups[strings.Trim(header[1], `"`)] = g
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
