package gen

import (
	"maps"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Bundle is a generated suite: its manifest and its source files.
type Bundle struct {
	Suite manifest.Suite
	// Files maps slash-separated names to contents. The manifest is not among them.
	Files map[string][]byte
}

// Tree checks the bundle, which a run of a built-in suite does not, and returns it as it is stored.
func (b Bundle) Tree() (archives.Tree, error) {
	if err := b.Suite.Validate(b.Files); err != nil {
		return nil, err
	}
	text, err := manifest.Encode(b.Suite)
	if err != nil {
		return nil, err
	}
	tree := archives.Tree{manifest.FileName: text}
	maps.Copy(tree, b.Files)
	return tree, nil
}
