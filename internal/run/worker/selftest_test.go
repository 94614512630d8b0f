package worker

import (
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

// A module that the device does not claim to take is skipped, so the self-test alone would not show that it has run.
func TestTheSelfTestInSPIRVRuns(t *testing.T) {
	testenv.PoCL7(t)
	w := New("opencl", targets.Options{}, time.Minute)
	defer w.Close()
	device, err := w.Device(t.Context())
	testenv.Must(t, err)
	testenv.Must(t, w.SelfTest(t.Context(), dialect.SPIRV))
	out := []judge.Arg{{Data: make([]byte, 4)}}
	left, stopped, err := w.Launch(t.Context(), Single{
		Launch: judge.Launch{Entry: selfTestEntry, Global: []int{1}, Local: []int{1}, Args: out},
		Source: target.Source{Dialect: dialect.SPIRV, Text: storeConstant(dialect.SPIRV, device, selfTestEntry)},
	})
	if err != nil || stopped.Result.Status != "" || string(left.Arrays[0]) != string(testenv.Value(selfTestConstant)) {
		t.Errorf("it leaves %v, with %+v, %v", left, stopped, err)
	}
}
