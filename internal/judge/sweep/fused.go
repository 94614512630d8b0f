package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

// fusedSweep takes a sweep's kernels through chunks of blocks in their fused form, which gives a digest for each block.
// A block goes through the plain kernel only if that is neither the reference's digest nor that of another's results.
type fusedSweep struct {
	*sweep
	keys []uint32
	// length is the number of blocks in a chunk, which one launch takes.
	length int
	// buffers holds each output's sums, then the masks and the keys.
	buffers judge.Buffers
	// salt is new in each launch, so that one which stores nothing cannot leave the last one's digests.
	salt uint32
	sums sums

	// expected has the blocks of the chunk that starts at first.
	first    uint64
	expected []*expectedBlock
}

// fusion is a kernel's fused form.
type fusion struct {
	source target.Source
	// fused is nil if only the plain kernel is to run.
	fused target.Program
	// digests has one for each block of the chunk, or none if the fused kernel has not run on that.
	digests []digest
	// led counts the blocks of the chunk in which the plain kernel's digest was the first of its kind.
	led int
	// onlyFused, if set, is what was wrong in the fused kernel where the plain one was right.
	onlyFused *record
	// digested and digestNote are as in the result.
	digested   atomic.Uint64
	digestNote string
}

// fuse does what it can of the enumerated blocks but the last, which is ragged. It returns the first one that is left.
func (s *sweep) fuse() (next uint64, err error) {
	device, enumerated := s.Target.Device(), s.Source.Enumerated()
	if s.Prepare == nil || device.Interpreted || enumerated <= sizes.unfused || s.Size%rowLength != 0 {
		return 0, nil
	}
	end := (enumerated - 1) / uint64(s.Size)
	f := &fusedSweep{sweep: s, keys: newKeys(s.Size / rowLength), length: max(sizes.chunk/s.Size, 1), sums: s.newSums()}
	if device.Accelerator {
		f.length *= 8
	}
	s.fused = f
	defer func() {
		s.fused = nil
		if err == nil { // or else the process ends, and the device may never answer
			f.close()
		}
	}()
	expected := s.expectChunks(s.digestCache.of(s.Stream)[:end], f.length, f.keys)
	defer expected.stop()
	if slices.ContainsFunc(s.kernels, func(k *running) bool { return k.Fused != nil }) {
		expected.start(1) // on a core that the driver's compiler leaves idle
	}
	for i, k := range s.kernels {
		if k.Fused != nil && (i > 0 || s.isExact()) { // or else it has no digest to agree with
			f.open(k)
		}
		if k.stray != "" {
			return 0, ErrStray
		}
	}
	if f.isInUse() {
		expected.start(maxDepth - 1)
	}
	for ; next < end && err == nil && f.isInUse() && s.alive(); next += uint64(len(f.expected)) {
		f.first, f.expected = next, expected.chunk(int(next)/f.length)
		err = f.runChunk()
	}
	return next, err
}

func (f *fusedSweep) isInUse() bool {
	return slices.ContainsFunc(f.kernels, func(k *running) bool { return k.fused != nil })
}

// open builds a fused kernel, and launches it on nothing, since a driver may put off compiling until then.
func (f *fusedSweep) open(k *running) {
	var has bool
	k.source, has = k.Fused()
	if !has {
		return
	}
	err := f.Prepare(func(ctx context.Context) (err error) {
		if err = f.reserve(); err != nil {
			return err
		}
		program, err := f.Target.Build(ctx, k.source)
		if err != nil {
			return err
		}
		k.fused = program
		return f.buffers.Launch(ctx, f.Target, k.fused, f.launchOf(k, 0, 0))
	})
	if err != nil {
		k.unfuse(fmt.Sprintf("the fused kernel did not work, so every result was read back: %.200v", err))
	} else if stray := f.buffers.Stray(); stray != "" {
		k.stray = stray + inFused
	}
}

