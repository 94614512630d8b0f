// Package archives holds the built-in suites, each a zip of kernels with a
// manifest, and reads and writes archives like them. docs/archives.md describes the format.
package archives

//go:generate go run ../internal/gen/zips -dir .

import (
	"bytes"
	"embed"
	"io/fs"
	"strings"

	"github.com/bitexact/bitexact/internal/usertext"
)

//go:embed *.zip
var zips embed.FS

// Names lists the built-in suites in order.
func Names() []string {
	names, _ := fs.Glob(zips, "*.zip") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".zip")
	}
	return names
}

// Zip returns the zip of a built-in suite.
func Zip(name string) ([]byte, error) {
	data, err := zips.ReadFile(name + ".zip")
	if err != nil {
		return nil, usertext.Unknown("suite", name, Names())
	}
	return data, nil
}

// Open unpacks a built-in suite.
func Open(name string) (Tree, error) {
	data, err := Zip(name)
	if err != nil {
		return nil, err
	}
	return readZip(bytes.NewReader(data), int64(len(data)))
}
