// Package worker runs vendor code in a child process, under a deadline. The child
// is this same program again: importing the package is all that it takes.
package worker

import (
	"encoding/binary"
	"os"
	"time"

	"github.com/bitexact/bitexact/internal/judge/spir"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

// Job is the kernels of one test.
type Job struct {
	sweep.Options
	// Op names the op that the kernels compute. Without it they are expressions, stated cases, or SPIR tests.
	Op      string
	Kernels []Kernel
}

// Case says what goes into a kernel and what may come out. It is of one of three kinds: an op or an
// expression to sweep, the stated case of its Shape, or one of Khronos's tests.
type Case struct {
	Shape manifest.Kernel
	SPIR  *spir.Test
}

// Kernel is a kernel to run, and what to build for it.
type Kernel struct {
	Case
	Unit  *Unit
	Entry string
	// Branch and UntilWrong are as in sweep.Kernel. Digests lets a long sweep run the kernel in its fused form.
	Branch              int
	Digests, UntilWrong bool
	// Measure asks for the sizes of an op kernel's elements to be checked first. Returns, if set,
	// is the type that a vendor declares for the result, which the kernel may store in place of the op's.
	Measure bool
	Returns num.Type
	// Hurried gives its launches only a small part of the timeout.
	Hurried bool
}

// Unit is a source to build. A worker keeps the program until it is told to forget.
type Unit struct {
	// Key tells the unit from every other that the worker has.
	Key int
	target.Source
	Form spir.Form
	// Batch marks the text of source.File.Batched.
	Batch bool
	// Once means that the program is of no use after this job.
	Once bool
}

// Outcome is what became of one kernel of a job.
type Outcome struct {
	Index  int // among the job's kernels
	Result result.Result
	// BuildFailed means that the fault came while its unit was built, and may be a neighbour's.
	BuildFailed bool
	// LacksIntrinsic is target.Unsupported's Intrinsic.
	LacksIntrinsic bool
	// Misfit means that the kernel was not judged, since it is not what its test takes it for.
	Misfit bool
	// Fatal means that the kernel cost the worker its life.
	Fatal bool
}

// request is a message to the child. At most one of its parts is set, beside Forget.
type request struct {
	Open    string // a target
	Options targets.Options
	Timeout time.Duration
	Ops     []string // the Fingerprints
	List    string   // a kind of target
	Entries *target.Source
	Job     *Job
	Query   *query
	Forget  bool
	// NoDigests, if set, is why digests are not to be tried.
	NoDigests string
}

// reply is a message from the child. A job gets one for each outcome, then the last.
type reply struct {
	Outcome *Outcome
	Device  target.Device
	Names   []string
	Answer  queryAnswer
	Error   string
	// Unusable means that the child must not be used again.
	Unusable bool
}

// activity is what the child is doing.
type activity uint32

const (
	ownCode activity = iota
	building
	launching
	preparing // digests
)

// step is the child's latest note of what it is doing. It stands in a file, where
// the parent finds it after any death, and where writing it wakes nobody.
type step struct {
	Serial   uint64
	Activity activity
	Kernel   uint32
}

func (s step) write(f *os.File) error {
	note, _ := binary.Append(nil, binary.LittleEndian, s) // a step has a fixed size
	_, err := f.WriteAt(note, 0)
	return err
}

// readStep returns the zero step if there is no note yet.
func readStep(f *os.File) (s step) {
	var note [16]byte
	_, _ = f.ReadAt(note[:], 0)
	_, _ = binary.Decode(note[:], binary.LittleEndian, &s)
	return s
}
