package baseline

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// Format 1 has entries alone, 2 has their records, and 3 has what the run checked.
func TestEachFormatOpensWhole(t *testing.T) {
	for format := 1; format <= 3; format++ {
		text, err := os.ReadFile(fmt.Sprintf("testdata/format%d.csv", format))
		testenv.Must(t, err)
		if again := update(t, string(text), quick); again != string(text) {
			t.Errorf("format %d is written back as\n%s", format, again)
		}
	}
}

func TestANaNIsWorseThanARecordThatCountsNone(t *testing.T) {
	b, err := Read("testdata/format2.csv")
	testenv.Must(t, err)
	now := result.Sample{Level: "quick", Version: result.Version}
	same := result.Result{
		ID: "worse/exp_float/scalar", Status: result.Fail, Inputs: 12550, Mismatches: 1724, MaxULP: 34,
	}
	someNaN, allNaN, gross := same, same, same
	someNaN.Nonfinite, allNaN.Nonfinite, allNaN.MaxULP, gross.MaxULP = 9, 1724, 1, 3e46
	for i, r := range []result.Result{same, someNaN, allNaN, gross} { // that release may have had those few too
		if got := b.Mark(now, r).News(); got != (i >= 2) {
			t.Errorf("case %d: news is %v", i, got)
		}
	}
	if !parse(t, b.Update(report(now, same))).Mark(now, someNaN).News() {
		t.Error("a few NaNs are no news to this release's record")
	}
}

// whole returns the report of a whole suite, in which one kernel passes and one fails, after an edit.
func whole(edit func(*result.Report)) *result.Report {
	r := &result.Report{
		Run: result.Run{
			Level: "quick", Strict: true, MaxULP: 2, Archives: []result.Archive{{Name: "my; own"}},
			RuleChanges: []result.RuleChange{"rounded-divide"},
			Device: target.Device{
				Target: "opencl", Extensions: []target.Extension{{Name: ext.FP64, Present: true}},
			},
		},
		Results: []result.Result{
			{ID: "my; own/t/a", Status: result.Pass, Inputs: 9000},
			{ID: "my; own/t/b", Status: result.Fail, Inputs: 1000, Mismatches: 1},
		},
	}
	edit(r)
	return result.NewReport(r.Run, r.Results)
}

func TestCheckingLessIsALoss(t *testing.T) {
	skip := func(r *result.Report, i int, why result.SkipCause) {
		r.Results[i] = result.Result{ID: r.Results[i].ID, Status: result.Skip, Skip: why}
	}
	text := parse(t, "").Update(whole(func(*result.Report) {}))
	lines := strings.Split(text, "\n")
	slices.Sort(lines)
	spreadsheet := strings.ReplaceAll(regexp.MustCompile(`(?m)^#.*`).ReplaceAllString(text, `"$0",`), ",", ";")
	for i, c := range []struct {
		loss string
		edit func(*result.Report)
	}{
		{"", func(*result.Report) {}},
		{"", func(r *result.Report) { r.MaxULP, r.Seed, r.Results[0].Inputs = 1, 1, 8900 }},
		{"", func(r *result.Report) { r.Filter, r.Results = "/b", r.Results[1:] }},
		{"", func(r *result.Report) { skip(r, 1, result.SkipUser) }},
		{"", func(r *result.Report) { // a new type may come with liberties
			r.Device.Extensions = append(r.Device.Extensions, target.Extension{Name: ext.FP16, Present: true})
			r.Device.Float.Half.FlushesSubnormals = true
		}},
		{"fp64 is lost", func(r *result.Report) { r.Device.Extensions[0].Present = false }},
		{"--strict is dropped", func(r *result.Report) { r.Strict = false }},
		{"--max-ulp is 3", func(r *result.Report) { r.MaxULP = 3 }},
		{"need not be correctly rounded", func(r *result.Report) { r.RuleChanges = nil }},
		{"relaxed bounds", func(r *result.Report) { r.RuleChanges = append(r.RuleChanges, "relaxed") }},
		{"double may be flushed", func(r *result.Report) { r.Device.Float.Double.FlushesSubnormals = true }},
		{"run are down from 2 to 1", func(r *result.Report) { r.Level, r.Results = "full", r.Results[1:] }},
		{"run are down from 2 to 1", func(r *result.Report) { skip(r, 0, result.SkipDialect) }},
		{"now skipped: my; own/t/b", func(r *result.Report) { r.Filter = "/"; skip(r, 1, result.SkipDialect) }},
		{"inputs are down", func(r *result.Report) { r.Results[0].Inputs = 4000 }},
		{"advisories are up", func(r *result.Report) { r.Results[0].Advisories = []result.Advisory{{Count: 1}} }},
	} {
		now := whole(c.edit)
		for _, saved := range []string{text, strings.Join(lines, "\n"), spreadsheet, text + text} {
			got := parse(t, saved).Losses(now)
			if len(got) != min(len(c.loss), 1) || !strings.Contains(strings.Join(got, ""), c.loss) {
				t.Errorf("case %d gives %q against\n%s", i, got, saved)
			}
		}
		if again := parse(t, text).Update(now); len(parse(t, again).Losses(now)) > 0 {
			t.Errorf("case %d is still a loss against\n%s", i, again)
		}
	}
}

func TestADamagedRecordOfCoverageIsRefused(t *testing.T) {
	for _, words := range []string{
		"run extensions= rules=lax", "run extensions= strict=maybe", "suite s kernels=many",
	} {
		if _, err := Parse("# run it nightly\n# " + words); !strings.Contains(fmt.Sprint(err), "line 2") {
			t.Errorf("%s gives %v", words, err)
		}
	}
}
