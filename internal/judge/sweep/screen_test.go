package sweep_test

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/exact"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target/targets"
)

func roundingFaults() map[string]fault {
	// off moves about one result in a number by up to some steps, either way.
	off := func(oneIn, steps uint64) fault {
		return func(m memory, i int, x op.Args) bool {
			kind, want, hash := m.shape.Row.Result, m.shape.Row.Ref(x), x[0]*0x9e3779b97f4a7c15>>32
			if m.store(0, i, want); hash%oneIn == 0 && kind.IsFinite(want) && kind.Abs(want) > steps &&
				!kind.IsZero(x[0]) && kind.IsFinite(x[0]) {
				m.store(0, i, want+hash/oneIn%(2*steps+1)-steps)
			}
			return true
		}
	}
	return map[string]fault{
		"none": never, "one step": off(3, 1), "a few steps": off(500, 5), "about a hundred steps": off(7, 150),
		"one number for many": func(m memory, i int, x op.Args) bool {
			m.store(0, i, m.shape.Row.Result.Inf()/2-99)
			return x[0]%3 == 0
		},
		"any result, special or not": func(m memory, i int, x op.Args) bool { return flip(m, 0, i, 1) },
		"signs": func(m memory, i int, x op.Args) bool {
			return x[0]%97 == 0 && flip(m, 0, i, m.shape.Row.Result.SignBit())
		},
		"missing stores": func(_ memory, i int, _ op.Args) bool { return i%100 == 0 },
	}
}

// sameAsPlain fails unless a run gives the same result with an op's estimate as without.
func sameAsPlain(t *testing.T, what string, row *op.Row, run func(*op.Row) result.Result) {
	t.Helper()
	plain := *row
	if plain.Estimate == nil {
		t.Fatalf("%s has no estimate", row.Name)
	}
	plain.Estimate = nil
	results := [2]result.Result{run(row), run(&plain)}
	for i := range results {
		r := &results[i]
		if r.Seconds = 0; r.Worst != nil {
			r.Worst.Curve = slices.DeleteFunc(r.Worst.Curve, func(p result.Point) bool { return p[1] < 0x1p-6 })
			// Where many inputs have all but the same error, a curve may name any of them.
			r.Worst.Curve = result.Map(r.Worst.Curve, func(p result.Point) result.Point { return result.Point{1: p[1]} })
		}
	}
	if a, b := results[0].Worst, results[1].Worst; a != nil && b != nil && math.Abs(a.ULP-b.ULP) < 0x1p-20 {
		a.ULP, a.Args, a.Got, a.Want = b.ULP, b.Args, b.Got, b.Want // and so may the worst
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		estimated, _ := json.Marshal(results[0])
		wanted, _ := json.Marshal(results[1])
		t.Errorf("%s, %s:\n%s\nwhere the plain reference gives\n%s", row.Name, what, estimated, wanted)
	}
}

func TestEstimatesChangeNoResult(t *testing.T) {
	sweep.Shrink(t)
	for name, d := range map[string]dialect.Dialect{"exp_float": dialect.CUDA, "log_float": dialect.OpenCL,
		"sin_float": dialect.OpenCL, "exp_double": dialect.OpenCL, "sqrt_rte_float": dialect.CUDA} {
		for what, f := range roundingFaults() {
			sameAsPlain(t, what, find(name), func(row *op.Row) result.Result {
				return run(&program{memory: memory{shape: row.Shape(1)}, body: unless(f)}, d, inputs.Quick)
			})
		}
	}
}

func around(t *testing.T, row *op.Row, lanes int, d dialect.Dialect, o sweep.Options, f fault,
	at ...uint64) result.Result {
	t.Helper()
	p := &program{memory: memory{shape: row.Shape(lanes)}, body: unless(f)}
	return sweep.SweepAround(t, targets.OpenSim(), sweep.Kernel{Shape: p.shape, Dialect: d, Program: p}, o, at...)
}

