package targets

import (
	"strings"
	"testing"
)

func TestValidate(t *testing.T) {
	for _, spec := range []string{"opencl", "opencl:1", "opencl:Intel(R) OpenCL"} {
		if err := Validate(spec, Options{}); err != nil {
			t.Errorf("Validate(%q) = %v", spec, err)
		}
	}
	for spec, want := range map[string]string{
		"opncl":   `did you mean "opencl"`,
		"":        "unknown target",
		"opencl:": "number or name",
	} {
		if err := Validate(spec, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Validate(%q) = %v, want %q in it", spec, err, want)
		}
	}
}
