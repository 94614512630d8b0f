// Package stated defines and runs stated cases: kernels whose arguments, launch
// shape and expected buffers are written in the manifest. docs/stated-cases.md
// describes the format.
package stated

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// Case is one launch and what it must leave behind.
type Case struct {
	// Global counts the work-items in each of up to three dimensions. Without it there is one.
	Global []int `json:"global,omitempty"`
	// Local is the shape of a work-group. Without it, one is chosen that fits the device.
	Local []int `json:"local,omitempty"`
	// Rounds is how often the launch is made, each time with new random elements, if more than once.
	Rounds int   `json:"rounds,omitempty"`
	Args   []Arg `json:"args"`
	// Check names the registered Check that judges the elements marked Checked.
	Check string `json:"check,omitempty"`
	// PTX lists regular expressions that must each match a line of the entry's PTX,
	// or of the module's variables and functions, where a compiler made that PTX.
	PTX []string `json:"ptx,omitempty"`
}

// Arg is a kernel argument: Count scalars of one type. A vector or a struct is the
// scalars that make up its bytes, padding included.
type Arg struct {
	Name string   `json:"name"`
	Kind Kind     `json:"kind"`
	Type num.Type `json:"type"`
	// Count may be left out where Data or Want settles it. An image has Size instead.
	Count int `json:"count,omitempty"`
	// Size is an image's extent in pixels of four channels.
	Size []int `json:"size,omitempty"`
	// Data is the contents before the launch. An output without it is poisoned.
	Data Contents `json:"data,omitempty"`
	// Want is the contents after the launch. Without it they must not change.
	Want Contents `json:"want,omitempty"`
}

// Kind says how an argument is passed.
type Kind string

// The kinds of argument.
const (
	Buffer   Kind = "buffer"   // a pointer to global memory
	Constant Kind = "constant" // the same, read-only; a __constant pointer in OpenCL
	Value    Kind = "value"    // a scalar, vector or struct
	Local    Kind = "local"    // a work-group's scratch space, as target.LocalMemory
	Image2D  Kind = "image2d"
	Image3D  Kind = "image3d"
)

var kinds = []Kind{Buffer, Constant, Value, Local, Image2D, Image3D}

// dimensions is how many numbers an image's Size has, and zero for any other kind.
func (k Kind) dimensions() int {
	switch k {
	case Image2D:
		return 2
	case Image3D:
		return 3
	}
	return 0
}

// channels is the number of elements in a pixel.
const channels = 4

// Len is the number of elements of a valid argument.
func (a Arg) Len() int {
	switch {
	case a.Size != nil:
		return channels * product(a.Size)
	case a.Count != 0:
		return a.Count
	}
	return max(a.Data.length(), a.Want.length())
}

// Arg finds an argument by name.
func (c *Case) Arg(name string) (Arg, bool) {
	if i := slices.IndexFunc(c.Args, func(a Arg) bool { return a.Name == name }); i >= 0 {
		return c.Args[i], true
	}
	return Arg{}, false
}

// product multiplies positive numbers, and stops growing once it is past every limit.
func product(factors []int) int {
	p := 1
	for _, f := range factors {
		p = min(p*min(f, tooMany), tooMany)
	}
	return p
}
