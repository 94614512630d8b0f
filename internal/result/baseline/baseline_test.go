package baseline

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/result"
)

// format1 is a baseline as the first release writes it.
const format1 = "# Known failures\ninteger/mad_sat_int/scalar,Fail\nfloat/rem_double/v8,Timeout\n%3Dmine/clz_uint/x,Crash\n"

var quick = result.Sample{Level: "quick", Version: "0.2.0"}

func report(s result.Sample, results ...result.Result) *result.Report {
	return result.NewReport(result.Run{Level: s.Level, Seed: s.Seed, Version: s.Version}, results)
}

func TestReadsWhatEditorsAndSpreadsheetsSave(t *testing.T) {
	for _, text := range []string{
		format1, "name,Status\n\n" + format1 + ",,\n", strings.ReplaceAll(format1, ",", ";"), strings.ReplaceAll(format1, ",", "\t"),
		strings.ReplaceAll(format1, ",Fail", " , FAIL # since 2026.1"), strings.TrimSpace(format1),
	} {
		b, err := Parse(text)
		if err != nil || b.Idle(nil) != 3 || !b.Mark(quick, result.Result{ID: "integer/mad_sat_int/scalar", Status: result.Fail}).Known ||
			!b.Mark(quick, result.Result{ID: "=mine/clz_uint/x", Status: result.Crash}).Known {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnotherKindOfFailureIsNews(t *testing.T) {
	b, _ := Parse(format1)
	for _, status := range []result.Status{result.Crash, result.Pass, result.Missing} {
		if !b.Mark(quick, result.Result{ID: "integer/mad_sat_int/scalar", Status: status}).News() {
			t.Errorf("a %s is no news", status)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(format1)
	f.Add("s/*,Crash\n*/t*/k,Flake\n")
	f.Add("s/t/k,Fail\n# s/t/k status=error stray=true wrong=1/2 ulp=3 level=full seed=4 version=0.2.0\n")
	f.Add("# run extensions=fp64+int64 rules=relaxed max-ulp=2\n# suite s kernels=1 inputs=2 advised=0 level=quick\n")
	f.Fuzz(func(t *testing.T, text string) {
		b, err := Parse(text)
		if err != nil {
			return
		}
		failure := result.Result{ID: "s/t/k", Status: result.Fail}
		if updated, err := Parse(b.Update(report(quick, failure))); err != nil || updated.Mark(quick, failure).News() {
			t.Errorf("the updated baseline does not expect the failure: %v", err)
		}
	})
}
