package sweep

// This file computes what a block's outputs should hold.

import (
	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
)

// Expected is what the reference makes of a block's inputs, for one output.
type Expected struct {
	Want, Poison []byte
	// open is true for each element whose result is unspecified, and empty if none is.
	open []bool
	// repeats marks the inputs that only hold a place. Their elements are open.
	repeats []bool
	// exact has each element's exact value, if errors are measured.
	exact []num.Real
	// rest takes its place in a long sweep of an op that has an Estimate.
	rest []float32
	// noise is how many bytes of Poison are there that owe nothing to Want.
	noise int
}

func (e *Expected) estimated(operand []byte) judge.Estimated {
	return judge.Estimated{Operand: operand, Want: e.Want, Rest: e.rest, Open: e.open, Repeats: e.repeats}
}

// judged reports whether the result in element i is specified.
func (e *Expected) judged(i int) bool { return len(e.open) == 0 || !e.open[i] }

// storeLength is how many inputs Expect takes at a time: few enough to stay in the cache.
const storeLength = 64

// Expect computes an output for n inputs.
func (s *Stream) Expect(e *Expected, o Output, operands [][]byte, n int) {
	noise := e.noise
	s.expect(e, o, operands, n)
	if len(e.rest) == 0 {
		judge.Poison(o.Stored, e.Poison, e.Want, false)
		return
	}
	// The screen doubts any result that equals its poison, so the same poison serves every block.
	if noise < len(e.Poison) {
		judge.Poison(o.Stored, e.Poison, nil, false)
	}
	e.noise = len(e.Poison)
}

// expect is Expect, but leaves the poison to its caller.
func (s *Stream) expect(e *Expected, o Output, operands [][]byte, n int) {
	n *= len(s.Calls)
	e.Want, e.Poison = sized(e.Want, n*o.Stored.Size()), sized(e.Poison, n*o.Stored.Size())
	e.open, e.exact, e.rest, e.noise = e.open[:0], e.exact[:0], e.rest[:0], 0
	var open []bool
	if !o.Total() {
		e.open = sized(e.open, n)
		open = e.open
	}
	switch call := s.Calls[0]; {
	case o.estimator != nil && s.Blocks > 1:
		e.rest = sized(e.rest, n)
		o.estimator.Expect(e.estimated(operands[0]))
		if !o.Measures() {
			e.rest = e.rest[:0]
		}
		return
	case o.Measures():
		e.exact = sized(e.exact, n)
	case o.shortcut != nil:
		o.shortcut(e.Want, open, operands)
		return
	case o.Row.Fast == nil || o.Narrows() || len(s.Calls) > 1:
	case call.IsPlain():
		o.Row.Fast(e.Want, open, operands)
		return
	case call.Undo != nil && call.Op.Fast != nil && call.Args[0].IsPlain() && o.InContext == nil:
		inner := e.Poison[:n*o.Row.Result.Size()]
		o.Row.Fast(inner, open, operands)
		call.Op.Fast(e.Want, nil, [][]byte{inner})
		return
	}
	s.expectPlainly(e, o, operands, n/len(s.Calls))
}

// expectPlainly asks the plain reference about n inputs. It takes each call through many of them before the next, which
// a processor predicts far better than it does a turn of calls.
func (s *Stream) expectPlainly(e *Expected, o Output, operands [][]byte, n int) {
	calls, each := s.callOperands(), s.loadedLength()
	loaded, wants := make(op.Args, storeLength*each), make([]uint64, storeLength*len(calls))
	for done := 0; done < n; done += storeLength {
		some := min(storeLength, n-done)
		for k := range some {
			s.load(loaded[k*each:][:each], operands, done+k)
		}
		for c, call := range s.Calls {
			for k, operandsOf := 0, calls[c]; k < some; k++ {
				i := (done+k)*len(calls) + c
				if len(e.repeats) > 0 && e.repeats[done+k] {
					wants[k*len(calls)+c], e.open[i] = 0, true
					continue
				}
				x := operandsOf(loaded[k*each:][:each])
				var want uint64
				if len(e.exact) > 0 {
					want, e.exact[i] = o.Row.Both(x)
				} else {
					want = o.Row.Ref(x)
				}
				if len(e.open) > 0 {
					e.open[i] = !o.Specified(x, want)
				}
				if call.Undo != nil {
					want = call.Wrap(want)
				}
				wants[k*len(calls)+c] = want
			}
		}
		o.Stored.StoreAll(e.Want[done*len(calls)*o.Stored.Size():], wants[:some*len(calls)])
	}
}
