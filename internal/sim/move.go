package sim

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

var moveInstructions = map[ptx.Opcode]func(*decoder){
	ptx.Mov: (*decoder).mov, ptx.Cvt: (*decoder).cvt, ptx.Cvta: (*decoder).cvta, ptx.Isspacep: (*decoder).isspacep,
	ptx.Ld: (*decoder).ld, ptx.Ldu: (*decoder).ld, ptx.St: (*decoder).st, ptx.Atom: (*decoder).atom, ptx.Red: (*decoder).atom,
	// Memory is always in order here, and has no cache.
	ptx.Prefetch: (*decoder).nothing, ptx.Prefetchu: (*decoder).nothing, ptx.Membar: (*decoder).nothing, "fence": (*decoder).nothing,
	ptx.Pmevent: (*decoder).nothing, "nanosleep": (*decoder).nothing,
}

func (d *decoder) nothing() { d.suffixes = nil }

func (d *decoder) vectorSize() int {
	return map[string]int{"": 1, "v2": 2, "v4": 4}[d.take("v2", "v4")]
}

// partsOf returns how many parts an operand has, if it is a vector.
func (d *decoder) partsOf(o ptx.Operand) int {
	if s, rest := d.lookup(nameOf(o)); s != nil && s.regs != nil && !strings.Contains(rest, ".") {
		return s.Vector
	}
	parts, _ := o.(ptx.Vector)
	return len(parts)
}

func (d *decoder) mov() {
	n, t := d.vectorSize(), d.typed(scalarTypes+" pred")
	d.arity(2)
	to, from := d.in.Operands[0], d.in.Operands[1]
	parts := max(d.partsOf(to), d.partsOf(from), 1)
	width := t.Bits() / parts
	part := map[int]ptx.Type{8: ptx.B8, 16: ptx.B16, 32: ptx.B32}[width]
	switch {
	case n == parts:
		var values []reg
		for _, o := range d.elements(from, n) {
			if values = append(values, d.source(o, t, exactly)); n > 1 { // the two vectors may overlap
				values[len(values)-1] = d.value(move, values[len(values)-1])
			}
		}
		for i, o := range d.elements(to, n) {
			d.set(d.register(o, t, exactly), move, values[i])
		}
	case n > 1 || t[0] != 'b' || part == "":
		d.fail("%s cannot move a vector of %d", d.in.Mnemonic(), parts)
	case d.partsOf(to) > 0:
		whole := d.source(from, t, exactly)
		for i, o := range d.elements(to, parts) {
			d.set(d.register(o, part, exactly), unary(func(a uint64) uint64 { return a >> (i * width) & mask(width) }), whole)
		}
	default:
		whole := d.literal(0)
		for i, o := range d.elements(from, parts) {
			whole = d.value(binaryOp(func(low, a uint64) uint64 { return low | a<<(i*width) }), whole, d.source(o, part, exactly))
		}
		d.set(d.register(to, t, exactly), move, whole)
	}
}

// space takes the instruction's state space.
func (d *decoder) space() ptx.Space {
	for _, suffix := range d.suffixes {
		if space := ptx.Space(suffix).Base(); space == ptx.Global || slices.Contains(windowed[1:], space) {
			d.take(suffix)
			return space
		}
	}
	return generic
}

func (d *decoder) cvta() {
	inward, space, t := d.has("to"), d.space(), d.typed("u32 u64")
	offset := window(space)
	if space == generic {
		d.fail("%s names no state space", d.in.Mnemonic())
	} else if inward {
		offset = -offset
	}
	from := d.sources(t)[0]
	d.set(d.register(d.in.Operands[0], t, exactly), addIntegers(mask(t.Bits())), from, d.literal(offset))
}

func (d *decoder) isspacep() {
	space := d.space()
	d.simple(unary(func(address uint64) uint64 { return truth(spaceOf(address) == space) }), ptx.Pred, d.addressType())
}

// hints change no result here.
var hints = strings.Fields("volatile weak relaxed acquire release acq_rel cta cluster gpu sys nc ca cg cs lu cv wb wt")

// access is an instruction's way to memory.
type access struct {
	location
	size   int
	keep   uint64 // the bits of an address that count
	writes bool
}

