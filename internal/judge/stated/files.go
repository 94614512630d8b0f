package stated

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/usertext"
)

// notRaw lists the suffixes of files that hold numbers in some other way.
var notRaw = []string{".txt", ".csv", ".tsv", ".json", ".npy", ".npz", ".pt", ".safetensors", ".gz", ".zip"}

// Load gives each run that names a file its part of that file. Call it before Validate. The error is like Validate's.
func (c *Case) Load(files map[string][]byte) error {
	for i, a := range c.Args {
		for n, contents := range []Contents{a.Data, a.Want} {
			for j := range contents {
				if contents[j].File == "" || a.Kind == Sampler {
					continue
				}
				if err := contents[j].load(a.Type, files); err != nil {
					field := usertext.Index("args", i) + []string{".data", ".want"}[n]
					return usertext.Within(field, contents.within(j, err))
				}
			}
		}
	}
	return nil
}

func (r *Run) load(t num.Type, files map[string][]byte) error {
	data, ok := files[path.Clean(r.File)]
	if !ok {
		return usertext.Within("file", usertext.Unknown("file", r.File, slices.Sorted(maps.Keys(files))))
	}
	// A source file's bytes have changed as it was read, with its encoding and its line ends.
	if _, source := dialect.OfFile(r.File); source || slices.Contains(notRaw, strings.ToLower(path.Ext(r.File))) {
		return bad("file",
			"%q is named like another kind of file; store the elements' bare bytes, little-endian, in a .bin file",
			r.File)
	}
	size, n := t.Size(), len(data)/t.Size()
	count := r.Count
	if count == 0 {
		count = n - r.Start
	}
	switch {
	case len(data)%size != 0:
		return bad("file", "%q has %d bytes, which is no whole number of elements of type %s", r.File, len(data), t)
	case r.Start < 0:
		return bad("start", "must be 0 or more")
	case count < 1 || r.Start+count > n:
		return bad("file", "%q holds %s of type %s, and the run needs %d", r.File, usertext.Plural(n, "element"), t,
			r.Start+max(count, 1))
	case count > maxElements:
		return bad("file", "%q gives more than the limit of %d elements", r.File, maxElements)
	}
	r.Count, r.Bytes = count, data[r.Start*size:(r.Start+count)*size]
	return nil
}

// Loaded counts the bytes that a case has taken from files. A nil case has none.
func (c *Case) Loaded() (n int) {
	if c == nil {
		return 0
	}
	for _, a := range c.Args {
		for _, r := range slices.Concat(a.Data, a.Want) {
			n += len(r.Bytes)
		}
	}
	return n
}
