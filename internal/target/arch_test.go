package target_test

import (
	"testing"

	"github.com/bitexact/bitexact/internal/target"
)

func TestArchitectures(t *testing.T) {
	for _, test := range []struct {
		code, device   string
		runs, includes bool
	}{
		{"sm_75", "sm_75", true, true}, {"sm_75", "sm_120a", true, true}, {"sm_90", "sm_89", false, false},
		{"sm_100a", "sm_100a", true, true}, {"sm_100a", "sm_100", true, false}, {"sm_100a", "sm_103", false, false},
		{"sm_100f", "sm_103", true, false}, {"sm_103f", "sm_100", false, false}, {"sm_100f", "sm_120", false, false},
	} {
		code, _ := target.ParseSM(test.code)
		device, _ := target.ParseSM(test.device)
		if code.String() != test.code || code.RunsOn(device.Capability) != test.runs ||
			device.Includes(code) != test.includes {
			t.Errorf("%+v does not hold", test)
		}
	}
}
