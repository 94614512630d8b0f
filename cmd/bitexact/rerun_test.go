package main

import (
	"maps"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
)

func TestOnlyFailedRunsWhatDidNotPass(test *testing.T) {
	t := parallel(test)
	right := ptxHead + kernel(t, dialect.PTX, "popc_uint", "a")
	scratch(t, "k.ptx", right+kernel(t, dialect.PTX, "popc_uint", "b", "popc.b32", "clz.b32"))
	bitexact(t, 1, "run k.ptx --out bad")
	bitexact(t, 1, "run k.ptx --only-failed bad --out again")
	if ids := slices.Collect(maps.Keys(results(t, "again"))); !slices.Equal(ids, []string{"k/popc_uint/b"}) {
		t.Errorf("it ran %q", ids)
	}
	bitexact(t, 2, "run --only-failed bad", "your own suite k")
	bitexact(t, 2, "run k.ptx --only-failed bad --out ./bad/", "would replace the report")
	bitexact(t, 2, "run k.ptx --only-failed bad/report.json --out bad", "would replace the report")
	bitexact(t, 2, "run k.ptx --only-failed nowhere", "--only-failed", "nowhere")

	write(t, "k.ptx", right)
	bitexact(t, 2, "run k.ptx --only-failed bad", "no kernel that did not pass in bad")

	write(t, "k.ptx", right+kernel(t, dialect.PTX, "popc_uint", "b"))
	bitexact(t, 0, "run k.ptx --only-failed bad --seed 7 --out fixed", "Verdict: partial",
		"bad was made with --target sim --level quick --seed 0")
	bitexact(t, 2, "run k.ptx --only-failed fixed", "nothing to run again")
}

func TestOnlyFailedFindsTheBuiltInSuites(test *testing.T) {
	t := parallel(test)
	scratch(t)
	bitexact(t, 0, "run --filter ^integer/popc_uchar/scalar$ --out old")
	if err := result.WriteReport(t.Path("old"), result.NewReport(load(t, "old").Run, []result.Result{
		{ID: "integer/clz_uint/scalar", Status: result.Pass, Inputs: 1},
		{ID: "integer/popc_uchar/scalar", Status: result.Crash},
		{ID: "float/add_rte_float/scalar", Status: result.Missing},
		{ID: "float/withdrawn/scalar", Status: result.Fail},
	})); err != nil {
		t.Fatal(err)
	}
	bitexact(t, 1, "run --only-failed old --out new", "now gone: float/withdrawn/scalar")
	bitexact(t, 0, "run --only-failed old --filter popc", "skips or leaves out 2 kernels")
	if ids := slices.Sorted(maps.Keys(results(t, "new"))); !slices.Equal(ids,
		[]string{"float/add_rte_float/scalar", "integer/popc_uchar/scalar"}) {
		t.Errorf("it ran %q", ids)
	}
}
