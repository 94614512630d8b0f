package sim

// This file follows undefined bits through memory.

import (
	"maps"
	"slices"

	"github.com/bitexact/bitexact/ptx"
)

// shadow is the undefined bits of a piece of memory.
type shadow struct {
	bits []byte
	// origins has an entry for each byte to which undefined bits were stored. The others were never written.
	origins map[int]origin
}

// blank gives the memory a size, and leaves its bytes unwritten from an offset on.
func (s *shadow) blank(from, size int) {
	s.bits = slices.Grow(s.bits[:min(from, len(s.bits))], size)[:size]
	for i := from; i < size; i++ {
		s.bits[i] = 0xff
	}
	maps.DeleteFunc(s.origins, func(at int, _ origin) bool { return at >= from })
}

// load returns the undefined bits of a value. Their origin has no line if they were never written.
func (s *shadow) load(at, size int) (found mark) {
	if found.bits = load(s.bits[at:], size); found.bits != 0 {
		found.origin = s.origins[at+slices.IndexFunc(s.bits[at:], func(b byte) bool { return b != 0 })]
	}
	return found
}

func (s *shadow) store(at, size int, to mark) {
	store(s.bits[at:], size, to.bits)
	for i := at; to.bits != 0 && i < at+size; i++ {
		if s.origins == nil {
			s.origins = map[int]origin{}
		}
		s.origins[i] = to.origin
	}
}

// shadow returns a region's shadow, or nil if all of it is defined.
func (m *Machine) shadow(r region, lane int32) *shadow {
	switch {
	case r.space == ptx.Local:
		return &m.threads[lane].shadow
	case r.watched() && len(m.shadows[r.number].bits) > 0:
		return &m.shadows[r.number]
	}
	return nil
}

func (c *cursor) loadMark(lane int32, at, size int) (found mark) {
	if s := c.m.shadow(c.region, lane); s != nil {
		found = s.load(at, size)
	}
	switch {
	case found.bits == 0 || found.line != 0:
	case c.region.space == ptx.Local:
		found.origin = c.m.originHere(unwrittenLocal, lane, 0)
	default:
		found.origin = c.m.originHere(unwrittenShared, lane, c.region.number)
	}
	return found
}

func (c *cursor) storeMark(lane int32, at, size int, to mark) {
	s := c.m.shadow(c.region, lane)
	if to.bits &= mask(8 * size); s == nil && to.bits != 0 {
		s = &c.m.shadows[c.region.number]
		s.bits = resized(s.bits, len(c.region.data))
		clear(s.bits)
	}
	if s != nil {
		s.store(at, size, to)
	}
}

// UndefinedByte is a byte of an argument's memory that a launch left with undefined bits.
type UndefinedByte struct {
	Arg, Offset int
	// Cause says where those came from.
	Cause func() string
}

// undefinedBytes lists what the machines that shared a launch have left undefined.
func (m *Machine) undefinedBytes(machines []*Machine) (all []UndefinedByte) {
	var explainer *binding
	number := len(m.module.globals)
	for arg, a := range m.Args {
		if !a.Pointer {
			continue
		}
		from := len(all)
		for _, machine := range machines {
			s := &machine.shadows[number]
			for at, o := range s.origins {
				if explainer == nil { // the next launch changes the machine's own
					explainer = &binding{module: m.module, kernel: m.kernel, globals: m.globals, shared: slices.Clone(m.shared)}
				}
				if explainer := explainer; s.bits[at] != 0 {
					all = append(all, UndefinedByte{arg, at, func() string { return explainer.explain(o) }})
				}
			}
		}
		slices.SortFunc(all[from:], func(a, b UndefinedByte) int { return a.Offset - b.Offset })
		number++
	}
	return all
}
