package repro

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/source"
	"github.com/bitexact/bitexact/internal/usertext"
)

// cutter cuts a source down to what its kernel reaches. A vendor is given the result, and the rest may be
// private, so it goes on where the shrinker has no time left, as long as a step costs no timeout.
type cutter struct {
	*shrinker
	// step has the source so far.
	step
	entry string
	tries int
	// first is what the whole source showed, and varies means that its wrong value is not always the same.
	first  observation
	varies bool
	// exactly means that a source must leave every byte as the whole one does, since a cut may change its meaning.
	exactly bool
	// unreached means that the source holds more than the kernel reaches, since it shows something else without.
	unreached bool
}

// cut returns a step with no more source than it needs to show what it has, or to build and run if that is
// nothing. In a suite of the user's own, the compiler is asked what names alone do not tell.
func (c Case) cut(s *shrinker, st step, first observation, tries int) (_ step, unreached bool) {
	entry := st.launch().Entry
	k := &cutter{shrinker: s, step: st, entry: entry, tries: tries, first: first}
	own, repeats := c.Plan.Suite.Own(), false
	if first.Symptom == Wrong || own && first.ended() {
		again := k.run(s, st.source)
		k.varies = first.Status != "" && (tries > 1 || again.Mismatch.Got != first.Mismatch.Got)
		repeats = !k.varies && sameBytes(again, first)
	}
	k.source.Options, _ = usertext.Split(c.Run.Device.Options) // which the target has written
	if entry == source.BatchEntry {
		k.cutBatch(c.Kernel.Entry)
	}
	if own {
		k.cutBranches()
	}
	k.cutUnreached()
	if own && !k.unreached {
		k.exactly = repeats
		k.cutDoubtful()
	}
	k.source.Options = nil
	return k.step, k.unreached
}

// try takes a source if it shows what the whole one did.
func (k *cutter) try(src target.Source) bool {
	unchanged := bytes.Equal(src.Text, k.source.Text) && maps.EqualFunc(src.Headers, k.source.Headers, bytes.Equal)
	if !unchanged && !k.shows(src) {
		return false
	}
	k.source = src
	return true
}

func (k *cutter) shows(src target.Source) bool {
	tries := k.tries
	if k.varies {
		tries = max(tries, confirmations)
	} else if k.first.Status == "" {
		tries = 1
	}
	seen := k.untilFailure(step{k.trial, src}, tries)
	first := k.first
	switch {
	case k.err != nil || seen.Symptom != first.Symptom || k.exactly && !sameBytes(seen, first):
		return false
	case first.Status == "":
		return seen.ended() == first.ended()
	case first.Symptom == Wrong:
		return k.varies || seen.Mismatch.Got == first.Mismatch.Got
	case first.Status == result.Error: // a source that does not build might go on failing for what is cut from it
		was, is := errorsOf(first), errorsOf(seen)
		isNew := func(message string) bool { return !slices.Contains(was, message) }
		return was[0] == is[0] && !slices.ContainsFunc(is, isNew)
	}
	return first.Status != result.Crash || withoutPlaces(seen.Reason) == withoutPlaces(first.Reason)
}

func sameBytes(a, b observation) bool {
	return slices.EqualFunc(a.left.Arrays, b.left.Arrays, bytes.Equal)
}

var (
	errorLine = regexp.MustCompile(`(?im)^.*\berror\b[ #\w-]*:.*`)
	// place matches a word that may change as lines go: a path, a line's number, or a number that a compiler gives.
	place = regexp.MustCompile(`\S*(?:/|[:(%@!#]\d|\b\d)\S*`)
)

func withoutPlaces(message string) string {
	return strings.Join(strings.Fields(place.ReplaceAllString(message, "")), " ")
}

// errorsOf lists the errors in a log, or else gives its first line.
func errorsOf(seen observation) []string {
	messages := errorLine.FindAllString(seen.Log, -1)
	if messages == nil {
		line, _, _ := strings.Cut(cmp.Or(seen.Log, seen.Reason), "\n")
		messages = []string{line}
	}
	return result.Map(messages, withoutPlaces)
}

// givesUp reports whether to try no more.
func (k *cutter) givesUp() bool {
	return k.err != nil || k.first.Status == result.Timeout && k.outOfTime()
}

// least returns the fewest of n things that try accepts. It is not asked about all of them.
func (k *cutter) least(n int, try func(stay []int) bool) []int {
	stay := numbers(0, n)
	for before := n + 1; 0 < len(stay) && len(stay) < before; {
		from := stay
		before = len(from)
		// One thing more always stays, so that all the others can go.
		drop(before+1, before, k.givesUp, func(some []int) bool {
			next := result.Map(some[:len(some)-1], func(i int) int { return from[i] })
			accepted := try(next)
			if accepted {
				stay = next
			}
			return accepted
		})
	}
	return stay
}

func others(n int, some []int) []int {
	return slices.DeleteFunc(numbers(0, n), func(i int) bool { _, found := slices.BinarySearch(some, i); return found })
}

// branch matches a line of source.File.Batch's switch.
var branch = regexp.MustCompile(`(?m)^    case \d+: (\w+)\(.*\n`)

// cutBatch drops the other branches of a shared entry point, as far as the failure allows.
func (k *cutter) cutBatch(kernel string) {
	whole := k.source
	branches := branch.FindAllSubmatch(whole.Text, -1)
	own := slices.IndexFunc(branches, func(b [][]byte) bool { return string(b[1]) == kernel })
	k.drop(len(branches), own, func(stay []int) bool {
		src, n := whole, -1
		src.Text = branch.ReplaceAllFunc(whole.Text, func(line []byte) []byte {
			n++
			if slices.Contains(stay, n) {
				return line
			}
			return nil
		})
		return k.try(source.Trim(src, k.entry))
	})
}

// cutBranches empties the branches of each #if that the compiler does not take. It puts an #error in all
// of them, and takes away those that the compiler reports, until it reports none.
func (k *cutter) cutBranches() {
	branches := source.FindBranches(k.source)
	unseen := numbers(0, branches.Count())
	for before := len(unseen) + 1; 0 < len(unseen) && len(unseen) < before && k.err == nil; {
		before = len(unseen)
		taken := branches.Taken(k.run(k.shrinker, branches.Trapped(unseen)).Log)
		unseen = slices.DeleteFunc(unseen, func(i int) bool { return slices.Contains(taken, i) })
	}
	if len(unseen) > 0 {
		k.try(branches.Without(unseen))
	}
}

// cutUnreached keeps of what the kernel does not reach only what the failure needs. Comments go in any case.
func (k *cutter) cutUnreached() {
	parts := source.Divide(k.source, k.entry)
	if k.try(parts.With(nil)) {
		return
	}
	if !k.try(parts.With(numbers(0, parts.Spare()))) {
		k.source = parts.With(nil) // what it needs is no code, so the rest would be given away for nothing
		return
	}
	k.unreached = len(k.least(parts.Spare(), func(stay []int) bool { return k.try(parts.With(stay)) })) > 0
}

// cutDoubtful drops the overloads that nothing calls, and so on.
func (k *cutter) cutDoubtful() {
	parts := source.Divide(k.source, k.entry)
	n, probe := parts.Doubtful(), parts.Undefined
	if k.first.InBuild { // it never gets as far as to miss a definition
		probe = parts.Without
	}
	if used := k.least(n, func(stay []int) bool { return k.try(probe(others(n, stay))) }); len(used) < n {
		k.try(parts.Without(others(n, used)))
	}
}
