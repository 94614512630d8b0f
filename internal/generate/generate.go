// Package generate collects the generators of the built-in suites.
package generate

import (
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/bundle"
	"github.com/bitexact/bitexact/internal/manifest"
	"github.com/bitexact/bitexact/internal/suggest"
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
		return nil, suggest.Unknown("suite", name, Names())
	}
	b := build()
	b.Suite.Format, b.Suite.Name = manifest.Format, name
	return b.Tree()
}
