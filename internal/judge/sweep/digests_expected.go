package sweep

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unique"

	"github.com/bitexact/bitexact/internal/num"
)

// expectedBlock is what the reference makes of a block.
type expectedBlock struct {
	// digest is zero if errors are measured, since no one result is then expected.
	digest digest
	// ignored has a byte for each sum, which is set if its column's result is unspecified in every row.
	// It is empty if none is.
	ignored              unique.Handle[string]
	checked, unspecified uint64
}

// expectedRows is how many rows are computed at a time: few enough to stay in the cache.
const expectedRows = 8

// expecter computes expected blocks, and keeps its memory from one to the next.
type expecter struct {
	*Stream
	keys     []uint32
	operands [][]byte
	expected Expected
}

// isExact reports whether a stream has one expected result for each input.
func (s *Stream) isExact() bool {
	return !slices.ContainsFunc(s.Outputs, func(o Output) bool { return o.Measures() })
}

func (x *expecter) block(number uint64) *expectedBlock {
	b := &expectedBlock{ignored: unique.Make("")}
	if !x.isExact() {
		return b
	}
	first, _ := x.Extent(number)
	sums, open := x.newSums(), make([]openColumns, len(x.Outputs))
	x.operands = grown(x.operands, len(x.Row.Args))
	for keys := range slices.Chunk(x.keys, expectedRows) {
		n := len(keys) * rowLength
		for j, t := range x.Row.Args {
			x.operands[j] = sized(x.operands[j], n*t.Size())
		}
		x.Source.Fill(x.operands, first, n)
		first += uint64(n)
		for i, o := range x.Outputs {
			x.expect(&x.expected, o, x.operands, n)
			piece, _ := o.piece()
			fold(sums.outputs[i], x.expected.Want, keys, piece)
			open[i].add(x.expected.open, rowLength*len(x.Calls))
		}
	}
	var ignored []byte
	for i, o := range x.Outputs {
		_, each := o.piece()
		for sum := range sums.outputs[i] {
			ignored = append(ignored, open[i].isAlways(sum/each))
		}
		b.unspecified = max(b.unspecified, open[i].count)
	}
	if b.unspecified > 0 {
		b.ignored = unique.Make(string(ignored))
	}
	b.digest, b.checked = sums.digest(b.ignored.Value()), uint64(x.Size*len(x.Calls))-open[0].count
	return b
}

// expectedChunks computes a stream's expected blocks in the background, in order, as far ahead of the device as it can.
type expectedChunks struct {
	*Stream
	keys   []uint32
	chunks [][]*expectedBlock
	// done has a channel for each chunk, which is closed once that is filled. taken counts those that have been begun.
	done    []chan struct{}
	taken   atomic.Int64
	workers sync.WaitGroup
}

// expectChunks returns what fills the blocks that are nil, some at a time, once it is started.
func (s *Stream) expectChunks(blocks []*expectedBlock, length int, keys []uint32) *expectedChunks {
	c := &expectedChunks{Stream: s, keys: keys, chunks: slices.Collect(slices.Chunk(blocks, length))}
	for range c.chunks {
		c.done = append(c.done, make(chan struct{}))
	}
	return c
}

// start sets more goroutines to work.
func (c *expectedChunks) start(n int) {
	for range n {
		c.workers.Go(func() {
			x := &expecter{Stream: c.Stream, keys: c.keys}
			for i := int(c.taken.Add(1) - 1); i < len(c.chunks); i = int(c.taken.Add(1) - 1) {
				for j, known := range c.chunks[i] {
					if known == nil {
						c.chunks[i][j] = x.block(uint64(i*len(c.chunks[0]) + j))
					}
				}
				close(c.done[i])
			}
		})
	}
}

// chunk waits for one.
func (c *expectedChunks) chunk(i int) []*expectedBlock {
	<-c.done[i]
	return c.chunks[i]
}

// stop waits for the chunks that have been begun, and leaves the others.
func (c *expectedChunks) stop() {
	c.taken.Store(int64(len(c.chunks)))
	c.workers.Wait()
}

// openColumns is where the rows of an output have unspecified results.
type openColumns struct {
	count uint64
	// always has a byte for each column, which is set if every row has. It is nil before the first row.
	always []byte
	last   []byte // row
}

// add takes the flags of some rows.
func (c *openColumns) add(open []bool, columns int) {
	c.count += uint64(count(open))
	for row := range slices.Chunk(num.Bytes(open), columns) {
		if c.always == nil {
			c.always, c.last = slices.Clone(row), slices.Clone(row)
		} else if !bytes.Equal(row, c.last) {
			copy(c.last, row)
			for i, flag := range row {
				c.always[i] &= flag
			}
		}
	}
}

func (c *openColumns) isAlways(column int) byte {
	if c.always == nil {
		return 0
	}
	return c.always[column]
}

// digestCache keeps the expected digests of one meaning, for the next test that has it.
type digestCache struct {
	meaning string
	streams map[string][]*expectedBlock
}

// of returns a place for each of a stream's blocks. Those that are not nil have been filled for a stream that is the
// same.
func (all *digestCache) of(s *Stream) []*expectedBlock {
	o, call := s.Outputs[0], s.Calls[0]
	hasOwnRule := func(o Output) bool { return o.Narrows() || o.Measures() || o.InContext != nil }
	if s.Row.Meaning == "" || len(s.Calls) > 1 || !call.Subject().IsPlain() ||
		slices.ContainsFunc(s.Outputs, hasOwnRule) {
		return make([]*expectedBlock, s.Blocks)
	}
	if all.meaning != s.Row.Meaning {
		*all = digestCache{s.Row.Meaning, map[string][]*expectedBlock{}}
	}
	key := fmt.Sprint(o.Stored, s.Size, len(s.Outputs))
	for e := call; e.Undo != nil; e = e.Args[0] {
		key += " " + e.Op.Name
	}
	if all.streams[key] == nil {
		all.streams[key] = make([]*expectedBlock, s.Blocks)
	}
	return all.streams[key]
}
