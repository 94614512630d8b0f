package result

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
