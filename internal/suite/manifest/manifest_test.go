package manifest

import (
	"os"
	"strings"
	"testing"
)

var files = map[string][]byte{"k.cl": nil, "k.ptx": nil, "x.bin": {1, 2, 3, 4}}

func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func read(text string) (Suite, error) {
	s, err := Decode([]byte(text))
	if err == nil {
		err = s.Validate(files)
	}
	return s, err
}

func TestFormat1OpensWhole(t *testing.T) {
	s, err := read(fixture(t))
	if again, _ := Encode(s); err != nil || string(again) != fixture(t) {
		t.Errorf("the fixture is written back as (%v):\n%s", err, again)
	}
}

func TestErrorsNameTheField(t *testing.T) {
	for _, c := range [][3]string{
		{`"format":1`, `"format":2`, "format: 2 needs a newer"},
		{`"mine"`, `"my,own"`, "name:"},
		{`"width":4`, `"width":5`, "tests[0].kernels[0].width:"},
		{`"width":4`, `"width":"4"`, "tests[0].kernels[0]: width:"},
		{`"x 0x20"`, `"x"`, "tests[0].kernels[1].variants[0]:"},
		{`"x 0x20"`, `"x 0x100000000"`, "tests[0].kernels[1].variants[0]:"},
		{`"int64"`, `"long"`, "tests[0].kernels[0].requires:"},
		{`"chained"`, `"literals"`, "tests[0].kernels[2].files:"},
		{`"op":"hadd_int",`, ``, "tests[0].kernels[0].case:"},
		{`"widen"}`, `"widen",}`, "line 5:"},
	} {
		if _, err := read(strings.Replace(fixture(t), c[0], c[1], 1)); err == nil ||
			!strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

const withExpression = `{"format":1,"name":"mine","tests":[{"name":"t","kernels":[{"label":"k",` +
	`"files":["k.cl"],"expression":"neg_float(div_rte_float(a, 3))"}]}]}`

func TestAnExpressionIsCheckedInEachOfItsDialects(t *testing.T) {
	for _, c := range [][3]string{
		{`k.cl`, `k.ptx`, ""},
		{`k.cl`, `k.cl`, "tests[0].kernels[0].expression: OpenCL C allows div_rte_float more than one result"},
		{`neg_float`, `neg_flaot`, "tests[0].kernels[0].expression: "},
		{`"label"`, `"width":5,"label"`, "tests[0].kernels[0].width:"},
		{`"name":"t"`, `"name":"t","op":"neg_float"`, "tests[0].kernels[0].expression: a test that names an op"},
	} {
		s, err := read(strings.Replace(withExpression, c[0], c[1], 1))
		if err == nil && (c[2] != "" || s.Tests[0].Kernels[0].Row("") == nil) ||
			err != nil && (c[2] == "" || !strings.HasPrefix(err.Error(), c[2])) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(fixture(f))
	f.Add(withExpression)
	f.Add(withTest(`"expression":"exp_float(neg_float(a))","ulp":2,"where":"isless_float(a, 1)"`, ""))
	f.Add(withTest(`"absent":{}`,
		`,"case":{"args":[{"name":"x","kind":"buffer","type":"half","want":{"file":"x.bin"},"ulp":1}]}`))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := read(text)
		if err != nil {
			return
		}
		again, err := Encode(s)
		if err == nil {
			_, err = read(string(again))
		}
		if err != nil {
			t.Errorf("a valid manifest does not read again: %v", err)
		}
	})
}

func TestARepeatedKeyIsRefusedWithItsLine(t *testing.T) {
	for _, text := range []string{
		`{"tests": [],` + "\n" + `"tests": []}`,
		`{"tests": [],` + "\n" + `"TESTS": []}`,
		`{"tests": [],` + "\n" + `"te\u017fts": []}`,                  // a long s
		`{"tests": [{"kernels": [],` + "\n" + `"\u212aernels": []}]}`, // the Kelvin sign
		`{"tests": [{"kernels": [{"case": {"args": [{"want": 1, "data": {"of": 1e999},` + "\n" + `"want": 2}]}}]}]}`,
	} {
		if _, err := Decode([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), "line 2: the key") {
			t.Errorf("%s: %v", text, err)
		}
	}
	if err := checkKeys([]byte(`{"a": {"a": "a"}, "b": [{"a": 1}, {"a": 1}, "b", "b"]}`)); err != nil {
		t.Error(err)
	}
}

func TestAHugeManifestIsRefused(t *testing.T) {
	for _, text := range []string{strings.Repeat(" ", maxSize+1), "[" + strings.Repeat("{},", maxValues) + "1]"} {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), "the limit") {
			t.Error(err)
		}
	}
}
