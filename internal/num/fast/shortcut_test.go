package fast_test

import (
	"math/rand/v2"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// taken returns a copy of a row whose fast form is its shortcut, and which counts that one's calls.
func taken(row *op.Row, calls *int) *op.Row {
	made := *row
	made.Fast = row.Shortcut(row.Result, func() fast.Exact {
		x := make(op.Args, 1)
		return func(operand uint64) (uint64, bool) {
			x[0] = operand
			*calls++
			return row.Ref(x), row.Domain != nil && !row.Domain(x)
		}
	})
	return &made
}

func TestShortcutsMatchTheReferences(t *testing.T) {
	checked := 0
	for _, row := range catalog.All() {
		for _, result := range row.Results() {
			if result.Shortcut != nil {
				checked++
				made := taken(result, new(int))
				made.Name, made.Inputs = row.Name, row.Inputs
				if row.Result != num.TF32 || checked%4 == 0 || *sweep != "" { // or it has many steps
					compareAtEachLevel(t, made)
				}
			}
		}
	}
	if checked < 200 {
		t.Errorf("only %d results have a shortcut", checked)
	}
}

func TestShortcutsMatchTheReferencesInOrder(t *testing.T) {
	const n = 3 << 12
	for _, name := range []string{"convert_half_sat_relu_rte_float", "convert_bf16_rtn_int", "cvt_long_ftz_rtp_float"} {
		row, _ := catalog.Find(name)
		made, in := taken(row, new(int)), make([]byte, 4*n)
		for _, first := range []uint64{0x3f7fe000, 0x4a7fe003, 0x7f7fe000, 0xc6ffe000} {
			inputs.New(row.InputSpec(), inputs.Exhaustive, 0).Fill([][]byte{in}, first, n)
			out, open := make([]byte, n*row.Result.Size()), make([]bool, n)
			made.Fast(out, open, [][]byte{in})
			for i := range n {
				x := op.Args{num.UInt.Load(in, i)}
				if row.Result.Load(out, i) != row.Ref(x) || open[i] != (row.Domain != nil && !row.Domain(x)) {
					t.Fatalf("%s(%#x) = %#x, %v", name, x[0], row.Result.Load(out, i), open[i])
				}
			}
		}
	}
}

func TestAStepEndsWhereItsResultChanges(t *testing.T) {
	const first, length = 0x41000000, 1 << 23
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		low := first + random.Uint32N(length)
		high := low + random.Uint32N(length)>>random.IntN(23)
		row := &op.Row{Result: num.UShort, Shortcut: fast.Stepwise}
		row.Ref = func(x op.Args) uint64 { return min(x[0]/uint64(low), 1) + min(x[0]/uint64(high), 1) }
		row.Domain = func(x op.Args) bool { return x[0] != uint64(high) }
		in := []uint32{first, low - 1, low, low + 1, high - 1, high, high + 1, first + length - 1}
		out, open := make([]uint16, len(in)), make([]bool, len(in))
		taken(row, new(int)).Fast(num.Bytes(out), open, [][]byte{num.Bytes(in)})
		for i, a := range in {
			if x := (op.Args{uint64(a)}); uint64(out[i]) != row.Ref(x) || open[i] == row.Domain(x) {
				t.Fatalf("with steps at %#x and %#x, %#x gives %d, %v", low, high, a, out[i], open[i])
			}
		}
	}
}

func TestShortcutsTakeFewCalls(t *testing.T) {
	for _, name := range []string{"convert_bf16_rte_float", "convert_e4m3_sat_rte_int", "fabs_float", "isnan_float"} {
		row, _ := catalog.Find(name)
		calls, in, out := 0, make([]byte, 4<<16), make([]byte, row.Result.Size()<<16)
		made, source := taken(row, &calls), inputs.New(row.InputSpec(), inputs.Exhaustive, 0)
		for first := uint64(0x3f800000); first < 0x40000000; first += 1 << 16 {
			source.Fill([][]byte{in}, first, 1<<16)
			made.Fast(out, nil, [][]byte{in})
		}
		if calls == 0 || calls > 1<<23/100 {
			t.Errorf("%s: a binade takes %d calls", name, calls)
		}
	}
}
