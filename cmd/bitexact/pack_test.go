package main

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func TestPackTakesOnlyWhatTestsUse(test *testing.T) {
	t := parallel(test)
	const emptyKernel = "kernel void clz_uint(global uint *out, global uint *a, uint n) {}\n"
	const stated = `{"format": 1, "name": "mine", "tests": [{"name": "t", "kernels": [{"label": "k",
		"files": ["k.cl"], "entry": "clz_uint",
		"case": {"global": [1], "args": [{"name": "out", "kind": "buffer", "type": "uchar",
			"data": [{"file": "./in.bin"}], "want": [{"file": "want.bin"}]}]}}]}]}`
	for name, used := range map[string]map[string]string{
		"a manifest": {"suite.json": stated, "k.cl": `#include "h/a.h"` + "\n" + emptyKernel,
			"h/a.h": `#include "b.inc"`, "h/b.inc": "", "in.bin": "a", "want.bin": "b"},
		"no manifest": {
			"k.cl": emptyKernel, "macro.cl": "#define K(name) kernel void name() {}\nK(ctz_uint)\n",
			"k.ll": "define ptx_kernel void @rhadd_uint(ptr %out, ptr %a, ptr %b, i32 %n) {\n  ret void\n}\n",
		},
		"a library":        {"lib.cl": "uint clz_uint(uint x) { return 0; }\n"},
		"one inner folder": {"src/k.cl": `#include "src/a.h"` + "\n" + emptyKernel, "src/a.h": ""},
		"Khronos's layout": {"k.cl": emptyKernel, "k.bc32": "a", "k.bc64": "b"},
	} {
		scratch(t, "mine/id_rsa", "key", "mine/notes/todo.txt", "", "mine/unused.h", "", "mine/old.zip", "",
			"mine/big.bin", "")
		if name != "Khronos's layout" {
			write(t, "mine/other.cu", "__global__ void mine() {}\n", "mine/other.ll",
				"define void @mine() {\n  ret void\n}\n")
		}
		for file, text := range used {
			write(t, "mine/"+file, text)
		}
		printed := finish(t, command(t, "pack", "mine"), 0, "left out what no test uses: big.bin, id_rsa")
		tree, err := archives.Read(t.Path("mine.zip"))
		testenv.Must(t, err)
		got := slices.Sorted(maps.Keys(tree))
		if !slices.Equal(got, slices.Sorted(maps.Keys(used))) || !strings.Contains(printed, tree.Digest()) {
			t.Errorf("%s: the zip holds %v, with the digest %s:\n%s", name, got, tree.Digest(), printed)
		}
		bitexact(t, 0, "pack mine.zip again.zip", tree.Digest())
	}
}

func TestNoCommandReplacesAUsersFile(test *testing.T) {
	t := parallel(test)
	text := ptxHead + kernel(t, dialect.PTX, "clz_uint", "a")
	scratch(t, "mine/k.ptx", text, "notes.zip", "notes", "full/.hidden", "notes", "file", "notes")
	testenv.Must(t, os.Symlink("nowhere", t.Path("link.zip")))
	file, err := os.Create(t.Path("zipped.zip"))
	testenv.Must(t, err)
	zipped := zip.NewWriter(file)
	_, err = zipped.Create("k.ptx")
	testenv.Must(t, err)
	testenv.Must(t, zipped.Close())
	testenv.Must(t, file.Close())
	for _, name := range []string{"notes.zip", "zipped.zip", "link.zip"} {
		before, _ := os.ReadFile(t.Path(name))
		bitexact(t, 2, "pack mine "+name, "is there already")
		if after, _ := os.ReadFile(t.Path(name)); string(after) != string(before) {
			t.Errorf("%s has changed", name)
		}
	}
	for _, line := range []string{"unpack mine ", "repro mine/clz_uint/a mine --out "} {
		bitexact(t, 2, line+"full", "not empty")
		bitexact(t, 2, line+"file", "not a directory")
	}
	if read(t, "full/.hidden")+read(t, "file") != "notesnotes" {
		t.Error("a file has changed")
	}

	bitexact(t, 0, "pack mine")
	if printed := finish(t, command(t, "pack", "mine"), 0); strings.Contains(printed, "replaced") {
		t.Errorf("nothing has changed, and it prints %s", printed)
	}
	write(t, "mine/k.ptx", text+"\n")
	bitexact(t, 0, "pack mine", "replaced the mine.zip that pack wrote")
}