func formula(t *testing.T, text string, bound op.Bound) *op.Row {
	t.Helper()
	body, err := exact.ReadFormula(text, num.Float)
	if err != nil {
		t.Fatal(err)
	}
	row, err := exact.Op(body, bound, catalog.Find)
	if err != nil {
		t.Fatal(err)
	}
	return row
}

func TestEstimatesChangeNoResultInOrder(t *testing.T) {
	sweep.BlocksOf(t, 20_000) // which is enough to gather the mixed lanes
	// These lie at 1, at pi, where exp overflows and underflows, at a huge angle, and at infinity.
	at := []uint64{0x3f800000, 0x40490fdb, 0x42b17218, 0xc2aeac50, 0x6a123456, 0x7f800000}
	faults := roundingFaults()
	for i, c := range []struct {
		op string
		d  dialect.Dialect
		o  sweep.Options
	}{
		{"exp_float", dialect.HIP, sweep.Options{}},
		{"tan_float", dialect.Native, sweep.Options{}},
		{"fast_sin_float", dialect.CUDA, sweep.Options{}},
		{"half_cos_float", dialect.OpenCL, sweep.Options{}},
		{"log_float", dialect.OpenCL, sweep.Options{MaxULP: 0.5}},
		{"sin_approx_ftz_float", dialect.PTX, sweep.Options{}},
		{"degrees_float", dialect.OpenCL, sweep.Options{}},
		{"exp_float", dialect.OpenCL, sweep.Options{Atol: 1e-6, Rtol: 3e-7, Suggest: true}},
	} {
		for n, what := range slices.Sorted(maps.Keys(faults)) {
			sameAsPlain(t, what, find(c.op), func(row *op.Row) result.Result {
				return around(t, row, 1, c.d, c.o, faults[what], at[(i+n)%len(at)], at[(i+n+1)%len(at)])
			})
		}
	}
	sweep.Shrink(t)
	sameAsPlain(t, "under a tolerance", formula(t, "silu(a)", op.Bound{Atol: 1e-6, Rtol: 3e-7}), func(row *op.Row) result.Result {
		return around(t, row, 1, dialect.CUDA, sweep.Options{Suggest: true}, roundingFaults()["about a hundred steps"], 0x40490fdb)
	})
}

func TestAResultThatIsNotFlushedIsFoundInOrder(t *testing.T) {
	sweep.BlocksOf(t, 20_000)
	// These give results at and below the least normal number, whose errors are within each bound.
	for name, at := range map[string][]uint64{
		"sin_approx": {0x00400000, 0x80800000}, "ex2_approx": {0xc2fc0000, 0xc3100000}, "rcp_approx": {0x7e800000, 0xff000000},
	} {
		keeps := find(name + "_float").Ref
		for what, f := range map[string]fault{
			"none":      never,
			"unflushed": func(m memory, i int, x op.Args) bool { m.store(0, i, keeps(x)); return true },
			"one step down": func(m memory, i int, x op.Args) bool {
				want := m.shape.Row.Ref(x)
				m.store(0, i, want-1)
				return num.Float.Abs(want) == num.Float.MinNormal()
			},
		} {
			sameAsPlain(t, what, find(name+"_ftz_float"), func(row *op.Row) result.Result {
				r := around(t, row, 1, dialect.PTX, sweep.Options{}, f, at...)
				if (r.Status == result.Pass) != (what == "none") {
					t.Errorf("%s, %s: %s", name, what, r.Status)
				}
				return r
			})
		}
	}
}

