package promises

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/op/catalog"
)

// rows reads a gzipped table, which must have n rows.
func rows(t *testing.T, name string, n int) (all [][]string) {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(read(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unzipped)
	for line := range strings.Lines(string(text)) {
		all = append(all, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	if err != nil || len(all) != n {
		t.Fatalf("%s has %d rows: %v", name, len(all), err)
	}
	return all
}

func TestCommandsKeepTheirFlags(t *testing.T) {
	var lines []byte
	for _, r := range releases {
		lines = append(lines, read(t, r.dir+"flags.txt")...)
	}
	for line := range strings.Lines(string(lines)) {
		words := strings.Fields(line)
		_, flags, _ := strings.Cut(bitexact(t, words[0], "--help"), "\nFlags:")
		for _, flag := range words[1:] {
			if !slices.Contains(strings.Fields(strings.ReplaceAll(flags, ",", " ")), flag) {
				t.Errorf("%s has lost %s", words[0], flag)
			}
		}
	}
}

func TestVariablesStillSetTheirFlags(t *testing.T) {
	binary(t) // which is built from this folder
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{
		"TARGET": "sim", "LEVEL": "full", "FILTER": "clz_uchar/scalar", "WITHOUT": "fp64", "SEED": "7", "SHARD": "1/1",
		"JOBS": "1", "TIMEOUT": "1m",
		"OUT": "out", "RESUME": "true", "BASELINE": "known.csv", "WRITE_BASELINE": "known.csv", "VENDOR": "Maker",
		"PRODUCT": "Chip",
	} {
		t.Setenv("BITEXACT_"+name, value)
	}
	bitexact(t, "run", "integer")
	want := `{"level": "full", "filter": "clz_uchar/scalar", "without": ["fp64"], "seed": "7", "shards": {"of": 1}, "vendor": "Maker", "product": "Chip"}`
	if got := read(t, "out/report.json"); !holds(decode(t, got), decode(t, []byte(want))) ||
		len(read(t, "known.csv")) == 0 {
		t.Errorf("the report is\n%s", got)
	}
}

func TestNamesKeepTheirOps(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		for _, row := range rows(t, r.dir+"ops.tsv.gz", r.names) {
			if op, ok := catalog.Find(row[0]); !ok || op.Signature() != row[1] {
				t.Errorf("%s is no longer %s", row[0], row[1])
			}
		}
	})
}

// builtInOps returns the op of each built-in id, by the id and the suffix of each of its files.
func builtInOps(t *testing.T) map[[2]string]string {
	ops := map[[2]string]string{}
	for _, name := range archives.Names() {
		data, _ := archives.Zip(name)
		files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		var suite struct {
			Tests []struct {
				Name, Op string
				Kernels  []struct {
					Label string
					Files []string
				}
			}
		}
		if text, err := fs.ReadFile(files, "suite.json"); err != nil || json.Unmarshal(text, &suite) != nil {
			t.Fatalf("%s has no manifest to read", name)
		}
		for _, test := range suite.Tests {
			for _, k := range test.Kernels {
				for _, file := range k.Files {
					ops[[2]string{name + "/" + test.Name + "/" + k.Label, path.Ext(file)}] = test.Op
				}
			}
		}
	}
	return ops
}

// An id that had no op may gain one.
func TestIDsKeepTheirOpsAndDialects(t *testing.T) {
	ops := builtInOps(t)
	eachRelease(t, func(t *testing.T, r release) {
		for _, row := range rows(t, r.dir+"ids.tsv.gz", r.ids) {
			for suffix := range strings.FieldsSeq(row[2]) {
				if op, ok := ops[[2]string{row[0], suffix}]; !ok || row[1] != "" && op != row[1] {
					t.Errorf("%s has lost its %s kernel or its op", row[0], suffix)
				}
			}
		}
	})
}
