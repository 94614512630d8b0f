package judge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/target"
)

// Buffers is the memory of one launch.
type Buffers []*Buffer

// Add appends a buffer that holds the contents, with a guard of at least back bytes after them, and returns it.
func (all *Buffers) Add(on target.Target, name string, contents []byte, back int) (*Buffer, error) {
	b := &Buffer{Name: name}
	if err := b.Reserve(on, len(contents), back); err != nil {
		return nil, err
	}
	b.Set(contents)
	*all = append(*all, b)
	return b, nil
}

// Launch is the guarded launch, which every kind of case makes. It uploads the buffers that have been
// set since their last launch, runs a kernel, and reads all of them back with their guards, for Stray to check.
func (all Buffers) Launch(ctx context.Context, on target.Target, p target.Program, l target.Launch) (err error) {
	for _, b := range all {
		if err == nil && !b.synced {
			err = b.Upload()
		}
	}
	if err == nil {
		err = p.Launch(ctx, l)
	}
	for i := 0; err == nil && i < len(all); i++ {
		err = all[i].Download()
	}
	// Queued work may still use the buffers after an error.
	err = errors.Join(err, on.Wait(ctx))
	for _, b := range all {
		b.synced = err == nil
	}
	return err
}

// Overruns describes the damage to each buffer's guards.
func (all Buffers) Overruns() (found []string) {
	for _, b := range all {
		if damage := b.Damage(); damage != "" {
			found = append(found, damage)
		}
	}
	return found
}

// Stray says where a kernel wrote that it must not, if anywhere: to an input, or else to a guard.
func (all Buffers) Stray() string {
	for _, b := range all {
		if b.input != nil && !bytes.Equal(b.input, b.Bytes()) {
			return "wrote to " + b.Name
		}
	}
	return cmp.Or(all.Overruns()...)
}

// Free gives the memory back.
func (all Buffers) Free() (err error) {
	for _, b := range all {
		err = errors.Join(err, b.Free())
	}
	return err
}

// Word returns an argument of 32 bits.
func Word[T int | uint32 | uint64](n T) target.Value {
	return binary.LittleEndian.AppendUint32(nil, uint32(n))
}

// Launch is one run of an entry point as plain data, which can go to a worker or into a reproducer.
type Launch struct {
	Entry string
	// Global and Local are as in target.Launch.
	Global, Local []int
	Args          []Arg
	// Guard is how many bytes are watched after each buffer, if more than the usual.
	Guard int
	// Skew, Reversed and Choices are as in target.Launch.
	Skew     int
	Reversed bool
	Choices  *target.Choices
}

// Arg is an argument, and what it holds before the launch.
type Arg struct {
	Name string
	Kind Kind
	Type num.Type
	// Data has the size of local memory too, whose contents are not passed.
	Data []byte
	// ReadOnly marks a buffer that the kernel must not write to.
	ReadOnly bool
	// Image has all of an image but its pixels.
	Image target.Image
}

// Kind says how an argument is passed.
type Kind uint8

// The kinds of argument.
const (
	InBuffer Kind = iota
	ByValue
	InLocalMemory
	InImage
	AsSampler
)

// Readback is what a launch leaves behind.
type Readback struct {
	// Arrays has the contents of each argument.
	Arrays [][]byte
	// Overruns and Stray are those of the launch's Buffers.
	Overruns []string
	Stray    string
}

// Run makes the launch on copies of its arguments, in buffers that last no longer.
func (l Launch) Run(ctx context.Context, on target.Target, p target.Program) (_ Readback, err error) {
	made := target.Launch{
		Entry: l.Entry, Global: l.Global, Local: l.Local, Args: make([]target.Arg, len(l.Args)),
		Skew: l.Skew, Reversed: l.Reversed, Choices: l.Choices,
	}
	var buffers Buffers
	defer func() { err = cmp.Or(err, buffers.Free()) }()
	arrays := make([][]byte, len(l.Args))
	for i, a := range l.Args {
		arrays[i] = slices.Clone(a.Data)
		switch a.Kind {
		case ByValue:
			made.Args[i] = target.Value(arrays[i])
		case InLocalMemory:
			made.Args[i] = target.LocalMemory(len(a.Data))
		case AsSampler:
			made.Args[i] = target.Sampler{}
		case InImage:
			a.Image.Pixels = arrays[i]
			made.Args[i] = a.Image
		case InBuffer:
			b, err := buffers.Add(on, a.Name, a.Data, l.Guard)
			if err != nil {
				return Readback{}, err
			}
			if a.ReadOnly {
				b.input = a.Data
			}
			made.Args[i] = b.Pointer()
		}
	}
	if err := buffers.Launch(ctx, on, p, made); err != nil {
		return Readback{}, err
	}
	rest := buffers
	for i, a := range l.Args {
		if a.Kind == InBuffer {
			copy(arrays[i], rest[0].Bytes())
			rest = rest[1:]
		}
	}
	return Readback{arrays, buffers.Overruns(), buffers.Stray()}, nil
}
