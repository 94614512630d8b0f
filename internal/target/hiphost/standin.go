package hiphost

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file gives a host meaning to what only AMD's back end would compile. Each
// stand-in is exact: what the hardware only approximates has none.

const barrier = "@llvm.amdgcn.s.barrier"

// launchState declares what host/launch.c defines.
const launchState = `@bitexact_thread = external hidden global [3 x i32]
@bitexact_block = external hidden global [3 x i32]
@bitexact_dispatch = external hidden global i8
@bitexact_hidden = external hidden global i8
declare hidden void @bitexact_barrier()
`

// A replacement is the body of an intrinsic whose name matches a pattern. In
// the body, TYPE is the intrinsic's result type and %0, %1... are its operands.
type replacement struct {
	name *regexp.Regexp
	body string
}

func replace(name, body string) replacement {
	return replacement{regexp.MustCompile(`^@llvm\.(` + name + `)$`), body}
}

func coordinate(variable string, axis int) string {
	return fmt.Sprintf("%%id = load i32, ptr getelementptr (i32, ptr @bitexact_%s, i64 %d)\nret i32 %%id", variable, axis)
}

var replacements = []replacement{
	replace(`amdgcn\.workitem\.id\.x`, coordinate("thread", 0)),
	replace(`amdgcn\.workitem\.id\.y`, coordinate("thread", 1)),
	replace(`amdgcn\.workitem\.id\.z`, coordinate("thread", 2)),
	replace(`amdgcn\.workgroup\.id\.x`, coordinate("block", 0)),
	replace(`amdgcn\.workgroup\.id\.y`, coordinate("block", 1)),
	replace(`amdgcn\.workgroup\.id\.z`, coordinate("block", 2)),
	replace(`amdgcn\.dispatch\.ptr`, "ret TYPE addrspacecast (ptr @bitexact_dispatch to TYPE)"),
	replace(`amdgcn\.implicitarg\.ptr`, "ret TYPE addrspacecast (ptr @bitexact_hidden to TYPE)"),
	replace(`amdgcn\.s\.barrier`, "call void @bitexact_barrier()\nret void"),
	// With subnormals kept, all that this does is make a NaN quiet, and NaNs are judged by class.
	replace(`canonicalize\..*`, "ret TYPE %0"),
	// The host's back end would round through float, and so twice. Rounding
	// through double cannot change a half's fused result.
	replace(`(fma|fmuladd)\.(v\d+)?f16`, `%a = fpext TYPE %0 to WIDE
%b = fpext TYPE %1 to WIDE
%c = fpext TYPE %2 to WIDE
%product = fmul WIDE %a, %b
%sum = fadd WIDE %product, %c
%fence = call WIDE @llvm.arithmetic.fence(WIDE %sum)
%result = fptrunc WIDE %fence to TYPE
ret TYPE %result`),
	// gfx90a always fuses these.
	replace(`fmuladd\.(v\d+)?f(32|64)`, "%result = call TYPE @llvm.fma(TYPE %0, TYPE %1, TYPE %2)\nret TYPE %result"),
}

var (
	resultType    = regexp.MustCompile(`(void|half|float|double|i\d+|<[^>]*>|ptr addrspace\(\d+\)) @`)
	dynamicShared = regexp.MustCompile(`^\S+ = external .*addrspace\(3\) global`)
)

// standIn returns the host's definition of something that a module only declares.
func standIn(s *symbol) (string, bool) {
	if s.isDefined() {
		return "", false
	}
	if dynamicShared.MatchString(s.text) {
		return s.name + " = internal alias i8, ptr addrspace(3) addrspacecast (ptr @bitexact.shared to ptr addrspace(3))\n", true
	}
	for _, r := range replacements {
		if !r.name.MatchString(s.name) {
			continue
		}
		t := resultType.FindStringSubmatch(s.text)[1]
		params := s.params()
		for i, param := range params {
			params[i] = leadingType(param)
		}
		body := strings.NewReplacer("TYPE", t, "WIDE", strings.Replace(t, "half", "double", 1)).Replace(r.body)
		return fmt.Sprintf("define internal %s %s(%s) {\nstart:\n%s\n}\n", t, s.name, strings.Join(params, ", "), body), true
	}
	return "", false
}

// hostName renames an intrinsic that has a stand-in, since LLVM lets nobody define
// one, and whatever else a module defines, so that none is taken for the C library's.
func hostName(name string) string {
	if strings.HasPrefix(name, "@bitexact") {
		return name
	}
	if strings.HasPrefix(name, "@llvm.") && !slices.ContainsFunc(replacements, func(r replacement) bool { return r.name.MatchString(name) }) {
		return name
	}
	return `@"gpu.` + strings.Trim(name, `@"`) + `"`
}

var division = regexp.MustCompile(`= ([su](?:div|rem)) (?:exact )?(i\d+|<\d+ x i\d+>) (%\w+|-?\d+|<[^>]*>), (%\w+)`)

// guardDivisions keeps a division by zero or of the least integer by -1, for which a
// GPU returns some value, from stopping the CPU. It adds the functions that it calls.
func guardDivisions(text string, functions map[string]string) string {
	return division.ReplaceAllStringFunc(text, func(instruction string) string {
		parts := division.FindStringSubmatch(instruction)
		op, t := parts[1], parts[2]
		name := "@bitexact." + op + "." + strings.NewReplacer("<", "", ">", "", " ", "").Replace(t)
		lanes, element, isVector := strings.Cut(strings.Trim(t, "<>"), " x ")
		truth, constant := "i1", func(n int) string { return fmt.Sprint(n) }
		if isVector {
			truth, constant = "<"+lanes+" x i1>", func(n int) string { return fmt.Sprintf("splat (%s %d)", element, n) }
		}
		byMinusOne := map[string]string{"sdiv": "sub TYPE zeroinitializer, %a", "srem": "sub TYPE %a, %a"}[op]
		body := `%zero = icmp eq TYPE %b, zeroinitializer
%safe = select TRUTH %zero, TYPE ONE, TYPE %b
%result = OP TYPE %a, %safe`
		if byMinusOne != "" {
			body = `%zero = icmp eq TYPE %b, zeroinitializer
%minus = icmp eq TYPE %b, MINUS
%either = or TRUTH %zero, %minus
%safe = select TRUTH %either, TYPE ONE, TYPE %b
%usual = OP TYPE %a, %safe
%special = ` + byMinusOne + `
%result = select TRUTH %minus, TYPE %special, TYPE %usual`
		}
		functions[name] = strings.NewReplacer("TYPE", t, "TRUTH", truth, "ONE", constant(1), "MINUS", constant(-1), "OP", op).
			Replace("define internal TYPE " + name + "(TYPE %a, TYPE %b) {\n" + body + "\nret TYPE %result\n}\n")
		return fmt.Sprintf("= call %s %s(%[1]s %[3]s, %[1]s %[4]s)", t, name, parts[3], parts[4])
	})
}
