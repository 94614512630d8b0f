package sweep

// This file gives each launch of a block its outputs. Widths mostly agree, and a kernel whose bytes are an earlier
// one's leaves its buffer to the next, so that few are in use and those stay in the cache.

import (
	"bytes"
	"slices"

	"github.com/bitexact/bitexact/internal/judge"
)

// pool is a block's buffers for one output: as many as there are kernels.
type pool struct {
	buffers judge.Buffers
	// kept counts the first ones, which hold distinct results that are yet to be judged.
	kept int
	// poisoned means that the next one has not been launched on since it was poisoned.
	poisoned bool
}

// next returns the buffer for the next launch, which holds the poison.
func (p *pool) next(poison []byte) *judge.Buffer {
	if !p.poisoned {
		p.buffers[p.kept].Set(poison)
	}
	p.poisoned = false
	return p.buffers[p.kept]
}

// reset lets go of every result, and poisons the first buffer ahead of its launch.
func (p *pool) reset(poison []byte) {
	p.buffers[0].Set(poison)
	p.kept, p.poisoned = 0, true
}

// keep returns a buffer that holds the last launch's result until the reset.
func (p *pool) keep() *judge.Buffer {
	last := p.buffers[p.kept]
	agrees := func(b *judge.Buffer) bool { return bytes.Equal(b.Bytes(), last.Bytes()) }
	if i := slices.IndexFunc(p.buffers[:p.kept], agrees); i >= 0 {
		return p.buffers[i]
	}
	p.kept++
	return last
}

// poison readies a kernel's outputs for a launch.
func (b *block) poison(kernel int) {
	for i := range b.pools {
		b.out[kernel][i] = b.pools[i].next(b.expected[i].Poison)
	}
}

// keep leaves the outputs of the kernel that has just run to be judged in the background.
func (b *block) keep(kernel int) {
	for i := range b.pools {
		b.out[kernel][i] = b.pools[i].keep()
	}
	b.live = append(b.live, kernel)
}
