package sim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// fit says how a register's width must compare with its instruction's type.
type fit bool

const (
	exactly fit = false
	atLeast fit = true // ld, st and cvt take wider registers
)

func nameOf(o ptx.Operand) string {
	switch o := o.(type) {
	case ptx.Reg:
		return string(o)
	case ptx.Symbol:
		return string(o)
	}
	return ""
}

// lookup finds a name's declaration, and the rest of the name: its number in a range, its component, or both.
func (d *decoder) lookup(name string) (s *symbol, rest string) {
	whole, _, _ := strings.Cut(name, ".")
	for _, scope := range slices.Backward(d.scopes) {
		if s := scope.symbols[whole]; s != nil {
			return s, name[len(whole):]
		}
		for i := len(whole) - 1; i > 0 && whole[i] >= '0' && whole[i] <= '9'; i-- {
			if n, err := strconv.Atoi(whole[i:]); err == nil && scope.symbols[whole[:i]+"<>"] != nil && n < scope.symbols[whole[:i]+"<>"].Count {
				return scope.symbols[whole[:i]+"<>"], name[i:]
			}
		}
	}
	return d.symbols[whole], name[len(whole):]
}

// declared returns the register that an operand names, or none.
func (d *decoder) declared(o ptx.Operand) reg {
	s, rest := d.lookup(nameOf(o))
	if s == nil || s.regs == nil {
		return none
	}
	number, component, _ := strings.Cut(rest, ".")
	lane := strings.Index("xyzwrgba", component) % 4
	if (component == "") != (s.Vector == 0) || len(component) > 1 || lane < 0 || lane >= max(s.Vector, 1) {
		d.fail("%s is not a scalar register", o)
	}
	key := number + "." + strconv.Itoa(lane)
	if s.regs[key] == none {
		s.regs[key] = d.newReg(s.Type.Bits())
		d.fn.regs = append(d.fn.regs, s.regs[key])
	}
	return s.regs[key]
}

// register returns the declared register that an operand names, or a new one for the sink.
func (d *decoder) register(o ptx.Operand, t ptx.Type, f fit) reg {
	if nameOf(o) == "_" {
		return d.newReg(t.Bits())
	}
	r := d.declared(o)
	if r == none {
		d.fail("%s is not a declared register", o)
	}
	if width := d.widths[r]; width < t.Bits() || width > t.Bits() && (f == exactly || t == ptx.Pred) {
		d.fail("%s: %s has %d bits, which does not suit .%s", d.in.Mnemonic(), o, width, t)
	}
	return r
}

// source returns a register that holds an operand's value. With atLeast, it may have more bits than the type.
func (d *decoder) source(o ptx.Operand, t ptx.Type, f fit) reg {
	switch o := o.(type) {
	case ptx.Int, ptx.Float32, ptx.Float64:
		return d.literal(d.constant(d.line, o, t))
	case ptx.Not:
		if t == ptx.Pred {
			return d.value(unary(func(p uint64) uint64 { return p ^ 1 }), d.source(o.Pred, t, f))
		}
	}
	if s, _ := d.lookup(nameOf(o)); s == nil {
		if r := d.special(nameOf(o)); r != none && t.Bits() >= 32 {
			return r
		} else if r != none {
			return d.value(unary(func(x uint64) uint64 { return x & mask(t.Bits()) }), r)
		}
	}
	if s, _ := d.lookup(nameOf(o)); s != nil && s.regs == nil && !t.Float() || isAddress(o) {
		return d.sum(d.address(o), t)
	}
	return d.register(o, t, f)
}

func isAddress(o ptx.Operand) bool {
	switch o.(type) {
	case ptx.Offset, ptx.Element:
		return true
	}
	return false
}

// elements returns the parts of a vector operand, or the operand itself if n is 1.
func (d *decoder) elements(o ptx.Operand, n int) []ptx.Operand {
	parts, listed := o.(ptx.Vector)
	if !listed && n == 1 {
		return []ptx.Operand{o}
	}
	if s, _ := d.lookup(nameOf(o)); !listed && s != nil && s.regs != nil {
		for _, component := range "xyzw"[:min(s.Vector, 4)] {
			parts = append(parts, ptx.Symbol(nameOf(o)+"."+string(component)))
		}
	}
	if len(parts) != n {
		d.fail("%s is not a vector of %d", o, n)
	}
	return parts
}

// location is base + offset. Its space is that of the variable that it names, if it names one.
type location struct {
	base   reg
	offset uint64
	space  ptx.Space
	of     *symbol
}

func (m *Module) addressType() ptx.Type {
	if m.addressMask == mask(64) {
		return ptx.U64
	}
	return ptx.U32
}

func (d *decoder) address(o ptx.Operand) (at location) {
	switch o := o.(type) {
	case nil:
		return location{base: d.literal(0)}
	case ptx.Int:
		return location{base: d.literal(0), offset: uint64(o)}
	case ptx.Address:
		if o.Rest != nil {
			d.fail("the interpreter lacks textures and surfaces")
		}
		return d.address(ptx.Offset{Base: o.Base, Bytes: o.Offset})
	case ptx.Offset:
		at = d.address(o.Base)
		at.offset += uint64(o.Bytes)
		return at
	case ptx.Element:
		if at = d.address(o.Array); at.of == nil {
			d.fail("%s is not an array", o.Array)
		}
		size := uint64(elementSize(at.of.Var))
		if at.offset += uint64(o.Offset) * size; o.Index != nil {
			index := d.register(o.Index, ptx.S32, atLeast)
			width := d.widths[index]
			at.base = d.value(binaryOp(func(base, i uint64) uint64 { return base + uint64(signed(i, width))*size }), at.base, index)
		}
		return at
	}
	s, _ := d.lookup(nameOf(o))
	switch {
	case s == nil || s.regs != nil:
		return location{base: d.register(o, ptx.U32, atLeast)}
	case s.code != nil:
		d.function(s.code)
		return location{base: d.literal(0), offset: s.address}
	case s.space == ptx.Local && d.symbols[s.Name] == s:
		d.fail("the interpreter lacks local variables outside a function")
	case s.space == ptx.Local:
		return location{d.fn.frame, s.address, ptx.Local, s}
	case s.space == ptx.Shared:
		return location{d.literal(0), d.sharedAddress(s), ptx.Shared, s}
	}
	d.communicates = d.communicates || s.space == ptx.Global
	return location{d.literal(0), s.address, s.space, s}
}

func (d *decoder) sharedAddress(s *symbol) uint64 {
	if d.cooperates = true; s.size == 0 {
		return dynamicBase
	}
	if d.placed[s] == 0 {
		if d.sharedSize += s.size; d.sharedSize > MaxShared {
			d.fail("%s takes the kernel past the limit of %d KiB of shared memory", s.Name, MaxShared>>10)
		}
		d.placed[s] = add(&d.shared, gap, s.Name, make([]byte, s.size))
	}
	return d.placed[s]
}

// sum returns a register that holds a location's address.
func (d *decoder) sum(at location, t ptx.Type) reg {
	if at.base == d.literal(0) {
		return d.literal(at.offset & mask(t.Bits()))
	}
	return d.value(addIntegers(mask(t.Bits())), at.base, d.literal(at.offset))
}

// label finds a label in the blocks around the instruction.
func (d *decoder) label(name string) *label {
	for _, scope := range slices.Backward(d.scopes) {
		if l := scope.labels[name]; l != nil {
			return l
		}
	}
	d.fail("there is no label %q", name)
	return nil
}
