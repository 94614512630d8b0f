package result

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/target"
)

// intel.json is a report of release 0.1.0 on Intel's CPU runtime, on a host without AVX-512. It is cut down to the failures, with two examples each.
func TestIntelsFailuresAreSevenCauses(t *testing.T) {
	r, err := ReadReport("testdata/intel.json")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range r.Causes {
		got = append(got, fmt.Sprint(len(c.IDs), " ", c.Title, " ", c.Clause))
	}
	const sat = ` OpenCL C, "Out-of-Range Behavior and Saturated Conversions"`
	want := []string{
		`22 clamp on double, float: wrong results, only NaN inputs OpenCL C, "Common Functions"`,
		`4 convert_uint_sat, convert_uint_sat_rtz on float, half, in const_all: results are never written, passes when built alone` + sat,
		`20 convert_uint_sat, convert_uint_sat_rtz on float, half, in vectors: wrong results, only NaN inputs, every wrong result is 0x80000000` + sat,
		`14 mad_sat on int, uint: wrong results OpenCL C, "Integer Functions"`,
		`20 mad_sat on long, uint: wrong results, only where the right result is a limit of its type OpenCL C, "Integer Functions"`,
		`3 normalize on float, in vectors: wrong results OpenCL C, "Geometric Functions"`,
		`18 step on double, float: wrong results, only NaN inputs OpenCL C, "Common Functions"`,
	}
	if !slices.Equal(got, want) || len(CauseOf(r.Causes)) != len(r.Results) {
		t.Fatalf("got\n%s", strings.Join(got, "\n"))
	}
	const line = `FAIL mad_sat on int, uint: wrong results. mad_sat_int(-1, 1, 1): got 0x80000000 (-2147483648), want 0x00000000 (0) [OpenCL C, "Integer Functions"; integer/mad_sat_int/scalar and 13 more]`
	if r.Causes[3].String() != line {
		t.Errorf("got %s", r.Causes[3])
	}
	text, _ := Encode(r)
	validate(t, text)
}

var openCL = Run{Device: target.Device{Dialects: []dialect.Dialect{dialect.OpenCL}}, Archives: []Archive{{Name: "mine", Own: true}, {Name: "other", Own: true}}}

// wrong is a kernel that is wrong on one of a thousand inputs.
func wrong(id ID, arg, got uint64, traits ...Trait) Result {
	_, op, _ := id.Parts()
	example := Mismatch{Args: []Value{NewValue(num.Int, arg)}, Got: NewValue(num.Int, got)}
	r := Result{ID: id, Op: op, Inputs: 1000, Mismatches: 1, Examples: []Mismatch{example}}
	r.MarkWrong("inputs wrong")
	r.SetTraits(traits)
	return r
}

func with(r Result, change func(*Result)) Result {
	change(&r)
	return r
}

func expression(text string, arg uint64) Result {
	return with(wrong("combined/range_clz_int/k", arg, 9), func(r *Result) { r.Op, r.Expression = "", text })
}

func broken(id ID, status Status, log string) Result {
	_, op, _ := id.Parts()
	return Result{ID: id, Op: op, Status: status, Reason: "does not build", Log: log}
}

