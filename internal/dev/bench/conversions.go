package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/usertext"
)

var widths = []int{1, 2, 3, 4, 8, 16}

// conversion is one of test_conversions's tests.
type conversion struct {
	dst, src  num.Type
	modifiers string // such as _sat_rte
}

// String is the name that test_conversions knows it by.
func (c conversion) String() string { return fmt.Sprintf("%s%s_%s", c.dst, c.modifiers, c.src) }

// conversions lists the 900 that involve no half.
func conversions() []conversion {
	types := slices.Concat(num.Integers, []num.Type{num.Float, num.Double})
	var all []conversion
	for _, dst := range types {
		for _, src := range types {
			for _, sat := range []string{"", "_sat"} {
				for _, mode := range []string{"", "_rte", "_rtp", "_rtn", "_rtz"} {
					if sat == "" || !dst.IsFloat() {
						all = append(all, conversion{dst, src, sat + mode})
					}
				}
			}
		}
	}
	return all
}

// wideConversions lists those that have 2^25 inputs to try.
func wideConversions() []conversion {
	return slices.DeleteFunc(conversions(), func(c conversion) bool { return c.src.Bits() < 32 })
}

func conversionNamed(name string) (conversion, error) {
	all := conversions()
	if i := slices.Index(names(all), name); i >= 0 {
		return all[i], nil
	}
	return conversion{}, usertext.Unknown("conversion", name, names(all))
}

func names(list []conversion) []string { return result.Map(list, conversion.String) }

// subset picks n of a list, and keeps their order.
func subset[T any](list []T, n int, seed uint64) []T {
	picks := rand.New(rand.NewPCG(seed, 0)).Perm(len(list))[:n]
	slices.Sort(picks)
	return result.Map(picks, func(at int) T { return list[at] })
}

// lanes is what follows a type's name at a width.
func lanes(width int) string {
	if width == 1 {
		return ""
	}
	return strconv.Itoa(width)
}

// label names a test's kernel of a width.
func label(width int) string {
	if width == 1 {
		return "scalar"
	}
	return "v" + lanes(width)
}

// function is the name of the OpenCL C built-in at a width.
func (c conversion) function(width int) string {
	return fmt.Sprintf("convert_%s%s%s", c.dst, lanes(width), c.modifiers)
}

// kernel is one kernel, as each side names it.
type kernel struct {
	id    result.ID
	built string // the line that test_conversions prints when it builds it
}

// kernels lists what test_conversions runs: six widths, and the implicit
// conversion beside the one without modifiers.
func (c conversion) kernels() []kernel {
	var list []kernel
	if c.modifiers == "" {
		list = append(list, kernel{
			result.NewID("conversions", "implicit_"+c.String(), "scalar"),
			fmt.Sprintf("Building implicit %s -> %s conversion test", c.src, c.dst),
		})
	}
	for _, width := range widths {
		list = append(list, kernel{
			result.NewID("conversions", "convert_"+c.String(), label(width)),
			fmt.Sprintf("Building %s( %s%s ) test", c.function(width), c.src, lanes(width)),
		})
	}
	return list
}

func kernelsOf(list []conversion) []kernel {
	return slices.Concat(result.Map(list, conversion.kernels)...)
}

func idsOf(list []conversion) []result.ID {
	return result.Map(kernelsOf(list), func(k kernel) result.ID { return k.id })
}
