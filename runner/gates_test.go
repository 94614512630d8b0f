package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/result/store"
	"github.com/bitexact/bitexact/runner"
)

func TestARunThatChecksLessIsAnErrorAndLeavesNoStaleReport(t *testing.T) {
	o := runner.Options{Filter: "^integer/popc_uchar/scalar$", Jobs: 1, Out: t.TempDir(), Resume: true}
	_, err := runner.Run(t.Context(), o)
	testenv.Must(t, err)
	r, err := store.Load(o.Out)
	testenv.Must(t, err)
	r.Results = append(r.Results, result.Result{ID: "integer/zz/scalar", Status: result.Missing})
	testenv.Must(t, result.WriteReport(o.Out, r))
	if results, err := runner.Run(t.Context(), o); err != nil || !results[0].Kept {
		t.Errorf("an unfinished run resumes as %+v, %v", results, err)
	}
	o.Require = []string{"images"}
	results, err := runner.Run(t.Context(), o)
	if len(results) != 1 || !strings.Contains(fmt.Sprint(err), "lacks images") || results[0].Kept {
		t.Errorf("%+v, %v", results, err)
	}
	o.Shard = "nonsense"
	_, listErr := runner.List(t.Context(), o)
	if _, err := os.Stat(filepath.Join(o.Out, "report.json")); listErr == nil || err != nil {
		t.Errorf("a refused list gives %v, and then its folder %v", listErr, err)
	}
	_, runErr := runner.Run(t.Context(), o)
	if _, err := os.Stat(filepath.Join(o.Out, "report.json")); runErr == nil || err == nil {
		t.Errorf("a refused run gives %v, and leaves the report", runErr)
	}
}

func TestAResultCountsItsUncheckedInputs(t *testing.T) {
	results, err := runner.Run(t.Context(), runner.Options{Filter: "^integer/clamp_uchar/scalar$", Jobs: 1})
	if testenv.Must(t, err); results[0].UncheckedInputs.Unspecified == 0 { // the bounds are in the wrong order
		t.Errorf("%+v", results)
	}
}
