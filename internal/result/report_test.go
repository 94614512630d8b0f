package result

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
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
	if err != nil || !bytes.Equal(again, fixture(t)) {
		t.Errorf("the fixture is written back as (%v):\n%s", err, again)
	}
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(again))
	if err := schema.Validate(value); err != nil {
		t.Error(err)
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
