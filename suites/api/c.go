package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/stated"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// writeC writes the kernel in OpenCL C, CUDA C or HIP.
func (s signature) writeC(suite *gen.Draft, d dialect.Dialect) {
	var tested, others, fills, copies []string
	for _, p := range s.params {
		tested = append(tested, p.declaration(d))
		if p.sealed() {
			continue
		}
		typ, access := p.spelling(d), p.name
		if p.element == void {
			typ = gen.CType(d, num.UChar)
			access = fmt.Sprintf("((%s *)%s)", p.qualified(d, typ), p.name)
		}
		buffer := passing{space: global}.qualified(d, typ) + " *"
		switch p.space {
		case local:
			others = append(others, buffer+p.in())
			fill := access
			if p.isConst {
				fill = fmt.Sprintf("((%s *)%s)", passing{space: local, volatile: p.volatile}.qualified(d, typ), p.name)
			}
			fills = append(fills, fmt.Sprintf("%s[l] = %s[i];", fill, p.in()))
			copies = append(copies, fmt.Sprintf("%s[i] = %s[l ^ 1];", p.out(), access))
		case global, constant:
			copies = append(copies, fmt.Sprintf("%s[i] = %s[i];", p.out(), access))
		default:
			copies = append(copies, fmt.Sprintf("%s[i] = %s;", p.out(), access))
		}
		if p.writable() {
			copies = append(copies, fmt.Sprintf("%s[%d + i] = %[1]s[i];", access, workItems))
		}
		others = append(others, buffer+p.out())
	}
	if fills != nil {
		fills = slices.Concat([]string{"size_t l = get_local_id(0);"}, fills, []string{"barrier(CLK_LOCAL_MEM_FENCE);"})
	}
	for _, arg := range s.addressArgs() {
		others = append(others, "__global uint *"+arg.Name)
	}
	preamble := derivedTypes
	if d == dialect.OpenCL && s.params[0].scalar == num.Double {
		preamble = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
	}
	body := slices.Concat([]string{threadIndex(d)}, fills, copies, s.addressLines())
	suite.Write(d, s.group, preamble, cKernel(d, s.name, append(tested, others...), body))
}

func cKernel(d dialect.Dialect, test string, params, body []string) string {
	return fmt.Sprintf("%s %s(\n    %s)\n{\n    %s\n}\n",
		gen.CKernel(d), entry(test), strings.Join(params, ",\n    "), strings.Join(body, "\n    "))
}

func threadIndex(d dialect.Dialect) string {
	if d == dialect.OpenCL {
		return "size_t i = get_global_id(0);"
	}
	return "unsigned i = blockIdx.x * blockDim.x + threadIdx.x;"
}

func (e element) spelling(d dialect.Dialect) string {
	if d == dialect.OpenCL {
		return e.opencl
	}
	return e.cuda
}

func (p passing) qualified(d dialect.Dialect, typ string) string {
	if d != dialect.OpenCL {
		p.space = byValue
	} else if p.space != byValue {
		p.space = "__" + p.space
	}
	return strings.Join(append(p.qualifiers(), typ), " ")
}

func (p param) declaration(d dialect.Dialect) string {
	typ := p.qualified(d, p.spelling(d))
	switch {
	case !p.pointer():
		return typ + " " + p.name
	case !p.restrict:
		return typ + " *" + p.name
	case d == dialect.OpenCL:
		return typ + " *restrict " + p.name
	}
	return typ + " *__restrict__ " + p.name
}

// locals returns the local parameters, if any of them is sealed.
func (s signature) locals() []param {
	if !slices.ContainsFunc(s.params, param.sealed) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.params), func(p param) bool { return p.space != local })
}

// addressArgs expects each local argument to be aligned, and to start within no
// argument but itself.
func (s signature) addressArgs() []stated.Arg {
	n := len(s.locals())
	if n == 0 {
		return nil
	}
	return []stated.Arg{
		{Name: "misalignment", Kind: stated.Buffer, Type: num.UInt, Count: n, Want: stated.All("0")},
		{Name: "owners", Kind: stated.Buffer, Type: num.UInt, Count: n, Want: stated.All("1")},
	}
}

func (s signature) addressLines() []string {
	var starts, sizes, aligns []string
	for _, p := range s.locals() {
		starts, sizes = append(starts, "(size_t)"+p.name), append(sizes, fmt.Sprint(groupSize*p.size()))
		aligns = append(aligns, fmt.Sprint(p.align()))
	}
	if starts == nil {
		return nil
	}
	return []string{
		"size_t start[] = {" + strings.Join(starts, ", ") + "};",
		"size_t size[] = {" + strings.Join(sizes, ", ") + "};",
		"size_t align[] = {" + strings.Join(aligns, ", ") + "};",
		fmt.Sprintf("if (i >= %d) return;", len(starts)),
		"uint within = 0;",
		fmt.Sprintf("for (int n = 0; n < %d; n++) within += start[i] - start[n] < size[n];", len(starts)),
		"misalignment[i] = start[i] & (align[i] - 1);",
		"owners[i] = within;",
	}
}
