package repro

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
)

// launch is one run of the kernel, and what to look at afterwards.
type launch struct {
	Global, Local []int
	Args          []arg
	Checks        []check
}

// arg is a kernel argument. A buffer's bytes go to a file of its name.
type arg struct {
	Name, Kind string // BUFFER, VALUE or LOCAL, as the host program has them
	Size       int
	Bytes      []byte
}

func buffer(name string, data []byte) arg { return arg{name, "BUFFER", len(data), data} }

func word(name string, n int) arg {
	return arg{name, "VALUE", 4, binary.LittleEndian.AppendUint32(nil, uint32(n))}
}

// check is an element, and the ranges of bit patterns that it may hold.
type check struct {
	What             string
	Arg, Index, Size int
	Want             uint64
	Allowed          [][2]uint64
}

// shown is how many elements are checked when the run has found none wrong.
const shown = 5

// opLaunch rebuilds the launch that held the first wrong result, or else the first launch.
func (c Case) opLaunch() launch {
	k := c.Kernel
	s := sweep.NewStream(k.Row, k.Shape, c.Level, c.Seed)
	rule, block := sweep.NewRule(s, k.Dialect, c.Device.Float), uint64(0)
	if len(c.Result.Examples) > 0 {
		block = min(c.Result.Examples[0].Index/uint64(s.Size), s.Blocks-1)
	}
	first, n := s.Extent(block)
	out, threads := make([]byte, n*s.Calls()*s.Stored.Size()), n/k.Shape.Lanes()
	shape := sweep.Shape("", threads, c.Device.Limits)
	l := launch{Global: shape.Global, Local: shape.Local, Args: []arg{buffer("out", out)}}
	var operands [][]byte
	for j, t := range k.Row.Args {
		operands = append(operands, make([]byte, n*t.Size()))
		l.Args = append(l.Args, buffer(string(rune('a'+j)), operands[j]))
	}
	s.Source.Fill(operands, first, n)
	for c.Order.Branch != 0 && len(l.Args) < 4 {
		l.Args = append(l.Args, buffer(fmt.Sprint("unused", len(l.Args)), make([]byte, 4)))
	}
	if l.Args = append(l.Args, word("n", threads)); c.Order.Branch != 0 {
		l.Args = append(l.Args, word("branch", c.Order.Branch))
	}

	for i := range n * s.Calls() {
		args := s.Args(operands, i)
		exact := k.Row.Ref(args[0], args[1], args[2])
		want := s.Then.Apply(k.Row.Result, exact)
		s.Stored.Store(out, i, s.Stored.Poison(want))
		m := s.Place(first, operands, i, k.Shape.Lanes())
		wrong := slices.ContainsFunc(c.Result.Examples, func(e result.Mismatch) bool { return e.Index == m.Index && e.Where == m.Where })
		if wrong || len(c.Result.Examples) == 0 && len(l.Checks) < shown && rule.Specified(args, exact) {
			l.Checks = append(l.Checks, check{m.Place(), 0, i, s.Stored.Size(), want, allowed(s.Stored, want, func(stored uint64) bool {
				right, _ := s.Allows(rule, args, stored)
				return right
			})})
		}
	}
	return l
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

// statedLaunch rebuilds a stated case's first launch.
func (c Case) statedLaunch() (launch, error) {
	stating := c.Kernel.Shape.Case
	if stating.Check != "" {
		return launch{}, fmt.Errorf("its results are judged by the check %s, which a reproducer cannot hold; 'bitexact unpack' gives the kernel", stating.Check)
	}
	var l launch
	var args []*stated.Elements
	args, l.Global, l.Local = stating.First(c.Device, c.Seed)
	for n, e := range args {
		kind := map[stated.Kind]string{stated.Buffer: "BUFFER", stated.Constant: "BUFFER", stated.Value: "VALUE", stated.Local: "LOCAL"}[e.Kind]
		if kind == "" {
			return launch{}, errors.New("it takes images, which a reproducer cannot pass; 'bitexact unpack' gives the kernel")
		}
		l.Args = append(l.Args, arg{e.Name, kind, e.Len() * e.Type.Size(), e.Bytes()})
		for i := 0; kind == "BUFFER" && i < e.Len(); i++ {
			where := fmt.Sprintf("%s[%d]", e.Name, i)
			wrong := slices.ContainsFunc(c.Result.Examples, func(m result.Mismatch) bool { return strings.HasPrefix(m.Where, where) })
			if want, fixed := e.Wanted(i); fixed && (wrong || len(c.Result.Examples) == 0 && len(l.Checks) < shown && e.Want != nil) {
				same := func(got uint64) bool { return got == want || e.Type.IsNaN(got) && e.Type.IsNaN(want) }
				l.Checks = append(l.Checks, check{where, n, i, e.Type.Size(), want, allowed(e.Type, want, same)})
			}
		}
	}
	return l, nil
}
