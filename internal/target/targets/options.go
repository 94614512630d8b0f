package targets

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bitexact/bitexact/internal/target"
)

// Options are the settings that a target is opened with.
type Options struct {
	// Arch is the architecture that its compiler compiles for. Empty leaves that to the target.
	Arch string
}

// archs is how one vendor names its architectures.
type archs struct {
	valid    func(name string) bool
	examples string
}

var (
	nvidia = &archs{func(name string) bool { _, ok := target.ParseSM(name); return ok }, "sm_90 or sm_100a"}
	amd    = &archs{regexp.MustCompile(`^gfx[0-9a-z-]{1,20}$`).MatchString, "gfx90a or gfx942"}
)

func (o Options) check(kind Kind) error {
	switch {
	case o.Arch == "":
	case kind.archs == nil:
		var others []string
		for _, k := range kinds {
			if k.archs != nil {
				others = append(others, k.Name)
			}
		}
		return fmt.Errorf("--arch is for NVRTC, Clang and hiprtc, and target %s has none of them; these do: %s", kind.Name, strings.Join(others, ", "))
	case !kind.archs.valid(o.Arch):
		return fmt.Errorf("--arch %.100q: target %s takes a name such as %s", o.Arch, kind.Name, kind.archs.examples)
	}
	return nil
}
