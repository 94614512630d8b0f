package sweep

import (
	"bytes"
	"slices"
	"testing"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
)

func TestAShortcutKeepsADialectsDomainAndAKernelsContext(t *testing.T) {
	finiteOnly := target.Device{Math: dialect.FiniteOnly}
	for _, c := range []struct {
		op     string
		d      dialect.Dialect
		device target.Device
	}{
		{"cvt_half_ftz_rtp_float", dialect.PTX, target.Device{}},
		{"cvt_short_ftz_rte_float", dialect.PTX, target.Device{}},
		{"convert_e2m1_sat_rte_double", dialect.HIP, target.Device{}},
		{"convert_bf16_rtn_long", dialect.CUDA, target.Device{}},
		{"convert_bf16_rte_float", dialect.OpenCL, finiteOnly},
		{"frexp_float", dialect.CUDA, target.Device{}},
		{"lgamma_r_float", dialect.Native, target.Device{}},
		{"llrint_float", dialect.CUDA, target.Device{}},
	} {
		row, _ := catalog.Find(c.op)
		kernels := []manifest.Kernel{gen.Scalar}
		if contexts := gen.Contexts(row); row.Further == nil {
			kernels = append(kernels, contexts[len(contexts)-1])
		}
		source := inputs.New(row.InputSpec(), inputs.Quick, 1)
		n := int(source.Count)
		operands := [][]byte{make([]byte, n*row.Args[0].Size())}
		source.Fill(operands, 0, n)
		for _, k := range kernels {
			s := NewStream(k.Shape(row), c.d, c.device, Options{Level: inputs.Exhaustive})
			o := s.Outputs[len(s.Outputs)-1]
			if o.shortcut == nil {
				t.Fatalf("%s/%s has no shortcut", c.op, k.Label)
			}
			var short, plain Expected
			s.Expect(&short, o, operands, n)
			o.shortcut = nil
			s.Expect(&plain, o, operands, n)
			if !bytes.Equal(short.Want, plain.Want) || !slices.Equal(short.open, plain.open) {
				t.Errorf("%s/%s expects otherwise by its shortcut", c.op, k.Label)
			}
		}
	}
}
