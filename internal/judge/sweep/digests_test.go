package sweep_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/judge/sweep"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/suite/manifest"
	"github.com/bitexact/bitexact/internal/target"
	"github.com/bitexact/bitexact/internal/target/targets"
)

// discrete is a device with memory of its own, whose kernels for digests are sim's.
type discrete struct {
	target.Target
	// spoil, if set, may change or drop a launch of those kernels.
	spoil func(l *target.Launch) (drop bool)
	// refusal is what a build gives.
	refusal error
	// accelerator is as in target.Device.
	accelerator bool
}

type farBuffer struct {
	target.Buffer
	host []byte
}

func (b *farBuffer) Bytes() []byte { return b.host }

func (b *farBuffer) Upload(offset, size int) error {
	copy(b.Buffer.Bytes()[offset:][:size], b.host[offset:])
	return nil
}

func (b *farBuffer) Download(offset, size int) error {
	copy(b.host[offset:][:size], b.Buffer.Bytes()[offset:])
	return nil
}

func (d *discrete) Device() target.Device {
	device := d.Target.Device()
	device.Interpreted, device.Accelerator = false, d.accelerator
	return device
}

func (d *discrete) Alloc(size int) (target.Buffer, error) {
	b, err := d.Target.Alloc(size)
	return &farBuffer{b, make([]byte, size)}, err
}

func (d *discrete) Build(ctx context.Context, src target.Source) (target.Program, error) {
	p, err := d.Target.Build(ctx, src)
	return farProgram{p, d.spoil}, errors.Join(err, d.refusal)
}

type farProgram struct {
	target.Program
	spoil func(*target.Launch) bool
}

func (p farProgram) Launch(ctx context.Context, l target.Launch) error {
	for i, arg := range l.Args {
		if pointer, ok := arg.(target.Pointer); ok {
			pointer.Buffer = pointer.Buffer.(*farBuffer).Buffer
			l.Args[i] = pointer
		}
	}
	if p.spoil != nil && p.spoil(&l) {
		return nil
	}
	return p.Program.Launch(ctx, l)
}

// fault says whether it has struck, and so whether the right result is not to be stored.
type fault func(m memory, i int, x op.Args) bool

func never(memory, int, op.Args) bool { return false }

func judgeOn(d *discrete) *sweep.Judge {
	d.Target = targets.OpenSim()
	return &sweep.Judge{Target: d, Prepare: func(call func(context.Context) error) error {
		return call(context.Background())
	}}
}

// widths runs a kernel of 1, 3 and 16 lanes, each with its fault, and returns their results.
func widths(j *sweep.Judge, row *op.Row, digests bool, faults ...fault) []result.Result {
	var kernels []sweep.Kernel
	results := make([]result.Result, len(faults))
	for n, f := range faults {
		shape := row.Shape([]int{1, 3, 16}[n])
		k := kernel(shape, dialect.OpenCL, farProgram{Program: &program{memory: memory{shape: shape}, body: unless(f)}},
			func(r result.Result, _ error) {
				results[n], results[n].Seconds = r, 0
			})
		k.Digests = digests
		kernels = append(kernels, k)
	}
	_ = j.Run(sweep.Options{Level: inputs.Quick}, kernels)
	return results
}

// planted is an input that lies past the first block, and in the midst of a chunk.
const planted = 0x4321

func number(x op.Args) uint64 { return x[0] | x[len(x)-1]<<8*uint64(len(x)-1) }

func isPlanted(x op.Args) bool { return number(x) == planted }

func flip(m memory, output, i int, bit uint64) bool {
	m.right(i)
	m.store(output, i, m.shape.Stored(output).Load(m.arrays[output], i)^bit)
	return true
}

// inLongLaunches confines a fault to the launches that digests take.
func inLongLaunches(f fault) fault {
	return func(m memory, i int, x op.Args) bool { return m.n >= 2*3072 && f(m, i, x) }
}

