package archives_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// mappings turns a case of Khronos's SPIR suites into our ids. In a pattern, T is a
// type and N an optional width. In an id, W and what follows it become a width's label.
var mappings = [][2]string{
	{`api(?:_double)?\t(?:\w+\.)?(\w+)`, "api/$1/args"},
	{`atomics\ttest_atomic_fn\.(\w+)`, "atomics/$1/contended"},
	{`basic\tsample_kernel\.work_item_functions`, "basic/work_item_functions/3d basic/get_work_dim/3d"},
	{`basic\ttest_sizeof\.sizeof_unsigned_(\w+)`, "basic/sizeof_u$1/widths"},
	{`basic\ttest_sizeof\.sizeof_TN`, "basic/sizeof_$1/widths"},
	{`basic\ttest_sizeof\.(\w+)`, "basic/$1/scalar"},
	{`basic\w*\ttest\.kernel_memory_(alignment_\w+)`, "basic/$1/widths"},
	{`(basic|geometrics)\w*\t\w+\.(?:geom_)?(\w+)_TN`, "$1/${2}_$3/W$4"},
	{`commonfns\w*\t\w+\.test_([a-z]+)_TN`, "commonfns/${1}_$2/W$3"},
	{`commonfns\ttest_([a-z]+)N`, "commonfns/${1}_float/W$2"},
	{`commonfns_double\ttest_([a-z]+)N_double`, "commonfns/${1}_double/W$2"},
	{`conversions\w*\ttest_(\w+)`, "conversions/$1/scalar"},
	{`conversions\tconvertN_type_roundingmode_type_f`,
		"conversions/convert_float_rtz_int/W$1 conversions/convert_short_rtp_float/W$1"},
	{`conversions\tlong_convertN_type_roundingmode_type_f`,
		"conversions/convert_float_rtz_long/W$1 conversions/convert_ulong_rtp_float/W$1"},
	{`conversions_double\tconvertN_type_roundingmode_type_d`,
		"conversions/convert_double_rtz_long/W$1 conversions/convert_float_rtp_double/W$1"},
	{`half\ttest\.vloada_half_(\w+)`, "half/vload_half_$1/scalar"}, // OpenCL C has no aligned form for a scalar
	{`half\ttest\.(vloada?_half)N_(\w+)`, "half/${1}_$3/W$2"},
	{`half\ttest\.(vstorea?_half\w*_float)N`, "half/$1/W$2"},
}

func TestEveryKhronosCaseIsCovered(t *testing.T) {
	ours := map[string]bool{}
	for _, name := range archives.Names() {
		for _, test := range load(t, name).Tests {
			for _, k := range test.Kernels {
				if _, ok := k.File(dialect.OpenCL); ok {
					ours[name+"/"+test.Name+"/"+k.Label] = true
				}
			}
		}
	}
	spell := strings.NewReplacer("T", "(u?char|u?short|u?int|u?long|float|double)", "N", `(\d*)`)
	var patterns []*regexp.Regexp
	for _, m := range mappings {
		patterns = append(patterns, regexp.MustCompile("^"+spell.Replace(m[0])+"$"))
	}
	text, err := os.ReadFile("testdata/opencl-cases.tsv")
	rows := strings.Split(strings.TrimSpace(string(text)), "\n")
	if err != nil || len(rows) != 2431 {
		t.Fatalf("read %d cases: %v", len(rows), err)
	}
	for _, row := range rows {
		ids := "nothing"
		for i := len(patterns) - 1; i >= 0; i-- { // the first that matches counts
			if patterns[i].MatchString(row) {
				ids = patterns[i].ReplaceAllString(row, mappings[i][1])
			}
		}
		for id := range strings.FieldsSeq(strings.NewReplacer("/W ", "/scalar ", "/W", "/v").Replace(ids + " ")) {
			if !ours[id] {
				t.Errorf("%s maps to %s, which is no OpenCL kernel of ours", row, id)
			}
		}
	}
}
