package stated

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/result"
)

// atomic is a read-modify-write operation, and the check of concurrent calls of it.
type atomic struct {
	name string
	// operands names the arguments that hold each call's operands.
	operands []string
	// apply returns what a call leaves in a cell. The bits above the type's are dropped.
	apply func(t num.Type, old, x, compare uint64) uint64
	// ordered means that a cell's last value depends on the order of the calls.
	ordered bool
	choose  func(cell)
}

var atomics = func() []atomic {
	x := []string{"x"}
	less := func(t num.Type, a, b uint64) bool { return a^t.Min() < b^t.Min() }
	pick := func(first bool, a, b uint64) uint64 {
		if first {
			return a
		}
		return b
	}
	return []atomic{
		{"add", x, func(_ num.Type, old, x, _ uint64) uint64 { return old + x }, false, cell.chooseEdges},
		{"sub", x, func(_ num.Type, old, x, _ uint64) uint64 { return old - x }, false, cell.chooseEdges},
		{"xchg", x, func(_ num.Type, _, x, _ uint64) uint64 { return x }, true, cell.chooseEdges},
		{"min", x, func(t num.Type, old, x, _ uint64) uint64 { return pick(less(t, x, old), x, old) }, false, cell.chooseFalling},
		{"max", x, func(t num.Type, old, x, _ uint64) uint64 { return pick(less(t, old, x), x, old) }, false, cell.chooseRising},
		{"inc", nil, func(_ num.Type, old, _, _ uint64) uint64 { return old + 1 }, false, cell.startBelowCarry},
		{"dec", nil, func(_ num.Type, old, _, _ uint64) uint64 { return old - 1 }, false, cell.startAboveBorrow},
		{"cmpxchg", []string{"x", "compare"}, func(_ num.Type, old, x, compare uint64) uint64 { return pick(old == compare, x, old) }, true, cell.chooseNeighbours},
		{"and", x, func(_ num.Type, old, x, _ uint64) uint64 { return old & x }, false, cell.chooseClearing},
		{"or", x, func(_ num.Type, old, x, _ uint64) uint64 { return old | x }, false, cell.chooseSetting},
		{"xor", x, func(_ num.Type, old, x, _ uint64) uint64 { return old ^ x }, false, cell.chooseEdges},
	}
}()

func init() {
	for _, op := range atomics {
		Register("atomic_"+op.name, Check{Fits: op.fits, Prepare: op.prepare, Judge: op.judge})
	}
}

func (op atomic) fits(c *Case) error {
	cells, _ := c.Arg("cells")
	at, _ := c.Arg("at")
	old, _ := c.Arg("old")
	switch {
	case cells.Data == nil || !allChecked(cells):
		return fmt.Errorf("needs an argument named cells, with data, and with %q as its want", Checked)
	case cells.Type.Bits() < 32 || cells.Type.IsFloat() && op.name != "xchg":
		return fmt.Errorf("has no meaning for the type %s", cells.Type)
	case at.Data == nil || at.Type != num.UInt || at.Data.has(func(r Run) bool { return r.Is == Random || r.From != "" }):
		return errors.New("needs an argument named at, of type uint, whose data is numbers")
	case !allChecked(old) || old.Data != nil || old.Type != cells.Type || old.Len() > at.Len():
		return fmt.Errorf("needs an argument named old, of type %s, no longer than at, without data, and with %q as its want", cells.Type, Checked)
	case op.name == "cmpxchg" && old.Len() < at.Len():
		return errors.New("needs old to be as long as at")
	}
	for _, name := range op.operands {
		if a, _ := c.Arg(name); a.Data == nil || a.Type != cells.Type || a.Len() != at.Len() {
			return fmt.Errorf("needs an argument named %s, of type %s, as long as at, and with data", name, cells.Type)
		}
	}
	if indexes, _ := new(Trial).expand(at, at.Data); slices.Max(indexes) >= uint64(cells.Len()) {
		return fmt.Errorf("at names cell %d, but there are %d cells", slices.Max(indexes), cells.Len())
	}
	return nil
}

// cell is one element of shared memory and the calls that work on it.
type cell struct {
	*Trial
	cells, old, x, compare *Elements
	index                  int
	calls                  []int
}

func (op atomic) cellsOf(t *Trial) []cell {
	all := make([]cell, len(t.Arg("cells").Before))
	blank := cell{Trial: t, cells: t.Arg("cells"), old: t.Arg("old")}
	for i, name := range op.operands {
		*[]**Elements{&blank.x, &blank.compare}[i] = t.Arg(name)
	}
	for i := range all {
		all[i], all[i].index = blank, i
	}
	for call, i := range t.Arg("at").Before {
		all[i].calls = append(all[i].calls, call)
	}
	return all
}

