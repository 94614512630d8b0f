package sweep

import (
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bitexact/bitexact/internal/gen"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/num/fast"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/exact"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

// nanoseconds reads a clock of CPU time.
func nanoseconds(clock int32) float64 {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // every system has these clocks
	return float64(now.Nano())
}

// nearlyRight is a kernel that returns what its sweep expects. If errors are measured, it rounds the wrong way wherever
// that makes one below 0.6 ulp.
type nearlyRight struct {
	target.Program
	*sweep
	nanoseconds float64
}

func (*nearlyRight) Describe(string) target.Description { return target.Description{} }

func (k *nearlyRight) Launch(_ context.Context, l target.Launch) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	k.nanoseconds -= nanoseconds(unix.CLOCK_THREAD_CPUTIME_ID)
	memory := &l.Args[0].(target.Pointer).Buffer.Bytes()[0]
	for _, b := range k.ring {
		for i := 0; i < len(b.pools) && &b.pools[0].buffers[0].Pointer().Buffer.Bytes()[0] == memory; i++ {
			out := num.View[int32](b.out[0][i].Bytes())
			copy(out, num.View[int32](b.expected[i].Want))
			for n, rest := range b.expected[i].rest {
				if out[n]<<9 != 0 && !math.IsNaN(float64(rest)) {
					out[n] += int32(rest * 2.5)
				}
			}
		}
	}
	k.nanoseconds += nanoseconds(unix.CLOCK_THREAD_CPUTIME_ID)
	return nil
}

// BenchmarkFloatFunctions gives the host's CPU time for each input of a sweep of all floats, with all that it does but
// the launch. It runs a block from each binade, and spreads the time to fit all pieces over 2^32 inputs. An exact
// function is checked by digests.
func BenchmarkFloatFunctions(b *testing.B) {
	for _, row := range catalog.All() {
		if slices.Equal(row.Args, []num.Type{num.Float}) && row.Key.To == (num.Type{}) {
			b.Run(row.Name, func(b *testing.B) { timeSweep(b, row, Options{}) })
		}
	}
	exp, _ := catalog.Find("exp_float")
	b.Run("exp_float,max-ulp", func(b *testing.B) { timeSweep(b, exp, Options{MaxULP: 1, Suggest: true}) })
	for _, text := range []string{"sigmoid(a)", "silu(a)", "gelu(a)", "gelu_tanh(a)", "softplus(a)", "relu(a)",
		"0.5*a*(1+erf(a*sqrt1_2))"} {
		body, _ := exact.ReadFormula(text, num.Float)
		row, _ := exact.Op(body, op.Bound{Atol: 1e-5, Rtol: 1.3e-6}, catalog.Find)
		b.Run(text, func(b *testing.B) { timeSweep(b, row, Options{Suggest: true}) })
	}
}

func timeSweep(b *testing.B, row *op.Row, o Options) {
	const binades = 512
	d, once := dialect.OpenCL, row.Clone()
	if !row.In(d) && row.In(dialect.CUDA) {
		d = dialect.CUDA
	}
	start := nanoseconds(unix.CLOCK_PROCESS_CPUTIME_ID)
	for _, r := range once.Results() {
		if r.Estimate != nil {
			estimate, all := r.Estimate(), make([]byte, 4*binades)
			for i := range binades {
				num.Float.Store(all, i, uint64(i)<<23)
			}
			estimate(make([]byte, len(all)), make([]float32, binades), all, func(int) {})
			r.Estimate = func() fast.Estimate { return estimate }
		}
	}
	fitting := nanoseconds(unix.CLOCK_PROCESS_CPUTIME_ID) - start
	p := new(nearlyRight)
	p.sweep = sweepOfAll(b, targets.OpenSim(), Kernel{Shape: once.Shape(1), Dialect: d, Program: p}, o)
	b.ReportMetric(0, "ns/op")
	if p.isExact() {
		b.ReportMetric(hostTime(p.Stream), "ns/input")
		return
	}
	start = nanoseconds(unix.CLOCK_PROCESS_CPUTIME_ID)
	if err, k := p.readBack(spread(p.Stream, binades)), p.kernels[0]; err != nil || k.wrong() || k.blocks != binades {
		b.Fatal(err, k.result(false))
	}
	spent := nanoseconds(unix.CLOCK_PROCESS_CPUTIME_ID) - start - p.nanoseconds
	b.ReportMetric(spent/float64(binades*p.Size)+fitting/(1<<32), "ns/input")
	b.ReportMetric(fitting/1e9, "s-fitting")
}

