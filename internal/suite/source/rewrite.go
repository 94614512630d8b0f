package source

import (
	"bytes"
	"fmt"
	"strings"
)

// Only returns the text without the kernels that keep refuses and nothing calls.
// Every line keeps its number, so a compiler's messages point into the user's file.
func (f *File) Only(keep func(name string) bool) []byte { return f.rewrite(keep, "") }

// rewrite is Only, and replaces the keyword of each kept kernel if a replacement is given.
func (f *File) rewrite(keep func(name string) bool, keyword string) []byte {
	var out []byte
	done := 0
	for _, k := range f.Kernels {
		switch {
		case !keep(k.Name) && !k.called:
			out, done = append(out, f.Text[done:k.start]...), k.end
			for line := range bytes.Lines(f.Text[k.start:k.end]) {
				if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) { // a directive reaches beyond the kernel
					out = append(out, line...)
				} else if bytes.HasSuffix(line, []byte("\n")) {
					out = append(out, '\n')
				}
			}
		case keyword != "":
			out, done = append(append(out, f.Text[done:k.keyword[0]]...), keyword...), k.keyword[1]
		}
	}
	return append(out, f.Text[done:]...)
}

// BatchEntry is the entry point that Batch writes. Its parameters are four
// pointers, the count and the number of a branch. Branch 0 does nothing.
const BatchEntry = "bitexact_batch"

// Branch is an op kernel behind BatchEntry.
type Branch struct {
	Entry string
	// Pointers counts its results and operands.
	Pointers int
}

// Batch turns op kernels in OpenCL C into the branches of one entry point,
// numbered from 1, which costs a driver far less to compile. It drops the others.
func (f *File) Batch(branches []Branch) []byte {
	kept := map[string]bool{}
	var cases strings.Builder
	for i, b := range branches {
		kept[b.Entry] = true
		fmt.Fprintf(&cases, "    case %d: %s(%sn); break;\n", i+1, b.Entry, "p, q, r, s, "[:3*b.Pointers])
	}
	return fmt.Appendf(nil, batchText, f.rewrite(func(name string) bool { return kept[name] }, "BITEXACT_BRANCH"), BatchEntry, cases.String())
}

const batchText = `#if __OPENCL_C_VERSION__ >= 120
#define BITEXACT_BRANCH static __attribute__((always_inline))
#else
#define BITEXACT_BRANCH __attribute__((always_inline))
#endif
%s
__kernel void %s(__global void *p, __global void *q, __global void *r, __global void *s, uint n, uint branch)
{
    switch (branch) {
%s    }
}
`
