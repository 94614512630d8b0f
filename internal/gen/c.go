package gen

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/suite/manifest"
)

var operandNames = [...]string{"a", "b", "c"}

// cWriter writes kernels in OpenCL C, CUDA C or HIP.
type cWriter struct {
	bytes.Buffer
	dialect dialect.Dialect
}

func cSource(d dialect.Dialect, kernels []Kernel) []byte {
	w := cWriter{dialect: d}
	w.WriteString(Prelude(d, func(t num.Type) bool {
		return slices.ContainsFunc(kernels, func(k Kernel) bool { return slices.Contains(k.Row.Types(), t) })
	}))
	for _, k := range kernels {
		w.kernel(k)
	}
	return w.Bytes()
}

// Prelude returns the lines that start a file in a C dialect, given the types that it uses.
func Prelude(d dialect.Dialect, uses func(num.Type) bool) string {
	enable := func(name string) string {
		return fmt.Sprintf("#ifdef %s\n#pragma OPENCL EXTENSION %[1]s : enable\n#endif\n", name)
	}
	var lines string
	switch {
	case d == dialect.OpenCL:
		if uses(num.Double) {
			lines += enable("cl_khr_fp64")
		}
		if uses(num.Half) {
			lines += enable("cl_khr_fp16")
		}
	case d == dialect.HIP:
		lines = "#ifndef __HIPCC_RTC__\n#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>\n#endif\n"
	case uses(num.Half):
		lines = "#include <cuda_fp16.h>\n"
	}
	return lines
}

func (w *cWriter) typeName(t num.Type) string {
	if w.dialect == dialect.OpenCL {
		return t.String()
	}
	return op.CType(t)
}

func (w *cWriter) kernel(k Kernel) {
	width := ""
	if k.Shape.Lanes() > 1 {
		width = strconv.Itoa(k.Shape.Width)
	}
	// An array of 3-vectors is padded, so those are loaded from an array of scalars.
	packed := k.Shape.Width == 3
	pointee := func(t num.Type) string {
		if packed {
			return w.typeName(t)
		}
		return w.typeName(t) + width
	}
	head, space, index := `extern "C" __global__`, "", "blockIdx.x * blockDim.x + threadIdx.x"
	if w.dialect == dialect.OpenCL {
		head, space, index = "__kernel", "__global ", "get_global_id(0)"
	}
	fmt.Fprintf(w, "\n%s void %s(%s%s *out", head, k.Entry, space, pointee(k.Shape.Then.Type(k.Row.Result)))
	for j, t := range k.Row.Args {
		fmt.Fprintf(w, ", %sconst %s *%s", space, pointee(t), operandNames[j])
	}
	fmt.Fprintf(w, ", %s n)\n{\n    size_t i = %s;\n    if (i >= n) return;\n", w.typeName(num.UInt), index)

	for n, v := range k.variants() {
		replacements := []string{"$N", width}
		for j, o := range v {
			value := operandNames[j] + "[i]"
			if packed {
				value = "vload3(i, " + operandNames[j] + ")"
			}
			replacements = append(replacements, "$"+strconv.Itoa(j), w.operand(k.Row.Args[j], o, value))
		}
		value := w.then(k.Shape.Then, k.Row.Result, strings.NewReplacer(replacements...).Replace(k.Row.Form(w.dialect).Expr))
		switch {
		case packed:
			fmt.Fprintf(w, "    vstore3(%s, i, out);\n", value)
		case len(k.Shape.Variants) > 0:
			fmt.Fprintf(w, "    out[%d * i + %d] = %s;\n", len(k.Shape.Variants), n, value)
		default:
			fmt.Fprintf(w, "    out[i] = %s;\n", value)
		}
	}
	w.WriteString("}\n")
}

func (w *cWriter) operand(t num.Type, o manifest.Operand, value string) string {
	switch {
	case o == manifest.Loaded:
		return value
	case o.IsLiteral():
		return w.literal(t, o.Literal)
	}
	return fmt.Sprintf("(%s)(%s & %s)", w.typeName(t), value, w.unsigned(t, o.Mask))
}

func (w *cWriter) unsigned(t num.Type, bits uint64) string {
	switch {
	case t.Size() < 8:
		return fmt.Sprintf("%#xu", bits)
	case w.dialect == dialect.OpenCL:
		return fmt.Sprintf("%#xul", bits)
	}
	return fmt.Sprintf("%#xull", bits)
}

func (w *cWriter) literal(t num.Type, bits uint64) string {
	switch {
	case !t.IsFloat():
		return fmt.Sprintf("(%s)%s", w.typeName(t), w.unsigned(t, bits))
	case t == num.Float && t.Abs(bits) < t.Inf():
		return fmt.Sprintf("(%xf)", t.Float64(bits))
	case t == num.Double && t.Abs(bits) < t.Inf():
		return fmt.Sprintf("(%x)", t.Float64(bits))
	}
	reinterpret := map[num.Type]string{num.Half: "__ushort_as_half", num.Float: "__uint_as_float", num.Double: "__longlong_as_double"}[t]
	if w.dialect == dialect.OpenCL {
		reinterpret = "as_" + t.String()
	}
	return reinterpret + "(" + w.literal(t.Unsigned(), bits) + ")"
}

func (w *cWriter) then(then manifest.Then, t num.Type, value string) string {
	switch {
	case then == manifest.Negate && t.IsFloat():
		return "-(" + value + ")"
	case then == manifest.Negate: // as unsigned, which cannot overflow
		return fmt.Sprintf("-(%s)(%s)", w.typeName(t.Unsigned()), value)
	case then == manifest.Widen: // the store widens it
		return fmt.Sprintf("(%s)(%s)", w.typeName(t), value)
	}
	return value
}
