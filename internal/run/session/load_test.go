package session

import (
	"io/fs"
	"reflect"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/result"
)

// counted is a suite's files that notes each one that is opened.
type counted struct {
	files  fs.FS
	suite  string
	opened *[]string
}

func (c counted) Open(name string) (fs.File, error) {
	*c.opened = append(*c.opened, c.suite+"/"+name)
	return c.files.Open(name)
}

func TestOneKernelReadsOnlyItsFileAndItsManifest(t *testing.T) {
	c := Default()
	c.Filter, c.Jobs = "^integer/clz_uint/scalar$", 1
	s, err := Open(t.Context(), c)
	testenv.Must(t, err)
	defer s.Close()
	var opened []string
	s.openBuiltin = func(name string) (fs.FS, string, error) {
		files, digest, err := archives.Open(name)
		return counted{files, name, &opened}, digest, err
	}
	testenv.Must(t, s.Add(t.Context()))
	r, err := s.RunWhole(t.Context(), func(result.Result) {})
	if testenv.Must(t, err); len(r.Results) != 1 || r.Results[0].Status != result.Pass {
		t.Fatalf("%+v", r.Results)
	}
	integer := s.Plans[slices.Index(archives.Names(), "integer")]
	if want := []string{"integer/suite.json", "integer/" + integer.Tests[0].Kernels[0].File}; !slices.Equal(opened,
		want) {
		t.Errorf("the run opens %q, not %q", opened, want)
	}
	var want []result.Archive
	for _, name := range archives.Names() {
		tree, err := archives.Read("../../../archives/" + name + ".zip")
		testenv.Must(t, err)
		want = append(want, result.Archive{Name: name, Digest: tree.Digest()})
	}
	if !reflect.DeepEqual(r.Archives, want) {
		t.Errorf("the report names %v, not %v", r.Archives, want)
	}
}
