package runner

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"unsafe"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/run/worker"
	"github.com/bitexact/bitexact/intrinsics"
)

// Op is an op of your own.
type Op struct {
	// Name is what entry points and manifests call it, in lower case. No built-in op
	// may have it, so start it with a word of your own, as in acme_average_uint.
	Name string
	// Reference is a function of one to four operands, which returns the right result. Each type is an
	// integer of a stated size, float32, float64, intrinsics.Half or intrinsics.BF16. It may return a
	// bool as well, which is false where the result is unspecified. It is never called concurrently.
	Reference any
	// Result, if set, is the type of the kernel's result: half, bf16, float or double. The
	// Reference then returns the exact value, before any rounding, as a float64 or a *big.Float (nil for NaN).
	Result string
	// ULP, if not zero, is how far a kernel's result may lie from the exact value. It needs Result.
	ULP float64
}

// AddOp adds an op for this program's own suites to name. It panics if the op is not valid.
//
// Call it from an init function, every time that the program starts. A worker runs the
// program, without its arguments, up to the last call of AddOp and no further, so a reference must not
// depend on what is set after that. A run whose workers get other results from a reference
// than the program does ends with an error, and so does one in which a reference panics.
func AddOp(o Op) {
	row, err := o.row()
	if err == nil {
		err = worker.AddOp(row)
	}
	if err != nil {
		panic(fmt.Errorf("runner.AddOp(%q): %w", o.Name, err))
	}
}

const maxOperands = 4

var types = map[reflect.Type]num.Type{
	reflect.TypeFor[int8](): num.Char, reflect.TypeFor[uint8](): num.UChar,
	reflect.TypeFor[int16](): num.Short, reflect.TypeFor[uint16](): num.UShort,
	reflect.TypeFor[int32](): num.Int, reflect.TypeFor[uint32](): num.UInt,
	reflect.TypeFor[int64](): num.Long, reflect.TypeFor[uint64](): num.ULong,
	reflect.TypeFor[intrinsics.Half](): num.Half, reflect.TypeFor[intrinsics.BF16](): num.BF16,
	reflect.TypeFor[float32](): num.Float, reflect.TypeFor[float64](): num.Double,
}

func typeOf(t reflect.Type) (num.Type, error) {
	if found, ok := types[t]; ok {
		return found, nil
	}
	return num.Type{}, fmt.Errorf("the Reference has the type %s in it; "+
		"use int8 to uint64, float32, float64, intrinsics.Half or intrinsics.BF16", t)
}

// variable returns the value of a Go type whose bits are a word's lowest. Every host is little-endian.
func variable(t reflect.Type, bits *uint64) reflect.Value {
	return reflect.NewAt(t, unsafe.Pointer(bits)).Elem()
}

func (o Op) row() (*op.Row, error) {
	f := reflect.ValueOf(o.Reference)
	if f.Kind() != reflect.Func || f.IsNil() {
		return nil, errors.New("the Reference is no function")
	}
	shape, r := f.Type(), &op.Row{Name: o.Name}
	partial := shape.NumOut() == 2 && shape.Out(1) == reflect.TypeFor[bool]()
	if shape.NumIn() < 1 || shape.NumIn() > maxOperands || shape.NumOut() != 1 && !partial {
		return nil, fmt.Errorf("the Reference must take 1 to %d operands, and return a result, or a result and a bool",
			maxOperands)
	}
	bits, operands := make(op.Args, shape.NumIn()), make([]reflect.Value, shape.NumIn())
	for i := range operands {
		t, err := typeOf(shape.In(i))
		if err != nil {
			return nil, err
		}
		r.Args, operands[i] = append(r.Args, t), variable(shape.In(i), &bits[i])
	}
	call := func(x op.Args) []reflect.Value {
		copy(bits, x)
		return f.Call(operands)
	}
	if partial {
		r.Domain = worker.Guarded(r, func(x op.Args) bool { return call(x)[1].Bool() })
	}
	if err := o.setResult(r, shape.Out(0), call); err != nil {
		return nil, err
	}
	r.AimAtEdges()
	return r, nil
}

// setResult gives a row its result's type, its reference and its rule.
func (o Op) setResult(r *op.Row, returned reflect.Type, call func(op.Args) []reflect.Value) (err error) {
	if o.Result == "" {
		r.Ref = worker.Guarded(r, func(x op.Args) (bits uint64) {
			variable(returned, &bits).Set(call(x)[0])
			return bits
		})
		r.Everywhere(op.Rule{Own: true})
		r.Result, err = typeOf(returned)
		if o.ULP != 0 {
			return errors.New("ULP needs Result, and a Reference that returns the exact value")
		}
		return err
	}
	if returned != reflect.TypeFor[float64]() && returned != reflect.TypeFor[*big.Float]() {
		return errors.New("with Result, the Reference must return a float64 or a *big.Float")
	}
	rule, bound := op.Rule{Own: true}, 0.5
	if o.ULP != 0 {
		rule, bound = op.OwnBound(o.ULP), o.ULP
	}
	if err := r.Result.UnmarshalText([]byte(o.Result)); err != nil {
		return err
	}
	r.RoundFrom(worker.Guarded(r, func(x op.Args) num.Real { return realOf(call(x)[0].Interface()) }))
	r.Everywhere(rule)
	return op.CheckBound(r.Result, bound)
}

// realOf takes a float64, or a *big.Float, of which nil is NaN.
func realOf(value any) num.Real {
	x, _ := value.(*big.Float)
	if f, ok := value.(float64); ok && !math.IsNaN(f) {
		x = big.NewFloat(f)
	}
	if x == nil {
		return num.Real{Hi: math.NaN()}
	}
	return softfloat.RealOf(x)
}
