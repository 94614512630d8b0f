// Package stated defines and runs stated cases: kernels whose arguments, launch
// shape and expected buffers are written in the manifest.
package stated

import (
	"context"
	"errors"

	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// Case is one launch and what it must leave behind.
type Case struct{}

// Validate returns an error that starts with the path of the first bad field.
func (c *Case) Validate() error { return errors.New("stated cases are not supported") }

// Kernel is a built entry point.
type Kernel struct {
	Target  target.Target
	Program target.Program
	Entry   string
}

// Run launches the case and judges it. It fills in the result's status, counts,
// reason and examples. An error is the target's own, for the caller to classify.
func (c *Case) Run(_ context.Context, _ Kernel, _ uint64) (result.Result, error) {
	return result.Result{}, c.Validate()
}
