package result

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/mathopt"
)

// Migrate fills in the fields that the release which made a run did not have, from the sentences
// that it wrote instead. It changes nothing else, and nothing at all the second time.
func Migrate(run *Run, results []Result) {
	if run.RuleChanges == nil {
		run.RuleChanges = NameChanges(changesInNote(run.Device.Note))
	}
	if run.Version != "0.1.0" {
		return
	}
	for i, r := range results {
		results[i].Stray = r.Stray || (r.Status == Fail || r.Status == Flaky) && strayReason.MatchString(r.Reason)
	}
}

// countsNonfinite reports whether a release fills in Result.Nonfinite, which nothing that the others wrote can give.
func countsNonfinite(version string) bool {
	return !slices.Contains([]string{"0.1.0", "0.2.0", "0.3.0"}, version)
}

// strayReason matches what 0.1.0 gave as the reason for a stray write.
var strayReason = regexp.MustCompile(`\bwrote (to|past|before|outside) |out-of-bounds `)

// changesInNote reads the note in which releases up to 0.3.0 told what the build options changed.
func changesInNote(note string) (changes mathopt.Set) {
	const flushWide = mathopt.FlushFloat | mathopt.FlushDouble
	for words, change := range map[string]mathopt.Set{
		"subnormal floats may be flushed":                 mathopt.FlushFloat,
		"subnormal floats and doubles may be flushed":     flushWide,
		"subnormal numbers may be flushed":                flushWide | mathopt.FlushNarrow,
		"infinities, NaNs and edge cases are unchecked":   mathopt.FiniteOnly,
		"a zero may have either sign":                     mathopt.NoSignedZeros,
		"a * b + c may be contracted":                     mathopt.Contract,
		"float has OpenCL's relaxed bounds":               mathopt.Relaxed | mathopt.Contract,
		"floating-point arithmetic is unchecked":          mathopt.Unbounded,
		"the division of floats is approximate":           mathopt.ApproximateDivide,
		"the square root of a float is approximate":       mathopt.ApproximateRoot,
		"sinf and its kin are held to the rules of":       mathopt.FastFunctions,
		"kernels of doubles are skipped":                  mathopt.SingleConstants,
		"square root of floats must be correctly rounded": mathopt.RoundedDivide,
	} {
		if strings.Contains(note, words) {
			changes |= change
		}
	}
	return changes
}
