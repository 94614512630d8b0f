package library

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/source"
)

// Whatever stands before or after it, a wrong function is never passed over in silence.
func TestNoNeighbourHidesAFunction(t *testing.T) {
	const wrong = "\n__device__ uint brev_uint(uint a) { return 7; }\n"
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return exported[random.IntN(len(exported))].text }
	for range 300 {
		text := pick() + "\n;" + wrong + pick()
		if got := summary(read(dialect.CUDA, text)); !strings.Contains(got, "brev_uint") &&
			!strings.Contains(got, "k:") {
			t.Errorf("%s\ngives %s", text, got)
		}
		cut := random.IntN(len(text))
		read(dialect.CUDA, text[:cut]+text[cut+random.IntN(len(text)-cut):]).Source() // it must not panic
	}
}

// No text makes a reader panic.
func TestAnyOrderOfTokensIsRead(t *testing.T) {
	words := append(strings.Fields(`( ) ( ) { } { } [ ] < > ; , = : :: * & -> ~ "C" ' f g int uint clz_uint operator
		struct enum namespace inline extern template typedef using public __device__ __global__ __attribute__ asm
		_Pragma /* */ // define @f @ ! % alias`), "\n", "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define f ", "\\\n")
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var text strings.Builder
		for range 1 + random.IntN(14) {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		for _, d := range []dialect.Dialect{dialect.CUDA, dialect.LLVM} {
			func() {
				defer func() {
					if p := recover(); p != nil {
						t.Fatalf("%q in %s: %v", text.String(), d, p)
					}
				}()
				read(d, text.String()).Source()
				source.Scan(d, []byte(text.String())).Emptied()
				source.Trim(target.Source{Dialect: d, Text: []byte(text.String())}, "f")
			}()
		}
	}
}
