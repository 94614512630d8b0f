package memory

import (
	"fmt"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/ptx"
)

// writeC writes the kernel in OpenCL C, CUDA C or HIP.
func (a access) writeC(suite *gen.Draft, d dialect.Dialect) {
	// pointerTo spells a pointer's type, and shared qualifies a variable in the shared space.
	pointerTo, shared := func(_ ptx.Space, t num.Type) string { return gen.CType(d, t) + " *" }, "__shared__ "
	typ := gen.CType(d, a.typ)
	preamble := fmt.Sprintf("__device__ %s global_array[%d];\n__constant__ %[1]s const_array[%[2]d] = %s;\n", typ, length, initializer(a.typ))
	if d == dialect.OpenCL {
		spaces := map[ptx.Space]string{ptx.Global: "__global", ptx.Const: "__constant", ptx.Local: "__private", ptx.Shared: "__local"}
		pointerTo, shared = func(s ptx.Space, t num.Type) string { return fmt.Sprintf("%s %s *", spaces[s], t) }, "__local "
		preamble = fmt.Sprintf("__constant %s const_array[%d] = %s;\n", typ, length, initializer(a.typ))
		if a.typ == num.Double {
			preamble = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + preamble
		}
	}

	params := []string{pointerTo(ptx.Global, a.outType()) + "out"}
	for _, name := range a.pointers()[1:] {
		params = append(params, pointerTo(ptx.Global, a.typ)+name)
	}
	var body []string
	line := func(format string, args ...any) { body = append(body, fmt.Sprintf(format, args...)) }
	const copyBytes = "for (int i = 0; i < bytes; i++) ((%s)%s)[i] = ((%s)%s)[i];"
	nearBytes, farBytes := pointerTo(a.space, num.UChar), pointerTo(ptx.Global, num.UChar)
	switch a.space {
	case ptx.Local:
		line("%s %s[%d];", typ, a.storage(), length)
	case ptx.Shared:
		line("%s%s %s[%d];", shared, typ, a.storage(), length)
	}
	if a.filled() {
		line(copyBytes, nearBytes, a.storage(), farBytes, "in")
	}
	base := a.storage()
	if !a.mode.named() {
		line("%sp = %s + middle;", pointerTo(a.space, a.typ), base)
		base = "p"
	}
	for i, n := range a.mode.subscripts() {
		subscript := fmt.Sprint(n)
		if a.mode == index {
			subscript = []string{"reach", "-reach"}[i]
		}
		if a.op == ptx.Ld {
			line("out[%d] = %s[%s];", i, base, subscript)
		} else {
			line("%s[%s] = x[%d];", base, subscript, i)
		}
	}
	if a.handedBack() {
		line(copyBytes, farBytes, "out", nearBytes, a.storage())
	}
	suite.Write(d, a.group(), preamble, fmt.Sprintf("%s %s(%s, int bytes, int middle, int reach)\n{\n    %s\n}\n",
		gen.CKernel(d), a.entry(), strings.Join(params, ", "), strings.Join(body, "\n    ")))
}

// initializer spells the table. A float has enough digits to come back exactly.
func initializer(t num.Type) string {
	var literals []string
	for _, bits := range table(t) {
		switch t {
		case num.Float:
			literals = append(literals, fmt.Sprintf("%.9ef", t.Float64(bits)))
		case num.Double:
			literals = append(literals, fmt.Sprintf("%.17e", t.Float64(bits)))
		case num.ULong:
			literals = append(literals, t.Hex(bits))
		default:
			literals = append(literals, t.Decimal(bits))
		}
	}
	return "{" + strings.Join(literals, ", ") + "}"
}
