package main

import (
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
)

// The kernel is wrong for 11, and ends the launch for any input that its test rules out, which would be
// another failure.
func TestAReproducerLaunchesNoInputThatWhereRulesOut(test *testing.T) {
	t := parallel(test)
	right := kernel(t, dialect.PTX, "popc_uint", "k")
	_, call, _ := strings.Cut(right, "popc.b32 ")
	call, _, _ = strings.Cut(call, ";")
	result, operand, _ := strings.Cut(call, ", ")
	guarded := strings.NewReplacer("RESULT", result, "OPERAND", operand).Replace(`{ .reg .pred %q;
		setp.lt.u32 %q, OPERAND, 8; @%q trap;
		setp.gt.u32 %q, OPERAND, 15; @%q trap;
		setp.eq.u32 %q, OPERAND, 11; popc.b32 RESULT, OPERAND; @%q mov.u32 RESULT, 0; }`)
	scratch(t, "mine/k.ptx", ptxHead+strings.Replace(right, "popc.b32 "+call+";", guarded, 1),
		"mine/suite.json", `{"format": 1, "name": "mine", "tests": [{"name": "popc_uint", "op": "popc_uint",
			"where": "isequal_float(convert_float_rte_uint(shr_uint(a, 3)), 1)", "kernels": [{"label": "k",
				"files": ["k.ptx"]}]}]}`)
	b := writeBug(t, []string{"mine/popc_uint/k", "mine"}, "still fails with 1 work-item, on 1 input")
	b.holds("ticket.md", "a wrong result", "popc_uint(11)")
	b.holds("main.c", "_a[] = {0x0000000b}")
}