func TestDigestsFindWhatReadingBackFinds(t *testing.T) {
	sweep.Shrink(t)
	faults := map[string]fault{
		"no fault": never,
		"one wrong bit": func(m memory, i int, x op.Args) bool {
			last := len(m.shape.Row.Further)
			return isPlanted(x) && flip(m, last, i, m.shape.Stored(last).SignBit())
		},
		"the same wrong bit in two rows": func(m memory, i int, x op.Args) bool {
			return (isPlanted(x) || number(x) == planted^512) && flip(m, 0, i, m.shape.Stored(0).SignBit())
		},
		"swapped lanes": func(m memory, i int, x op.Args) bool {
			if number(x) != planted && (i|32 >= m.n || i%32 != planted%32 || !isPlanted(m.args(i^32))) {
				return false
			}
			for output, row := range m.shape.Row.Results() {
				m.store(output, i, row.Ref(m.args(i^32)))
			}
			return true
		},
		"one missing store": func(_ memory, _ int, x op.Args) bool { return isPlanted(x) },
	}
	for _, name := range []string{"hadd_uchar", "convert_uchar_half", "convert_double_short", "frexp_half",
		"log_half"} {
		row := find(name)
		for what, f := range faults {
			got, want := widths(judgeOn(new(discrete)), row, true, never, f),
				widths(judgeOn(new(discrete)), row, false, never, f)
			if r := got[1]; r.Digested < r.Inputs/2 || r.Digested >= r.Inputs || want[1].Digested != 0 ||
				r.DigestNote != "" {
				t.Errorf("%s, %s: %d of %d by digest, and %d without; %s", name, what, r.Digested, r.Inputs,
					want[1].Digested, r.DigestNote)
			}
			got[0].Digested, got[1].Digested = 0, 0
			for n := 0; what == "one missing store" && n < len(got[1].Examples); n++ {
				// Each has its own poison.
				got[1].Examples[n].Got, got[1].Diagnosis = want[1].Examples[n].Got, want[1].Diagnosis
				got[1].Examples[n].ULP = want[1].Examples[n].ULP
			}
			if !reflect.DeepEqual(got, want) || (got[1].Status == result.Pass) != (what == "no fault") {
				t.Errorf("%s, %s:\n%+v\nwhere reading back gives\n%+v", name, what, got[1], want[1])
			}
		}
	}
}

func TestNoDigestVouchesForTheFirstInputs(t *testing.T) {
	sweep.Shrink(t)
	sweep.ReadBack(1 << 15)
	r := widths(judgeOn(new(discrete)), find("convert_double_short"), true, never, never,
		func(_ memory, _ int, x op.Args) bool { return isPlanted(x) })
	if r[1].Status != result.Pass || r[1].Inputs != 1<<16 || r[1].Digested == 0 || r[1].Digested > 1<<15 ||
		r[2].Mismatches != 1 {
		t.Errorf("%+v", r)
	}
	sweep.ReadBack(1 << 16)
	if r := widths(judgeOn(&discrete{refusal: errors.New("no")}), find("hadd_uchar"), true,
		never)[0]; r.Digested != 0 || r.DigestNote != "" {
		t.Errorf("a sweep that is no longer than that tried digests: %+v", r)
	}
}

func TestAnAcceleratorTakesLongerLaunches(t *testing.T) {
	sweep.Shrink(t)
	longest := map[bool]int{}
	for _, accelerator := range []bool{false, true} {
		r := widths(judgeOn(&discrete{accelerator: accelerator}), find("convert_double_short"), true,
			func(m memory, _ int, x op.Args) bool {
				longest[accelerator] = max(longest[accelerator], m.n)
				return isPlanted(x)
			})[0]
		if r.Inputs != 1<<16 || r.Mismatches != 1 || r.Digested == 0 {
			t.Errorf("%+v", r)
		}
	}
	if longest[true] < 3*longest[false] {
		t.Errorf("the longest launches took %v inputs", longest)
	}
}

