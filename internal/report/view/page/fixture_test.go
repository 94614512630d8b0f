package page_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/ext"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/result"
	"github.com/bitexact/bitexact/internal/target"
)

var labels = []string{"const_lhs", "scalar", "v2", "v4"}

func passing(id result.ID, requires ...ext.Name) result.Result {
	_, test, _ := id.Parts()
	return result.Result{ID: id, Op: test, Status: result.Pass, Inputs: 45072, Seconds: 0.25, Requires: requires}
}

func replayOf(id result.ID) string {
	return fmt.Sprintf("bitexact run %s --target opencl --level quick --seed 0 --filter '^%s$'", id.Suite(), id)
}

// failing gives a result a count and 64-bit examples that depend on n, and are as long as any.
func failing(r result.Result, n uint64) result.Result {
	value := func(i uint64) result.Value {
		return result.NewValue(num.Double, math.Float64bits(-1.2345678901234567e-300)+n<<8+i)
	}
	r.Status, r.Mismatches, r.Replay = result.Fail, 1000+n, replayOf(r.ID)
	r.SetTraits([]result.Trait{{Kind: result.NaNOperand}})
	r.Examples = []result.Mismatch{{Index: n, Args: []result.Value{value(1), value(2), value(3)}, Got: value(4), Want: value(5)}}
	return r
}

func reportOf(product string, results []result.Result) *result.Report {
	run := result.Run{Product: product, Level: inputs.Quick, Device: target.Device{Target: "opencl", Driver: "Example(R) OpenCL 2026.22.10.0.01_160000"}}
	run.Device.Dialects = []dialect.Dialect{dialect.OpenCL}
	for _, name := range []ext.Name{ext.FP16, ext.FP64, ext.Int64, ext.Images, ext.Int64ExtendedAtomics} {
		run.Device.Extensions = append(run.Device.Extensions, target.Extension{Name: name, Present: true, VendorName: "cl_khr_" + string(name)})
	}
	for _, row := range result.BySuite(results) {
		run.Archives = append(run.Archives, result.Archive{Name: row.Name, Digest: fmt.Sprintf("sha256:%064d", 0)})
	}
	return result.NewReport(run, results)
}

// vendorResults has the shape of a real driver's: a dozen suites, and a few built-ins that fail on several types, in 22 findings.
func vendorResults() (all []result.Result) {
	needs := map[string][]ext.Name{"half": {ext.FP16}, "double": {ext.FP64}, "long": {ext.Int64}, "ulong": {ext.Int64}}
	add := func(suite, function string, fails bool, types ...string) {
		for _, t := range types {
			for _, label := range labels {
				r := passing(result.NewID(suite, function+"_"+t, label), needs[t]...)
				if fails {
					r = failing(r, uint64(len(all)))
				}
				all = append(all, r)
			}
		}
	}
	floats, integers := []string{"half", "float", "double"}, []string{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"}
	add("commonfns", "clamp", true, floats...)
	add("commonfns", "step", true, floats...)
	add("float", "fmin", true, floats...)
	add("geometrics", "normalize", true, floats...)
	add("integer", "mad_sat", true, integers...)
	add("conversions", "convert_uint_sat", true, "half", "float")
	add("conversions", "convert_int", false, slices.Concat(floats, integers)...)
	add("conversions", "convert_uint", false, integers...)
	for _, suite := range []string{"api", "atomics", "basic", "half", "integer", "memory"} {
		add(suite, "clz", false, integers...)
	}
	all = append(all, passing("atomics/max/scalar", ext.Int64ExtendedAtomics), passing("basic/image/scalar", ext.Images),
		result.Result{ID: "ptx/ld/scalar", Status: result.Skip, Skip: result.SkipExtension, Reason: "needs addr32", Requires: []ext.Name{ext.Addr32}})
	measured := passing("math/sin_double/scalar", ext.FP64)
	long := failing(measured, 0).Examples[0]
	measured.Worst = &result.Worst{ULP: 1.25, Bound: 4, Args: long.Args, Got: long.Got, Want: long.Want, Curve: []result.Point{{1, 1.25, 4}}}
	return append(all, measured)
}

func vendor() *result.Report { return reportOf("CPU Runtime for OpenCL", vendorResults()) }

// troubled has every kind of result.
func troubled() *result.Report {
	odd := func(id result.ID, status result.Status, reason, log string) result.Result {
		return result.Result{ID: id, Status: status, Reason: reason, Log: log, Replay: replayOf(id), Requires: []ext.Name{ext.FP64}}
	}
	known, fixed, advised := failing(passing("odd/known/scalar"), 1), passing("odd/fixed/scalar"), passing("odd/advised/scalar")
	huge, lacked := failing(passing("odd/huge/scalar"), 2), odd("odd/lacked/scalar", result.Error, "sim lacks mma", "")
	huge.Digested, huge.DigestNote = 64, "the digest kernel did not build"
	known.Known, fixed.Fixed, huge.MaxULP, lacked.Blame = true, true, 1.84e19, result.BlameTool
	advised.Advisories = []result.Advisory{{Text: "NaN should give 0", Count: 7, Examples: known.Examples}}
	advisedToo := advised
	advisedToo.ID, advisedToo.Advisories = "odd/advised/v2", []result.Advisory{{Text: "NaN should give 0", Count: 9, Examples: huge.Examples}}
	return reportOf("Troubled", []result.Result{
		known, fixed, advised, advisedToo, huge, lacked, passing("odd/fine/scalar"), failing(passing("odd/convert_int_float/scalar"), 3),
		odd("odd/convert_int_float/v2", result.Crash, "SIGSEGV in the launch", "stack of the dying driver"),
		odd("odd/slow/scalar", result.Timeout, "no answer in 30s", ""),
		odd("odd/unbuilt/scalar", result.Error, "it did not build", "k.cl:3: error: expected ';'"),
		odd("odd/racy/scalar", result.Flaky, "it passed when run again", ""),
		odd("odd/lost/scalar", result.Missing, "the run ended without it", ""),
		{ID: "odd/skipped/scalar", Status: result.Skip, Skip: result.SkipDialect, Reason: "no such function in OpenCL C"},
	})
}

// threeRuns has 12 kernels that pass in one run and fail in another. The third run skips one suite and lacks most.
func threeRuns() []*result.Report {
	var second, third []result.Result
	for _, r := range vendorResults() {
		if r.ID.Suite() == "float" {
			r = passing(r.ID, r.Requires...)
		}
		switch second = append(second, r); r.ID.Suite() {
		case "geometrics":
			third = append(third, result.Result{ID: r.ID, Status: result.Crash, Reason: "SIGSEGV", Requires: r.Requires})
		case "api":
			third = append(third, result.Result{ID: r.ID, Status: result.Skip, Skip: result.SkipDialect, Reason: "not in this dialect", Requires: r.Requires})
		case "math":
			third = append(third, r)
		}
	}
	return []*result.Report{vendor(), reportOf("cpu-haswell-AMD EPYC 7B13 64-Core Processor", second), reportOf("llvmpipe (LLVM 15.0.6, 256 bits)", third)}
}

// large has n results, of which one test in `every` fails.
func large(n, every int) *result.Report {
	results := make([]result.Result, n)
	for i := range results {
		test := i / len(labels)
		results[i] = passing(result.NewID(fmt.Sprint("suite", test%12), fmt.Sprintf("function%05d_double", test), labels[i%len(labels)]), ext.FP64)
		if test%every == 0 {
			results[i] = failing(results[i], uint64(i))
		}
	}
	return reportOf("Large", results)
}
