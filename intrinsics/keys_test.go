package intrinsics

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

func TestKeysHoldTheirFactsInFields(t *testing.T) {
	// OpenCL C's own names of dot products have "sat" in the middle.
	hidden := regexp.MustCompile(`_(rt[ezpn]|rna|ftz|sat|relu|u?(char|short|int|long)|half|bf16|float|double)$`)
	seen := map[string]bool{}
	for _, r := range Rows() {
		if r.Key.Function == "" || hidden.MatchString(r.Key.Function) || r.Name != r.Key.String() || seen[r.Name] {
			t.Errorf("%s has the key %#v", r.Name, r.Key)
		}
		seen[r.Name] = true
	}
}

func TestTablesNameFunctionsThatThereAre(t *testing.T) {
	rows := Rows()
	check := func(in dialect.Dialect, functions []string, holds func(op.Key) bool) {
		for _, function := range functions {
			uses := func(r *op.Row) bool { return r.Key.Function == function && holds(r.Key) && r.In(in) }
			if !slices.ContainsFunc(rows, uses) {
				t.Errorf("no op in %s is the function %q", in, function)
			}
		}
	}
	functions := func(table map[string]string) []string { return slices.Collect(maps.Keys(table)) }
	check(dialect.LLVM, functions(llvmIntegers), func(k op.Key) bool { return !k.Type.IsFloat() && k.Plain() })
	check(dialect.LLVM, functions(llvmSaturating), func(k op.Key) bool { return k.Saturates })
	check(dialect.LLVM, functions(llvmRounded), func(k op.Key) bool { return k.NamesMode })
	check(dialect.LLVM, functions(llvmFloats), func(k op.Key) bool { return k.Type.IsFloat() && !k.NamesMode })
	check(dialect.HIP, slices.Collect(maps.Keys(hipRanges)), func(k op.Key) bool { return k.Type == num.Float })
}

func TestARuleForAMisspeltFunctionIsRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("sine is found")
		}
	}()
	keyed{onFloat("sin"): {new(op.Row)}}.on("sine", num.Float)
}
