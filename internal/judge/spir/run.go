package spir

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// rounds is how often a kernel is launched at each level, each time on new arguments.
var rounds = map[inputs.Level]int{inputs.Quick: 8, inputs.Full: 128, inputs.Exhaustive: 1024}

// Options says how much of which input a test gets.
type Options struct {
	Level inputs.Level
	Seed  uint64
}

// run is one test on one device.
type run struct {
	Options
	target target.Target
	loader target.SPIRLoader
	device target.Device

	text                   []byte
	source                 source
	tolerance              Tolerance
	fromSource, fromBinary target.DescribedProgram
	sizes                  map[string]int // of the types measured so far
	last                   *Pair
}

// Run builds the test's source and binary, and compares
// every kernel of the one with that of the other. The caller has seen to
// Needs.Requires. An error is the target's own, for the caller to classify.
func (t Test) Run(ctx context.Context, on target.Target, o Options) (result.Result, error) {
	r, ok := t.start(on, o)
	if !ok {
		return skip(result.SkipExtension, "the target takes no SPIR"), nil
	}
	return t.run(ctx, r)
}

// start reads the source, and reports whether the target takes SPIR.
func (t Test) start(on target.Target, o Options) (r *run, ok bool) {
	text := t.Files[t.Source]
	r = &run{Options: o, target: on, device: on.Device(), text: text, source: scan(text), sizes: map[string]int{}}
	r.tolerance = r.source.tolerance(r.device.Float)
	r.loader, ok = target.SPIRLoaderOf(on)
	return r, ok
}

func (t Test) run(ctx context.Context, r *run) (result.Result, error) {
	binary := t.Binary(r.device)
	switch lacking := t.Needs.lacking(r.loader, r.device); {
	case lacking != "":
		return skip(result.SkipExtension, "the device lacks %s", lacking), nil
	case t.Unfit != "":
		return skip(result.SkipDialect, "%s", t.Unfit), nil
	case r.device.Options != "":
		return skip(result.SkipUser,
			"--build-options does not apply to Khronos's archives, whose binaries are compiled already"), nil
	case binary == "":
		return skip(result.SkipDialect, "the archive has no binary for %d-bit addresses", r.device.AddressBits), nil
	}
	var err error
	r.fromSource, err = r.loader.BuildSource(ctx, r.text)
	if err != nil {
		return result.Result{}, naming(t.Source, err)
	}
	defer r.fromSource.Close()
	r.fromBinary, err = r.loader.BuildSPIR(ctx, t.Files[binary])
	if err != nil {
		return result.Result{}, naming(binary, err)
	}
	defer r.fromBinary.Close()
	return r.comparePrograms(ctx)
}

// lacking names the first thing that the device does not have, beyond Requires.
func (n Needs) lacking(loader target.SPIRLoader, device target.Device) string {
	for _, name := range n.Listed {
		// What extends the embedded profile is part of the full one.
		if core := strings.HasPrefix(name, "cles_") && !device.Float.Embedded; !core && !loader.Lists(name) {
			return name
		}
	}
	if n.Images3D && !loader.Has3DImages() {
		return "3D images"
	}
	return ""
}

// naming says which of the two files a compiler refused.
func naming(file string, err error) error {
	if refusal, ok := errors.AsType[*target.BuildError](err); ok {
		return &target.BuildError{Log: file + ": " + refusal.Log}
	}
	return err
}

func skip(cause result.SkipCause, format string, args ...any) result.Result {
	return result.Result{Status: result.Skip, Skip: cause, Reason: fmt.Sprintf(format, args...)}
}

func fail(format string, args ...any) result.Result {
	return result.Result{Status: result.Fail, Reason: fmt.Sprintf(format, args...)}
}

// comparePrograms fails a test if any kernel fails, and skips it if any kernel's two forms differ as they may.
// Otherwise it passes if any kernel does.
func (r *run) comparePrograms(ctx context.Context) (result.Result, error) {
	entries := slices.Sorted(slices.Values(r.fromSource.Entries()))
	if others := slices.Sorted(slices.Values(r.fromBinary.Entries())); !slices.Equal(entries, others) {
		return fail("the source has the kernels %q, and the binary %q", entries, others), nil
	}
	total, open := skip(result.SkipDialect, "the source has no kernel"), false
	var inputs uint64
	var unchecked result.Unchecked
	for _, entry := range entries {
		one, err := r.compareKernels(ctx, entry)
		if err != nil || one.Status == result.Fail {
			return one.Result, err
		}
		inputs += one.Inputs
		for why, n := range one.Unchecked {
			unchecked.Add(why, n)
		}
		if !open && (one.open || total.Status == result.Skip) {
			total, open = one.Result, one.open
		}
	}
	total.Inputs, total.Unchecked = inputs, unchecked
	return total, nil
}

