package verify

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/ptx"
)

// opaque reports whether a type is that of a texture, a sampler or a surface.
func opaque(t ptx.Type) bool { return t == "texref" || t == "samplerref" || t == "surfref" }

// sizeOf returns a variable's bytes, up to a number that is past every limit.
func sizeOf(v *ptx.Var) int64 {
	const huge = 1 << 30
	size := int64(v.Type.Bits() / 8 * max(v.Vector, 1))
	for _, n := range v.Dims {
		size = min(size*int64(min(n, huge)), huge)
	}
	return size
}

func (c *checker) variable(v *ptx.Var, r role) *Problem {
	p := cmp.Or(c.placement(v, r), c.shape(v, r), c.initializer(v))
	if r != inModule && c.fn.Body == nil { // nothing can use the name
		return c.note(v, v.Line, p)
	}
	if twice := c.define(v.Name, &symbol{Var: v, role: r}); p == nil || p.Doubt && twice != nil {
		p = twice
	}
	return c.note(v, v.Line, p)
}

// placement checks a variable's space, linkage and attributes against where it is declared.
func (c *checker) placement(v *ptx.Var, r role) *Problem {
	space, ofEntry := v.Space, r == asParameter && c.fn.Entry
	switch {
	case v.Name == "_" && c.fn != prototype:
		return illegal("only a prototype's parameters may be named _")
	case ofEntry && space != ptx.Param:
		return illegal("%s, a kernel's parameter, must be in the .param space", v.Name)
	case (r == asParameter || r == asResult) && space != ptx.Param && space != ptx.RegSpace:
		return illegal("%s must be in the .param or the .reg space", v.Name)
	case !ofEntry && (v.Pointer != nil || v.Linkage == "hidden"):
		return illegal("only a kernel's parameter may be .ptr or .hidden")
	case r == inBlock && v.Linkage != "":
		return illegal("%s is in a function, and cannot be .%s", v.Name, v.Linkage)
	case v.Linkage == ptx.Common && space != ptx.Global:
		return illegal("%s is .common, and must be in the .global space", v.Name)
	case r == inModule && space == ptx.Param:
		return illegal("%s is in the .param space, and outside any function", v.Name)
	case space == ptx.Tex || space != space.Base():
		return c.unknown("a variable cannot be in the .%s space", space)
	case r == inModule && (space == ptx.RegSpace || space == ptx.Local): // legal only without the ABI
		return c.unknown("%s is in the .%s space, and outside any function", v.Name, space)
	case r == inBlock && space == ptx.Param &&
		slices.ContainsFunc(c.fn.Params, func(p *ptx.Var) bool { return p.Name == v.Name }):
		return doubt("a second parameter named %s", v.Name) // ptxas confuses the two
	case v.Pointer != nil &&
		!slices.Contains([]ptx.Space{"", ptx.Global, ptx.Const, ptx.Local, ptx.Shared}, v.Pointer.Space):
		return doubt("a pointer to .%s", v.Pointer.Space)
	case v.Attribute != "" && (v.Attribute != ".managed" || space != ptx.Global):
		return doubt("the attribute %s", v.Attribute)
	case v.Attribute != "":
		return c.needs(".managed", level{version: 40, sm: 30})
	case v.Linkage == ptx.Common:
		return c.needs(".common", level{version: 50, sm: 20})
	case v.Linkage == ptx.Weak:
		return c.needs(".weak", level{version: 31})
	}
	return nil
}

