package stated

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// unmatched returns the patterns that no line matches, and the entry's text. The
// lines are as package ptx prints them, so a compiler's spacing does not matter,
// and neither comments nor the module's other entries can satisfy a pattern.
func (c *Case) unmatched(compiled, entry string) (lacking []string, text string, err error) {
	module, err := ptx.Parse("the compiled PTX", []byte(compiled))
	if err != nil {
		return nil, "", err
	}
	var lines []string
	for _, decl := range module.Decls {
		if f, ok := decl.(*ptx.Func); ok && f.Entry {
			if string(f.Name) != entry {
				continue
			}
			text = f.String()
		}
		for line := range strings.Lines(decl.String()) {
			code, _, _ := strings.Cut(line, "//")
			lines = append(lines, strings.TrimSpace(code))
		}
	}
	for _, pattern := range c.PTX {
		if !slices.ContainsFunc(lines, regexp.MustCompile(pattern).MatchString) {
			lacking = append(lacking, fmt.Sprintf("%#q", pattern))
		}
	}
	return lacking, text, nil
}
