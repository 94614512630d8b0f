package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Omission is a reason for which an input was made and not judged.
type Omission string

// The omissions.
const (
	// Unspecified means that the dialect, the device or the build options promise nothing for the input.
	Unspecified Omission = "unspecified"
	// Approximate means that the verdict hangs on bits of an approximate instruction that only the hardware knows.
	Approximate Omission = "approximate"
	// Undecided means that bitexact could not narrow down what the result may be.
	Undecided Omission = "undecided"
)

// Unchecked counts the inputs that were made and not judged, by reason.
type Unchecked map[Omission]uint64

// Add counts n more inputs. It leaves no count of zero.
func (u *Unchecked) Add(why Omission, n uint64) {
	if n == 0 {
		return
	}
	if *u == nil {
		*u = Unchecked{}
	}
	(*u)[why] += n
}

// Total counts the inputs, whatever their reason.
func (u Unchecked) Total() (n uint64) {
	for _, count := range u {
		n += count
	}
	return n
}

// meanings says of each omission what a reader needs to know.
var meanings = map[Omission]string{
	Unspecified: "whose result is unspecified",
	Approximate: "that hang on the hardware's approximations",
	Undecided:   "that bitexact cannot decide",
}

// String lists the counts, each with its reason.
func (u Unchecked) String() string {
	return strings.Join(Map(slices.Sorted(maps.Keys(u)), func(why Omission) string {
		return fmt.Sprint(u[why], " ", cmp.Or(meanings[why], string(why)))
	}), ", ")
}

// CountUnchecked adds up the inputs that were made and not judged.
func CountUnchecked(results []Result) (all Unchecked) {
	for _, r := range results {
		for why, n := range r.Unchecked {
			all.Add(why, n)
		}
	}
	return all
}
