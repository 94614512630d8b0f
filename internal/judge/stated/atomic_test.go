package stated_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/result"
)

// models gives each operation on an int.
var models = map[string]func(old, x, compare int32) int32{
	"add":  func(old, x, _ int32) int32 { return old + x },
	"sub":  func(old, x, _ int32) int32 { return old - x },
	"xchg": func(_, x, _ int32) int32 { return x },
	"min":  func(old, x, _ int32) int32 { return min(old, x) },
	"max":  func(old, x, _ int32) int32 { return max(old, x) },
	"inc":  func(old, _, _ int32) int32 { return old + 1 },
	"dec":  func(old, _, _ int32) int32 { return old - 1 },
	"and":  func(old, x, _ int32) int32 { return old & x },
	"or":   func(old, x, _ int32) int32 { return old | x },
	"xor":  func(old, x, _ int32) int32 { return old ^ x },
	"cmpxchg": func(old, x, compare int32) int32 {
		if old == compare {
			return x
		}
		return old
	},
}

const calls = 384

// atomicCase puts 256 calls on cell 0, and four on each of 32 more.
func atomicCase(op string, returned int) string {
	return fmt.Sprintf(`{"check": "atomic_%s", "rounds": 4, "args": [
		{"name": "cells", "kind": "buffer", "type": "int", "count": 34, "data": "random", "want": "checked"},
		{"name": "old", "kind": "buffer", "type": "int", "count": %d, "want": "checked"},
		{"name": "at", "kind": "buffer", "type": "uint", "data": [{"is": 0, "count": 256}, {"of": {"is": 1, "count": 32, "step": 1}, "count": 4}]},
		{"name": "x", "kind": "buffer", "type": "int", "count": %d, "data": "random"},
		{"name": "compare", "kind": "buffer", "type": "int", "count": %[3]d, "data": "random"}]}`, op, returned, calls)
}

// interleave makes the calls in a random order, in batches that all read before any
// writes. Batches of one are atomic.
func interleave(model func(old, x, compare int32) int32, batch int, r *rand.Rand) func(launch) {
	return func(l launch) {
		cells, old, at, x, compare := l.words(0, 0), l.words(1, 0), l.words(2, 0), l.words(3, 0), l.words(4, 0)
		read := make([]uint32, calls)
		for order := r.Perm(calls); len(order) > 0; order = order[batch:] {
			for _, j := range order[:batch] {
				read[j] = cells[at[j]]
			}
			for _, j := range order[:batch] {
				cells[at[j]] = uint32(model(int32(read[j]), int32(x[j]), int32(compare[j])))
			}
		}
		copy(old, read)
	}
}

func TestAtomicChecks(t *testing.T) {
	for op, model := range models {
		r := rand.New(rand.NewPCG(1, 2))
		c := mustParse(t, atomicCase(op, calls))
		for range 20 {
			if got := run(t, c, interleave(model, 1, r)); got.Status != result.Pass || got.Inputs != 4*(calls+34) {
				t.Fatalf("%s in a serial order: %s after %d inputs: %v", op, got.Status, got.Inputs, got.Examples)
			}
		}
		if got := run(t, c, interleave(model, 8, r)); got.Status != result.Fail {
			t.Errorf("%s with lost updates: %s", op, got.Status)
		}
		for other, wrong := range models {
			if other != op && run(t, c, interleave(wrong, 1, r)).Status != result.Fail {
				t.Errorf("%s passes as %s", other, op)
			}
		}
		if op == "cmpxchg" {
			continue
		}
		c = mustParse(t, atomicCase(op, 256))
		if got := run(t, c, interleave(model, 1, r)); got.Status != result.Pass {
			t.Errorf("%s with discarded results: %v", op, got.Examples)
		}
		if got := run(t, c, func(l launch) { interleave(model, 1, r)(l); l.words(0, 0)[5] += 12345 }); got.Mismatches != 1 {
			t.Errorf("%s with discarded results and a wrong cell: %d mismatches", op, got.Mismatches)
		}
	}
}

// A call that returns its own operand stores as many values as it returns, so only
// the search for a chain can tell that nothing led to it.
func TestAtomicValueOutOfThinAir(t *testing.T) {
	got := run(t, mustParse(t, atomicCase("xchg", calls)), func(l launch) { copy(l.words(1, 0), l.words(3, 0)) })
	if got.Status != result.Fail || !strings.Contains(got.Examples[0].Note, "no chain of calls") {
		t.Errorf("%s: %v", got.Status, got.Examples)
	}
}
