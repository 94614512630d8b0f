package hiphost

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/compilers"
	"github.com/bitexact/bitexact/internal/target/entry"
)

// kernel is an entry point of a retargeted module.
type kernel struct {
	name     string
	symbol   string        // a host function that takes an array of pointers to the arguments
	params   []entry.Param // the host function symbol_sizes gives their sizes
	waits    bool          // it can reach a barrier
	guesses  []string      // the approximate instructions that it can reach
	obstacle error         // why it cannot run, if it cannot
}

// retarget returns IR for the host that holds each kernel with a faithful
// meaning there, and what those kernels reach.
func retarget(m *module) (string, []kernel) {
	var kernels []kernel
	var out strings.Builder
	fmt.Fprintf(&out, "%s@bitexact.shared = internal global [%d x i8] zeroinitializer, align 256\n",
		hostSymbols+functionSymbols(), compilers.HIPLimits.LocalMemory)
	facts, kept := map[*symbol]fact{}, map[*symbol]bool{}
	for _, s := range m.symbols {
		facts[s] = fact{m.uses(s), guesses(s), obstacle(s)}
	}
	var entries strings.Builder
	for _, s := range m.symbols {
		if !s.Defines() || !s.IsKernel() {
			continue
		}
		k := kernel{name: strings.Trim(s.Name, `@"`), symbol: fmt.Sprint("bitexact_entry_", len(kernels))}
		for _, param := range s.Params {
			kind := entry.Value
			if strings.HasPrefix(valueType(param), "ptr") {
				kind = entry.Pointer
			}
			k.params = append(k.params, entry.Param{Kind: kind})
		}
		reached := reach(s, facts)
		for _, r := range reached {
			k.waits = k.waits || r.Name == barrier
			k.guesses = append(k.guesses, facts[r].guesses...)
			k.obstacle = cmp.Or(k.obstacle, facts[r].obstacle)
		}
		if k.obstacle == nil {
			for _, r := range reached {
				kept[r] = true
			}
			writeEntry(&entries, k.symbol, s.Name, s.Params)
		}
		slices.Sort(k.guesses)
		k.guesses = slices.Compact(k.guesses)
		kernels = append(kernels, k)
	}
	for _, item := range m.other {
		out.WriteString(gpuAttributes.ReplaceAllString(item, "$1 { nounwind }"))
	}
	divisions := map[string]string{}
	for _, s := range m.symbols {
		if kept[s] {
			out.WriteString(hostText(s, divisions))
		}
	}
	out.WriteString(strings.Join(slices.Sorted(maps.Values(divisions)), ""))
	return out.String() + entries.String(), kernels
}

// fact is what is known of one symbol by itself.
type fact struct {
	uses     []*symbol
	guesses  []string
	obstacle error
}

// reach lists a symbol and all that it uses, however indirectly.
func reach(from *symbol, facts map[*symbol]fact) []*symbol {
	reached, seen := []*symbol{from}, map[*symbol]bool{from: true}
	for i := 0; i < len(reached); i++ {
		for _, s := range facts[reached[i]].uses {
			if !seen[s] {
				reached, seen[s] = append(reached, s), true
			}
		}
	}
	return reached
}

var (
	// approximated matches the generic intrinsics that AMD's back end approximates.
	approximated = regexp.MustCompile(`^@llvm\.(exp|exp2|exp10|log|log2|log10|sin|cos|tan|pow|powi)\.`)
	// relaxed matches a division or a square root whose last bits are the hardware's choice.
	// AMD's back end always turns 1/x on halves into V_RCP, or with a square root into V_RSQ.
	relaxed = regexp.MustCompile(
		`= (fdiv) (?:[a-z ]*(?:(?:afn|arcp|fast) |(?:<2 x half> <)?half 0xH3C00,)|.*!fpmath )|` +
			`\b(?:afn|fast) [^@\n]*@(llvm\.sqrt\.\w+)|@(llvm\.sqrt\.\w+).*!fpmath `)
	assembly = regexp.MustCompile(`call [^@\n]* asm [^"\n]*"[^"]`)
)

