package fast_test

import (
	"flag"
	"regexp"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

var sweep = flag.String("sweep", "", "check the ops that match this regexp on all 2^32 inputs")

func compare(t *testing.T, row *op.Row, source *inputs.Source) {
	const block = 4099 // a ragged end for the vector loops
	in, out := make([]byte, block*8), make([]byte, block*row.Result.Size())
	args, results := make([]uint64, block), make([]uint64, block)
	var open []bool
	if row.Domain != nil {
		open = make([]bool, block)
	}
	for first := uint64(0); first < source.Count; first += block {
		source.Fill([][]byte{in}, first, block)
		row.Fast(out, open, [][]byte{in})
		for i, size := 0, row.Result.Size(); first < 1<<15 && i < block-7; i += 14 { // too few for the vector loops
			row.Fast(out[i*size:][:7*size], open[min(i, len(open)):min(i+7, len(open))], [][]byte{in[i*row.Args[0].Size():]})
		}
		row.Args[0].LoadAll(args, in)
		row.Result.LoadAll(results, out)
		for i, a := range args {
			if want := row.Ref(args[i : i+1]); results[i] != want || open != nil && open[i] == row.Domain(args[i:i+1]) {
				t.Fatalf("%s(%#x) = %#x, want %#x; or its domain differs", row.Name, a, results[i], want)
			}
		}
	}
}

// compareAtEachLevel takes the quick inputs, and the exhaustive ones if the flag names the op.
func compareAtEachLevel(t *testing.T, row *op.Row) {
	compare(t, row, inputs.New(row.InputSpec(), inputs.Quick, 3))
	if *sweep != "" && regexp.MustCompile(*sweep).MatchString(row.Name) {
		t.Run(row.Name, func(t *testing.T) {
			t.Parallel()
			compare(t, row, inputs.New(row.InputSpec(), inputs.Exhaustive, 3))
		})
	}
}

func TestFastPathsMatchTheReferences(t *testing.T) {
	checked, results := 0, []*op.Row{}
	for _, row := range catalog.All() {
		results = append(results, row.Results()...)
	}
	for _, row := range results {
		if row.Fast == nil {
			continue
		}
		checked++
		compareAtEachLevel(t, row)
	}
	if checked < 1062 {
		t.Errorf("%d have a fast path; want at least 1000 conversions without half, 46 to half, and 16 roots and reciprocals", checked)
	}
}

func TestFastContextsMatchTheirReferences(t *testing.T) {
	for _, kind := range append([]num.Type{num.Half, num.Float, num.Double}, num.Integers...) {
		calls := []*op.Expr{op.Negated(op.Load(kind, 0))}
		if !kind.IsFloat() && kind.Size() < 8 {
			calls = append(calls, op.Widened(op.Load(kind, 0)))
		}
		for _, call := range calls {
			row := *call.Op
			row.Args = []num.Type{kind}
			compare(t, &row, inputs.New(row.InputSpec(), inputs.Quick, 3))
		}
	}
}

func TestOpsOfOneMeaningAgree(t *testing.T) {
	first, x := map[string]*op.Row{}, make(op.Args, 1)
	for _, row := range catalog.All() {
		other := first[row.Meaning]
		if row.Meaning == "" || other == nil {
			first[row.Meaning] = row
			continue
		}
		source, in := inputs.New(row.InputSpec(), inputs.Quick, 3), make([]byte, 8<<12)
		for from := uint64(0); from < source.Count; from += 4 << 12 {
			source.Fill([][]byte{in}, from, 1<<12)
			for i := range 1 << 12 {
				if x[0] = row.Args[0].Load(in, i); row.Ref(x) != other.Ref(x) || (row.Domain == nil || row.Domain(x)) != (other.Domain == nil || other.Domain(x)) {
					t.Fatalf("%s and %s differ at %#x", row.Name, other.Name, x[0])
				}
			}
		}
	}
	if len(first) < 300 || len(first) > 500 {
		t.Errorf("%d meanings", len(first))
	}
}
