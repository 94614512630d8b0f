// Mutants measures what the quick level catches. It changes one instruction of an
// op's PTX at a time, runs the kernel on the interpreter, and accounts for every
// mutant that passes. `make mutants` runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

// fate is what became of a mutant: one of these, or the class of equivalent mutants that it is in.
type fate string

const (
	illegal     fate = "not legal PTX, so not counted"
	killed      fate = "killed"
	advised     fate = "reported as an advisory, since the specification allows it"
	swept       fate = "equivalent: passes on every input"
	refuting    fate = "KILLED, though an argument calls it equivalent"
	unexplained fate = "SURVIVED, with no argument for it"
)

func main() {
	sample := flag.Int("sample", 0, "try only this many mutants")
	full := flag.Int("full", 0,
		"try again at the full level each survivor that has only an error bound, and this many of those that an "+
			"argument covers")
	exhaustive := flag.Int("exhaustive", 0, "try this many of those with 32 input bits again, on every input")
	seed := flag.Uint64("seed", 0, "picks the samples and the inputs")
	list := flag.Bool("list", false, "list every survivor, and not only those without an argument")
	ops := regexp.MustCompile("")
	flag.TextVar(ops, "ops", ops, "try only the ops whose <suite>/<name> this `regexp` matches")
	flag.Parse()

	mutants := draw(ops, *sample, *seed)
	fates, counts := tryAll(mutants, inputs.Quick, *seed), map[fate]int{}
	var argued, unproved []mutant
	for i, f := range fates {
		counts[f]++
		if f == killed || f == advised || f == illegal {
			continue
		}
		if f == unexplained || f == refuting || *list {
			fmt.Printf("%v [%s]\n", mutants[i], f)
		}
		if f == bounded {
			unproved = append(unproved, mutants[i])
		} else if f != swept {
			argued = append(argued, mutants[i])
		}
	}
	out := table.NewWriter()
	out.AppendHeader(table.Row{"Mutants", "Fate"})
	for _, f := range slices.Sorted(maps.Keys(counts)) {
		out.AppendRow(table.Row{counts[f], f})
	}
	fmt.Println(out.RenderMarkdown())

	narrow := slices.DeleteFunc(slices.Clone(argued), func(m mutant) bool { return inputBits(m) > 32 })
	missed := counts[unexplained] + counts[refuting] + retry(argued, *full, inputs.Full, *seed) +
		retry(narrow, *exhaustive, inputs.Exhaustive, *seed)
	if *full > 0 {
		fmt.Print("Of those with only an error bound: ")
		missed += retry(unproved, len(unproved), inputs.Full, *seed)
	}
	if missed > 0 {
		log.Fatalf("%d mutants are not accounted for", missed)
	}
}

func inputBits(m mutant) (bits int) {
	for _, t := range m.row.Args {
		bits += t.Bits()
	}
	return bits
}

// draw returns n mutants of some ops in a seeded order, or all if n is 0.
func draw(ops *regexp.Regexp, n int, seed uint64) (all []mutant) {
	for _, row := range catalog.All() {
		// Math's lowerings are single instructions with wide bounds, where there are any. The narrow suite shares those
		// on half.
		if (row.Family != "math" || isHalfArithmetic(row)) && ops.MatchString(row.Family+"/"+row.Name) {
			all = append(append(all, mutantsOf(row, 1)...), mutantsOf(row, 2)...)
		}
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	if n == 0 {
		return all
	}
	return all[:min(n, len(all))]
}

// retry tests the arguments on the first n survivors, and counts those that a deeper level kills.
func retry(survivors []mutant, n int, level inputs.Level, seed uint64) (refuted int) {
	survivors = survivors[:min(n, len(survivors))]
	for i, f := range tryAll(survivors, level, seed) {
		if f == killed || f == advised || f == refuting {
			refuted++
			fmt.Printf("%v [killed only at the %s level]\n", survivors[i], level)
		}
	}
	if n > 0 {
		fmt.Printf("At the %s level, %d of %d survivors still pass.\n", level, len(survivors)-refuted, len(survivors))
	}
	return refuted
}

func tryAll(mutants []mutant, level inputs.Level, seed uint64) []fate {
	fates, cores := make([]fate, len(mutants)), runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for core := range cores {
		group.Go(func() {
			j := &sweep.Judge{Target: targets.OpenSim()}
			for i := core; i < len(mutants); i += cores {
				fates[i] = try(j, mutants[i], level, seed)
			}
		})
	}
	group.Wait()
	return fates
}

func try(j *sweep.Judge, m mutant, level inputs.Level, seed uint64) (f fate) {
	program, err := j.Target.Build(context.Background(),
		target.Source{Name: "mutant.ptx", Dialect: dialect.PTX, Text: m.text()})
	if err != nil {
		return illegal
	}
	// A fault or a stray write is passed to Done, and kills the mutant like any failure.
	_ = j.Run(sweep.Options{Level: level, Seed: seed}, []sweep.Kernel{{
		Shape: m.row.Shape(m.lanes), Dialect: dialect.PTX, Program: program, Entry: m.row.Name,
		Watch: func(call func(context.Context) error) error {
			ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
			defer cancel()
			return call(ctx)
		},
		Done: func(r result.Result, err error) {
			_, refused := errors.AsType[*target.BuildError](err)
			failed := err != nil || r.Status != result.Pass
			switch class := classOf(m); {
			case refused || errors.As(err, new(*target.Unimplemented)):
				f = illegal
			case err == nil && r.Incomplete(): // which accuses nobody, and so kills nothing
				f = unexplained
			case (failed || r.Advisories != nil) && class != unexplained && class != bounded && !r.Exhaustive:
				f = refuting
			case failed:
				f = killed
			case r.Advisories != nil:
				f = advised
			case r.Exhaustive:
				f = swept
			default:
				f = class
			}
		},
	}})
	return f
}
