package memory

import (
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/ptx"
)

// kernel returns the tree. If its PTX is to be inspected, it copies through volatile pointers, in units that are not as
// wide as the access under test, so that the copies neither absorb that access nor match its pattern.
func (a access) kernel(inspected bool) *gen.Func {
	f, t, word := &gen.Func{AddressBits: a.addressBits}, gen.Of(a.typ), gen.Of(num.Int)
	out, in := f.Output("out", gen.Of(a.outType())), f.Output("in", t)
	var x *gen.Var
	if a.op == ptx.St {
		x = f.Output("x", t)
	}
	bytes, toMiddle, step := f.Param("bytes", word), f.Param("middle", word), f.Param("reach", word)
	copyBytes := func(to, from *gen.Var) {
		unit, count := gen.Type{Scalar: num.UChar, Volatile: inspected}, gen.Expr(bytes)
		if inspected && a.typ.Size() == 1 {
			unit.Scalar, count = num.UShort, gen.Op(bytes, gen.Over, gen.Int(2))
		}
		f.Copy(gen.Cast(unit.PointerIn(to.Type.Space), to), gen.Cast(unit.PointerIn(from.Type.Space), from), count)
	}

	storage := a.storage(f, in, out)
	if a.space != gen.ConstantTable && storage != in {
		copyBytes(storage, in)
	}
	base := storage
	if !a.mode.named() {
		base = f.Let("p", t.PointerIn(a.space), gen.Address{Of: gen.At(storage, toMiddle)})
	}
	for i, n := range a.mode.subscripts() {
		element := gen.At(base, gen.Int(n))
		if a.mode == index {
			element.Index = gen.Op(step, gen.Times, gen.Int(n/reach))
		}
		if a.op == ptx.Ld {
			f.Set(gen.At(out, gen.Int(i)), element)
		} else {
			f.Set(element, gen.Cast(gen.Of(widened(a.typ)), gen.At(x, gen.Int(i))))
		}
	}
	if a.op == ptx.St && storage != out {
		copyBytes(out, storage)
	}
	return f
}

// storage returns the array: a variable that it declares, or one of two parameters.
func (a access) storage(f *gen.Func, in, out *gen.Var) *gen.Var {
	v := &gen.Var{Name: string(a.space.InPTX()) + "_array", Type: gen.Of(a.typ).In(a.space), Len: length}
	switch {
	case a.space == gen.Private || a.space == gen.Local:
		f.Add(gen.Declare{Var: v})
	case a.space == gen.ConstantTable:
		v.Init, f.Globals = table(a.typ), []*gen.Var{v}
	case a.mode.named():
		f.Globals = []*gen.Var{v}
	case a.op == ptx.Ld:
		return in
	default:
		return out
	}
	return v
}
