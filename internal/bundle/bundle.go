// Package bundle holds a suite in memory, and reads and writes it as a zip, a
// folder or a single source file.
package bundle

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/suite/manifest"
)

// Bundle is a suite's manifest and its source files.
type Bundle struct {
	Suite manifest.Suite
	// Files maps slash-separated names to contents. The manifest is not among them.
	Files map[string][]byte
}

// Tree is the files of an archive, its manifest among them if it has one.
type Tree map[string][]byte

// Tree returns the bundle as it is stored.
func (b Bundle) Tree() (Tree, error) {
	text, err := manifest.Encode(b.Suite)
	if err != nil {
		return nil, err
	}
	tree := Tree{manifest.FileName: text}
	maps.Copy(tree, b.Files)
	return tree, nil
}

// Names lists the files in order.
func (t Tree) Names() []string { return slices.Sorted(maps.Keys(t)) }

// Equal reports whether two trees hold the same files.
func (t Tree) Equal(other Tree) bool { return maps.EqualFunc(t, other, bytes.Equal) }

// Digest identifies the tree by its names and contents, however it was stored.
func (t Tree) Digest() string {
	hash := sha256.New()
	for _, name := range t.Names() {
		fmt.Fprintf(hash, "%s\x00%d\x00", name, len(t[name]))
		hash.Write(t[name])
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}
