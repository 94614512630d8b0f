package spir

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/ext"
)

const cleanTable = `"suite name", "test name", "extension name", "CL_DEVICE_IMAGE_SUPPORT", "CL_DEVICE_3D_IMAGE_SUPPORT"
"demo", "k.one", "cl_khr_fp16", "CL_FALSE", "CL_FALSE"
"demo", "k.one", "cl_khr_depth_images", "CL_TRUE", "CL_TRUE"
"demo", "*", "cles_khr_int64", "CL_FALSE", "CL_FALSE"
"other", "two", "cl_khr_fp16", "CL_FALSE", "CL_FALSE"
`

func filesNamed(names ...string) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range names {
		files[name] = []byte("kernel void k() {} // a double in a comment")
	}
	return files
}

func TestLoad(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "KHR.CSV"), []byte(cleanTable), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := TableBeside(filepath.Join(folder, "renamed.zip"))
	if err != nil {
		t.Fatal(err)
	}
	files := filesNamed("demo/k.one.cl", "demo/k.one.bc32", "demo/k.one.BC64", "demo/two.bc64", "notes.txt")
	files["demo/two.cl"] = []byte("kernel void k(double4 x) {}")
	got, err := Load(files, "renamed", table)
	want := Suite{"demo", []Test{
		{Name: "k.one", Source: "demo/k.one.cl", Binary32: "demo/k.one.bc32", Binary64: "demo/k.one.BC64",
			Files: filesNamed("demo/k.one.cl", "demo/k.one.bc32", "demo/k.one.BC64"),
			Needs: Needs{[]ext.Name{ext.FP16, ext.Images, ext.Int64, ext.SPIR}, []string{"cl_khr_depth_images"}, true}},
		{Name: "two", Source: "demo/two.cl", Binary64: "demo/two.bc64",
			Files: map[string][]byte{"demo/two.cl": files["demo/two.cl"], "demo/two.bc64": files["demo/two.bc64"]},
			Needs: Needs{Requires: []ext.Name{ext.FP64, ext.Int64, ext.SPIR}}},
	}}
	if !Holds(files) || Holds(filesNamed("a.cl")) || err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	if got, err := Load(filesNamed("a.bc64"), "stem", nil); err != nil || got.Name != "stem" ||
		got.Tests[0].Unfit == "" {
		t.Errorf("a lone binary gives %+v, %v", got, err)
	}
}

func TestLoadRefuses(t *testing.T) {
	for cause, files := range map[string]map[string][]byte{
		`"s/b.cl" has no .bc32`: filesNamed("s/a.cl", "s/a.bc64", "s/b.cl"),
		`both "s" and "t"`:      filesNamed("s/a.bc64", "t/b.bc64"),
		"letter case":           filesNamed("s/a.bc64", "s/a.BC64"),
	} {
		if _, err := Load(files, "s", nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestTableAsUsersSaveIt(t *testing.T) {
	want, err := parseTable([]byte(cleanTable))
	if err != nil || len(want) != 3 {
		t.Fatalf("got %v, %v", want, err)
	}
	_, rows, _ := strings.Cut(cleanTable, "\n")
	for name, text := range map[string]string{
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(cleanTable, "\n", "\r\n"),
		"UTF-16":            "\xff\xfe" + strings.Join(strings.Split(cleanTable, ""), "\x00") + "\x00",
		"blank lines":       strings.ReplaceAll(cleanTable, "\n", "\n\n \t\n,,,,\n"),
		"trailing spaces":   strings.ReplaceAll(cleanTable, "\n", " \n"),
		"no last line feed": strings.TrimSpace(cleanTable),
		"no header":         rows,
		"upper case":        strings.ToUpper(cleanTable),
		"no quotes":         strings.ReplaceAll(cleanTable, `"`, ""),
		"an empty column":   strings.ReplaceAll(cleanTable, "\n", ",\n"),
		"quoted quotes": strings.NewReplacer(`", "`, `"""," ""`, "\"\n\"", "\"\"\"\n\"\"\"").
			Replace(`""`+strings.TrimSpace(cleanTable)) + `""`,
	} {
		if got, err := parseTable([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for cause, text := range map[string]string{
		"line 1: has 1 fields":     strings.ReplaceAll(cleanTable, ",", ";"),
		`line 3: "yes" is neither`: strings.Replace(cleanTable, "CL_TRUE", "yes", 1),
	} {
		if _, err := parseTable([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add([]byte(cleanTable))
	f.Fuzz(func(t *testing.T, text []byte) {
		table, err := parseTable(text)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("%v names no line", err)
		}
		if suite, err := Load(map[string][]byte{"demo/k.cl": text, "demo/k.bc64": nil}, "", table); err != nil ||
			len(suite.Tests) != 1 {
			t.Errorf("got %v, %v", suite, err)
		}
	})
}
