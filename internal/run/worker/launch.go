package worker

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/judge/spir"
	"github.com/bitexact/bitexact/internal/target"
)

// Single is one launch that nobody in the worker judges, for a reproducer.
type Single struct {
	judge.Launch
	Source target.Source
	// Form says how the text is built.
	Form Form
}

// Form tells the two files of a Khronos test from any other source.
type Form uint8

// The forms.
const (
	Plain Form = iota
	SPIRSource
	SPIRBinary
)

// Compiled is how a source gets to the driver, where a compiler is joined to that.
type Compiled struct {
	// Commands are as in target.Recipe.
	Commands [][]string
	// Module is the SPIR-V that they write, and Symbol is the entry point's name in what they write.
	Module []byte
	Symbol string
}

// single is a request for a Single, for how its source is compiled, or else for a Khronos test's last pair.
type single struct {
	*Single
	In, Out string
	// In place of a launch, Describe asks for the entry point's Group, and List for the source's Functions.
	Describe, List bool

	Test    Kernel
	Options spir.Options
	// Dry means that nothing is launched, or if In is set that nothing is built.
	Dry bool
}

// singleReply is the answer to a single that nothing stopped.
type singleReply struct {
	Left      judge.Readback
	Pair      spir.Pair
	Compiled  Compiled
	Functions []string
	Group     target.Group
}

// Launch makes one launch. The outcome has no status unless the build or the launch failed.
// The worker keeps the program for the next launch of the same text.
func (w *Worker) Launch(ctx context.Context, s Single) (judge.Readback, Outcome, error) {
	answer, stopped, err := w.askSingle(ctx, single{Single: &s})
	if answer.Left.Stray != "" { // it may have written anywhere
		w.Close()
	}
	return answer.Left, stopped, err
}

// LastPair is spir.Test.LastPair, for an order that has a Khronos test.
func (w *Worker) LastPair(ctx context.Context, k Kernel, o spir.Options, dry bool) (spir.Pair, Outcome, error) {
	answer, stopped, err := w.askSingle(ctx, single{Test: k, Options: o, Dry: dry})
	return answer.Pair, stopped, err
}

// Compiled says how the source of a launch is compiled from one file to another. If dry is set it has the commands alone.
func (w *Worker) Compiled(ctx context.Context, s Single, in, out string, dry bool) (Compiled, error) {
	answer, _, err := w.askSingle(ctx, single{Single: &s, In: in, Out: out, Dry: dry})
	return answer.Compiled, err
}

// Functions lists the functions that a source exports, and reports whether the target's compiler could tell.
func (w *Worker) Functions(ctx context.Context, src target.Source) (symbols []string, listed bool) {
	answer, stopped, err := w.askSingle(ctx, single{Single: &Single{Source: src}, List: true})
	return answer.Functions, err == nil && stopped.Result.Status == ""
}

func (w *Worker) askSingle(ctx context.Context, s single) (_ singleReply, stopped Outcome, err error) {
	if _, err := w.Device(ctx); err != nil {
		return singleReply{}, Outcome{}, err
	}
	answer, err := w.ask(ctx, request{Single: &s}, func(o Outcome) { stopped = o })
	if d, died := errors.AsType[*death](err); died && d.Activity != ownCode {
		return singleReply{}, w.outcomeOf(d), nil
	} else if stopped.Result.Status != "" && ctx.Err() == nil {
		err = nil
	}
	return answer.Single, stopped, err
}

// serveSingle sends an outcome only if the target stops the request. Its error leaves the process unusable.
func (c *child) serveSingle(s *single) (answer singleReply, err error) {
	if s.Single == nil {
		err = c.watch(launching, 0, func(context.Context) (err error) {
			answer.Pair, err = s.Test.SPIR.LastPair(context.Background(), deadlineRenewer{c.target, c}, s.Test.Files, s.Options, s.Dry)
			return err
		})
	} else if s.List {
		err = c.watch(building, 0, func(ctx context.Context) (err error) {
			answer.Functions, err = target.Functions(ctx, c.target, s.Source)
			return err
		})
	} else if s.In != "" {
		answer.Compiled = c.compiled(s)
	} else if b := c.buildSingle(s.Single); b.err != nil {
		return answer, c.finish(Outcome{BuildFailed: true}, b.err)
	} else {
		err = c.watch(launching, 0, func(ctx context.Context) (err error) {
			if s.Describe {
				answer.Group = target.GroupOf(b.program, s.Entry)
			} else {
				answer.Left, err = s.Run(ctx, c.target, b.program)
			}
			return err
		})
	}
	if err != nil {
		return answer, c.finish(Outcome{}, err)
	}
	return answer, nil
}

func (c *child) buildSingle(s *Single) *built {
	hash := fnv.New64a()
	hash.Write(s.Source.Text)
	for _, name := range slices.Sorted(maps.Keys(s.Source.Headers)) {
		fmt.Fprintf(hash, "\x00%s\x00%s", name, s.Source.Headers[name])
	}
	key := -1 - int(hash.Sum64()>>1) // the engine's keys are positive
	if s.Form == Plain || c.programs[key] != nil {
		return c.build(&Unit{Key: key, Source: s.Source}, 0)
	}
	b := new(built)
	c.programs[key] = b
	b.err = c.watch(building, 0, func(ctx context.Context) (err error) {
		loader, _ := target.SPIRLoaderOf(c.target) // LastPair has found it
		build := loader.BuildSource
		if s.Form == SPIRBinary {
			build = loader.BuildSPIR
		}
		b.program, err = build(ctx, s.Source.Text)
		return err
	})
	return b
}

func (c *child) compiled(s *single) Compiled {
	found := Compiled{Commands: target.Commands(c.target, s.Source, s.In, s.Out)}
	if s.Dry {
		return found
	}
	program := c.buildSingle(s.Single).program
	if p, ok := program.(target.SPIRVProgram); ok {
		found.Module, _ = p.SPIRV()
	}
	if p, ok := program.(interface{ Symbol(string) string }); ok {
		found.Symbol = p.Symbol(s.Entry)
	}
	return found
}