// spread returns the numbers of some blocks that lie all over a stream: if they are 512, one in each binade.
func spread(s *Stream, blocks uint64) (numbers []uint64) {
	for i, apart := uint64(0), s.Source.Count/blocks; i < blocks; i++ {
		numbers = append(numbers, (i*apart+i*0x9e3779b9%apart)/uint64(s.Size))
	}
	return numbers
}

// hostTime returns the nanoseconds that the host takes for each input of an exact op. Where blocks are read back, it
// leaves out the comparison. What only the first pass over them costs is spread over the whole sweep.
func hostTime(s *Stream) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	x, drawn := &expecter{Stream: s, keys: newKeys(s.Size / rowLength)}, &block{sweep: &sweep{Stream: s}}
	compute, numbers := func(n uint64) { x.block(n) }, spread(s, 16)
	if s.Row.Shortcut != nil && s.Source.Exhaustive {
		x.keys, numbers = x.keys[:len(x.keys)/16], spread(s, 512)
	}
	size := len(x.keys) * rowLength
	if !s.Source.Exhaustive {
		size, numbers, compute = s.Size, numbers[12:], func(n uint64) {
			drawn.fillInputs(n)
			s.Expect(&drawn.expected[0], s.Outputs[0], drawn.operands, drawn.n)
		}
	}
	var passes [2]float64
	for i := range passes {
		passes[i] -= nanoseconds(unix.CLOCK_THREAD_CPUTIME_ID)
		for _, n := range numbers {
			compute(n)
		}
		passes[i] += nanoseconds(unix.CLOCK_THREAD_CPUTIME_ID)
	}
	return passes[1]/float64(len(numbers)*size) + max(passes[0]-passes[1], 0)/(1<<32)
}

// BenchmarkHostTimeOfConversions prints the host's CPU time for each input of each long sweep of a conversion in PTX.
// Spellings of one meaning have one line, as they have one computation.
func BenchmarkHostTimeOfConversions(b *testing.B) {
	for _, bits := range []int{32, 64} {
		b.Run(fmt.Sprint("from", bits), func(b *testing.B) {
			times, done := map[string]float64{}, map[string]bool{}
			for _, row := range catalog.All() {
				if !slices.Contains([]string{"convert", "cvt"}, row.Key.Function) || len(row.Args) > 1 || row.Args[0].Bits() != bits || done[row.Meaning] {
					continue
				}
				done[row.Meaning] = row.Meaning != ""
				contexts := gen.Contexts(row)
				for _, k := range []manifest.Kernel{gen.Scalar, contexts[len(contexts)-1]} {
					s := NewStream(k.Shape(row), dialect.PTX, target.Device{}, Options{Level: inputs.Exhaustive})
					times[row.Name+"/"+k.Label] = hostTime(s)
				}
			}
			var sum, most float64
			for _, name := range slices.Sorted(maps.Keys(times)) {
				fmt.Printf("%-40s %6.2f ns\n", name, times[name])
				sum, most = sum+times[name], max(most, times[name])
			}
			b.ReportMetric(sum/float64(len(times)), "mean-ns/input")
			b.ReportMetric(most, "worst-ns/input")
			b.ReportMetric(sum*(1<<32)/1e9, "host-s")
		})
	}
}

// sweepOfAll returns a kernel's sweep of every input, which is ready for any of its blocks.
func sweepOfAll(t testing.TB, on target.Target, kernel Kernel, o Options) *sweep {
	o.Level = inputs.Exhaustive
	kernel.Watch = func(call func(context.Context) error) error { return call(context.Background()) }
	k := &running{record: &record{shape: kernel.Shape, advisories: map[string]*mismatches{}}, Kernel: kernel}
	s := &sweep{Judge: &Judge{Target: on}, Stream: NewStream(k.Shape, k.Dialect, on.Device(), o), kernels: []*running{k}}
	for range maxDepth {
		s.ring = append(s.ring, new(block))
		if err := s.ring[len(s.ring)-1].reserve(s); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// BlocksOf gives a block of a function on floats about n inputs, for the rest of a test.
func BlocksOf(t *testing.T, n int) {
	old := sizes
	t.Cleanup(func() { sizes = old })
	sizes.block = n * 4 * (1 + maxSharing)
}

// SweepAround runs those blocks of a sweep of every input that hold some inputs' numbers.
func SweepAround(t *testing.T, on target.Target, k Kernel, o Options, at ...uint64) result.Result {
	s := sweepOfAll(t, on, k, o)
	if err := s.readBack(result.Map(at, func(i uint64) uint64 { return i / uint64(s.Size) })); err != nil {
		t.Fatal(err)
	}
	return s.kernels[0].result(false)
}
