package gen

import (
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/bundle"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/usertext"
)

var builders = map[string]func() bundle.Bundle{}

// Register adds a suite. Each package under suites/ calls it as it starts, and so
// has nothing to export.
func Register(name string, build func() bundle.Bundle) { builders[name] = build }

// Names lists the registered suites.
func Names() []string { return slices.Sorted(maps.Keys(builders)) }

// Tree generates the files of a suite.
func Tree(name string) (bundle.Tree, error) {
	build, ok := builders[name]
	if !ok {
		return nil, usertext.Unknown("suite", name, Names())
	}
	b := build()
	b.Suite.Format, b.Suite.Name = manifest.Format, name
	return b.Tree()
}
