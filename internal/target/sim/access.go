package sim

import (
	"slices"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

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
	space, a := d.space(), access{d.address(o), size, d.addressMask(), writes}
	if a.of == nil {
		a.space = space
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

// run returns the memory of the commonest access, in which the first lanes have
// neighbouring elements of one region. For any other it returns nil.
func (c *cursor) run(active lanes) []byte {
	n, size := len(active), uint64(c.size)
	if int(active[n-1]) != n-1 || !counts(c.addresses[:n], size) {
		return nil
	}
	if _, err := c.seek(0); err != nil || c.hit(int32(n-1)) == nil {
		return nil
	}
	return c.hit(0)
}

const memoryTypes = "b8 s8 u8 " + scalarTypes

func (d *decoder) ld() {
	n, t := d.vectorSize(), d.typed(memoryTypes)
	size, kind := t.Bits()/8, integerOf(t)
	a := d.access(d.in.Operands[1], n*size, false)
	if n > 1 { // a destination may be the address
		a.base = d.value(move, a.base)
	}
	for i, o := range d.elements(d.in.Operands[0], n) {
		dst := d.register(o)
		keep, at := mask(d.widths[dst]), int(a.offset-gap)+i*size
		if a.space == ptx.Param && a.base == d.literal(0) && at >= 0 && at%size == 0 && at <= d.paramSize-size {
			value := d.temp()
			d.uniforms = append(d.uniforms, uniform{value, func(m *Machine) uint64 { return kind.wide(load(m.params[at:], size)) & keep }})
			d.set(dst, move, value)
			continue
		}
		d.emit(step{effect: func(m *Machine, active lanes) (err error) {
			c, row := a.in(m), m.row(dst)
			if data := c.run(active); data != nil && n == 1 {
				loadRun(row[:len(active)], data, size, kind, keep)
				return nil
			}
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
	size := t.Bits() / 8
	a := d.access(d.in.Operands[0], n*size, true)
	for i, o := range d.elements(d.in.Operands[1], n) {
		src := d.source(o, t)
		d.emit(step{effect: func(m *Machine, active lanes) (err error) {
			c, row := a.in(m), m.row(src)
			if data := c.run(active); data != nil && n == 1 {
				storeRun(data, size, row[:len(active)])
				return nil
			}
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
