package race

// This file keeps a record of the accesses to each piece of a region.

import (
	"maps"
	"math/bits"
)

// record is an access that has been made. The zero record is none.
type record struct {
	time   uint64
	thread uint32
	site   int32 // its index, plus one
}

func (r record) made() bool { return r.site != 0 }

// cell is what a later access to a piece of memory may race with.
type cell struct {
	// write is the last plain write, and read a plain read since then.
	write, read record
	more        *overflow
}

// overflow is the rest of a cell, which few cells need.
type overflow struct {
	reads, atomicReads, atomicWrites latest
	// witnesses has the time at which each thread first wrote the present value again, or read it atomically.
	// What follows a witness finds that value, whether or not it follows the write.
	witnesses   map[uint32]uint64
	lastWitness uint32
	released    message
}

// latest stands for any number of accesses: the last, and the last from another thread, warp and block than that.
// Whatever follows those four by barriers follows them all.
type latest [4]record

func (d *Detector) note(l *latest, r record) {
	if old := l[0]; old.made() && old.thread != r.thread {
		l[1] = old
		block, warp := uint32(d.launch.BlockSize), uint32(d.launch.WarpSize)
		switch start := r.thread - r.thread%block; {
		case old.thread-start >= block:
			l[2], l[3] = old, old
		case (old.thread-start)/warp != (r.thread-start)/warp:
			l[2] = old
		}
	}
	l[0] = r
}

func (c *cell) overflow() *overflow {
	if c.more == nil {
		c.more = new(overflow)
	}
	return c.more
}

const pageCells = 128

type page [pageCells]cell

// cells has a cell for each 1<<grain bytes of a region, which is the size of its smallest access.
type cells struct {
	pages []*page
	grain int
}

// refine makes a region ready for an access of a size.
func (d *Detector) refine(r *region, size int) {
	if r.pages != nil && 1<<r.grain <= size {
		return
	}
	old, grain, runs := r.cells, bits.TrailingZeros(uint(size)), r.runs
	r.cells, r.runs = cells{make([]*page, r.size>>grain/pageCells+1), grain}, nil
	for offset, c := range old.all {
		for end := offset + 1<<old.grain; offset < end; offset += size {
			part := d.cell(r, offset)
			*part = *c
			if c.more != nil {
				part.more = new(*c.more)
				part.more.witnesses = maps.Clone(c.more.witnesses)
			}
		}
	}
	d.expand(r, runs)
}

// all yields each cell that is in use, with its offset.
func (c cells) all(yield func(int, *cell) bool) {
	for n, p := range c.pages {
		for i := 0; p != nil && i < pageCells; i++ {
			if p[i] != (cell{}) && !yield((n*pageCells+i)<<c.grain, &p[i]) {
				return
			}
		}
	}
}

func (d *Detector) cell(r *region, offset int) *cell {
	i := uint(offset >> r.grain)
	p := &r.pages[i/pageCells]
	if *p == nil {
		*p = d.newPage()
	}
	return &(*p)[i%pageCells]
}

func (d *Detector) newPage() *page {
	n := len(d.spare)
	if n == 0 {
		return new(page)
	}
	p := d.spare[n-1]
	*p, d.spare = page{}, d.spare[:n-1]
	return p
}

// restore records a plain access that is known to be in no race.
func (d *Detector) restore(r *region, offset, size int, made record) {
	d.refine(r, size)
	for end := offset + size; offset < end; offset += 1 << r.grain {
		switch c := d.cell(r, offset); {
		case d.siteOf(made).Kind != Read:
			*c = cell{write: made}
		case !c.read.made() || c.read.thread == made.thread:
			c.read = made
		default:
			d.note(&c.overflow().reads, made)
		}
	}
}

func (d *Detector) siteOf(r record) *Site { return &d.launch.Sites[r.site-1] }
