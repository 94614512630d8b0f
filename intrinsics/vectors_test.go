package intrinsics_test

import (
	"compress/gzip"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// checkRows holds the references to lines of an op, its arguments and its result, and counts them.
func checkRows(t *testing.T, text string) (rows int) {
	t.Helper()
	for line := range strings.Lines(text) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		row, err := catalog.Lookup(fields[0])
		if err != nil {
			t.Fatal(err)
		}
		args := make(op.Args, len(row.Args))
		for i, arg := range strings.Fields(fields[1]) {
			if args[i], err = strconv.ParseUint(arg, 0, 64); err != nil {
				t.Fatal(err)
			}
		}
		got := row.Ref(args)
		want, _ := strconv.ParseUint(fields[2], 0, 64)
		if right := got == want && fields[2] != "nan" || fields[2] == "nan" && row.Result.IsNaN(got); !right {
			t.Errorf("%s(%s) = %#x, want %s", row.Name, fields[1], got, fields[2])
		}
		if row.Domain != nil && !row.Domain(args) {
			t.Errorf("%s(%s) is called unspecified", row.Name, fields[1])
		}
		rows++
	}
	return rows
}

func unzip(t *testing.T, name string) string {
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// exact.tsv was computed with exact rational arithmetic, apart from this code.
func TestExactVectors(t *testing.T) {
	if rows := checkRows(t, unzip(t, "testdata/exact.tsv.gz")); rows != 29088 {
		t.Errorf("read %d rows", rows)
	}
}

func TestShippedBugs(t *testing.T) {
	text, err := os.ReadFile("testdata/shipped-bugs.tsv")
	_, body, _ := strings.Cut(string(text), "\n")
	if rows := checkRows(t, body); err != nil || rows != 20 {
		t.Errorf("read %d rows: %v", rows, err)
	}
}

func TestCatalog(t *testing.T) {
	counts := map[string]int{}
	for i, row := range catalog.All() {
		operation, _, _ := strings.Cut(row.Name, "_")
		if row.Family != "narrow" {
			counts[operation]++
		}
		written := func(d dialect.Dialect) bool { return row.In(d) || row.Written(d, 2) != nil }
		if row.Doc == "" || row.Ref == nil || !slices.ContainsFunc(gen.Dialects, written) || i > 0 && catalog.All()[i-1].Name == row.Name {
			t.Errorf("%s is incomplete or repeated", row.Name)
		}
		for _, d := range gen.Dialects {
			for _, s := range row.Form(d).Spellings() {
				if found, _ := catalog.Find(s.Alias); s.Alias != "" && found != row {
					t.Errorf("%s stands for %s and for %s", s.Alias, row.Name, found.Name)
				}
			}
		}
	}
	if counts["convert"] != 1045 || counts["implicit"] != 121 {
		t.Errorf("there are %d explicit and %d implicit conversions", counts["convert"], counts["implicit"])
	}
	for name := range strings.FieldsSeq(`__brev __brevll __byte_perm __clz __clzll __ffs __ffsll __funnelshift_l __funnelshift_lc
		__funnelshift_r __funnelshift_rc __hadd __rhadd __uhadd __urhadd __mul24 __umul24 __mulhi __umulhi __mul64hi __umul64hi
		__popc __popcll __sad __usad`) {
		if row, ok := catalog.Find(name); !ok || !row.In(dialect.HIP) || !row.In(dialect.CUDA) {
			t.Errorf("%s is not an op in CUDA C and HIP", name)
		}
	}
}
