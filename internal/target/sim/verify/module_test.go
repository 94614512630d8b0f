package verify_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
)

var (
	modules = []string{"plain.ptx", "calls.ptx"}
	token   = regexp.MustCompile(`\s*("[^"]*"|\d[\w.]*|[.%]?[\w$]+|\S)`)
	kernel  = regexp.MustCompile(`\.entry\s+k\b`)
	// offered finds the architectures that ptxas assembles for. Its last can take any earlier module.
	offered = regexp.MustCompile(`sm_(5[023]|6[012]|7[025]|8[0679]|90a?|100)\b`)
	// others are tokens that the modules lack, by their first character.
	others = strings.Fields(
		`.extern .common .hidden .bogus .volatile .b128 .bf16 .v4 .texref .noreturn .reqntid .calltargets .alias
		0 3 70000 2.3 4.0 5.0 6.0 6.3 6.9 7.0 8.8 sm_30 sm_52 sm_60 sm_75 sm_90 sm_90a sm_77 debug ` +
			`nothing _ WARP_SZ %clock64 %r9`)
)

// mutateModule drops, repeats or moves a line, or drops, repeats or replaces a token. It also returns the lines that
// changed.
func mutateModule(r *rand.Rand, text string) (mutant, change string) {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == ""
	})
	i := r.IntN(len(lines))
	old, tokens, pool := lines[i], token.FindAllString(lines[i], -1), append(token.FindAllString(text, -1), others...)
	j, other := r.IntN(len(tokens)), ""
	class := func(s string) int { // of tokens that are likely to parse in each other's place
		return slices.IndexFunc([]string{".", "0123456789", ",;:@(){}[]<>=+-|!"}, func(set string) bool {
			return strings.Contains(set, strings.TrimSpace(s)[:1])
		})
	}
	for other == "" || class(other) != class(tokens[j]) {
		other = " " + strings.TrimSpace(pool[r.IntN(len(pool))])
	}
	if tokens[j][0] == '.' {
		other = other[1:]
	}
	switch r.IntN(12) {
	case 0:
		lines[i] = ""
	case 1:
		lines[i] += "\n" + old
	case 2:
		to := r.IntN(len(lines))
		return strings.Join(slices.Insert(slices.Delete(lines, i, i+1), to, old),
			"\n"), fmt.Sprintf("%q moved to line %d", old, to+1)
	case 3:
		lines[i] = strings.Join(slices.Delete(tokens, j, j+1), "")
	case 4:
		lines[i] = strings.Join(slices.Insert(tokens, j, other), "")
	default:
		tokens[j] = other
		lines[i] = strings.Join(tokens, "")
	}
	return strings.Join(lines, "\n"), fmt.Sprintf("%q for %q", lines[i], old)
}

func TestMutatedModulesAgreeWithPtxas(t *testing.T) {
	ptxas, count := newAssembler(t), map[verdict]int{}
	for _, name := range modules {
		text, err := os.ReadFile("testdata/" + name)
		testenv.Must(t, err)
		if v, err := judge(string(text)); v != runs {
			t.Fatal(name, err)
		} else {
			agree(t, name, v, err, ptxas.refusal(t, string(text), "sm_90"))
		}
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			r := rand.New(rand.NewPCG(seed, 0))
			for range 100 {
				mutant, change := mutateModule(r, string(text))
				v, err := judge(mutant)
				if count[v]++; v != lacks && kernel.MatchString(mutant) &&
					(v == refuses || strings.Contains(mutant, ".address_size 64")) {
					agree(t, name+" with "+change, v, err,
						ptxas.refusal(t, mutant, slices.Concat(offered.FindAllString(mutant, 1), []string{"sm_90"})[0]))
				}
			}
		}
	}
	if t.Log(count); count[lacks] > count[runs] || count[runs] > count[refuses] {
		t.Errorf("too few verdicts: %v", count)
	}
}

// Whatever the checks let through, the decoder must take or own up to.
func FuzzLoad(f *testing.F) {
	for _, name := range modules {
		text, err := os.ReadFile("testdata/" + name)
		testenv.Must(f, err)
		f.Add(string(text), uint64(1))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if v, _ := judge(text); v == runs {
			text, _ = mutateModule(rand.New(rand.NewPCG(seed, 0)), text)
		}
		if v, err := judge(text); v != runs && !strings.Contains(err.Error(), "t.ptx") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
