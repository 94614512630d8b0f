package archives_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/bitexact/bitexact/archives"
	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op/dialect"
)

// The families of library.tsv whose every name the built-in kernels call.
var wholeFamilies = strings.Fields(`math half_math native_math libm_single libm_double integer_math integer_dot_product
	half half2 bf16 bf162 fp8 fp6 fp4 simd_video casts integer single_intrinsics double_intrinsics`)

// calledFunctions lists, by dialect, the functions that the kernels of the built-in suites call.
func calledFunctions(t *testing.T) map[string]map[string]bool {
	called := map[string]map[string]bool{}
	for _, name := range archives.Names() {
		tree, used := files(t, name), map[string]bool{}
		for _, test := range load(t, name).Tests {
			for _, k := range test.Kernels {
				for _, file := range k.Files {
					used[file] = true
				}
			}
		}
		for file := range used {
			d, _ := dialect.OfFile(file)
			if d == dialect.PTX || d == dialect.LLVM {
				continue
			}
			if called[string(d)] == nil {
				called[string(d)] = map[string]bool{}
			}
			for piece := range strings.SplitAfterSeq(string(tree[file]), "(") {
				piece, opens := strings.CutSuffix(piece, "(")
				before := strings.TrimRightFunc(piece, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
				if opens && !strings.HasSuffix(before, "void ") { // which starts a kernel
					called[string(d)][piece[len(before):]] = true
				}
			}
		}
	}
	return called
}

func TestKernelsCallTheLibrary(t *testing.T) {
	text, err := os.ReadFile("testdata/library.tsv")
	testenv.Must(t, err)
	called, total, uncalled := calledFunctions(t), map[[2]string]int{}, map[[2]string][]string{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		family, name := [2]string(fields), fields[2]
		if total[family]++; !called[family[0]][name] {
			uncalled[family] = append(uncalled[family], name)
		}
	}
	unseen := slices.Clone(wholeFamilies)
	for family, names := range total {
		missing := uncalled[family]
		if slices.Contains(wholeFamilies, family[1]) && missing != nil {
			t.Errorf("of the %d names in %s, no kernel calls %s", names, family, missing)
		}
		unseen = slices.DeleteFunc(unseen, func(name string) bool { return name == family[1] })
	}
	if len(unseen) > 0 {
		t.Errorf("the library has no family %s", unseen)
	}
}