// reserve makes the buffers that are still missing.
func (f *fusedSweep) reserve() error {
	masks := make([]uint32, rowLength)
	for i := range masks {
		masks[i] = f.Source.Mask(uint64(i))
	}
	for i := len(f.buffers); i < len(f.Outputs)+2; i++ {
		var err error
		switch i - len(f.Outputs) {
		case 0:
			err = f.addInput("the masks", masks)
		case 1:
			err = f.addInput("the keys", f.keys)
		default:
			each := 8 * len(f.sums.outputs[i])
			_, err = f.buffers.Add(f.Target, outputName(i), make([]byte, f.length*each), 2*each)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fusedSweep) addInput(name string, words []uint32) error {
	b, err := f.buffers.Add(f.Target, name, num.Bytes(words), 0)
	if err == nil {
		b.SetInput(num.Bytes(words))
	}
	return err
}

// close ignores errors: the results are in, and a broken target shows at its next use.
func (f *fusedSweep) close() {
	_ = f.buffers.Free()
	for _, k := range f.kernels {
		k.unfuse(k.digestNote)
	}
}

// unfuse leaves the rest of the sweep to the plain kernel.
func (k *running) unfuse(note string) {
	if k.fused != nil {
		_ = k.fused.Close()
	}
	k.fused, k.digestNote = nil, note
}

// launchOf returns a fused kernel's launch on some blocks.
func (f *fusedSweep) launchOf(k *running, first uint64, blocks int) target.Launch {
	f.salt++
	across, group := rowLength/k.Shape.Lanes, k.fused.Describe(k.Entry).Group.Shape(GroupSize, f.Target.Device().Limits)
	l := target.Launch{Entry: k.Entry, Global: k.Grid(max(blocks*across, 1), group), Local: group}
	for _, b := range f.buffers {
		l.Args = append(l.Args, b.Pointer())
	}
	l.Args = append(l.Args, judge.Word(first*uint64(f.Size)), judge.Word(across), judge.Word(len(f.keys)),
		judge.Word(f.salt), judge.Word(blocks*across))
	return l
}

// launch runs a fused kernel on some blocks. It returns the error that leaves the process unusable.
func (f *fusedSweep) launch(k *running, first uint64, blocks int) error {
	k.err = k.Watch(func(ctx context.Context) error {
		return f.buffers.Launch(ctx, f.Target, k.fused, f.launchOf(k, first, blocks))
	})
	if fault, ok := errors.AsType[*target.Fault](k.err); ok {
		fault.Message += inFused
	}
	stray := f.buffers.Stray()
	if fault := fatal(k.err); fault != nil || stray == "" {
		return fault
	}
	k.stray = stray + inFused
	return ErrStray
}

const inFused = ", in the fused kernel"

// readSums takes those of a block of the last launch.
func (f *fusedSweep) readSums(block int) sums {
	for i, output := range f.sums.outputs {
		for n, sum := range num.View[uint64](f.buffers[i].Bytes())[block*len(output):][:len(output)] {
			output[n] = sum - uint64(f.salt)
		}
	}
	return f.sums
}

// runChunk runs the fused kernels, and then the plain ones where they must. A kernel that has led in all of the last
// chunk is likely to do so again, and so is not run twice.
func (f *fusedSweep) runChunk() error {
	for _, k := range f.kernels {
		worthwhile := k.fused != nil && k.err == nil && k.led < f.length
		k.digests, k.led = k.digests[:0], 0
		if !worthwhile {
			continue
		}
		if err := f.launch(k, f.first, len(f.expected)); err != nil {
			return err
		}
		for n, e := range f.expected {
			k.digests = append(k.digests, f.readSums(n).digest(e.ignored.Value()))
		}
	}
	var left []uint64
	for n, e := range f.expected {
		done := true
		for _, k := range f.kernels {
			if k.err == nil && len(k.digests) > 0 && k.digests[n] == e.digest {
				k.addExpected(e)
			} else if k.err == nil {
				done = false
			}
		}
		if !done {
			left = append(left, f.first+uint64(n))
		}
	}
	return f.readBack(left)
}

// addExpected counts a block that has the reference's digest.
func (k *running) addExpected(e *expectedBlock) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.checked += e.checked
	k.unchecked.Add(result.Unspecified, e.unspecified)
	k.digested.Add(e.checked)
}

// agreement is which kernels share the verdict on a block.
type agreement struct {
	// leaders has, for each digest, the first kernel whose plain form gave it.
	leaders map[digest]int
	// followers has, for each kernel whose fused form gave one of those, that leader.
	followers map[int]int
}

// isSpared reports whether a kernel's digest makes its plain launch needless.
func (b *block) isSpared(i int) bool {
	f, k := b.fused, b.kernels[i]
	if f == nil || len(k.digests) == 0 {
		return false
	}
	own := k.digests[b.number-f.first]
	if own == f.expected[b.number-f.first].digest {
		return true
	}
	leader, follows := b.leaders[own]
	if follows {
		b.followers[i] = leader
	}
	return follows
}

// addFollowers gives them their leaders' tallies.
func (b *block) addFollowers(tallies [][]*tally) {
	for i, leader := range b.followers {
		b.kernels[i].add(b, tallies[leader])
		b.kernels[i].digested.Add(tallies[leader][0].checked)
	}
	b.agreement = agreement{map[digest]int{}, map[int]int{}}
}

// compareForms takes the digest of a plain kernel's launch, and looks into a fused kernel that had another.
func (b *block) compareForms(i int) error {
	f, k := b.fused, b.kernels[i]
	if f == nil || k.err != nil {
		return nil
	}
	n := b.number - f.first
	plain := f.digestOf(result.Map(b.out[i], (*judge.Buffer).Bytes), f.expected[n].ignored.Value())
	if _, known := b.leaders[plain]; !known && plain != f.expected[n].digest {
		b.leaders[plain] = i
		k.led++
	}
	if k.fused == nil || len(k.digests) == 0 || k.digests[n] == plain {
		return nil
	}
	return b.judgeFused(i)
}

// reportFusion adds to a kernel's result what its fused form has shown.
func (k *running) reportFusion(r *result.Result) {
	r.Digested, r.DigestNote = k.digested.Load(), k.digestNote
	if k.onlyFused == nil || r.Status != result.Pass {
		return
	}
	r.Status, r.Reason = result.Fail, "a digest of the fused kernel is not that of its results"
	if k.onlyFused.wrong() {
		k.onlyFused.reportWrong(r)
	}
	r.SetTraits(append(r.Traits, result.Trait{Kind: result.OnlyFused}))
	r.Dialect, r.Log = k.Dialect, string(k.source.Text)
}

// thenPlain returns the kernel whose run settles a pass that rests on digests. It takes the inputs of the full level,
// since the plain kernel is another compilation, and has seen few. So a sweep finds whatever that level does.
func (k *running) thenPlain(pass result.Result) Kernel {
	plain := k.Kernel
	plain.Fused, plain.Done = nil, func(r result.Result, err error) {
		pass.Seconds += r.Seconds
		r.Seconds = pass.Seconds
		if err == nil && r.Status == result.Pass {
			if len(pass.Advisories) == 0 {
				pass.Advisories = r.Advisories
			}
			r = pass
		}
		k.Done(r, err)
	}
	return plain
}
