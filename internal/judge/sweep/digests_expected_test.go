package sweep

import (
	"testing"
	"time"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
)

// BenchmarkExpectedDigests scales the host's work on a few blocks up to every sweep of a conversion from 32 bits in
// PTX.
func BenchmarkExpectedDigests(b *testing.B) {
	const sample = 7
	for b.Loop() {
		var sweeps, bytes, seconds float64
		shared := map[string]*digestCache{}
		for _, row := range catalog.Family("conversions") {
			if row.Args[0].Bits() != 32 {
				continue
			}
			if shared[row.Meaning] == nil {
				shared[row.Meaning] = new(digestCache)
			}
			contexts := gen.Contexts(row)
			for _, k := range []manifest.Kernel{gen.Scalar, contexts[len(contexts)-1]} {
				s := NewStream(k.Shape(row), dialect.PTX, target.Device{}, Options{Level: inputs.Exhaustive})
				all, host := shared[row.Meaning].of(s), &block{sweep: &sweep{Stream: s}}
				sweeps, bytes = sweeps+1, bytes+float64(4+s.Outputs[0].Stored.Size())*(1<<32)
				if all[0] != nil {
					continue
				}
				all[0] = host.expectDigests(0)
				start := time.Now()
				for n := range uint64(sample) {
					host.expectDigests((2*n + 1) * s.Blocks / (2 * sample))
				}
				seconds += time.Since(start).Seconds() / sample * float64(s.Blocks)
			}
		}
		b.ReportMetric(sweeps, "sweeps")
		b.ReportMetric(seconds, "host-s")
		b.ReportMetric(bytes/1e12, "TB-of-arrays")
	}
}
