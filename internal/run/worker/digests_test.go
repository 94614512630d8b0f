package worker

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

func TestOneWrongInputIsFoundWhetherOrNotDigestsWork(t *testing.T) {
	testenv.PoCL(t)
	const planted = 1<<25 + 1<<23
	row, _ := catalog.Find("convert_uchar_sat_int")
	text := bytes.Replace(gen.Source(dialect.OpenCL, gen.Kernel{Entry: "k", Shape: row.Shape(1)}), []byte("out[i] = "),
		fmt.Appendf(nil, "out[i] = (a[i] == %d) ^ ", planted), 1)
	unit := &Unit{Source: target.Source{Name: "k.cl", Dialect: dialect.OpenCL, Text: text}}
	j := Job{
		Options: sweep.Options{Level: inputs.Exhaustive}, Op: row.Name,
		Kernels: []Kernel{{Entry: "k", Unit: unit, Digests: true, UntilWrong: true}},
	}
	// This puts a kernel that crashes in the place of ours.
	crash := strings.ReplaceAll(
		"-Dbitexact_fill=bitexact_fill(global int*a,global int*b,int c,int d,int e,int f,int g,int "+
			"h){__builtin_trap();}void unused", " ", "/**/")
	for options, note := range map[string]string{"": "", "'" + crash + "'": "ended the process (SIG"} {
		w := New("opencl", targets.Options{BuildOptions: options}, 10*time.Minute)
		outcomes, err := w.Run(t.Context(), j)
		w.Close()
		testenv.Must(t, err)
		r := outcomes[0].Result
		if r.Status != result.Fail || r.Mismatches != 1 || r.Examples[0].Index != planted ||
			(r.Digested > 0) != (note == "") || !strings.Contains(r.DigestNote, note) {
			t.Errorf("%+v", r)
		}
	}
}
