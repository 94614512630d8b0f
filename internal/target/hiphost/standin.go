package hiphost

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file gives a host meaning to what only AMD's back end would compile.

const barrier = "@llvm.amdgcn.s.barrier"

// hostSymbols declares what host/*.c defines, other than functions of one double.
const hostSymbols = `@bitexact_thread = external hidden global [3 x i32]
@bitexact_block = external hidden global [3 x i32]
@bitexact_dispatch = external hidden global i8
@bitexact_hidden = external hidden global i8
declare hidden void @bitexact_barrier()
declare hidden double @bitexact_trig_preop(double, i32)
`

// A replacement defines the intrinsics whose names match a pattern.
type replacement struct {
	name *regexp.Regexp
	// In the body, %0, %1... are the operands, TYPE is the first one's type, WIDE
	// that with doubles for its lanes, and RESULT the result's type.
	body string
	// functions, in place of a body, are C functions of a double that each lane goes through in turn.
	functions []string
	// guess means that the hardware only comes near the result, which here is correctly rounded.
	guess bool
}

func intrinsics(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^@llvm\.(` + pattern + `)$`)
}

func replace(name, body string) replacement { return replacement{name: intrinsics(name), body: body} }

func guess(name string, functions ...string) replacement {
	return replacement{name: intrinsics(name), functions: functions, guess: true}
}

// flushed is a 32-bit instruction that knows no subnormals.
func flushed(name, function string) replacement {
	return guess(`amdgcn\.`+name+`\.f32`, "bitexact_flush", function, "bitexact_flush")
}

// extreme is V_MIN or V_MAX, which pass over a NaN and hold -0 to be less than +0.
func extreme(which string) string {
	return `%aNaN = fcmp uno TYPE %0, %0
%bNaN = fcmp uno TYPE %1, %1
%a = select TRUTH %aNaN, TYPE %1, TYPE %0
%b = select TRUTH %bNaN, TYPE %a, TYPE %1
%aBits = bitcast TYPE %a to BITS
%bBits = bitcast TYPE %b to BITS
%zeroBits = ` + map[string]string{"olt": "or", "ogt": "and"}[which] + ` BITS %aBits, %bBits
%tied = bitcast BITS %zeroBits to TYPE
%tie = fcmp oeq TYPE %a, %b
%first = fcmp ` + which + ` TYPE %a, %b
%untied = select TRUTH %first, TYPE %a, TYPE %b
%result = select TRUTH %tie, TYPE %tied, TYPE %untied
ret TYPE %result`
}

// class is V_CMP_CLASS, whose mask has the bits of llvm.is.fpclass's but need not be a constant.
func class() string {
	var body strings.Builder
	body.WriteString("%found0 = add i32 0, 0\n")
	for bit := range 10 {
		fmt.Fprintf(&body, "%%is%d = call i1 @llvm.is.fpclass(TYPE %%0, i32 %d)\n", bit, 1<<bit)
		fmt.Fprintf(&body, "%%found%d = select i1 %%is%d, i32 %d, i32 %%found%[2]d\n", bit+1, bit, 1<<bit)
	}
	return body.String() + "%asked = and i32 %found10, %1\n%result = icmp ne i32 %asked, 0\nret i1 %result"
}

func coordinate(variable string, axis int) string {
	return fmt.Sprintf("%%id = load i32, ptr getelementptr (i32, ptr @bitexact_%s, i64 %d)\nret i32 %%id", variable,
		axis)
}

// narrow matches the end of the name of an intrinsic on halves or floats.
const narrow = `\.(v\d+)?f(16|32)`

// replacements is searched in order.
var replacements = []replacement{
	replace(`amdgcn\.workitem\.id\.x`, coordinate("thread", 0)),
	replace(`amdgcn\.workitem\.id\.y`, coordinate("thread", 1)),
	replace(`amdgcn\.workitem\.id\.z`, coordinate("thread", 2)),
	replace(`amdgcn\.workgroup\.id\.x`, coordinate("block", 0)),
	replace(`amdgcn\.workgroup\.id\.y`, coordinate("block", 1)),
	replace(`amdgcn\.workgroup\.id\.z`, coordinate("block", 2)),
	replace(`amdgcn\.dispatch\.ptr`, "ret RESULT addrspacecast (ptr @bitexact_dispatch to RESULT)"),
	replace(`amdgcn\.implicitarg\.ptr`, "ret RESULT addrspacecast (ptr @bitexact_hidden to RESULT)"),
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
	replace(`minnum\..*`, extreme("olt")),
	replace(`maxnum\..*`, extreme("ogt")),
	replace(`amdgcn\.class\.f\d+`, class()),
	// With a NaN among its operands, V_MED3 gives the least of the others.
	replace(`amdgcn\.fmed3\.f\d+`, `%low = call TYPE @llvm.minnum(TYPE %0, TYPE %1)
%high = call TYPE @llvm.maxnum(TYPE %0, TYPE %1)
%capped = call TYPE @llvm.minnum(TYPE %high, TYPE %2)
%median = call TYPE @llvm.maxnum(TYPE %low, TYPE %capped)
%least = call TYPE @llvm.minnum(TYPE %low, TYPE %2)
%firstNaN = fcmp uno TYPE %0, %1
%lastNaN = fcmp uno TYPE %2, %2
%anyNaN = or i1 %firstNaN, %lastNaN
%result = select i1 %anyNaN, TYPE %least, TYPE %median
ret TYPE %result`),
	// V_FRACT is x - floor(x), but never rounds up to 1.
	replace(`amdgcn\.fract\.f\d+`, `%floor = call TYPE @llvm.floor(TYPE %0)
%rest = fsub TYPE %0, %floor
%whole = fcmp oeq TYPE %rest, 1.0
%bits = bitcast TYPE %rest to BITS
%step = zext i1 %whole to BITS
%below = sub BITS %bits, %step
%result = bitcast BITS %below to TYPE
ret TYPE %result`),
	replace(`amdgcn\.trig\.preop\.f64`,
		"%result = call double @bitexact_trig_preop(double %0, i32 %1)\nret double %result"),
	dot("s", 2), dot("s", 4), dot("s", 8), dot("u", 2), dot("u", 4), dot("u", 8), dot("su", 4), dot("su", 8),
	{name: intrinsics(`amdgcn\.frexp\.mant\.f\d+`), functions: []string{"bitexact_frexp_mant"}},
	{name: intrinsics(`amdgcn\.frexp\.exp\.i\d+\.f\d+`), functions: []string{"bitexact_frexp_exp"}},

	flushed("rcp", "bitexact_rcp"),
	flushed("rsq", "bitexact_rsq"),
	flushed("sqrt", "sqrt"),
	flushed("exp2", "exp2"),
	flushed("log", "log2"),
	guess(`amdgcn\.rcp\.f(16|64)`, "bitexact_rcp"),
	guess(`amdgcn\.rsq\.f(16|64)`, "bitexact_rsq"),
	guess(`amdgcn\.sqrt\.f(16|64)`, "sqrt"),
	guess(`amdgcn\.sin\.f(16|32)`, "bitexact_sin_turns"),
	guess(`amdgcn\.cos\.f(16|32)`, "bitexact_cos_turns"),
	// AMD's back end makes these of the instructions above, and scales subnormals into their range.
	guess(`exp`+narrow, "exp"),
	guess(`(amdgcn\.)?exp2`+narrow, "exp2"),
	guess(`exp10`+narrow, "bitexact_exp10"),
	guess(`log`+narrow, "log"),
	guess(`(amdgcn\.log|log2)`+narrow, "log2"),
	guess(`log10`+narrow, "log10"),
	guess(`sin`+narrow, "sin"),
	guess(`cos`+narrow, "cos"),
}

var (
	resultType    = regexp.MustCompile(`(void|half|float|double|i\d+|<[^>]*>|ptr addrspace\(\d+\)) @`)
	floatType     = regexp.MustCompile(`half|float|double`)
	bitsOf        = map[string]string{"half": "i16", "float": "i32", "double": "i64"}
	dynamicShared = regexp.MustCompile(`^\S+ = external .*addrspace\(3\) global`)
)

// standIn returns the host's definition of something that a module only declares.
func standIn(s *symbol) (string, bool) {
	if s.isDefined() {
		return "", false
	}
	if dynamicShared.MatchString(s.Text) {
		return s.Name +
			" = internal alias i8, ptr addrspace(3) addrspacecast (ptr @bitexact.shared to ptr addrspace(3))\n", true
	}
	r, ok := replacementOf(s.Name)
	if !ok {
		return "", false
	}
	result, params := resultType.FindStringSubmatch(s.Text)[1], s.Params
	for i, param := range params {
		params[i] = leadingType(param)
	}
	t := result
	if len(params) > 0 {
		t = params[0]
	}
	like := func(lane string) string { return floatType.ReplaceAllString(t, lane) }
	body := strings.NewReplacer("RESULT", result, "TYPE", t, "WIDE", like("double"), "TRUTH", like("i1"), "BITS",
		like(bitsOf[floatType.FindString(t)])).
		Replace(cmp.Or(r.body, eachLane(t, result, r.functions)))
	return fmt.Sprintf("define internal %s %s(%s) {\nstart:\n%s\n}\n", result, s.Name, strings.Join(params, ", "),
		body), true
}

func replacementOf(name string) (replacement, bool) {
	i := slices.IndexFunc(replacements, func(r replacement) bool { return r.name.MatchString(name) })
	if i < 0 {
		return replacement{}, false
	}
	return replacements[i], true
}

// eachLane returns a body that widens an operand of type t, calls the functions, and rounds.
func eachLane(t, result string, functions []string) string {
	lanes := 1
	_, _ = fmt.Sscanf(t, "<%d x", &lanes) // a scalar is one lane
	widen, round := "fpext", "fptrunc"
	if floatType.FindString(t) == "double" {
		widen, round = "bitcast", "bitcast"
	}
	if result != t {
		round = "fptosi"
	}
	var body strings.Builder
	vector := fmt.Sprintf("<%d x double>", lanes)
	fmt.Fprintf(&body, "%%wide = %s TYPE %%0 to WIDE\n%%all0 = bitcast WIDE %%wide to %s\n", widen, vector)
	for i := range lanes {
		fmt.Fprintf(&body, "%%lane%d.0 = extractelement %s %%all0, i32 %[1]d\n", i, vector)
		for j, f := range functions {
			// As no built-in, the call is not narrowed to a function of floats.
			fmt.Fprintf(&body, "%%lane%d.%d = call double @bitexact.c.%s(double %%lane%[1]d.%[4]d) nobuiltin\n", i, j+1,
				f, j)
		}
		fmt.Fprintf(&body, "%%all%d = insertelement %s %%all%d, double %%lane%[3]d.%d, i32 %[3]d\n", i+1, vector, i,
			len(functions))
	}
	fmt.Fprintf(&body,
		"%%exact = bitcast %s %%all%d to WIDE\n%%result = %s WIDE %%exact to RESULT\nret RESULT %%result", vector,
		lanes, round)
	return body.String()
}

// functionSymbols declares the C functions of every replacement.
func functionSymbols() string {
	var lines []string
	for _, r := range replacements {
		for _, f := range r.functions {
			lines = append(lines, "declare double @"+f+"(double)\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

// hostName renames an intrinsic that has a stand-in, since LLVM lets nobody define
// one, and whatever else a module defines, so that none is taken for the C library's.
// A stand-in calls the C library's f as bitexact.c.f.
func hostName(name string) string {
	if function, ok := strings.CutPrefix(name, "@bitexact.c."); ok {
		return "@" + function
	}
	if strings.HasPrefix(name, "@bitexact") {
		return name
	}
	if strings.HasPrefix(name, "@llvm.") {
		if _, replaced := replacementOf(name); !replaced {
			return name
		}
	}
	return `@"gpu.` + strings.Trim(name, `@"`) + `"`
}
