package repro

import (
	"slices"
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/target"
)

func TestDropLeavesWhatIsNeeded(t *testing.T) {
	s, left, tried := shrinker{deadline: time.Now().Add(time.Hour)}, []int(nil), 0
	s.drop(77, 5, func(stay []int) bool {
		fails := slices.Contains(stay, 40) && slices.Contains(stay, 76)
		if tried++; fails {
			left = stay
		}
		return fails
	})
	if !slices.Equal(left, []int{5, 40, 76}) || tried > 30 {
		t.Errorf("%v is left after %d tries", left, tried)
	}
}

// fading is a trial that fails only so many times.
type fading struct {
	trial
	times *int
}

func (f fading) run(*shrinker, target.Source) (seen observation) {
	if *f.times--; *f.times >= 0 {
		seen.Symptom = Wrong
	}
	return seen
}

func TestAStepThatDoesNotKeepFailingIsGivenUp(t *testing.T) {
	first := fading{times: new(100)}
	s := shrinker{
		worker: new(worker.Worker), deadline: time.Now().Add(time.Hour), symptom: Wrong, steps: []step{{trial: first}},
	}
	take := func(times int) bool { return s.take(step{trial: fading{times: &times}}) }
	if take(confirmations-1) || !take(confirmations) {
		t.Fatal("a step must be kept just if it fails steadily")
	}
	if _, confirmed := s.confirm(1); !confirmed || s.best().trial != first {
		t.Errorf("confirmed is %v, with %d steps", confirmed, len(s.steps))
	}
}

func TestAnInputThatTheSearchFoundIsLaunchedAndChecked(t *testing.T) {
	row, _ := catalog.Find("sincos_float")
	one := result.NewValue(num.Float, num.Float.One())
	stream := sweep.NewStream(row.Shape(4), dialect.OpenCL, target.Device{}, sweep.Options{Level: inputs.Quick})
	launch := opTrial{Stream: *stream, local: 64, worst: judge.Wrong}.
		holding([]result.Mismatch{{Index: 1_000_002, Where: "out2, lane 2", Args: []result.Value{one}, Got: one}})
	r := Reproducer{Launch: launch.launch()}
	launch.describe(&r, observation{})
	const cos1 = 0x3f0a5140 // a little below the exact value
	if c := r.Checks[0]; c.Arg != 1 || num.Float.Load(r.Args[2].Data, c.Index) != num.Float.One() || c.Want != cos1 ||
		!slices.Equal(c.Allowed, judge.Set{{Low: cos1 - 3, High: cos1 + 4}}) {
		t.Errorf("%+v", c)
	}
}
