package worker

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

func sim(t *testing.T, timeout time.Duration) *Worker {
	w := New("sim", targets.Options{}, timeout)
	t.Cleanup(w.Close)
	return w
}

// job returns a kernel of popc_uchar for each text, which ends with that text.
func job(ends ...string) Job {
	row, _ := catalog.Find("popc_uchar")
	j := Job{Options: sweep.Options{Level: inputs.Quick}, Op: row.Name}
	for i, end := range ends {
		text := strings.Replace(string(gen.Source(dialect.PTX, gen.Kernel{Entry: "k", Shape: row.Shape(1)})), "ret;",
			end, 1)
		j.Kernels = append(j.Kernels, Kernel{
			Entry: "k",
			Unit:  &Unit{Key: i, Source: target.Source{Name: "k.ptx", Dialect: dialect.PTX, Text: []byte(text)}},
		})
	}
	return j
}

const forever = "again: bra again;"

func TestEachKernelOfAJobHasItsOwnOutcome(t *testing.T) {
	w := sim(t, time.Minute)
	for range 2 { // the second time, the child has the programs
		outcomes, err := w.Run(t.Context(), job("frob;", "ret;"))
		if err != nil || len(outcomes) != 2 || !outcomes[0].BuildFailed || outcomes[1].Index != 1 ||
			outcomes[1].Result.Status != result.Pass {
			t.Fatalf("%+v, %v", outcomes, err)
		}
	}
	w.Forget()
	if outcomes, err := w.Run(t.Context(), job("ret;")); err != nil || outcomes[0].Result.Status != result.Pass {
		t.Errorf("a forgotten program is used: %+v, %v", outcomes, err)
	}
}

func TestAKernelThatNeverEndsTimesOut(t *testing.T) {
	if outcomes, err := sim(t, 300*time.Millisecond).Run(t.Context(), job(forever)); err != nil ||
		outcomes[0].Result.Status != result.Timeout {
		t.Errorf("%+v, %v", outcomes, err)
	}
}

func TestADeathIsTheKernelsUnlessTheSystemKilledIt(t *testing.T) {
	w := sim(t, time.Minute)
	for signal, want := range map[syscall.Signal]result.Result{
		syscall.SIGTERM: {Status: result.Crash}, syscall.SIGKILL: {Status: result.Error, Blame: result.BlameTool},
	} {
		_, err := w.Device(t.Context())
		testenv.Must(t, err)
		go func(p *process) {
			for readStep(p.notes).Activity != launching && t.Context().Err() == nil {
				time.Sleep(time.Millisecond)
			}
			_ = p.cmd.Process.Signal(signal)
		}(w.process)
		outcomes, err := w.Run(t.Context(), job(forever))
		if testenv.Must(t, err); outcomes[0].Result.Status != want.Status || outcomes[0].Result.Blame != want.Blame ||
			!outcomes[0].Fatal {
			t.Errorf("%v: %+v", signal, outcomes)
		}
	}
}

func TestCancellingEndsTheChild(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	w := sim(t, time.Minute)
	if _, err := w.Run(ctx, job(forever)); !errors.Is(err, context.DeadlineExceeded) || w.process != nil {
		t.Errorf("%v, and the child is %v", err, w.process)
	}
}

func TestEntriesComeFromTheTarget(t *testing.T) {
	w, units := sim(t, time.Minute), job("ret;", "frob;").Kernels
	if names, err := w.Entries(t.Context(), units[0].Unit.Source); !slices.Equal(names, []string{"k"}) {
		t.Errorf("%q, %v", names, err)
	}
	if _, err := w.Entries(t.Context(), units[1].Unit.Source); err == nil || errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a broken source gives %v", err)
	}
	if _, err := w.Entries(t.Context(), target.Source{Dialect: dialect.HIP}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("HIP gives %v", err)
	}
}
