package target

import (
	"fmt"
	"strings"
)

// BuildError is a compiler's refusal.
type BuildError struct {
	Log string
}

func (e *BuildError) Error() string { return "does not build: " + e.Log }

// Fault is a kernel's fault that the target caught, or the crash of its compiler.
// Unless it is marked otherwise, it counts as a crash.
type Fault struct {
	// Message names the cause, and the source line where the target knows it.
	Message string
	// Log holds what a compiler printed before it died.
	Log string
	// Overrun marks an access just outside a buffer, which counts as a failure, as
	// it does when a guard catches it.
	Overrun bool
	// Undefined marks an act that the dialect calls undefined, such as a data race. It counts as a failure.
	Undefined bool
	// Fatal means that the target is unusable from here on.
	Fatal bool
}

func (e *Fault) Error() string { return e.Message }

// Misfit means that a kernel is not what its launch takes it for: it is absent, or has other parameters or another
// work-group. In a user's suite that is bad input. In a built-in one it is the fault of whatever built the kernel.
type Misfit struct {
	Reason string
	// Where its parameters are at fault, Params and Expected list those that it has and should have, if they are known.
	Params, Expected []string
}

func (e *Misfit) Error() string {
	text := e.Reason
	if len(e.Expected) > 0 {
		text += "; expected are: " + strings.Join(e.Expected, ", ")
	}
	if len(e.Params) > 0 {
		text += fmt.Sprintf("; it has (%.1000s)", strings.Join(e.Params, ", "))
	}
	return text
}

// Unsupported means that a target cannot give this kernel a meaning, through no
// fault of the code under test. The kernel is skipped.
type Unsupported struct {
	Reason string
	// Intrinsic means that the back end lacks one that LLVM leaves optional.
	Intrinsic bool
}

func (e *Unsupported) Error() string { return e.Reason }

// Unimplemented means that the kernel is legal, and uses what bitexact itself lacks, or that
// the machine is not set up to run it. The kernel is not checked, and nobody else is blamed.
type Unimplemented struct {
	Reason string
}

func (e *Unimplemented) Error() string { return e.Reason }