func TestAFaultThatOnlyADigestSeesIsJudgedFromThatVeryLaunch(t *testing.T) {
	sweep.Shrink(t)
	idle := inLongLaunches(func(memory, int, op.Args) bool { return true })
	once := inLongLaunches(func(m memory, i int, x op.Args) bool { return isPlanted(x) && flip(m, 0, i, 1) })
	// The idle kernel follows one that leaves the right results behind.
	r := widths(judgeOn(new(discrete)), find("hadd_uchar"), true, never, idle, once)
	if r[0].Status != result.Pass || r[1].Status != result.Fail || r[1].Digested != 0 ||
		r[1].Examples[0].Note != "never written" || r[2].Mismatches != 1 {
		t.Errorf("%+v", r)
	}
	// Kernels that agree share a verdict, and agreeing does not make them right.
	for _, r := range widths(judgeOn(new(discrete)), find("hadd_uchar"), true, once, once, once) {
		if r.Mismatches != 1 {
			t.Errorf("%+v", r)
		}
	}
}

func TestAStrayWritePastTheFirstBlockIsChargedToItsKernel(t *testing.T) {
	sweep.Shrink(t)
	for says, array := range map[string]func(m memory) []byte{
		"wrote to operand b":               func(m memory) []byte { return m.arrays[2] },
		"wrote past the end of the output": func(m memory) []byte { return m.arrays[0][m.n:] },
	} {
		stray := func(m memory, _ int, x op.Args) bool {
			if isPlanted(x) {
				array(m)[0]++
			}
			return false
		}
		if r := widths(judgeOn(new(discrete)), find("hadd_uchar"), true, never, stray,
			never); !strings.HasPrefix(r[1].Reason, says) || r[2].Status == result.Fail {
			t.Errorf("%s: %+v", says, r)
		}
		if r := widths(judgeOn(new(discrete)), find("hadd_uchar"), true, never,
			inLongLaunches(stray)); r[1].DigestNote == "" || r[1].Inputs != 1<<16 {
			t.Errorf("%s, and not again: %+v", says, r)
		}
	}
}

func TestFaultyDigestsNeitherAccuseNorAcquit(t *testing.T) {
	sweep.Shrink(t)
	after := func(n int, entry string, spoil func(l *target.Launch) bool) func(*target.Launch) bool {
		return func(l *target.Launch) bool {
			if l.Entry == entry {
				n--
			}
			return n < 0 && l.Entry == entry && spoil(l)
		}
	}
	drop := func(*target.Launch) bool { return true }
	for what, d := range map[string]*discrete{
		"no build":          {refusal: &target.BuildError{Log: "no"}},
		"no fill":           {spoil: after(0, "bitexact_fill", drop)},
		"no fold":           {spoil: after(0, "bitexact_fold", drop)},
		"a fill that stops": {spoil: after(7, "bitexact_fill", drop)},
		"a fold that stops": {spoil: after(7, "bitexact_fold", drop)},
		"a fold that is lazy": {
			spoil: after(7, "bitexact_fold", func(l *target.Launch) bool { l.Global[0] -= l.Local[0]; return false }),
		},
		"inputs that repeat": {
			spoil: after(7, "bitexact_fill", func(l *target.Launch) bool {
				l.Args[3] = make(target.Value, 4)
				return false
			}),
		},
	} {
		r := widths(judgeOn(d), find("hadd_uchar"), true, never, func(m memory, i int, x op.Args) bool {
			return isPlanted(x) && flip(m, 0, i, 1)
		})
		if r[0].Status != result.Pass || r[0].Inputs != 1<<16 || r[0].DigestNote == "" || r[1].Mismatches != 1 {
			t.Errorf("%s: %+v", what, r)
		}
	}
}

