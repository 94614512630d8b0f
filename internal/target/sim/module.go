// Package sim interprets PTX by the rules of the PTX ISA. It decodes an entry point
// once, and runs each instruction over many threads at a time.
//
// It shares no arithmetic with the references, which it is there to check.
package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bitexact/bitexact/ptx"
)

// Module is loaded PTX. Its variables keep their values from launch to launch.
type Module struct {
	name        string
	addressMask uint64
	funcs       []*ptx.Func
	symbols     map[string]*symbol
	globals     []region
	consts      []region
	kernels     map[string]*kernel
}

// Refusal is PTX that is illegal, or that the interpreter lacks.
type Refusal struct{ message string }

func (r *Refusal) Error() string { return r.message }

// symbol is what a name stands for, other than a label.
type symbol struct {
	*ptx.Var
	// space is where the variable lies: Local for the parameters of calls.
	space ptx.Space
	// address is in that space, and counts from the start of the frame if that is Local.
	address uint64
	size    int
	regs    map[string]reg // by the rest of the name, as in %r12 or v.x
	code    *ptx.Func
}

// Load parses a module, and lays out its variables.
func Load(name string, text []byte) (_ *Module, err error) {
	tree, err := ptx.Parse(name, text)
	if err != nil {
		return nil, &Refusal{err.Error()}
	}
	m := &Module{name: name, addressMask: mask(cmp.Or(tree.AddressSize, 32)), symbols: map[string]*symbol{}, kernels: map[string]*kernel{}}
	defer catch(&err)
	if slices.Contains(tree.Target, "map_f64_to_f32") {
		m.refuse(1, "the interpreter lacks the target option map_f64_to_f32")
	}
	for _, f := range tree.Funcs() {
		s := m.symbols[string(f.Name)]
		if s == nil {
			s = &symbol{address: codeBase + uint64(len(m.funcs))}
			m.symbols[string(f.Name)], m.funcs = s, append(m.funcs, f)
		} else if f.Body == nil {
			continue
		} else if s.code.Body != nil {
			m.refuse(f.Line, "%s is defined twice", f.Name)
		}
		s.code, m.funcs[s.address-codeBase] = f, f
	}
	for _, decl := range tree.Decls {
		if v, ok := decl.(*ptx.Var); ok && v.Type.Bits() >= 8 {
			m.symbols[v.Name] = m.place(v)
		}
	}
	return m, nil
}

func (m *Module) refuse(line int, format string, args ...any) {
	panic(&Refusal{fmt.Sprintf("%s:%d: %s", m.name, line, fmt.Sprintf(format, args...))})
}

// catch turns the panic of refuse into an error.
func catch(err *error) {
	if p := recover(); p != nil {
		refusal, ok := p.(*Refusal)
		if !ok {
			panic(p)
		}
		*err = refusal
	}
}

// Entries lists the entry points.
func (m *Module) Entries() (names []string) {
	for _, f := range m.funcs {
		if f.Entry && f.Body != nil {
			names = append(names, string(f.Name))
		}
	}
	return names
}

func (m *Module) decoded(entry string) (k *kernel, err error) {
	if k = m.kernels[entry]; k != nil {
		return k, nil
	}
	s := m.symbols[entry]
	if s == nil || s.code == nil || !s.code.Entry || s.code.Body == nil {
		return nil, &Refusal{fmt.Sprintf("%s has no entry point %s", m.name, entry)}
	}
	defer catch(&err)
	k = decode(m, s.code)
	m.kernels[entry] = k
	return k, nil
}

// maxVariables bounds the bytes of a module's variables in one space.
const maxVariables = 8 << 20

func elementSize(v *ptx.Var) int { return max(v.Type.Bits()/8, 1) * max(v.Vector, 1) }

func alignment(v *ptx.Var) int { return min(max(v.Align, elementSize(v)), gap) }

func (m *Module) sizeOf(v *ptx.Var) int {
	size := elementSize(v)
	for i, n := range v.Dims {
		if values, ok := v.Init.(ptx.Vector); ok && n == 0 && i == 0 {
			n = len(values)
		}
		if size *= min(n, maxVariables+1); size > maxVariables || size < 0 {
			m.refuse(v.Line, "%s is larger than the limit of %d MiB", v.Name, maxVariables>>20)
		}
	}
	return size
}

// place gives a variable its memory. Each kernel lays out the shared and local ones for itself.
func (m *Module) place(v *ptx.Var) *symbol {
	s := &symbol{Var: v, space: v.Space.Base(), size: m.sizeOf(v)}
	regions, base := &m.globals, variableBase
	switch s.space {
	case ptx.Const:
		regions, base = &m.consts, gap
	case ptx.Global:
	default:
		return s
	}
	data := make([]byte, s.size)
	if s.address = add(regions, base, v.Name, data); s.address-base > maxVariables {
		m.refuse(v.Line, "the module's variables are larger than the limit of %d MiB", maxVariables>>20)
	}
	if v.Init != nil {
		dims := v.Dims
		if v.Vector > 0 {
			dims = append(slices.Clone(dims), v.Vector)
		}
		m.initialize(v, data, dims, v.Init)
	}
	return s
}

func (m *Module) initialize(v *ptx.Var, data []byte, dims []int, value ptx.Operand) {
	size := v.Type.Bits() / 8
	values, isList := value.(ptx.Vector)
	if !isList {
		if len(data) < size {
			m.refuse(v.Line, "%s has more initializers than elements", v.Name)
		}
		store(data, size, m.constant(v.Line, value, v.Type))
		return
	}
	for i, value := range values {
		stride := size
		if _, nested := value.(ptx.Vector); nested && len(dims) > 1 {
			for _, n := range dims[1:] {
				stride *= n
			}
		}
		m.initialize(v, data[min(i*stride, len(data)):], dims[min(1, len(dims)):], value)
	}
}

// constant evaluates a literal or an initializer as a type.
func (m *Module) constant(line int, o ptx.Operand, t ptx.Type) uint64 {
	switch o := o.(type) {
	case ptx.Int:
		if t == ptx.Pred {
			return min(uint64(o), 1)
		} else if !t.Float() {
			return uint64(o) & mask(t.Bits())
		}
	case ptx.Float32:
		return m.floatLiteral(line, uint64(o), ptx.F32, t)
	case ptx.Float64:
		return m.floatLiteral(line, uint64(o), ptx.F64, t)
	case ptx.Symbol:
		if s := m.symbols[string(o)]; s != nil && s.address != 0 {
			return s.address
		}
	case ptx.Generic:
		return m.constant(line, ptx.Symbol(o), t) + window(m.symbols[string(o)].space)
	case ptx.Offset:
		return m.constant(line, o.Base, t) + uint64(o.Bytes)
	case ptx.Masked:
		return m.constant(line, o.Value, ptx.U64) & o.Mask / max(o.Mask&-o.Mask, 1)
	}
	m.refuse(line, "%s is no .%s constant", o, t)
	return 0
}

func (m *Module) floatLiteral(line int, bits uint64, written, t ptx.Type) uint64 {
	switch {
	case t.Bits() == written.Bits() && (t.Float() || t[0] == 'b'):
		return bits
	case t != ptx.F32 && t != ptx.F64:
		m.refuse(line, "a float is no .%s constant", t)
	}
	return format(t).Nearest(format(written).Value(bits))
}
