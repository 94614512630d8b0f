package archives_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
)

// zipped writes names and contents as a zip with no comment, and returns its path.
func zipped(t *testing.T, files ...string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for pair := range slices.Chunk(files, 2) {
		w, err := archive.Create(pair[0])
		testenv.Must(t, err)
		_, err = w.Write([]byte(pair[1]))
		testenv.Must(t, err)
	}
	testenv.Must(t, archive.Close())
	name := filepath.Join(t.TempDir(), "a.zip")
	testenv.Must(t, os.WriteFile(name, data.Bytes(), 0o644))
	return name
}

func folder(t *testing.T, files ...string) string {
	t.Helper()
	tree, dir := archives.Tree{}, t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		tree[pair[0]] = []byte(pair[1])
	}
	testenv.Must(t, tree.WriteFolder(dir))
	return dir
}

func TestReadFindsTheSuiteAmongOtherFiles(t *testing.T) {
	const entry = "m/a/b,Fail # why\r\n"
	for want, layouts := range map[string][][]string{
		"k.cl suite.json": {
			{"m/k.cl", "", "m/Suite.JSON", "", "README.md", "", "doc/notes.txt", "", "__MACOSX/m/._k.cl", ""},
			{"a/b/k.cl", "", "a/b/suite.json", "", "a/LICENSE", ""},
			{"k.cl", "", "suite.json", "", "out/report.json", "", "out/journal.jsonl", "", "report.previous.json", ""},
			{"k.cl", "", "suite.json", "", "known.txt", "\ufeff# ours\r\n" + entry, "none.csv", "", "new",
				"# Known failures, for bitexact run --baseline\n"},
		},
		"inc/op.h k.cl": {
			{"k.cl", "", "inc/op.h", "#define X\n"}, {"a/b/k.cl", "", "a/b/inc/op.h", "", "out/report.json", ""},
		},
		"a/k.cl ab/k.cl":            {{"m/a/k.cl", "", "m/ab/k.cl", ""}},
		"k.cl table.csv":            {{"k.cl", "", "table.csv", entry + "1, 2,\n"}},
		"api/k.bc64 api/k.cl":       {{"api/k.cl", "", "api/k.bc64", ""}},
		"old/suite.json suite.json": {{"m/old/suite.json", "", "m/suite.json", ""}},
	} {
		for _, files := range layouts {
			for _, path := range []string{zipped(t, files...), folder(t, files...)} {
				tree, err := archives.Read(path)
				if got := strings.Join(slices.Sorted(maps.Keys(tree)), " "); got != want {
					t.Errorf("%q is read as %q, not %q (%v)", files, got, want, err)
				}
			}
		}
	}
}

func TestReadRefusesWhatWouldBeLost(t *testing.T) {
	for want, files := range map[string][]string{
		`both "a/suite.json" and "b/suite.json"`: {"a/suite.json", "", "b/suite.json", "", "b/k.cl", ""},
		`"k.cl" lies outside`:                    {"a/suite.json", "", "k.cl", ""},
		"twice":                                  {"suite.json", "", "SUITE.json", ""},
		"escapes":                                {"..\\k.cl", ""},
	} {
		if _, err := archives.Read(zipped(t, files...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", files, err)
		}
	}
}

func TestOneSourceComesWithWhatItIncludes(t *testing.T) {
	dir := folder(t, "outside.h", "", "s/other.cl", "", "s/unused.h", "",
		"s/k.cl", "#include \"inc/a.h\"\r\n#include \"../outside.h\"\n#include <absent.h>\n#include NEXT\n",
		"s/inc/a.h", "#include \"b.h\"\n#include \"top.h\"\n#define NEXT \"by-macro.h\"\n",
		"s/inc/b.h", "#include \"a.h\"\n", "s/b.h", "", "s/top.h", "", "s/by-macro.h", "")
	tree, err := archives.Read(filepath.Join(dir, "s/k.cl"))
	if got := slices.Sorted(maps.Keys(tree)); !slices.Equal(got,
		[]string{"by-macro.h", "inc/a.h", "inc/b.h", "k.cl", "top.h"}) {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestTheDigestIsTheReleasedOne(t *testing.T) {
	// printf 'a\0001\000xb\0000\000' | sha256sum
	const want = "sha256:67d356ddc4738efafeb23de943b29a7a9506589e3b0698523eb1cc88cbc7b7b5"
	if got := (archives.Tree{"b": nil, "a": []byte("x")}).Digest(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWriteZipRecordsTheDigestAndLeavesAFreshZipAlone(t *testing.T) {
	tree, name := archives.Tree{"k.cl": []byte("x")}, zipped(t, "k.cl", "x")
	write := func() fs.FileInfo {
		testenv.Must(t, tree.WriteZip(name))
		archive, err := zip.OpenReader(name)
		testenv.Must(t, err)
		defer archive.Close()
		if read, err := archives.Read(name); err != nil || read.Digest() != tree.Digest() ||
			archive.Comment != tree.Digest() {
			t.Errorf("the zip holds %q and says %q (%v)", read, archive.Comment, err)
		}
		info, err := os.Stat(name)
		testenv.Must(t, err)
		return info
	}
	if !os.SameFile(write(), write()) {
		t.Error("the zip is written again")
	}
	tree["k.cl"] = []byte("y")
	write()
}
