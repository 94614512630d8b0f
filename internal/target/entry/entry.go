// Package entry describes the entry points of a built program, and checks a launch's arguments against them.
package entry

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/ptx"
)

// Param is what a target knows of a parameter.
type Param struct {
	Kind Kind
	Size int // in bytes, or 0 if unknown
}

// Kind tells pointers from values.
type Kind uint8

// The kinds.
const (
	Unknown Kind = iota // as in PTX, where a pointer is an integer
	Pointer
	Value
)

func (p Param) String() string {
	switch {
	case p.Kind == Pointer:
		return "a pointer"
	case p == Param{}:
		return "an image or a sampler"
	case p.Size == 0:
		return "a value"
	case p.Kind == Unknown:
		return fmt.Sprintf("%d bytes wide", p.Size)
	}
	return fmt.Sprintf("a value of %d bytes", p.Size)
}

// Check refuses arguments that do not fit an entry point's parameters, on a device whose
// pointers have the given size. As in CUDA, local memory is no parameter.
func Check(name string, params []Param, args []target.Arg, pointerSize int) error {
	given := make([]Param, 0, 8)
	for _, arg := range args {
		switch arg := arg.(type) {
		case target.Pointer:
			given = append(given, Param{Pointer, pointerSize})
		case target.Value:
			given = append(given, Param{Value, len(arg)})
		case target.LocalMemory:
		default:
			return &target.Unsupported{Reason: "only OpenCL devices take images"}
		}
	}
	return Compare(name, params, given)
}

// Compare returns an error that says how an entry point's parameters differ from those expected, if they do.
func Compare(name string, params, expected []Param) error {
	if len(params) != len(expected) {
		var list []string
		for _, p := range expected {
			list = append(list, p.String())
		}
		return fmt.Errorf("%s has %d parameters, not %d; expected are: %s", name, len(params), len(expected), cmp.Or(strings.Join(list, ", "), "none"))
	}
	for i, p := range params {
		if e := expected[i]; differ(p.Kind, e.Kind) || differ(p.Size, e.Size) {
			return fmt.Errorf("parameter %d of %s is %v, where %v is expected", i+1, name, p, e)
		}
	}
	return nil
}

// differ reports whether two things are both known, and not the same.
func differ[T Kind | int](a, b T) bool { return a != 0 && b != 0 && a != b }

// Table holds each entry point's parameters, by its symbol.
type Table map[string][]Param

// ParamCount makes a program that embeds a Table a target.ParamCounter.
func (t Table) ParamCount(symbol string) (int, bool) {
	params, ok := t[symbol]
	return len(params), ok
}

// OfPTX describes the entry points among a module's functions.
func OfPTX(funcs []*ptx.Func) Table {
	t := Table{}
	for _, f := range funcs {
		if !f.Entry || f.Body == nil {
			continue
		}
		params := make([]Param, len(f.Params))
		for i, v := range f.Params {
			params[i].Size = v.Type.Bits() / 8 * max(v.Vector, 1)
			for _, n := range v.Dims {
				params[i].Size *= n
			}
			if v.Type.Float() {
				params[i].Kind = Value
			}
		}
		t[string(f.Name)] = params
	}
	return t
}
