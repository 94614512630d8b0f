package repro

import (
	"bytes"
	"errors"
	"iter"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/judge/spir"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/target"
)

// pairTrial is a launch that the source and the binary of a Khronos test both make.
type pairTrial struct {
	spir.Pair
	binary []byte
}

// pairTrials yields the launch in which the two differed, or else the first.
func (c Case) pairTrials(s *shrinker, test *spir.Test) iter.Seq[trial] {
	return func(yield func(trial) bool) {
		o := spir.Options{Level: c.Engine.Level, Seed: c.Engine.Seed}
		pair, stopped, err := s.worker.LastPair(s.ctx, test, o, c.Result.Status != result.Fail)
		s.err = err
		if err == nil && stopped.Result.Status != "" {
			s.err = errors.New("its source is its reproducer, since the driver cannot describe its kernels: " +
				stopped.Result.Reason)
		}
		if s.err == nil {
			yield(pairTrial{pair, test.Files[test.Binary(c.Run.Device)]})
		}
	}
}

func (t pairTrial) launch() judge.Launch { return t.Launch }

func (t pairTrial) run(s *shrinker, src target.Source) observation {
	want := s.launch(worker.Single{Launch: t.Launch, Source: src, Form: spir.SourceForm})
	if !want.ended() {
		return want
	}
	got := s.launch(worker.Single{Launch: t.Launch, Source: target.Source{Text: t.binary}, Form: spir.BinaryForm})
	if !got.ended() {
		return got
	}
	if r := t.Compare(want.left, got.left); r.Mismatches > 0 {
		got.Symptom, got.Mismatch = Wrong, r.Examples[0]
	}
	return got
}

// shrink tries fewer work-items: on copies of one work-item's inputs, and then on their own.
func (t pairTrial) shrink(s *shrinker) {
	if !t.Apart || len(t.Global) != 1 {
		return
	}
	all := t.Global[0]
	s.smallestWindow(all, 1, all-1, 0, func(_, items int) bool {
		next := t
		next.Global, next.Local = []int{items}, []int{min(items, t.Local[0])}
		copies := func(item, _ int) bool { return replace(s, &t, next.copiesOf(item)) }
		return s.window(all, 1, -1, copies) || replace(s, &t, next)
	})
}

// copiesOf fills each buffer with the vector at one place in it.
func (t pairTrial) copiesOf(place int) pairTrial {
	t.Args = slices.Clone(t.Args)
	for n, a := range t.Args {
		if size := t.Slots(n) * a.Type.Size(); a.Kind == judge.InBuffer {
			t.Args[n].Data = bytes.Repeat(a.Data[place*size:][:size], len(a.Data)/size)
		}
	}
	return t
}

func (t pairTrial) describe(r *Reproducer, _ observation) {
	r.Pair, r.Binary = &t.Pair, t.binary
}