func (op atomic) prepare(t *Trial) {
	for _, c := range op.cellsOf(t) {
		op.choose(c)
	}
}

func (op atomic) judge(t *Trial) {
	for _, c := range op.cellsOf(t) {
		switch n := len(c.calls); {
		case n == 0 || c.calls[n-1] < len(c.old.After):
			op.judgeChain(c)
			continue
		case op.ordered:
			c.judgeLastStore()
		default:
			c.judgeLast(op.fold(c), "")
		}
		// A chain with a gap could have led to any value.
		for _, call := range c.calls {
			if call < len(c.old.After) && c.old.unwritten(call) {
				c.old.Wrong(call, c.cells.Before[c.index], "")
			} else if call < len(c.old.After) {
				c.old.omit(call, result.Undecided)
			}
		}
	}
}

// after returns what a call leaves in a cell that held old.
func (op atomic) after(c cell, call int, old uint64) uint64 {
	var x, compare uint64
	if c.x != nil {
		x = c.x.Before[call]
	}
	if c.compare != nil {
		compare = c.compare.Before[call]
	}
	return op.apply(c.cells.Type, old, x, compare) & c.cells.Type.Mask()
}

// fold returns the cell's last value if the calls come in the order of their numbers.
func (op atomic) fold(c cell) uint64 {
	value := c.cells.Before[c.index]
	for _, call := range c.calls {
		value = op.after(c, call, value)
	}
	return value
}

// judgeChain looks for a serial order. Each call is an edge from the value that it
// returned to the value that it must then have stored, and a serial order is an
// Euler trail from the cell's first value. One exists exactly when no value is
// returned more often than it is stored, and every edge can be reached.
func (op atomic) judgeChain(c cell) {
	first := c.cells.Before[c.index]
	stored := make(map[uint64]int, len(c.calls)+1)
	edges := make(map[uint64][]uint64, len(c.calls))
	stored[first]++
	for _, call := range c.calls {
		from := c.old.After[call]
		to := op.after(c, call, from)
		stored[to]++
		edges[from] = append(edges[from], to)
	}
	for reached := []uint64{first}; len(reached) > 0; {
		value := reached[len(reached)-1]
		reached = append(reached[:len(reached)-1], edges[value]...)
		delete(edges, value)
	}

	// A lost update also cuts the trail. Blame the calls that lost it, not all that follow.
	var surplus, unreached []int
	for _, call := range c.calls {
		c.old.Right(call)
		switch from := c.old.After[call]; {
		case stored[from] == 0:
			surplus = append(surplus, call)
		case edges[from] != nil:
			unreached = append(unreached, call)
			fallthrough
		default:
			stored[from]--
		}
	}
	if surplus != nil {
		c.blame(op, surplus, "it was returned more often than it was stored")
	} else {
		c.blame(op, unreached, "no chain of calls leads to it")
	}

	last := c.cells.After[c.index]
	switch {
	case !op.ordered:
		c.judgeLast(op.fold(c), "")
	case stored[last] > 0:
		c.cells.Right(c.index)
	default:
		c.judgeLast(c.leftOver(op, stored), "the value that was stored and never returned")
	}
}

// leftOver returns a value that was stored more often than it was returned.
func (c cell) leftOver(op atomic, stored map[uint64]int) uint64 {
	for _, call := range c.calls {
		if to := op.after(c, call, c.old.After[call]); stored[to] > 0 {
			return to
		}
	}
	return c.cells.Before[c.index]
}

// blame marks calls as wrong. Each wants what it would have returned had the calls
// come in the order of their numbers.
func (c cell) blame(op atomic, calls []int, why string) {
	value := c.cells.Before[c.index]
	for _, call := range c.calls {
		if len(calls) == 0 {
			return
		}
		if call == calls[0] {
			var operands []result.Value
			for _, name := range op.operands {
				operands = append(operands, result.NewValue(c.cells.Type, c.Arg(name).Before[call]))
			}
			note := fmt.Sprintf("fits no serial order of the %d calls on cells[%d]: %s", len(c.calls), c.index, why)
			c.old.Wrong(call, value, note, operands...)
			calls = calls[1:]
		}
		value = op.after(c, call, value)
	}
}

func (c cell) judgeLast(want uint64, note string) {
	if c.cells.After[c.index] == want {
		c.cells.Right(c.index)
	} else {
		c.cells.Wrong(c.index, want, note)
	}
}

// judgeLastStore allows any call to have been the last exchange.
func (c cell) judgeLastStore() {
	last := slices.IndexFunc(c.calls, func(call int) bool { return c.x.Before[call] == c.cells.After[c.index] })
	c.judgeLast(c.x.Before[c.calls[max(last, 0)]], "or any other call's operand")
}
