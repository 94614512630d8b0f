package spir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// Pair is a launch that a test's source and its binary both make, and how their results are compared.
type Pair struct {
	judge.Launch
	// Lanes has the vector width of each argument.
	Lanes     []int
	Tolerance Tolerance
	// Apart means that no work-item has to do with another, so that any number of them may run, on any of the inputs.
	Apart bool
}

// Form says how a text is built, if it is one of the two programs of a pair.
type Form uint8

// The forms.
const (
	Ordinary Form = iota
	SourceForm
	BinaryForm
)

// Build builds a text in the form.
func (f Form) Build(ctx context.Context, on target.Target, src target.Source) (target.Program, error) {
	if f == Ordinary {
		return on.Build(ctx, src)
	}
	loader, _ := target.SPIRLoaderOf(on) // LastPair has found it
	if f == BinaryForm {
		return loader.BuildSPIR(ctx, src.Text)
	}
	return loader.BuildSource(ctx, src.Text)
}

// together matches what ties work-items to each other, or an address to an input.
var together = regexp.MustCompile(`\b(?:__)?local\b|barrier|atom(?:ic)?_|async_|image|reqd_work_group_size|\[[^\]]*\[`)

// pair draws a round's arguments.
func (r *run) pair(c call, round int) Pair {
	p := Pair{
		Launch: judge.Launch{Entry: c.entry, Global: c.global, Local: c.local}, Tolerance: r.tolerance,
		Apart: !r.source.has(together),
	}
	random := rand.New(rand.NewPCG(r.Seed, uint64(round)))
	for i, param := range c.params {
		name := cmp.Or(param.Name, fmt.Sprint("parameter ", i))
		p.Args = append(p.Args,
			judge.Arg{Name: name, Kind: param.kind, Type: param.element, Data: param.draw(random), Image: param.image})
		p.Lanes = append(p.Lanes, param.lanes)
	}
	return p
}

// Slots is how many elements a vector of an argument takes up in memory.
func (p Pair) Slots(arg int) int { return vector{lanes: max(p.Lanes[arg], 1)}.slots() }

func (p Pair) changedBy(left judge.Readback) bool {
	return !slices.EqualFunc(p.Args, left.Arrays, func(a judge.Arg, array []byte) bool {
		return slices.Equal(a.Data, array)
	})
}

// Binary names the file that fits a device's addresses, if the archive has one.
func (t Test) Binary(d target.Device) string {
	return map[int]string{32: t.Binary32, 64: t.Binary64}[d.AddressBits]
}

// LastPair runs the test, and returns the last pair that it launched: the one that differs, if any does. With
// dry set, or if the test ends before any launch, it returns the first pair, for which the source alone is built.
func (t Test) LastPair(ctx context.Context, on target.Target, o Options, dry bool) (Pair, error) {
	r, ok := t.start(on, o)
	if !ok {
		return Pair{}, errors.New("the target takes no SPIR")
	}
	if !dry {
		if outcome, err := t.run(ctx, r); r.last != nil && (err != nil || outcome.Status != result.Skip) {
			return *r.last, nil
		}
	}
	var err error
	r.fromSource, err = r.loader.BuildSource(ctx, r.text)
	if err != nil {
		return Pair{}, naming(t.Source, err)
	}
	defer r.fromSource.Close()
	entries := r.fromSource.Entries()
	if len(entries) == 0 {
		return Pair{}, errors.New("the source has no kernel")
	}
	signature, err := r.fromSource.Signature(slices.Min(entries))
	if err != nil {
		return Pair{}, err
	}
	c, err := r.call(ctx, slices.Min(entries), signature)
	return r.pair(c, 0), err
}
