package gen

import (
	"maps"
	"slices"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/usertext"
)

var builders = map[string]func() Bundle{}

// Register adds a suite. Each package under suites/ calls it as it starts, and so
// has nothing to export.
func Register(name string, build func() Bundle) { builders[name] = build }

// Names lists the registered suites.
func Names() []string { return slices.Sorted(maps.Keys(builders)) }

// Tree generates the files of a suite.
func Tree(name string) (archives.Tree, error) {
	build, ok := builders[name]
	if !ok {
		return nil, usertext.Unknown("suite", name, Names())
	}
	b := build()
	b.Suite.Format, b.Suite.Name = manifest.Format, name
	return b.Tree()
}