func TestOtherAllowedResultsAreReadBackAndUnspecifiedOnesAreNot(t *testing.T) {
	sweep.Shrink(t)
	other := func(where func(x uint64) bool) fault {
		return func(m memory, i int, x op.Args) bool { m.store(0, i, 0x7f); return where(x[0]) }
	}
	r := widths(judgeOn(new(discrete)), find("convert_char_sat_half"), true, never, other(num.Half.IsNaN))
	if r[1].Status != result.Pass || len(r[1].Advisories) != 1 || r[1].Advisories[0].Count != 2046 ||
		r[1].Digested >= r[0].Digested {
		t.Errorf("%+v", r)
	}
	row := *find("convert_char_short")
	row.Fast, row.Domain = nil, func(x op.Args) bool { return x[0]%4 != 1 }
	r = widths(judgeOn(new(discrete)), &row, true, never, other(func(x uint64) bool { return x%4 == 1 }))
	if r[1].Status != result.Pass || r[1].Inputs != 3<<14 || r[1].Digested == 0 || r[1].Digested != r[0].Digested {
		t.Errorf("%+v", r)
	}
}

func TestTestsOfOneMeaningShareTheirExpectedDigests(t *testing.T) {
	sweep.Shrink(t)
	j, computed := judgeOn(new(discrete)), []int{}
	for _, name := range []string{"convert_char_sat_short", "convert_char_sat_rtp_short", "convert_char_short"} {
		row, calls := *find(name), make(chan bool, 100)
		batch := row.Fast
		row.Fast = func(dst []byte, open []bool, operands [][]byte) { calls <- true; batch(dst, open, operands) }
		if r := widths(j, &row, true, never)[0]; r.Status != result.Pass || r.Digested < 1<<15 {
			t.Errorf("%s: %+v", name, r)
		}
		computed = append(computed, len(calls))
	}
	if computed[1] > computed[0]/2 || computed[2] != computed[0] {
		t.Errorf("the reference computed %v blocks", computed)
	}
}

func TestDigestsTakeEveryContext(t *testing.T) {
	sweep.Shrink(t)
	for name, context := range map[string]manifest.Kernel{
		"convert_char_sat_short": {Then: manifest.Widen},
		"convert_float_ushort":   {Then: manifest.Negate},
		"hadd_short": {
			Variants: []manifest.Variant{{{Literal: 3}, manifest.Loaded}, {{Literal: 0x8000}, manifest.Loaded}},
		},
	} {
		shape := context.Shape(find(name))
		var evaluators []op.Ref
		for _, call := range shape.Calls {
			evaluators = append(evaluators, call.Evaluator())
		}
		var r result.Result
		k := kernel(shape, dialect.OpenCL,
			farProgram{Program: &program{memory: memory{shape: shape}, body: func(m memory, i int) {
				for n, f := range evaluators {
					if x := m.args(i); n > 0 || !slices.Contains(x, planted) {
						m.store(0, i*len(evaluators)+n, f(x))
					}
				}
			}}}, func(got result.Result, _ error) { r = got })
		k.Digests = true
		if err := judgeOn(new(discrete)).Run(sweep.Options{Level: inputs.Quick}, []sweep.Kernel{k}); err != nil ||
			r.Mismatches != 1 || r.Digested < r.Inputs/2 {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestASweepForTheStatusAloneEndsAtAWrongResultAndNoSooner(t *testing.T) {
	sweep.Shrink(t)
	for wrongAt, want := range map[int]result.Status{2: result.Fail, 22: result.Fail, 23: result.Pass} {
		shape, status := find("hadd_uchar").Shape(1), result.Status("")
		p := &program{
			memory: memory{shape: shape},
			body:   unless(func(m memory, i int, _ op.Args) bool { return m.launch == wrongAt && flip(m, 0, i, 1) }),
		}
		k := kernel(shape, dialect.OpenCL, p, func(r result.Result, _ error) { status = r.Status })
		k.UntilWrong = true
		if _ = (&sweep.Judge{Target: targets.OpenSim()}).Run(sweep.Options{Level: inputs.Quick},
			[]sweep.Kernel{k}); status != want || p.launch > wrongAt+3 {
			t.Errorf("wrong in launch %d: %s after %d", wrongAt, status, p.launch)
		}
	}
}
