package stated

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/target"
)

// usualGroup is the most work-items in a work-group that a case leaves open.
const usualGroup = 64

// shape returns the global and the local size of the launch.
func (c *Case) shape(limits target.Limits) (global, local []int) {
	if c.Global == nil {
		return []int{1}, []int{1}
	}
	if c.Local != nil {
		return c.Global, c.Local
	}
	return c.Global, largestGroup(c.Global, usualGroup, limits)
}

// largestGroup returns the largest work-group along the first dimension, up to a size, that divides a global size.
func largestGroup(global []int, most int, limits target.Limits) []int {
	local := slices.Repeat([]int{1}, len(global))
	for local[0] = min(most, cmp.Or(limits.GroupSize, most), global[0]); global[0]%local[0] != 0; {
		local[0]--
	}
	return local
}

// In returns the case with the work-group that an entry point declares, if it leaves that open.
// The error is a *target.Misfit if the two disagree.
func (c *Case) In(g target.Group, entry string, limits target.Limits) (*Case, error) {
	shaped := *c
	switch {
	case c.Local != nil:
	case g.Required != nil && c.Global == nil:
		shaped.Global, shaped.Local = g.Required, g.Required
	case g.Required != nil:
		padded := func(shape []int) []int {
			return append(slices.Clone(shape), 1, 1)[:max(len(c.Global), len(g.Required))]
		}
		shaped.Global, shaped.Local = padded(c.Global), padded(g.Required)
		for i, size := range shaped.Local {
			if shaped.Global[i]%size != 0 {
				const format = "%s requires work-groups of %v, which do not divide the case's global size, %v"
				return nil, &target.Misfit{Reason: fmt.Sprintf(format, entry, g.Required, c.Global)}
			}
		}
	case g.Most != 0 && c.Global != nil:
		shaped.Local = largestGroup(c.Global, g.Most, limits)
	}
	_, local := shaped.shape(limits)
	return &shaped, g.Admit(entry, local)
}

// fits returns a *target.Unsupported if the case asks for more than the device offers.
func (c *Case) fits(device target.Device) error {
	if _, bounded := c.check().(geometric); bounded && device.Float.Embedded {
		const reason = "the error of geometric functions is implementation-defined in the embedded profile"
		return &target.Unsupported{Reason: reason}
	}
	var localMemory, constants, parameters int
	for _, a := range c.Args {
		if device.Float.Embedded && (a.Kind == Image3D || a.Kind == Image2DArray && a.Want != nil) {
			return &target.Unsupported{
				Reason: "3D images and writes to 2D image arrays are optional in the embedded profile",
			}
		}
		size, parameter := a.size(), max(device.AddressBits/8, 4)
		switch a.Kind {
		case Local:
			localMemory += size
		case Constant:
			constants++
		case Value:
			parameter = size
		}
		// A type's alignment divides its size, and none is stricter than a long16's.
		align := min(parameter&-parameter, 128)
		parameters = (parameters+align-1)/align*align + parameter
	}
	for _, need := range []struct {
		what         string
		asked, limit int
	}{
		{"work-items in a work-group", target.Items(c.Local), device.Limits.GroupSize},
		{"bytes of local memory", localMemory, device.Limits.LocalMemory},
		{"constant arguments", constants, device.Limits.ConstantArgs},
		{"bytes of arguments", parameters, device.Limits.ParameterSize},
	} {
		if need.limit != 0 && need.asked > need.limit {
			return &target.Unsupported{
				Reason: fmt.Sprintf("needs %d %s; the device allows %d", need.asked, need.what, need.limit),
			}
		}
	}
	return nil
}

// asLaunch returns the launch of an entry point on the arguments.
func (t *Trial) asLaunch(entry string) judge.Launch {
	l := judge.Launch{Entry: entry, Global: t.Global, Local: t.Local}
	for _, e := range t.args {
		a := judge.Arg{Name: e.Name, Type: e.Type}
		switch e.Kind {
		case Buffer, Constant:
			a.Data, a.ReadOnly = e.Bytes(), e.Want == nil
		case Value:
			a.Data, a.Kind = e.Bytes(), judge.ByValue
		case Local:
			a.Data, a.Kind = make([]byte, e.size()), judge.InLocalMemory
		case Sampler:
			a.Kind = judge.AsSampler
		default:
			a.Data, a.Kind = e.Bytes(), judge.InImage
			a.Image = target.Image{
				Size: e.Size, Layout: images[e.Kind].layout, Channel: target.Channel(e.Type.String()),
				Written: e.Want != nil,
			}
		}
		l.Args = append(l.Args, a)
	}
	return l
}

// launch runs the kernel once.
func (t *Trial) launch(ctx context.Context, k Kernel, skew int) error {
	l := t.asLaunch(k.Entry)
	l.Skew, l.Reversed, l.Choices = skew, t.reversed, &t.choices
	left, err := l.Run(ctx, k.Target, k.Program)
	if err == nil {
		t.readBack(left.Arrays)
		t.overruns = left.Overruns
	}
	return err
}

// readBack fills in the After of each buffer and image.
func (t *Trial) readBack(arrays [][]byte) {
	for n, e := range t.args {
		if e.Kind != Value && e.Kind != Local && e.Kind != Sampler {
			e.After = make([]uint64, len(e.Before))
			e.Type.LoadAll(e.After, arrays[n])
		}
	}
}
