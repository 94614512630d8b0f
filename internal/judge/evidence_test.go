package judge

import (
	"testing"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

func TestAPassThatRestsOnFewInputsIsNone(t *testing.T) {
	relaxed := target.Device{}.With([]string{"-ffast-math"})
	for _, c := range []struct {
		inputs    uint64
		unchecked result.Unchecked
		device    target.Device
		want      result.Status
	}{
		{4, nil, target.Device{}, result.Pass},
		{0, nil, target.Device{}, result.NotChecked},
		{4, result.Unchecked{result.Unspecified: 9000}, target.Device{}, result.NotChecked},
		{4, result.Unchecked{result.Unspecified: 9000}, relaxed, result.Skip},
		{2000, result.Unchecked{result.Unspecified: 9000}, target.Device{}, result.Pass},
		{2000, result.Unchecked{result.Undecided: 9000}, relaxed, result.NotChecked},
		{9000, result.Unchecked{result.Undecided: 2000}, target.Device{}, result.Pass},
	} {
		r := result.Result{Status: result.Pass, Inputs: c.inputs, Unchecked: c.unchecked}
		if RequireEvidence(&r, c.device); r.Shown() != c.want {
			t.Errorf("%d inputs, and %v: %s", c.inputs, c.unchecked, r.Shown())
		}
	}
}
