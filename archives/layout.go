package archives

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge/spir"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result/store"
	"github.com/bitexact/bitexact/internal/usertext"
)

func isManifest(name string) bool { return strings.EqualFold(path.Base(name), manifestName) }

func isSource(name string) bool {
	_, ok := dialect.OfFile(name)
	return ok
}

// isText reports whether a file is a manifest, or a source that is not binary.
func isText(name string) bool {
	d, isSource := dialect.OfFile(name)
	return isSource && !d.Facts().Binary || isManifest(name)
}

var clutter = []string{"__macosx", "thumbs.db", "desktop.ini"}

// isClutter reports whether a file manager, a version control system or a run with --out made the file.
func isClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || slices.Contains(clutter, part) || store.Writes(part)
	})
}

var baselineEntry = regexp.MustCompile(`^[^/,]+/[^/,]+/[^/,]+,\s*[A-Za-z]+\s*(?:$|[#,])`)

// isBaseline reports whether a file holds only comments and a baseline's entries. One without
// entries could be a header, so it must also be named or begin like a baseline.
func isBaseline(name string, data []byte) bool {
	if isSource(name) || isManifest(name) {
		return false
	}
	text := usertext.Clean(data)
	found := strings.EqualFold(path.Ext(name), ".csv") || bytes.HasPrefix(text, []byte("# Known failures"))
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' {
			found = true
			if !baselineEntry.Match(line) {
				return false
			}
		}
	}
	return found
}

// rooted returns the suite's own folder: that of the outermost manifest, or else the innermost
// one that holds every file. Zipping a folder, and not its contents, puts one around them.
func (t Tree) rooted() (Tree, error) {
	names := t.names()
	manifests := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isManifest(name) })
	var root string
	switch {
	case len(manifests) > 0:
		root = strings.TrimSuffix(slices.MinFunc(manifests,
			func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }), manifestName)
	case len(names) > 0 && !spir.Holds(t): // there the folder is the suite's name
		for root, _ = path.Split(names[0]); !strings.HasPrefix(names[len(names)-1], root); {
			root, _ = path.Split(strings.TrimSuffix(root, "/"))
		}
	}
	inner := Tree{}
	for _, name := range slices.Concat(manifests, names) {
		switch rest, inside := strings.CutPrefix(name, root); {
		case inside:
			inner[rest] = t[name]
		case isManifest(name):
			return nil, fmt.Errorf("holds both %q and %q; an archive is one suite, so name each by itself",
				root+manifestName, name)
		case isSource(name):
			return nil, fmt.Errorf(
				"%q lies outside the folder of %q, and would not be checked; move it in, or run it by itself", name,
				root+manifestName)
		}
	}
	return inner, nil
}
