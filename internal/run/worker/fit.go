package worker

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/target"
)

// admit returns an error if a program lacks a kernel, or the device cannot run the work-groups that it requires.
func (c *child) admit(b *built, k Kernel) error {
	e := b.program.Describe(k.Entry)
	if !e.Found && !slices.Contains(b.program.Entries(), k.Entry) {
		return &target.Misfit{Reason: fmt.Sprintf("%s has no entry point %s", b.file, k.Entry)}
	}
	return e.Group.Fits(c.target.Device().Limits)
}

// fit measures a kernel's elements if its order asks for that, and returns a *target.Misfit if they differ from the
// op's types. A kernel that stores the vendor's own type is given that type.
func (c *child) fit(kernel *sweep.Kernel, order Kernel) error {
	// The guards of arrays that stay on the device have room for the usual work-group.
	kernel.Digests = kernel.Digests && target.Items(kernel.Group(c.target.Device().Limits)) <= sweep.GroupSize
	vendors := order.Returns != num.Type{}
	if !order.Measure && !vendors {
		return nil
	}
	sizes, err := c.judge.ElementSizes(*kernel)
	if err != nil {
		return withSignature(err, kernel.Shape)
	}
	if vendors && sizes[0] == order.Returns.Size() {
		row := *kernel.Shape.Row
		row.Result = order.Returns
		kernel.Shape = order.Shape.Shape(&row)
	}
	if reason := sweep.Misfit(kernel.Shape, sizes); reason != "" {
		return &target.Misfit{Reason: reason}
	}
	return nil
}

// withSignature has a *target.Misfit spell the parameters that are expected in the op's own types.
func withSignature(err error, shape op.Shape) error {
	misfit, ok := errors.AsType[*target.Misfit](err)
	if !ok {
		return err
	}
	var params []string
	for i := range shape.Row.Results() {
		params = append(params, fmt.Sprintf("%v *%s", shape.Stored(i), op.ResultName(i)))
	}
	for j, t := range shape.Row.Args {
		params = append(params, fmt.Sprintf("const %v *%s", t, op.OperandName(j)))
	}
	misfit.Expected = append(params, "uint n")
	return err
}
