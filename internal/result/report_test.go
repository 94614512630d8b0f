package result

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaPath = "../../docs/report.schema.json"

func fixture(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFormat1OpensWholeAndMeetsTheSchema(t *testing.T) {
	r, err := Decode(fixture(t))
	if err != nil {
		t.Fatal(err)
	}
	again, err := Encode(r)
	// The fixture's release did not write these.
	added := regexp.MustCompile(
		`(?s)\n  "causes": .*?\n  \],|"traits":\[.*?\],|"(reasonKind|numbered|unwritten)":[^,]*,`)
	if err != nil || len(r.Causes) != 2 || !bytes.Equal(added.ReplaceAll(again, nil), fixture(t)) {
		t.Errorf("the fixture is written back as (%v):\n%s", err, again)
	}
	validate(t, again)
}

func validate(t *testing.T, report []byte) {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(report))
	if err := schema.Validate(value); err != nil {
		t.Error(err)
	}
}

func TestTheAddedFieldsMeetTheSchemaAndReadBack(t *testing.T) {
	one := Value{"0x3f800000", "1"}
	r := NewReport(Run{Level: "quick", Strict: true, MaxULP: 0.5, Ignored: []string{"s/typo"}}, []Result{
		{ID: "s/t/a", Status: Error, Blame: BlameTool},
		{ID: "s/t/b", Status: Fail, Stray: true, Loosened: true, Worst: &Worst{
			ULP: 1, Args: []Value{one}, Where: "out[5]", Got: one, Want: one, Bound: 4, Curve: []Point{{-1, 1, 4}},
		}},
		{ID: "s/t/c", Status: Pass, Advisories: []Advisory{{"should", 1, []Mismatch{{Got: one, Want: one}}}}},
	})
	text, _ := Encode(r)
	validate(t, text)
	if again, err := Decode(text); err != nil || !reflect.DeepEqual(again, r) {
		t.Errorf("%s reads back as %+v, %v", text, again, err)
	}
}

func TestWhatWasNotCheckedInFullIsPartial(t *testing.T) {
	pass, ignored := Result{ID: "s/t/a", Status: Pass}, []string{"s/typo"}
	for gap, c := range map[string]struct {
		run   Run
		other Result
		fails bool
	}{
		"1 kernel not checked": {Run{}, Result{Status: Error, Blame: BlameTool, Known: true}, true},
		"--max-ulp 9":          {Run{MaxULP: 9}, Result{Status: Pass, Loosened: true}, false},
		"ignored: s/typo":      {Run{Ignored: ignored}, pass, false},
		"1 entry point":        {Run{Ignored: ignored, Strict: true}, pass, true},
	} {
		if r := NewReport(c.run, []Result{pass, c.other}); r.Verdict != Partial || !strings.Contains(r.Gaps[0], gap) || r.Fails() != c.fails {
			t.Errorf("%s: %s, %q, fails: %v", gap, r.Verdict, r.Gaps, r.Fails())
		}
	}
	if r := NewReport(Run{MaxULP: 0.5}, []Result{{Status: Pass, Advisories: []Advisory{{}}}}); r.Verdict != Conformant || r.Fails() {
		t.Errorf("an advisory under a tighter bound is %s", r.Verdict)
	}
}

func TestMergingWantsOneJudgementAndKeepsWhatWasIgnored(t *testing.T) {
	shard := func(i int, run Run) Source {
		run.Shards = &Shards{[]int{i}, 2}
		return Source{"r", NewReport(run, nil)}
	}
	for flag, run := range map[string]Run{"--strict": {Strict: true}, "--max-ulp": {MaxULP: 1}} {
		if _, err := Combine([]Source{shard(1, Run{}), shard(2, run)}); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s gives %v", flag, err)
		}
	}
	merged, err := Combine([]Source{shard(1, Run{Ignored: []string{"s/b"}}), shard(2, Run{Ignored: []string{"s/a", "s/b"}})})
	if err != nil || !reflect.DeepEqual(merged[0].Ignored, []string{"s/a", "s/b"}) {
		t.Errorf("the shards merge to %+v, %v", merged, err)
	}
}

func TestTheSchemaNamesEveryField(t *testing.T) {
	schema, err := os.ReadFile(schemaPath)
	if err != nil || !json.Valid(schema) {
		t.Fatal("the schema is not JSON: ", err)
	}
	var walk func(reflect.Type)
	walk = func(typ reflect.Type) {
		if kind := typ.Kind(); kind == reflect.Slice || kind == reflect.Pointer {
			walk(typ.Elem())
		}
		for i := 0; typ.Kind() == reflect.Struct && typ.Name() != "Time" && i < typ.NumField(); i++ {
			name, _, _ := strings.Cut(typ.Field(i).Tag.Get("json"), ",")
			if name != "" && name != "-" && !bytes.Contains(schema, []byte(`"`+name+`": {`)) {
				t.Errorf("the schema lacks %s.%s", typ.Name(), name)
			}
			walk(typ.Field(i).Type)
		}
	}
	walk(reflect.TypeFor[Report]())
}

func TestVerdicts(t *testing.T) {
	pass := Result{ID: "s/t/a", Status: Pass}
	with := func(status Status, cause SkipCause) []Result {
		return []Result{pass, {ID: "s/t/b", Status: status, Skip: cause}}
	}
	for _, c := range []struct {
		filter  string
		results []Result
		want    Verdict
	}{
		{"", with(Skip, SkipExtension), Conformant},
		{"", with(Skip, SkipUser), Partial},
		{"", with(Missing, ""), Partial},
		{"", with(Flaky, ""), NotConformant},
		{"x", with(Pass, ""), Partial},
		{"x", with(Crash, ""), NotConformant},
		{"", nil, Partial},
	} {
		if got := NewReport(Run{Filter: c.filter}, c.results).Verdict; got != c.want {
			t.Errorf("%+v is %s", c, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Decode(data)
		if err != nil {
			return
		}
		if text, err := Encode(r); err == nil {
			if again, err := Decode(text); err != nil || again.Verdict != r.Verdict {
				t.Errorf("what was read does not read again: %v", err)
			}
		}
	})
}
