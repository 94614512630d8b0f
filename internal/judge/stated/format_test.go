package stated_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/judge/stated"
)

func fixture(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func checkRoundTrip(t *testing.T, c *stated.Case) {
	t.Helper()
	text, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	if again := mustParse(t, string(text)); !reflect.DeepEqual(again, c) {
		t.Errorf("written and read again as %s", text)
	}
}

func TestFormat1(t *testing.T) { checkRoundTrip(t, mustParse(t, fixture(t))) }

// Each refusal is the fixture with one change.
func TestRefusals(t *testing.T) {
	for _, test := range []struct{ old, changed, want string }{
		{`"rounds"`, `"round"`, `case: unknown field "round"; did you mean "rounds"?`},
		{`"rounds": 2`, `"rounds": 0`, "case.rounds: must be 1 or more"},
		{`"rounds": 2`, `"rounds": 257`, "rounds: must be from 1 to 256"},
		{`[8, 2]`, `[8, 2.5]`, "case.global[1]: must be a whole number"},
		{`[8, 2]`, `[2000000000, 2000000000, 2000000000]`, "global: is more than the limit"},
		{`[8, 2]`, `[8]`, "local: must be as many sizes as global"},
		{`[4, 1]`, `[3, 1]`, "local[0]: 3 does not divide"},
		{`"name": "old"`, `"name": "cells"`, `args[1].name: "cells" is also`},
		{`"name": "v"`, `"name": "v 1"`, "args[3].name: must be an identifier"},
		{`"value"`, `"scalar"`, "args[3].kind: must be one of"},
		{`"type": "uchar", `, ``, "case.args[5].type: is missing"},
		{`"uchar"`, `"u8"`, `case.args[5].type: "u8" is not a type`},
		{`, "count": 64`, ``, "args[5].count: must be 1 or more"},
		{`"count": 64`, `"count": 4194304`, "args[5]: takes the case past the limit"},
		{`"count": 64`, `"count": 64, "data": 0`, "args[5].data: local memory"},
		{`"count": 64`, `"size": [64]`, "args[5].size: is for images"},
		{`"kind": "value",`, `"kind": "value", "want": 0,`, "args[3].want: a value argument cannot be read back"},
		{`"kind": "value",`, `"kind": "value", "count": 5,`, "args[3].data: gives 4 elements, but the argument has 5"},
		{`"-inf"`, `"any"`, "args[3].data[1]: "},
		{`"-inf"`, `true`, "case.args[3].data[1]: must be a number"},
		{`"-inf"`, `{"is": 1, "step": 1}`, "args[3].data[1].step: goes only with"},
		{`"-inf"`, `{"is": 1, "start": 1}`, "args[3].data[1].start: goes only with from"},
		{`"-inf"`, `{"is": 1, "from": "at"}`, "args[3].data[1]: needs exactly one"},
		{`"-inf"`, `{"from": "d"}`, `args[3].data[1].from: "d" is not an earlier argument`},
		{`"-inf"`, `{"of": {"of": {"of": {"of": {"of": 1}}}}}`, "runs may nest 4 deep at most"},
		{`"-inf"`, `{"of": {"of": {"is": 1, "count": 4000000}, "count": 4000000}, "count": 4000000}`, "args[3]: takes the case past the limit"},
		{`"-inf"`, strings.Repeat("1", 1001), "args[3].data[1]: is longer than the limit"},
		{`"any"`, `"random"`, "args[4].want.of[1]: "},
		{`"start": 1`, `"start": 2`, "args[4].want.of[0].from: reads elements 2 to 4 of v, which holds 4"},
		{`3, "step": 1`, `3, "step": -1`, "args[4].want.of[0].from: reads elements -1 to 1"},
		{`"from": "v"`, `"from": "old"`, `"old" is not an argument with data`},
		{`"size": [2, 2], "data": 0`, `"size": [2], "data": 0`, "args[8].size: an image1d_array needs 2 sizes"},
		{`"size": [2, 2], "data": 0`, `"size": [2, 2], "data": 0, "want": 0`, "args[8]: an image needs data"},
		{`"image1d", "type": "int"`, `"image1d", "type": "long"`, "args[6].type: an image's must be"},
		{`"sampler"`, `"sampler", "data": 1`, "args[12]: a sampler has only"},
		{`"check": "atomic_inc",`, ``, "check: is missing"},
		{`atomic_inc`, `atomic_ink`, `check: unknown check "atomic_ink"; did you mean "atomic_inc"?`},
		{`atomic_inc`, `atomic_add`, "check: needs an argument named x"},
		{`"is": 0,`, `"is": 1,`, "check: at names cell 2, but there are 2 cells"},
		{`"^atom`, `"(atom`, "ptx[0]: error parsing regexp"},
	} {
		if _, err := parse(strings.Replace(fixture(t), test.old, test.changed, 1)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.60s: %v", test.changed, err)
		}
	}
	const idle = `{"args": [{"name": "out", "kind": "buffer", "type": "int", "want": ["any", "kept"]}]}`
	if _, err := parse(idle); err == nil {
		t.Error("a case that wants nothing written is accepted")
	}
}

// FuzzCase holds that an accepted case runs, and that it survives being written.
func FuzzCase(f *testing.F) {
	f.Add(fixture(f))
	f.Add(copyCase)
	f.Add(atomicCase("cmpxchg", calls))
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parse(text); err == nil {
			checkRoundTrip(t, c)
			run(t, c, func(launch) {})
		}
	})
}