func TestOneWrongInputIsFoundInOrder(t *testing.T) {
	sweep.BlocksOf(t, 20_000)
	// One lies among its neighbours, and the others in lanes that are mixed.
	for _, number := range []uint64{0x40123405, 0x4012347b, 0x4012647f} {
		operand := [][]byte{make([]byte, 4)}
		inputs.New(find("sin_float").InputSpec(), inputs.Exhaustive, 0).Fill(operand, number, 1)
		for steps, wrong := range map[uint64]uint64{3: 0, 5: 1} {
			r := around(t, find("sin_float"), 1, dialect.OpenCL, sweep.Options{}, func(m memory, i int, x op.Args) bool {
				m.store(0, i, m.shape.Row.Ref(x)+steps)
				return x[0] == num.Float.Load(operand[0], 0)
			}, number)
			if r.Mismatches != wrong || r.MaxULP != float64(steps) {
				t.Errorf("input %#x, %d steps off: %+v", number, steps, r)
			}
		}
	}
}

// This is PoCL's fault: in a vector that holds a large number, the sine of a small one is wrong.
func TestAFaultThatNeedsUnlikeLanesIsFoundInOrder(t *testing.T) {
	sweep.Shrink(t)
	for _, lanes := range []int{2, 3, 4, 8, 16} {
		r := around(t, find("sin_float"), lanes, dialect.OpenCL, sweep.Options{}, func(m memory, i int, x op.Args) bool {
			large := false
			for lane := range lanes {
				large = large || num.Float.Abs(m.args(i/lanes*lanes + lane)[0]) > 0x4b000000
			}
			m.store(0, i, 0x3bffff55)
			return large && num.Float.Abs(x[0]) < 0x38000000
		}, 0x20000000)
		if r.Status != result.Fail {
			t.Errorf("%d lanes: %+v", lanes, r)
		}
	}
}

func TestASpikeGetsNoFalseVerdict(t *testing.T) {
	sweep.Shrink(t)
	const at = 0x3fb1c5a3
	for _, spike := range []string{
		"(a == 1.388843894004821777343750 ? 7 : 0)", "exp(-1e14 * (a - 1.3888439) * (a - 1.3888439))",
		"max(0, 1e-5 - fabs(a - 1.3888439))",
	} {
		with, without := formula(t, "a * a + "+spike, op.Bound{ULP: 1}), formula(t, "a * a", op.Bound{ULP: 1})
		for _, c := range [][2]*op.Row{{with, with}, {with, without}, {without, with}} {
			r := around(t, c[0], 1, dialect.OpenCL, sweep.Options{}, func(m memory, i int, x op.Args) bool {
				if x[0]-(at-200) < 400 {
					m.store(0, i, c[1].Ref(x))
				} else {
					m.store(0, i, find("mul_rte_float").Ref(op.Args{x[0], x[0]}))
				}
				return true
			}, at)
			if (r.Status == result.Pass) != (c[0] == c[1]) {
				t.Errorf("%s, judged as %s: %+v", c[1].Name, c[0].Name, r)
			}
		}
	}
}

func TestAPanicInTheBackgroundReachesTheCaller(t *testing.T) {
	for _, blocks := range []string{"one", "many"} {
		t.Run(blocks, func(t *testing.T) {
			if blocks == "many" {
				sweep.Shrink(t)
			}
			row := *find("clz_uint")
			row.Fast, row.Ref = nil, func(op.Args) uint64 { panic("in the reference") }
			defer func() {
				if text, _ := recover().(string); !strings.HasPrefix(text, "in the reference") {
					t.Errorf("the panic is %q", text)
				}
			}()
			run(&program{memory: memory{shape: row.Shape(1)}, body: func(memory, int) {}}, dialect.OpenCL, inputs.Quick)
		})
	}
}

func TestAWrongFastFormAccusesNoKernel(t *testing.T) {
	row := *find("convert_int_rtz_float")
	row.Fast = func(dst []byte, open []bool, _ [][]byte) { clear(dst); clear(open) }
	anythingOutside := func(m memory, i int, x op.Args) bool { m.store(0, i, 7); return !row.Domain(x) }
	p := &program{memory: memory{shape: row.Shape(1)}, body: unless(anythingOutside)}
	if r := run(p, dialect.OpenCL, inputs.Quick); r.Status != result.Pass {
		t.Errorf("%+v", r)
	}
}
