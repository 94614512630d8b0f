// Package bundle holds a suite in memory, and reads and writes it as a zip, a
// folder or a single source file.
package bundle

import (
	"github.com/bitexact/bitexact/internal/manifest"
)

// Bundle is a suite's manifest and its source files.
type Bundle struct {
	Suite manifest.Suite
	// Files maps slash-separated names to contents. The manifest is not among them.
	Files map[string][]byte
}
