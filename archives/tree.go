package archives

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// manifestName is the name of the manifest, at the top of a Tree.
const manifestName = "suite.json"

// Tree is the files of an archive, its manifest among them if it has one. It maps
// slash-separated names to contents.
type Tree map[string][]byte

func (t Tree) names() []string { return slices.Sorted(maps.Keys(t)) }

// Digest identifies the tree by its names and contents, however it was stored.
func (t Tree) Digest() string {
	hash := sha256.New()
	for _, name := range t.names() {
		fmt.Fprintf(hash, "%s\x00%d\x00", name, len(t[name]))
		hash.Write(t[name])
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}