func (d *decoder) access(o ptx.Operand, size int, writes bool) access {
	d.suffixes = slices.DeleteFunc(d.suffixes, func(s string) bool {
		return slices.Contains(hints, s) || strings.HasPrefix(s, "L1::") || strings.HasPrefix(s, "L2::")
	})
	if _, bracketed := o.(ptx.Address); !bracketed && !isAddress(o) {
		d.fail("%s is not an address", o)
	}
	space, a := d.space(), access{d.address(o), size, d.addressMask, writes}
	switch {
	case a.of == nil:
		a.space = space
	case space != generic && space != a.of.Space.Base():
		d.fail("%s: %s is in the %s space", d.in.Mnemonic(), a.of.Name, a.of.Space)
	}
	if writes && a.space == ptx.Const {
		d.fail("%s: the const space cannot be written", d.in.Mnemonic())
	}
	if a.space != generic && a.space != ptx.Global {
		a.keep &= mask(max(d.widths[a.base], 32))
	}
	d.cooperates = d.cooperates || a.space == ptx.Shared
	return a
}

// cursor finds the memory of an access, lane after lane, and remembers the last region.
type cursor struct {
	*access
	m         *Machine
	addresses []uint64
	base      uint64
	data      []byte
}

func (a *access) in(m *Machine) cursor { return cursor{access: a, m: m, addresses: m.row(a.base)} }

// hit returns a lane's memory if it lies in the last region, and nil otherwise.
func (c *cursor) hit(lane int32) []byte {
	if at := (c.addresses[lane]+c.offset)&c.keep - c.base; at < uint64(len(c.data)) && at&uint64(c.size-1) == 0 {
		return c.data[at:]
	}
	return nil
}

func (c *cursor) seek(lane int32) ([]byte, error) {
	address := (c.addresses[lane] + c.offset) & c.keep
	r, err := c.m.find(c.space, address, c.size, c.writes, lane)
	if err != nil {
		return nil, err
	}
	if c.space != ptx.Local && (c.space != generic || spaceOf(address) != ptx.Local) { // each lane has its own
		c.base, c.data = r.base, r.data[:len(r.data)&-c.size]
	}
	return r.data[address-r.base:], nil
}

const memoryTypes = "b8 s8 u8 " + scalarTypes

func (d *decoder) ld() {
	n, t := d.vectorSize(), d.typed(memoryTypes)
	d.arity(2)
	size, kind := t.Bits()/8, integerOf(t)
	a := d.access(d.in.Operands[1], n*size, false)
	if n > 1 { // a destination may be the address
		a.base = d.value(move, a.base)
	}
	for i, o := range d.elements(d.in.Operands[0], n) {
		dst := d.register(o, t, atLeast)
		keep, at := mask(d.widths[dst]), int(a.offset-gap)+i*size
		if a.space == ptx.Param && a.base == d.literal(0) && at >= 0 && at%size == 0 && at <= d.paramSize-size {
			value := d.temp()
			d.uniforms = append(d.uniforms, uniform{value, func(m *Machine) uint64 { return kind.wide(load(m.params[at:], size)) & keep }})
			d.set(dst, move, value)
			continue
		}
		d.emit(step{effect: func(m *Machine, active lanes) (err error) {
			c, row := a.in(m), m.row(dst)
			for _, lane := range active {
				data := c.hit(lane)
				if data == nil {
					if data, err = c.seek(lane); err != nil {
						return err
					}
				}
				row[lane] = kind.wide(load(data[i*size:], size)) & keep
			}
			return nil
		}})
	}
}

func (d *decoder) st() {
	n, t := d.vectorSize(), d.typed(memoryTypes)
	d.arity(2)
	size := t.Bits() / 8
	a := d.access(d.in.Operands[0], n*size, true)
	for i, o := range d.elements(d.in.Operands[1], n) {
		src := d.source(o, t, atLeast)
		d.emit(step{effect: func(m *Machine, active lanes) (err error) {
			c, row := a.in(m), m.row(src)
			for _, lane := range active {
				data := c.hit(lane)
				if data == nil {
					if data, err = c.seek(lane); err != nil {
						return err
					}
				}
				store(data[i*size:], size, row[lane])
			}
			return nil
		}})
	}
}
