package target

// Guesser is a Program that runs on stand-ins for instructions whose exact bits only the hardware knows.
type Guesser interface {
	// Guesses names those that an entry point can reach. If there are any, a wrong
	// result may be the stand-in's, and is no evidence against the code under test.
	Guesses(entry string) []string
}

// Approximator is a Program whose executor must choose the bits that PTX leaves
// open in .approx instructions and div.full.
type Approximator interface {
	Program
	// Approximates reports whether the entry can reach such an instruction.
	Approximates(entry string) bool
}

// InexactReporter is an Approximator that knows where it has had to choose.
type InexactReporter interface {
	// Inexact names the approximate instructions, such as ex2.approx.ftz.f32, whose exact result
	// had to be rounded in the entry's launches so far. If there is none, no choice changed a result.
	Inexact(entry string) []string
}

// Skews lists the values of Launch.Skew under which a wrong result is tried again.
var Skews = []int{1, 2, -1, 3, -2, 4, -4}

// Approximation is an instruction whose last bits PTX leaves open.
type Approximation struct {
	// Instruction is a mnemonic, such as ex2.approx.ftz.f32.
	Instruction string `json:"instruction"`
	// Range says where the results come from among which the executor chooses.
	Range Range `json:"range"`
}

// Range is the source of the results that an approximate instruction may give.
type Range string

// The sources.
const (
	RangeISA      Range = "isa"      // all that the PTX ISA allows
	RangeRecorded Range = "recorded" // what real GPUs are recorded to give
)
