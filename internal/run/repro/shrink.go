package repro

import (
	"context"
	"slices"
	"time"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/internal/target"
)

// trial is a launch, and the way to judge it. Each kind of test has its own.
type trial interface {
	// run makes the launch, and says what goes wrong.
	run(s *shrinker, src target.Source) observation
	// launch returns the launch that run makes.
	launch() judge.Launch
	// shrink offers smaller trials to the shrinker.
	shrink(s *shrinker)
	// describe fills in what a program must check, given what was seen of it.
	describe(r *Reproducer, seen observation)
}

// observation is what one launch showed.
type observation struct {
	Failure
	left judge.Readback
}

// step is a trial on a source.
type step struct {
	trial
	source target.Source
}

// shrinker keeps each smaller step that fails as the first one did.
type shrinker struct {
	ctx    context.Context
	worker *worker.Worker
	// err is one that no kernel is to blame for. Nothing is launched after it.
	err      error
	deadline time.Time

	symptom Symptom
	// got, if set, is the wrong value that each step must give. A user's kernel may lean on the
	// size of its work-groups, and be wrong in a smaller launch for that reason alone.
	got   result.Value
	steps []step
}

// launch makes a launch. The observation has a symptom if that did not end well, whatever the results are.
func (s *shrinker) launch(l worker.Single) (seen observation) {
	var stopped worker.Outcome
	if s.err == nil {
		seen.left, stopped, s.err = s.worker.Launch(s.ctx, l)
	}
	switch r := stopped.Result; {
	case seen.left.Stray != "":
		seen.Symptom, seen.Reason = Symptom{Status: result.Fail, Stray: true}, seen.left.Stray
	case r.Failed():
		seen.Symptom = Symptom{Status: r.Status, Stray: r.Stray, InBuild: stopped.BuildFailed}
		seen.Reason, seen.Log = r.Reason, r.Log
	}
	return seen
}

// ended reports whether there are results to judge, and nothing else is wrong.
func (seen observation) ended() bool { return seen.left.Arrays != nil && seen.Status == "" }

func (s *shrinker) best() step { return s.steps[len(s.steps)-1] }

// confirmations is how often in a row a smaller step must give a wrong result, lest a race be cut down to a rare one.
const confirmations = 3

// take keeps a step if it fails as the first one did.
func (s *shrinker) take(next step) bool {
	if s.outOfTime() {
		return false
	}
	for n := 0; n == 0 || n < confirmations && s.symptom == Wrong; n++ {
		seen := next.run(s, next.source)
		if seen.Symptom != s.symptom || s.got.Bits != "" && seen.Mismatch.Got != s.got {
			return false
		}
	}
	s.steps = append(s.steps, next)
	return true
}

func (s *shrinker) outOfTime() bool { return s.err != nil || time.Now().After(s.deadline) }

// replace puts a smaller trial in the place of the current one, if it fails as that does.
func replace[T trial](s *shrinker, current *T, smaller T) bool {
	taken := s.take(step{smaller, s.best().source})
	if taken {
		*current = smaller
	}
	return taken
}

// maxPieces bounds the pieces that drop cuts its things into.
const maxPieces = 128

// drop finds which of n things a failure can do without: all of them, or else halves, quarters and so on.
// One of them, if keep is not negative, always stays. Try is given those that stay, and says whether they fail.
func (s *shrinker) drop(n, keep int, try func(stay []int) bool) { drop(n, keep, s.outOfTime, try) }

func drop(n, keep int, outOfTime func() bool, try func(stay []int) bool) {
	stay := numbers(0, n)
	for size := n; size >= max(n/maxPieces, 1); size = (size + 1) / 2 * min(size-1, 1) {
		for from := 0; from < n && !outOfTime(); from += size {
			rest := slices.DeleteFunc(slices.Clone(stay), func(i int) bool {
				return from <= i && i < from+size && i != keep
			})
			if 0 < len(rest) && len(rest) < len(stay) && try(rest) {
				stay = rest
			}
		}
	}
}

func numbers(from, to int) []int {
	all := make([]int, to-from)
	for i := range all {
		all[i] = from + i
	}
	return all
}

// window cuts n things into runs of a size. It tries the run that holds at, or each in turn if at is
// negative, and reports whether one was taken.
func (s *shrinker) window(n, size, at int, try func(from, to int) bool) bool {
	for from := 0; from < n && !s.outOfTime(); from += size {
		if (at < 0 || at/size == from/size) && try(from, min(from+size, n)) {
			return true
		}
	}
	return false
}

// smallestWindow is window for each size from least to most, doubling, until a run is taken.
// The smallest launches come first, so that few of them cost a crash or a timeout.
func (s *shrinker) smallestWindow(n, least, most, at int, try func(from, to int) bool) bool {
	for size := least; size <= most; size *= 2 {
		if s.window(n, size, at, try) {
			return true
		}
	}
	return false
}

// copies turns those of n things that a failure can do without into copies of one that stays, which is at unless
// that is negative. Try is given the thing that stands in each place.
func (s *shrinker) copies(n, at int, try func(things []int) bool) {
	s.drop(n, at, func(stay []int) bool {
		things := slices.Repeat([]int{max(at, stay[0])}, n)
		for _, i := range stay {
			things[i] = i
		}
		return try(things)
	})
}