// guesses names the approximate instructions that a symbol is, or holds.
func guesses(s *symbol) []string {
	if !s.isDefined() {
		if r, _ := replacementOf(s.Name); r.guess {
			return []string{s.Name[1:]}
		}
		return nil
	}
	var names []string
	for _, match := range relaxed.FindAllStringSubmatch(s.Text, -1) {
		names = append(names, "relaxed "+cmp.Or(match[1:]...))
	}
	return names
}

// obstacle says why a kernel that reaches a symbol cannot run on the host, if it cannot.
func obstacle(s *symbol) error {
	name := s.Name[1:]
	_, standsIn := standIn(s)
	switch {
	case standsIn:
		return nil
	case strings.HasPrefix(name, "llvm.amdgcn."), approximated.MatchString(s.Name):
		return lacks(name)
	case !s.isDefined() && !strings.HasPrefix(name, "llvm."):
		return &target.BuildError{Log: "undefined symbol: " + name}
	case s.IsFunction() && strings.Contains(s.Text, "= frem "):
		return lacks("AMD's frem")
	case s.IsFunction() && assembly.MatchString(s.Text):
		return lacks("the assembly code in " + name)
	}
	return nil
}

func lacks(what string) error {
	return &target.Unimplemented{Reason: "hip-host has no stand-in for " + what}
}

var (
	gpuAttributes = regexp.MustCompile(`^(attributes #\d+ =).*`)
	gpuSyntax     = regexp.MustCompile(` syncscope\("[^"]*"\)| (contract|afn|arcp|reassoc|fast)\b`)
	comdat        = regexp.MustCompile(`,? comdat\b(\([^)]*\))?`)
	nameOrData    = regexp.MustCompile(`\bc"[^"]*"|@(?:[-\w$.]+|"[^"]*")`)
	kernelHeader  = regexp.MustCompile(`^define .*?amdgpu_kernel `)
)

// hostText returns a symbol's text for the host. Address spaces stay: to a CPU's
// back end they are all the same memory.
func hostText(s *symbol, divisions map[string]string) string {
	text, standsIn := standIn(s)
	switch {
	case standsIn:
	case !s.IsFunction():
		text = comdat.ReplaceAllString(s.Text, "")
	default:
		text = kernelHeader.ReplaceAllString(comdat.ReplaceAllString(s.Text, ""), "define internal ")
		text = guardDivisions(gpuSyntax.ReplaceAllString(text, ""), divisions)
	}
	return nameOrData.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] != '@' {
			return match
		}
		return hostName(match)
	})
}

// writeEntry writes the function that unpacks a kernel's arguments and calls it, and the one that gives their sizes.
func writeEntry(out *strings.Builder, symbol, kernel string, params []string) {
	fmt.Fprintf(out, "define void @%s_sizes(ptr %%sizes) {\n", symbol)
	for i, param := range params {
		fmt.Fprintf(out, "  %%at%d = getelementptr i64, ptr %%sizes, i64 %[1]d\n", i)
		fmt.Fprintf(out, "  store i64 ptrtoint (ptr getelementptr (%s, ptr null, i64 1) to i64), ptr %%at%d\n",
			valueType(param), i)
	}
	out.WriteString("  ret void\n}\n")
	fmt.Fprintf(out, "define void @%s(ptr %%params) {\n", symbol)
	args := make([]string, len(params))
	for i, param := range params {
		t := leadingType(param)
		fmt.Fprintf(out, "  %%slot%d = getelementptr ptr, ptr %%params, i64 %[1]d\n", i)
		if strings.Contains(param, " byref(") {
			fmt.Fprintf(out, "  %%arg%d = load %s, ptr %%slot%[1]d\n", i, t)
		} else {
			fmt.Fprintf(out, "  %%at%d = load ptr, ptr %%slot%[1]d\n  %%arg%[1]d = load %s, ptr %%at%[1]d\n", i, t)
		}
		args[i] = fmt.Sprintf("%s %%arg%d", param[:strings.LastIndexByte(param, ' ')], i)
	}
	fmt.Fprintf(out, "  call void %s(%s)\n  ret void\n}\n", hostName(kernel), strings.Join(args, ", "))
}
