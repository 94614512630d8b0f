package libm

import (
	"compress/gzip"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/softfloat"
)

func TestVectors(t *testing.T) {
	file, err := os.Open("testdata/math.tsv.gz")
	testenv.Must(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	testenv.Must(t, err)
	text, err := io.ReadAll(reader)
	testenv.Must(t, err)
	parse := func(word string) uint64 {
		bits, err := strconv.ParseUint(word, 0, 64)
		testenv.Must(t, err)
		return bits
	}
	exactOnes := []string{"ceil", "fdim", "floor", "ldexp", "remainder", "rint", "round", "trunc"}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		name, typeName, _ := strings.Cut(words[0], "_")
		if slices.Contains(exactOnes, name) {
			continue
		}
		f := named(name)
		typ := floats[slices.IndexFunc(floats, func(t num.Type) bool { return t.String() == typeName })]
		var a []float64
		for i, kind := range f.operands {
			if bits := parse(words[1+i]); kind == 'x' {
				a = append(a, typ.Float64(bits))
			} else {
				a = append(a, float64(int32(bits)))
			}
		}
		want := typ.NaN()
		if last := words[len(words)-1]; last != "nan" {
			want = parse(last)
		}
		if got := softfloat.FromReal(typ, num.RTE, f.ours(typ, a)); got != want {
			t.Errorf("%v: got %#x", words, got)
		}
	}
}
