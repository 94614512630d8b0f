package fast_test

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

func TestStepsMatchTheReferences(t *testing.T) {
	checked := 0
	for _, row := range catalog.All() {
		for _, result := range row.Results() {
			if !result.Stepwise {
				continue
			}
			checked++
			stepped := *result
			stepped.Name, stepped.Inputs, stepped.Fast = row.Name, row.Inputs, result.Steps()
			if row.Result != num.TF32 || checked%5 == 0 { // which has a step for each of 2^19 results
				compare(t, &stepped, inputs.New(row.InputSpec(), inputs.Quick, 3))
			}
			if *sweep != "" && regexp.MustCompile(*sweep).MatchString(row.Name) {
				t.Run(row.Name, func(t *testing.T) {
					t.Parallel()
					compare(t, &stepped, inputs.New(row.InputSpec(), inputs.Exhaustive, 3))
				})
			}
		}
	}
	if checked < 150 {
		t.Errorf("only %d results have steps", checked)
	}
}

func TestAStepEndsWhereItsResultChanges(t *testing.T) {
	const first, length = 0x41000000, 1 << 23
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		low := first + random.Uint32N(length)
		high := low + random.Uint32N(length)>>random.IntN(23)
		row := op.Row{Result: num.UShort, Domain: func(x op.Args) bool { return x[0] != uint64(high) }}
		row.Ref = func(x op.Args) uint64 { return min(x[0]/uint64(low), 1) + min(x[0]/uint64(high), 1) }
		in := []uint32{first, low - 1, low, low + 1, high - 1, high, high + 1, first + length - 1}
		out, open := make([]uint16, len(in)), make([]bool, len(in))
		row.Steps()(num.Bytes(out), open, [][]byte{num.Bytes(in)})
		for i, a := range in {
			if x := (op.Args{uint64(a)}); uint64(out[i]) != row.Ref(x) || open[i] == row.Domain(x) {
				t.Fatalf("with steps at %#x and %#x, %#x gives %d, %v", low, high, a, out[i], open[i])
			}
		}
	}
}

func TestStepsTakeFewCalls(t *testing.T) {
	row, _ := catalog.Find("convert_bf16_rte_float")
	calls, in, out := 0, make([]byte, 4<<16), make([]byte, 2<<16)
	steps := fast.Stepwise(row.Result, func() fast.Exact {
		return func(a uint32) (uint64, bool) { calls++; return row.Ref(op.Args{uint64(a)}), false }
	})
	for first := uint64(0x3f800000); first < 0x40000000; first += 1 << 16 {
		inputs.New(row.InputSpec(), inputs.Exhaustive, 0).Fill([][]byte{in}, first, 1<<16)
		steps(out, nil, [][]byte{in})
	}
	if calls > 1<<23/100 {
		t.Errorf("a binade takes %d calls", calls)
	}
}
