package sweep_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
)

func TestEstimatesChangeNoResult(t *testing.T) {
	sweep.Shrink(t)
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
	faults := map[string]fault{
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
	for name, d := range map[string]dialect.Dialect{"exp_float": dialect.CUDA, "log_float": dialect.OpenCL,
		"sin_float": dialect.OpenCL, "exp_double": dialect.OpenCL} {
		plain := *find(name)
		if plain.Estimate == nil {
			t.Fatalf("%s has no estimate", name)
		}
		plain.Estimate = nil
		for what, f := range faults {
			var results [2]result.Result
			for n, row := range []*op.Row{find(name), &plain} {
				r := run(&program{memory: memory{shape: row.Shape(1)}, body: unless(f)}, d, inputs.Quick)
				r.Seconds, r.Worst.Curve = 0, slices.DeleteFunc(r.Worst.Curve, func(p result.Point) bool {
					return p[1] < 0x1p-6
				})
				results[n] = r
			}
			if !reflect.DeepEqual(results[0], results[1]) {
				t.Errorf("%s, %s:\n%+v %+v\nwhere the plain reference gives\n%+v %+v", name, what, results[0],
					results[0].Worst, results[1], results[1].Worst)
			}
		}
	}
}