// shape checks a variable's type, alignment and dimensions.
func (c *checker) shape(v *ptx.Var, r role) *Problem {
	t, unsized := v.Type, slices.Contains(v.Dims, 0)
	switch {
	case opaque(t):
		return doubt("the type .%s", t)
	case t.Bits() == 0 || t == ptx.BF16 || t == ptx.BF16x2 || v.Vector == 8:
		return c.unknown("%s cannot have that type", v.Name)
	case t == ptx.Pred && (v.Space != ptx.RegSpace || v.Vector > 0):
		return illegal("%s is a predicate, and must be a scalar register", v.Name)
	case t.Bits()*v.Vector > 128:
		return c.unknown("%s is a vector of more than 128 bits", v.Name)
	case bits.OnesCount(uint(v.Align)) > 1 || v.Pointer != nil && bits.OnesCount(uint(v.Pointer.Align)) > 1:
		return illegal("the alignment of %s is no power of two", v.Name)
	case v.Space == ptx.RegSpace && v.Dims != nil:
		return illegal("%s is a register, and cannot be an array", v.Name)
	case v.Count > 0 && (v.Space != ptx.RegSpace || r != inBlock):
		return doubt("the range of variables %s<%d>", v.Name, v.Count)
	case v.Space == ptx.Param && v.Vector > 0 && v.Dims == nil:
		return illegal("%s is a vector, and cannot be in the .param space", v.Name)
	case unsized && v.Space == ptx.Param && (r != asParameter || !c.fn.Entry):
		return doubt("the parameter %s, which has no size", v.Name)
	case unsized && v.Linkage != ptx.Extern && v.Init == nil || len(v.Dims) > 1 && slices.Contains(v.Dims[1:], 0):
		return illegal("%s has no size", v.Name)
	case v.Linkage == ptx.Extern && v.Space != ptx.Shared && v.Init == nil:
		return doubt("%s, which another module defines", v.Name)
	case t == ptx.F16x2:
		return c.needs(".f16x2", level{version: 42, sm: 53})
	case t == ptx.B128 && (v.Space == ptx.RegSpace || v.Space == ptx.Param):
		return c.needs(".b128", level{version: 83, sm: 70})
	case t == ptx.B128 && c.level.version < 83:
		return doubt("the type .b128")
	}
	return nil
}

func (c *checker) initializer(v *ptx.Var) *Problem {
	switch {
	case v.Init == nil || opaque(v.Type):
		return nil
	case v.Space.Base() != ptx.Global && v.Space.Base() != ptx.Const || v.Linkage == ptx.Extern || v.Type == ptx.F16 ||
		v.Type == ptx.F16x2:
		return illegal("%s cannot have an initial value", v.Name)
	case v.Vector > 0:
		return c.initial(v, append(slices.Clone(v.Dims), v.Vector), v.Init)
	}
	return c.initial(v, v.Dims, v.Init)
}

// initial checks the part of an initializer that is for an array of the given dimensions.
func (c *checker) initial(v *ptx.Var, dims []int, value ptx.Operand) *Problem {
	list, listed := value.(ptx.Vector)
	switch {
	case listed != (len(dims) > 0):
		return illegal("the braces in the initial value of %s do not fit its dimensions", v.Name)
	case !listed:
		return c.initialScalar(v, value)
	case dims[0] > 0 && len(list) > dims[0] || len(dims) == 1 && v.Vector > len(list):
		return illegal("%s has %d initial values for %d elements", v.Name, len(list), dims[0])
	case len(list) == 0:
		return doubt("the empty initial value of %s", v.Name)
	}
	for _, element := range list {
		if p := c.initial(v, dims[1:], element); p != nil {
			return p
		}
	}
	return nil
}

func (c *checker) initialScalar(v *ptx.Var, value ptx.Operand) *Problem {
	var fits bool
	switch o := value.(type) {
	case ptx.Int:
		fits = !v.Type.Float()
	case ptx.Float32, ptx.Float64:
		if v.Type[0] == 'b' && !constantFits(o, v.Type) {
			return doubt("a float as the value of %s", v.Name)
		}
		fits = constantFits(o, v.Type)
	case ptx.Masked:
		return cmp.Or(c.needs("a mask in an initial value", level{version: 71}),
			c.initialScalar(&ptx.Var{Name: v.Name, Type: ptx.U64}, o.Value))
	case ptx.Offset:
		return c.initialScalar(v, o.Base)
	case ptx.Generic:
		return c.initialScalar(v, ptx.Symbol(o))
	default:
		s := c.lookup(NameOf(o))
		if NameOf(o) == warpSize ||
			s != nil && (s.fn != nil || s.in(ptx.Global) || s.in(ptx.Const)) && !strings.Contains(NameOf(o), ".") {
			if v.Type != ptx.U32 && v.Type != ptx.U64 {
				return doubt("an address as the value of %s", v.Name)
			}
			return nil
		}
	}
	if !fits {
		return illegal("%s cannot be an initial value of %s", value, v.Name)
	}
	return nil
}
