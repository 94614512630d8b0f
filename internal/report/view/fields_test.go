package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/result"
)

func show(t *testing.T, format string, reports ...*result.Report) string {
	t.Helper()
	var sources []result.Source
	for i, r := range reports {
		sources = append(sources, result.Source{Path: fmt.Sprint("dir", i), Report: r})
	}
	f, err := Lookup(format)
	if err != nil {
		t.Fatal(err)
	}
	out, err := f.Render(sources)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func measured(name string, ulp, bound float64) result.Result {
	worst := &result.Worst{ULP: ulp, Bound: bound, Args: []result.Value{{Value: "-1.2345678901234567e+300"}}}
	return result.Result{ID: result.NewID("s", name, "scalar"), Status: result.Pass, Inputs: 9, Worst: worst}
}

func TestEveryViewTellsWhatAPassDoesNotCover(t *testing.T) {
	loosened := measured("sin", 5.5, 9)
	loosened.Loosened = true
	r := result.NewReport(result.Run{MaxULP: 9, Ignored: []string{"s/hadd_itn"}}, []result.Result{
		loosened, {ID: "s/t/advised", Status: result.Pass, Inputs: 9, Advisories: []result.Advisory{{Text: "NaN should give 0", Count: 1}}},
		{ID: "s/t/mma", Status: result.Error, Blame: result.BlameTool, Reason: "sim lacks mma"},
	})
	all := []string{"partial", "s/hadd_itn", "--max-ulp 9", "NaN should give 0", "not checked: sim lacks mma", "5.5", "-1.2345678901234567e"}
	for format, texts := range map[string][]string{
		"text": append(all, "Advisories"), "markdown": append(all, "### Advisories", "| 2 | 0 | 0 | **1** |"), "html": append(all, `<section id="advisories">`),
		"junit": append(all, `failures="0" errors="1"`, `type="not checked"`),
		"csv":   {"s/sin/scalar,Pass", "s/t/advised,Warn", "s/t/mma,Missing"}, "cts": {"--max-ulp 9", `"s/t/advised": "pass"`, `"s/t/mma": "fail"`},
	} {
		out := show(t, format, r)
		for _, text := range texts {
			if !strings.Contains(out, text) || strings.Contains(out, "not conformant") {
				t.Errorf("%s lacks %q, or blames the device:\n%.3000s", format, text, out)
			}
		}
	}
}

func TestJUnitIsRedWhereTheJobIs(t *testing.T) {
	pass := []result.Result{measured("sin", 1, 4)}
	for name, c := range map[string]struct {
		report *result.Report
		errors int
	}{
		"a whole run":         {result.NewReport(result.Run{Ignored: []string{"s/x"}}, pass), 0},
		"one shard":           {result.NewReport(result.Run{Shards: &result.Shards{Have: []int{1}, Of: 3}}, pass), 1},
		"no results":          {result.NewReport(result.Run{}, nil), 1},
		"strict, and ignored": {result.NewReport(result.Run{Strict: true, Ignored: []string{"s/x"}}, pass), 1},
	} {
		if out := show(t, "junit", c.report); strings.Count(out, "<error ") != c.errors {
			t.Errorf("%s gives\n%s", name, out)
		}
	}
}

func TestMarkdownComparesRunsInOneTable(t *testing.T) {
	failed := measured("sin", 7, 4)
	failed.Status = result.Fail
	run := func(product string, results ...result.Result) *result.Report {
		return result.NewReport(result.Run{Product: product}, results)
	}
	out := show(t, "markdown", run("X", measured("sin", 1.5, 4), measured("lgamma", 20, 0)), run("Y", failed), run("Y"))
	const want = "| Function | `X` | `Y (dir1)` | `Y (dir2)` |\n|---|--:|--:|--:|\n| `lgamma` | 20 | | |\n| `sin` | 1.5 of 4 | **7 of 4** (fails) | |\n"
	if !strings.Contains(out, want) || strings.Count(out, "| Function |") != 1 {
		t.Errorf("got\n%s", out)
	}
}

func TestMarkdownOfAWholeRunFitsAComment(t *testing.T) {
	var results []result.Result
	for i := range 400 {
		r := measured(fmt.Sprint("function_double", i), 123, 4)
		r.Status, r.Reason, r.Advisories = result.Fail, strings.Repeat("long ", 100), []result.Advisory{{Text: fmt.Sprint("should ", i)}}
		results = append(results, r)
	}
	if out := show(t, "markdown", result.NewReport(result.Run{}, results)); len(out) > 65536 || strings.Count(out, "(fails)") != 400 {
		t.Errorf("it has %d bytes, and %d functions", len(out), strings.Count(out, "(fails)"))
	}
}

func TestEveryViewGivesACausesClause(t *testing.T) {
	r, err := result.ReadReport("../../result/testdata/intel.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"text", "details", "json", "markdown", "junit"} {
		out := show(t, format, r)
		for _, text := range []string{"mad_sat on int, uint: wrong results", "Integer Functions", "Common Functions", "Geometric Functions", "Saturated Conversions"} {
			if !strings.Contains(out, text) {
				t.Errorf("%s lacks %q", format, text)
			}
		}
	}
}

func TestDigestsAreCountedAndTheirTroubleIsTold(t *testing.T) {
	r := result.NewReport(result.Run{}, []result.Result{
		{ID: "s/t/a", Status: result.Pass, Inputs: 10, Digested: 7}, {ID: "s/t/b", Status: result.Pass, Inputs: 5, DigestNote: "no digest built"},
	})
	for _, format := range []string{"text", "markdown"} {
		if out := show(t, format, r); !strings.Contains(out, "15 checked, 7 of them by digests on the device and 8 on the host") || !strings.Contains(out, "1 kernel: no digest built") {
			t.Errorf("%s gives\n%s", format, out)
		}
	}
}
