package stated_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

func runOn(t *testing.T, device target.Device, maxULP float64, text string, kernel func(launch)) result.Result {
	t.Helper()
	f := &fake{device: device, kernel: kernel}
	k := stated.Kernel{Target: f, Program: f, Entry: "k", Dialect: dialect.OpenCL, MaxULP: maxULP}
	r, err := mustParse(t, text).Run(t.Context(), k, 7)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheWorstElementLeadsAndHasNoInput(t *testing.T) {
	for _, bound := range []string{"", `, "ulp": 2`} {
		c := mustParse(t, `{"args": [{"name": "out", "kind": "buffer", "type": "float", "count": 40, "want": 1.5`+bound+`}]}`)
		r := run(t, c, func(l launch) {
			for i := range l.words(0, 0) {
				l.words(0, 0)[i] = math.Float32bits(1.5) + 3 + uint32(i%31)
			}
		})
		var places []string
		for _, m := range r.Examples {
			places = append(places, m.Place())
		}
		if got := strings.Join(places, " "); got != "out[30] out[0] out[1] out[2] out[3]" {
			t.Errorf("the examples are %s", got)
		}
		if bound != "" && (r.Worst.Input() != "out[30]" || len(r.Worst.Args) != 0 || r.Worst.ULP != 33) {
			t.Errorf("the worst is %+v", r.Worst)
		}
	}
}

func TestNullIsNoValueOfAnyField(t *testing.T) {
	const text = `{%s "args": [{"name": "out", "kind": "buffer", "type": "float", %s "want": {%s "is": 1}}]}`
	levels := []string{"global local rounds check ptx", "count size data ulp", "count start step of from file"}
	for level, names := range levels {
		for name := range strings.FieldsSeq(names) {
			parts := []any{"", "", ""}
			parts[level] = fmt.Sprintf("%q: null,", name)
			if _, err := parse(fmt.Sprintf(text, parts...)); err == nil || !strings.Contains(err.Error(), name+": must be") {
				t.Errorf("%s gives %v", name, err)
			}
		}
	}
}

// inWarps stores the places of sub-groups of a size, and gives each lane its own x.
func inWarps(l launch, size, most uint32) {
	for i := range l.words(0, 0) {
		item := uint32(i % 10)
		copy(l.words(1, 0)[4*i:], []uint32{item / size, item % size, min(size, 10-item/size*size), most})
		l.words(0, 0)[i] = l.words(2, 0)[i-int(item%size)]
	}
}

func TestAWarpHasTheSizeThatTheTargetStates(t *testing.T) {
	for _, c := range []struct {
		size, most uint32
		warp       int
		want       result.Status
	}{
		{4, 4, 4, result.Pass}, {10, 10, 4, result.Pass}, {10, 32, 32, result.Pass}, {2, 2, 0, result.Pass},
		{2, 2, 4, result.Fail}, {2, 4, 4, result.Fail}, {8, 8, 4, result.Fail}, {1, 32, 32, result.Fail},
	} {
		kernel := func(l launch) { inWarps(l, c.size, c.most) }
		r := runOn(t, target.Device{WarpSize: c.warp}, 0, lanesCase("broadcast_first", "uint"), kernel)
		if r.Status != c.want {
			t.Errorf("%+v: %s, %v", c, r.Status, r.Examples)
		}
	}
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	// Only the first lane has a distance within the warp.
	shuffle := strings.Replace(lanesCase("shfl_up", "uint"), `"random"}`,
		`"random"}, {"name": "b", "kind": "buffer", "type": "uint", "data": [0, {"is": 99, "count": 349}]}`, 1)
	r := runOn(t, target.Device{}, 0, shuffle, func(l launch) { inWarps(l, 10, 10) })
	if r.Shown() != result.NotChecked || r.Inputs != 1 || r.Unchecked[result.Unspecified] != 349 {
		t.Errorf("a shuffle with no defined source: %+v", r)
	}
	const scratch = `{"args": [{"name": "out", "kind": "buffer", "type": "uint",
		"want": [7, "kept", {"is": "any", "count": 99}]}]}`
	r = runOn(t, target.Device{}, 0, scratch, func(l launch) { l.words(0, 0)[0] = 7 })
	if r.Status != result.Pass || r.Inputs != 1 || r.Unchecked.Total() != 99 {
		t.Errorf("one result beside scratch space: %+v", r)
	}
	// The last call's result is discarded, so nothing says what the others returned.
	const discards = `{"check": "atomic_inc", "args": [
		{"name": "cells", "kind": "buffer", "type": "uint", "count": 1, "data": "random", "want": "checked"},
		{"name": "old", "kind": "buffer", "type": "uint", "count": 30, "want": "checked"},
		{"name": "at", "kind": "buffer", "type": "uint", "count": 31, "data": 0}]}`
	r = runOn(t, target.Device{}, 0, discards, func(l launch) { l.words(0, 0)[0] += 31; clear(l.words(1, 0)) })
	if r.Shown() != result.NotChecked || r.Unchecked[result.Undecided] != 30 {
		t.Errorf("atomic calls that return zero: %+v", r)
	}
	r = runOn(t, target.Device{}, 0, discards, func(l launch) { l.words(0, 0)[0] += 31 })
	if r.Status != result.Fail || r.Examples[0].Note != "never written" {
		t.Errorf("atomic calls that return nothing: %+v", r)
	}
}

func TestMaxULPHoldsTheGeometricFunctions(t *testing.T) {
	const text = `{"global": [64], "check": "length", "args": [
		{"name": "out", "kind": "buffer", "type": "float", "count": 64, "want": "checked"},
		{"name": "a", "kind": "buffer", "type": "float", "count": 64, "data": "random"}]}`
	oneOff := func(l launch) {
		for i, x := range l.words(1, 0) {
			l.words(0, 0)[i] = x&^(1<<31) + min(x<<1, 1)
		}
	}
	for maxULP, want := range map[float64]result.Status{0: result.Pass, 0.75: result.Fail, 2: result.Pass} {
		if r := runOn(t, target.Device{}, maxULP, text, oneOff); r.Status != want {
			t.Errorf("within %g ulp: %s, %v", maxULP, r.Status, r.Examples)
		}
	}
}

func TestUndefinedBitsAreWrongOnlyWhereTheyAreJudged(t *testing.T) {
	const text = `{"args": [{"name": "out", "kind": "buffer", "type": "uint", "want": [7, "any"]}]}`
	for from, want := range map[int]result.Status{3: result.Fail, 4: result.Pass} {
		r := runOn(t, target.Device{}, 0, text, func(l launch) {
			l.words(0, 0)[0] = 7
			cause := func(at int) string { return fmt.Sprint("byte ", at) }
			l.Choices.Undefined = []target.UndefinedBytes{{From: from, To: 8, Cause: cause}}
		})
		if r.Status != want || want == result.Fail && r.Examples[0].Note != "undefined: byte 3" {
			t.Errorf("from byte %d: %+v", from, r)
		}
	}
}
