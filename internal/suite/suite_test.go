package suite

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

func folder(t *testing.T, files ...string) string {
	t.Helper()
	tree, dir := archives.Tree{}, filepath.Join(t.TempDir(), "mine")
	for pair := range slices.Chunk(files, 2) {
		tree[pair[0]] = []byte(pair[1])
	}
	testenv.Must(t, tree.WriteFolder(dir))
	return dir
}

var made = regexp.MustCompile(`(?m)^(?:kernel (?:inline )?void |MAKE\()(\w+)`)

// compiler stands in for one that takes OpenCL C, knows a macro MAKE, and refuses the word BROKEN.
var compiler = &Options{Entries: func(src target.Source) (names []string, _ error) {
	text := string(src.Text)
	for _, header := range src.Headers {
		text += "\n" + string(header)
	}
	switch {
	case src.Dialect != dialect.OpenCL:
		return nil, errors.ErrUnsupported
	case strings.Contains(text, "BROKEN"):
		return nil, errors.New("does not build")
	}
	for _, match := range made.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names, nil
}}

// summary lists a suite's entry points: those that are checked, then a bar, then those that are listed.
func summary(s *Suite) string {
	var words []string
	for _, t := range s.Tests {
		for _, k := range t.Kernels {
			words = append(words, t.EntryName(k))
		}
	}
	words = append(words, "|")
	for _, ignored := range s.Ignored {
		words = append(words, ignored.Name)
	}
	return strings.Join(words, " ")
}

const (
	clz    = "kernel void clz_uint() {}\n"
	inline = "kernel inline void popc_uint() {}\n"
	macro  = "#define MAKE(f) kernel void f() {}\n"
)

func described(entry, file string) string {
	return fmt.Sprintf(
		`{"format": 1, "name": "m", "tests": [{"name": "t", "op": "clz_uint",`+
			` "kernels": [{"label": "l", "entry": %q, "files": [%q]}]}]}`, entry, file)
}

func TestEveryEntryPointIsCheckedOrListed(t *testing.T) {
	for _, c := range []struct {
		want  string
		files []string
	}{
		{"clz_uint popc_uint |", []string{"k.cl", clz + inline}},
		{"clz_uint | hadd_itn", []string{"k.cl", clz + "kernel inline void hadd_itn() {}"}},
		{"clz_uint popc_uint |", []string{"k.cl", "kernel void clz_uint() { BROKEN }\n" + inline}},
		{"clz_uint popc_uint |", []string{"k.cl", clz + "kernel inline void popc_uint() { BROKEN }"}},
		{"abs_int clz_uint popc_uint |",
			[]string{"k.cl", macro + "kernel void clz_uint(BROKEN) {}\nMAKE(abs_int)\n" + inline}},
		{"clz_uint | k.cl:2", []string{"k.cl", clz + "kernel inline void popc_uint(BROKEN) {}"}},
		{"clz_uint | k.cl", []string{"k.cl", macro + clz + "MAKE(popc_uint BROKEN)"}},
		{"clz_uint popc_uint | k.cu:2 k.ll m.cu",
			[]string{"k.cl", clz, "k.ll", "", "m.cu", "#define K __global__ void\nK f() {}",
				"k.cu", "__global__ void popc_uint() {}\n__global__ static void abs_int() {}"}},
		{"clz_uint popc_uint |", []string{"k.cl", "#include \"a.cl\"\n" + clz, "a.cl", inline}},
		{"clz_uint | other popc_uint", []string{"suite.json", described("clz_uint", "k.cl"), "k.cl",
			clz + "kernel inline void other() {}", "l.cl", inline}},
		{"clz_uint | clz_uint", []string{"suite.json", described("clz_uint", "k.cl"), "k.cl", clz, "l.cl", clz}},
		{"_Z1fPj |", []string{"suite.json", described("_Z1fPj", "k.cu"), "k.cu", "__global__ void f(unsigned *) {}"}},
		{"f |", []string{"suite.json", described("f", "k.ll"), "k.ll", ""}},
	} {
		if s, err := Load(folder(t, c.files...), compiler); err != nil {
			t.Errorf("%q: %v", c.files, err)
		} else if got := summary(s); got != c.want {
			t.Errorf("%q gives %q, not %q", c.files, got, c.want)
		}
	}
}

func TestFunctionsCountOnlyWhereNoKernelNamesAnOp(t *testing.T) {
	const (
		popc     = "uint popc_uint(uint x) { return x; }\n"
		assembly = ".version 6.0\n.visible .entry abs_int() {}\n"
	)
	for _, c := range []struct {
		want, note string
		files      []string
	}{
		{"clz_uint |", "", []string{"k.cl", popc + "kernel void clz_uint() { popc_uint(1); }"}},
		{"clz_uint | popc_uint(uint)", "", []string{"k.cl", clz, "helpers.cl", popc}},
		{"clz_uint | dump.s", "", []string{"k.cl", clz, "dump.s", assembly}},
		{"f | popc_uint(uint)", "",
			[]string{"suite.json", described("f", "k.cl"), "k.cl", popc + "kernel void f() {}"}},
		{"clz_uint |", "", []string{"k.cl", clz + "static " + popc}},
		{"clz_uint | a.h b.cuh", "", []string{"k.cl", clz, "a.h", popc,
			"b.cuh", "__global__ void f() {}", "c.h", "int f() {}"}},
		{"abs_int |", "", []string{"k.s", assembly}},
		{"bitexact_1_popc_uint | main other()", "", []string{"k.cl", popc + "void other() {}\nkernel void main() {}"}},
		{"bitexact_1_popc_uint |", "", []string{"k.cl", `#include "in.cl"`, "l.cl", `#include "in.cl"`, "in.cl", popc}},
	} {
		s, err := Load(folder(t, c.files...), nil)
		if err != nil {
			t.Errorf("%q: %v", c.files, err)
		} else if notes := strings.Join(s.Notes, ""); summary(s) != c.want || (notes == "") != (c.note == "") ||
			!strings.Contains(notes, c.note) {
			t.Errorf("%q gives %q, not %q, and notes %q", c.files, summary(s), c.want, notes)
		}
	}
}

func TestAManifestThatIsNotUsedIsNamed(t *testing.T) {
	dir := folder(t, "k.cl", clz, "suite.json", described("clz_uint", "k.cl"), "old/suite.json", "", "suite.json.txt",
		"", "suites.md", "")
	for path, want := range map[string][]string{
		dir: {"old/suite.json", "suite.json.txt"}, dir + "/k.cl": {dir + "/suite.json", dir + "/suite.json.txt"},
		"narrow": nil,
	} {
		s, err := Load(path, nil)
		if testenv.Must(t, err); !slices.Equal(s.UnusedManifests(), want) {
			t.Errorf("%s: %q", path, s.UnusedManifests())
		}
	}
}

func TestHugeSourcesAreRefusedBeforeAnyBuild(t *testing.T) {
	never := &Options{Entries: func(target.Source) ([]string, error) {
		t.Error("a source is built")
		return nil, nil
	}}
	for want, files := range map[string][]string{
		"limit of 16 MiB": {"k.ptx", strings.Repeat(" ", maxSourceSize+1)},
		"limit of 1000000 statements": {
			"a.cl", clz, "k.cl", "#include \"x.h\"", "x.h", strings.Repeat(";", maxStatements+1),
		},
	} {
		if _, err := Load(folder(t, files...), never); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}