// comparison is the result of one kernel.
type comparison struct {
	result.Result
	// open marks a skip whose two forms differ, and may both be right.
	open bool
}

func (r *run) compareKernels(ctx context.Context, entry string) (comparison, error) {
	signature, err := r.fromSource.Signature(entry)
	if err != nil {
		return comparison{}, fmt.Errorf("the source: %w", err)
	}
	other, err := r.fromBinary.Signature(entry)
	if err != nil {
		return comparison{}, fmt.Errorf("the binary: %w", err)
	}
	if difference := r.source.compareSignatures(signature, other); difference != "" {
		return comparison{Result: fail("%s has %s", entry, difference)}, nil
	}
	c, err := r.call(ctx, entry, signature)
	if err != nil {
		return comparison{}, err
	}

	// An empty kernel is a test of its parameters: that both forms take them, and leave them alone.
	launches, each, evidence := rounds[r.Level], target.Items(c.global), false
	if r.source.isEmpty(entry) {
		launches, each, evidence = 1, len(c.params), len(c.params) > 0
	}
	for round := range launches {
		verdict, wrote, err := r.compareLaunches(ctx, c, round)
		switch {
		case err != nil || verdict.Status == result.Fail:
			verdict.Inputs = uint64((round + 1) * each)
			return comparison{Result: verdict}, err
		case verdict.Status == result.Skip:
			verdict.Inputs = uint64(round * each)
			verdict.Unchecked.Add(result.Unspecified, uint64((launches-round)*each))
			return comparison{verdict, true}, nil
		}
		evidence = evidence || wrote
	}
	if evidence {
		return comparison{Result: result.Result{Status: result.Pass, Inputs: uint64(launches * each)}}, nil
	}
	idle := skip(result.SkipDialect, "%s writes to no buffer or image, so there is nothing to compare", entry)
	idle.Unchecked.Add(result.Undecided, uint64(launches*each))
	return comparison{Result: idle}, nil
}

func (r *run) call(ctx context.Context, entry string, s target.Signature) (c call, err error) {
	c.entry = entry
	c.global, c.local = r.shape(s)
	c.params, err = r.params(ctx, s.Params, target.Items(c.global))
	return c, err
}

func (r *run) shape(s target.Signature) (global, local []int) {
	switch limit := r.device.Limits.GroupSize; {
	case s.GroupSize != nil:
		return s.GroupSize, s.GroupSize
	case r.source.has(racy), 0 < limit && limit < groupSize:
		return []int{1}, []int{1}
	}
	return []int{workItems}, []int{groupSize}
}

// compareLaunches runs both forms on one round's arguments, and says whether they wrote anything.
func (r *run) compareLaunches(ctx context.Context, c call, round int) (verdict result.Result, wrote bool, err error) {
	p := r.pair(c, round)
	r.last = &p
	want, err := p.Run(ctx, r.target, r.fromSource)
	if err != nil {
		return result.Result{}, false, err
	}
	got, err := p.Run(ctx, r.target, r.fromBinary)
	if err != nil {
		return result.Result{}, false, err
	}
	verdict = p.Compare(want, got)
	if verdict.Mismatches == 0 {
		return verdict, p.changedBy(want), nil
	}
	if open := r.tolerance.open; open != "" && p.changedBy(got) {
		return skip(result.SkipDialect,
			"source and binary differ, as they may: they use %s, which the implementation defines",
			strings.TrimRight(open, "( \t\n")), true, nil
	}
	// A kernel that has no one answer is no yardstick for its binary.
	again, err := p.Run(ctx, r.target, r.fromSource)
	if err == nil && p.Compare(want, again).Mismatches > 0 {
		verdict = skip(result.SkipDialect, "the source of %s gives different results on the same arguments", c.entry)
	}
	return verdict, true, err
}