func TestWhatIsOneCauseAndWhatIsTwo(t *testing.T) {
	const zero, negative = "only where an operand is zero", "only where an operand is negative"
	const offByOne = "off by one in the last place"
	atZero, belowZero, off := Trait{Kind: ZeroOperand}, Trait{Kind: NegativeOperand}, Trait{Kind: OffInLastPlace}
	maybeZero := Trait{Kind: ZeroOperand, Tentative: true}
	clz := wrong("integer/clz_int/scalar", 0, 31, atZero)
	often := with(wrong("integer/clz_int/scalar", 1<<31, 1, belowZero), func(r *Result) { r.Mismatches = 400 })
	for name, c := range map[string]struct {
		a, b   Result
		titles string
	}{
		"types":           {clz, wrong("integer/clz_long/v4", 0, 63, atZero, Trait{Kind: OneLane, Of: "1"}), "clz on int, long: wrong results, " + zero},
		"chained":         {wrong("integer/clz_int/scalar", 0, 1, off), wrong("integer/clz_long/chained", 0, 2, Trait{Kind: OffInLastPlace, Before: "negate"}), "clz on int, long: wrong results, " + offByOne},
		"other inputs":    {clz, wrong("integer/clz_long/scalar", 1<<31, 1, belowZero), "clz on int: wrong results, " + zero + "|clz on long: wrong results, " + negative},
		"few inputs":      {clz, wrong("integer/clz_int/const_all", 0, 33, atZero, off), "clz on int: wrong results, " + zero},
		"too few to tell": {clz, wrong("integer/clz_int/const_all", 0, 33, maybeZero), "clz on int: wrong results, " + zero},
		"no claim by chance": {
			wrong("integer/clz_int/scalar", 0, 31, maybeZero), wrong("integer/clz_long/scalar", 5, 1),
			"clz on int, long: wrong results",
		},
		"more inputs": {clz, wrong("integer/clz_int/v4", 5, 33), "clz on int: wrong results|clz on int: wrong results, " + zero},
		"no store":    {wrong("integer/clz_int/scalar", 0, 1), wrong("integer/clz_int/const_all", 0, 1, unwritten), "clz on int: results are never written|clz on int: wrong results"},
		"two ops":     {clz, wrong("integer/ctz_int/scalar", 0, 31, atZero), "clz on int: wrong results, " + zero + "|ctz on int: wrong results, " + zero},
		"two users":   {wrong("mine/clz_int/k", 0, 1), wrong("other/clz_int/k", 0, 1), "mine's clz on int: wrong results|other's clz on int: wrong results"},
		"known":       {clz, with(wrong("integer/clz_int/v2", 0, 31), func(r *Result) { r.Known, r.Traits = true, clz.Traits }), "clz on int: wrong results, " + zero + "|clz on int: wrong results, " + zero},
		"stray": {
			wrong("integer/clz_int/v2", 0, 1), with(wrong("integer/clz_int/v4", 0, 1), func(r *Result) { r.Reason, r.ReasonKind = "wrote to operand a", "" }),
			"clz on int: wrong results|clz on int: wrong results, wrote to operand a",
		},
		"one log": {
			broken("integer/clz_int/v3", Crash, "x.cpp:9: Assertion 'n != 3' failed"), broken("integer/ctz_long/v3", Crash, "x.cpp:9: Assertion 'n != 3' failed"),
			"clz, ctz on int, long, in v3: does not build",
		},
		"one library": {broken("integer/clz_int/v2", Error, "undefined _Z3clzi"), broken("integer/ctz_int/v2", Error, "undefined _Z3ctzi"), "clz, ctz on int, in v2: does not build"},
		"two logs": {
			broken("integer/clz_int/v2", Error, "error: undefined _Z3clzi\n1 error generated."), broken("math/sin_float/v2", Error, "error: undefined _Z3sinf\n1 error generated."),
			"clz on int: does not build|sin on float: does not build",
		},
		"two symbols": {broken("integer/clz_int/v2", Error, "undefined _Z3clzi"), broken("integer/clz_long/v4", Error, "undefined _Z3clzl"), "clz on int, long, in vectors: does not build"},
		"some unwritten": {
			with(expression("not_int(a)", 0), func(r *Result) { r.SetTraits([]Trait{unwritten}) }),
			with(expression("not_int(a)", 0), func(r *Result) { r.ID += "2" }), "range_clz on int: wrong results",
		},
		"through the op":      {clz, expression("clz_int(and_int(a, 0xff))", 0x100), "clz on int: wrong results, " + zero + "; also through 1 expression"},
		"beside the op":       {clz, expression("clz_int(or_int(a, 0x1))", 0), "clz on int: wrong results, " + zero + "|range_clz on int: wrong results"},
		"like its inputs":     {often, expression("clz_int(not_int(a))", 5), "clz on int: wrong results, " + negative + "; also through 1 expression"},
		"unlike its inputs":   {often, expression("clz_int(not_int(a))", 0xfffffff0), "clz on int: wrong results, " + negative + "|range_clz on int: wrong results"},
		"too few operands":    {clz, expression("clz_int(and_int(a, b))", 0), "clz on int: wrong results, " + zero + "|range_clz on int: wrong results"},
		"what is not checked": {Result{ID: "a/b/c", Status: Missing, Reason: "ended"}, Result{ID: "d/e/f", Status: Missing, Reason: "ended"}, "a, d: ended"},
	} {
		for _, results := range [][]Result{{c.a, c.b}, {c.b, c.a}} {
			var titles []string
			ids := 0
			for _, cause := range Causes(openCL, append(results, Result{ID: "s/t/pass", Status: Pass}, Result{ID: "s/t/skip", Status: Skip})) {
				if titles, ids = append(titles, cause.Title), ids+len(cause.IDs); (cause.Clause == "") != c.a.Incomplete() {
					t.Errorf("%s: the clause is %q", name, cause.Clause)
				}
			}
			if got := strings.Join(titles, "|"); got != c.titles || ids != 2 {
				t.Errorf("%s: %d ids in %s", name, ids, got)
			}
		}
	}
}

// asReleased returns what is read of a result from which all but its sentences are left out.
func asReleased(r Result) []Result {
	r.Traits, r.ReasonKind, r.Detail = nil, "", ""
	run, results := openCL, []Result{r}
	Migrate(&run, results)
	return results
}

func TestACauseCitesTheRuleThatItsExampleBroke(t *testing.T) {
	for note, want := range map[string]string{
		"9 ulp off; allowed: within 2 ulp, the test's own bound":                              "the test's own bound",
		"9 ulp off; allowed: within 1 ulp, by --max-ulp, where the specification has a bound": "the bound of --max-ulp",
		`allowed: correctly rounded (OpenCL API, "Math Intrinsics Options")`:                  `OpenCL API, "Math Intrinsics Options"`,
		"the specification prescribes this result":                                            `OpenCL C, "Edge Case Behavior"`,
		`9 ulp off; allowed: within 4 ulp (OpenCL C, "Relative Error as ULPs")`:               `OpenCL C, "Relative Error as ULPs"`,
	} {
		r := wrong("math/sin_float/scalar", 0, 1)
		r.Examples[0].Note = note
		if got := Causes(openCL, asReleased(r))[0].Clause; got != want {
			t.Errorf("%s: got %s", note, got)
		}
	}
}

func TestAPrescribedResultInSPIRVCitesEdgeCases(t *testing.T) {
	r := with(wrong("mine/sin_float/k", 0, 1), func(r *Result) {
		r.Dialect, r.Examples[0].Note = dialect.SPIRV, "the specification prescribes this result"
	})
	if got := Causes(openCL, asReleased(r))[0].Clause; got != `OpenCL C, "Edge Case Behavior"` {
		t.Errorf("got %s", got)
	}
}

func TestACauseCitesTheDialectThatJudgedIt(t *testing.T) {
	r := with(wrong("mine/popc_uint/k", 0, 1), func(r *Result) { r.Dialect = dialect.LLVM })
	if got := Causes(openCL, []Result{r})[0].Clause; got != "LLVM Language Reference, llvm.ctpop" {
		t.Errorf("got %s", got)
	}
}
