// Package suite loads what a user names: a built-in suite, a zip, a folder or one source file.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/judge/spir"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
)

// Suite is a loaded suite.
type Suite struct {
	manifest.Suite
	// Origin is the name or the path that it was loaded by.
	Origin string
	Tree   archives.Tree
	// SPIR holds the tests of an archive in Khronos's layout, which has no others.
	SPIR []spir.Test
	// Ignored lists the entry points that are named after no op, where there is no manifest.
	Ignored []string
}

// Entries asks a compiler for a source's entry points, and reports whether it could tell.
type Entries func(target.Source) ([]string, bool)

// Load reads and checks a suite. A built-in name comes before a path that is
// spelled the same. Entries, if not nil, settles what macros make of a file.
func Load(name string, entries Entries) (*Suite, error) {
	tree, err := read(name)
	if err != nil {
		return nil, err
	}
	s := &Suite{Origin: name, Tree: tree}
	text, described := tree[manifest.FileName]
	switch {
	case described:
		if s.Suite, err = manifest.Decode(text); err == nil {
			err = s.Validate(tree)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", manifest.FileName, err)
		}
	case spir.Holds(tree):
		err = s.loadSPIR()
	default:
		err = s.discover(entries)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

func read(name string) (archives.Tree, error) {
	_, err := os.Stat(name)
	bare := errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`)
	if first, _, _ := strings.Cut(name, "/"); first != name && errors.Is(err, fs.ErrNotExist) && slices.Contains(archives.Names(), first) {
		return nil, fmt.Errorf("%s: no such file; to choose kernels by id, pass it to --filter", name)
	}
	if !bare && !slices.Contains(archives.Names(), name) {
		return archives.Read(name)
	}
	return archives.Open(strings.ToLower(name))
}

func (s *Suite) loadSPIR() error {
	table, err := spir.TableBeside(s.Origin)
	if err != nil {
		return err
	}
	loaded, err := spir.Load(s.Tree, s.stem(), table)
	s.Name, s.SPIR = loaded.Name, loaded.Tests
	return err
}

var notInID = regexp.MustCompile(`[\pZ\pC,/]`)

// stem names a suite after its path.
func (s *Suite) stem() string {
	path, err := filepath.Abs(s.Origin)
	if err != nil {
		path = s.Origin
	}
	stem := filepath.Base(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() && stem != filepath.Ext(stem) {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	return notInID.ReplaceAllString(strings.ToValidUTF8(stem, "_"), "_")
}
