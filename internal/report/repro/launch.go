package repro

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/result"
)

// launch is one run of the kernel, and what to look at afterwards.
type launch struct {
	Global, Local []int
	Args          []arg
	Checks        []check
	// Places, if set, is an output that must have a certain hash for the checks to apply.
	Places *places
}

type places struct {
	Arg  int
	Hash uint64
}

// arg is a kernel argument. A buffer's bytes go to a file of its name.
type arg struct {
	Name, Kind string // BUFFER, VALUE or LOCAL, as the host program has them
	Size       int
	Bytes      []byte
	Kept       bool // the kernel must not write to it
}

func buffer(name string, data []byte, kept bool) arg {
	return arg{name, "BUFFER", len(data), data, kept}
}

func word(name string, n int) arg {
	return arg{name, "VALUE", 4, binary.LittleEndian.AppendUint32(nil, uint32(n)), false}
}

// check is an element, and the ranges of bit patterns that it may hold.
type check struct {
	What             string
	Arg, Index, Size int
	Want, Poison     uint64
	Allowed          [][2]uint64
	// Open holds the bits that may be anything. They are cleared before the comparison.
	Open uint64
}

// shown is how many elements are checked when the run has found none wrong.
const shown = 5

// opLaunch rebuilds the launch that held the first wrong result, or else the first launch.
func (c Case) opLaunch() launch {
	s := sweep.NewStream(c.Shape, c.Source.Dialect, c.Device, c.Options)
	examples, block := c.examples(), uint64(0)
	if len(examples) > 0 {
		block = min(examples[0].Index/uint64(s.Size), s.Blocks-1)
	}
	first, n := s.Extent(block)
	var operands [][]byte
	for _, t := range s.Row.Args {
		operands = append(operands, make([]byte, n*t.Size()))
	}
	s.Source.Fill(operands, first, n)
	// What the search for larger errors found is no input of the stream, so it takes the place of one.
	for i, e := range examples {
		if block == s.Blocks-1 && e.Index >= first+uint64(n) {
			examples[i].Index = first + e.Index%uint64(s.Size)
			for j, t := range s.Row.Args {
				bits, _ := softfloat.Parse(t, e.Args[j].Bits) // the judge wrote it
				t.Store(operands[j], int(examples[i].Index-first), bits)
			}
		}
	}

	kernel := sweep.Kernel{Shape: c.Shape}.Launch(n, c.Device.Limits, nil)
	l, read := launch{Global: kernel.Global, Local: kernel.Local}, s.Reader(operands)
	for output, o := range s.Outputs {
		var e sweep.Expected
		s.Expect(&e, o, operands, n)
		l.Args = append(l.Args, buffer(op.ResultName(output), e.Poison, false))
		for i := range n * len(s.Calls) {
			index := first + uint64(i/len(s.Calls))
			if !slices.ContainsFunc(examples, func(e result.Mismatch) bool { return e.Index == index }) && (len(examples) > 0 || len(l.Checks) >= shown*(output+1)) {
				continue
			}
			call := o.Expect(read(i))
			m := s.Place(first, call.Args, output, i, c.Shape.Lanes)
			listed := slices.ContainsFunc(examples, func(e result.Mismatch) bool { return e.Index == index && e.Where == m.Where })
			if want := o.Stored.Load(e.Want, i); listed || len(examples) == 0 && o.Specified(call.Args, call.Want) {
				l.Checks = append(l.Checks, check{m.Place(), output, i, o.Stored.Size(), want, o.Stored.Load(e.Poison, i), allowed(o.Stored, want, func(stored uint64) bool {
					_, verdict := s.Check(o, i, call, stored)
					return verdict < judge.Advised
				}), 0})
			}
		}
	}
	for j, data := range operands {
		l.Args = append(l.Args, buffer(op.OperandName(j), data, true))
	}
	for c.Branch != 0 && len(l.Args) < sweep.SharedPointers {
		l.Args = append(l.Args, buffer(fmt.Sprint("unused", len(l.Args)), make([]byte, 4), true))
	}
	if l.Args = append(l.Args, word("n", n/c.Shape.Lanes)); c.Branch != 0 {
		l.Args = append(l.Args, word("branch", c.Branch))
	}
	return l
}

// examples lists the wrong results, or else those of the first advisory.
func (c Case) examples() []result.Mismatch {
	if len(c.Result.Examples) == 0 && len(c.Result.Advisories) > 0 {
		return slices.Clone(c.Result.Advisories[0].Examples)
	}
	return slices.Clone(c.Result.Examples)
}

// allowed finds the ranges of results that a rule allows: around the wanted one, the zeros and NaN.
func allowed(t num.Type, want uint64, allows func(uint64) bool) [][2]uint64 {
	if !t.IsFloat() {
		return [][2]uint64{{want, want}}
	}
	var ranges [][2]uint64
	for _, seed := range []uint64{want, 0, t.SignBit(), t.NaN(), t.NaN() | t.SignBit()} {
		if !allows(seed) || slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= seed && seed <= r[1] }) {
			continue
		}
		low, high, sign := seed, seed, seed&t.SignBit()
		for step := t.SignBit() / 2; step > 0; step /= 2 {
			if low-sign >= step && allows(low-step) {
				low -= step
			}
			if high-sign < t.SignBit()-step && allows(high+step) {
				high += step
			}
		}
		ranges = append(ranges, [2]uint64{low, high})
	}
	return ranges
}

// statedLaunch rebuilds a stated case's first launch, or the one that its check took an excerpt of.
func (c Case) statedLaunch() (launch, error) {
	stating, excerpt := c.Stated, cmp.Or(c.Result.Excerpt, new(result.Excerpt))
	if stating.Check != "" && !stating.HasExcerpt() {
		return launch{}, fmt.Errorf("its results are judged by the check %s, which a reproducer cannot hold; 'bitexact unpack' gives the kernel", stating.Check)
	}
	var l launch
	var args []*stated.Elements
	args, l.Global, l.Local = stating.Round(c.Device, c.Seed, excerpt.Round)
	for n, e := range args {
		kind := map[stated.Kind]string{stated.Buffer: "BUFFER", stated.Constant: "BUFFER", stated.Value: "VALUE", stated.Local: "LOCAL"}[e.Kind]
		if kind == "" {
			return launch{}, errors.New("it takes images, which a reproducer cannot pass; 'bitexact unpack' gives the kernel")
		}
		l.Args = append(l.Args, arg{e.Name, kind, e.Len() * e.Type.Size(), e.Bytes(), kind == "BUFFER" && e.Want == nil})
		if e.Name == excerpt.Places {
			l.Places = &places{n, excerpt.Hash}
		}
		for _, s := range excerpt.Elements {
			if want := s.Want &^ s.Open; s.Arg == e.Name {
				l.Checks = append(l.Checks, check{s.What, n, s.Index, e.Type.Size(), s.Want, ^s.Want, [][2]uint64{{want, want}}, s.Open})
			}
		}
		for i := 0; kind == "BUFFER" && i < e.Len(); i++ {
			where := fmt.Sprintf("%s[%d]", e.Name, i)
			wrong := slices.ContainsFunc(c.Result.Examples, func(m result.Mismatch) bool { return strings.HasPrefix(m.Where, where) })
			if want, fixed := e.Wanted(i); fixed && (wrong || len(c.Result.Examples) == 0 && len(l.Checks) < shown && e.Want != nil) {
				same := func(got uint64) bool { return e.Type.Same(got, want) }
				l.Checks = append(l.Checks, check{where, n, i, e.Type.Size(), want, ^want, allowed(e.Type, want, same), 0})
			}
		}
	}
	return l, nil
}
