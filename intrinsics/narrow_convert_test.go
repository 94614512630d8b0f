package intrinsics_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"regexp"
	"slices"
	"sort"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/intrinsics"
)

// These answers were computed with exact rational arithmetic, apart from this code.
func TestNarrowConversionVectors(t *testing.T) {
	file, err := os.Open("testdata/narrow-conversions.tsv.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unzipped)
	if rows := checkRows(t, string(text)); err != nil || rows != 1496 {
		t.Errorf("read %d rows: %v", rows, err)
	}
}

// ladder is a float as the list of its magnitudes, written from its specification and not from package num.
type ladder struct {
	// values rises from code 0, and ends with the one that would follow the greatest.
	values []float64
	// shift moves a code into place. nan and inf are magnitudes, or -1 where the type has none.
	shift, sign, nan, inf int
	oneZero               bool
}

func newLadder(fraction, bias, finite, sign, nan, inf int) ladder {
	l := ladder{sign: sign, nan: nan, inf: inf, oneZero: nan == sign}
	for value, step := 0.0, math.Ldexp(1, 1-bias-fraction); len(l.values) <= finite; value += step {
		if n := len(l.values); n >= 2<<fraction && n%(1<<fraction) == 0 {
			step *= 2
		}
		l.values = append(l.values, value)
	}
	return l
}

func ladders() map[string]ladder {
	tf32, e8m0 := newLadder(10, 127, 255<<10, 1<<31, 0x7fc00000, 0x7f800000), ladder{nan: 255, inf: -1}
	tf32.shift = 13
	for exp := -127; exp <= 128; exp++ {
		e8m0.values = append(e8m0.values, math.Ldexp(1, exp))
	}
	return map[string]ladder{
		"half": newLadder(10, 15, 0x7c00, 0x8000, 0x7e00, 0x7c00), "bf16": newLadder(7, 127, 0x7f80, 0x8000, 0x7fc0, 0x7f80),
		"e4m3": newLadder(3, 7, 0x7f, 0x80, 0x7f, -1), "e5m2": newLadder(2, 15, 0x7c, 0x80, 0x7e, 0x7c),
		"e4m3fnuz": newLadder(3, 8, 0x80, 0x80, 0x80, -1), "e5m2fnuz": newLadder(2, 16, 0x80, 0x80, 0x80, -1),
		"e2m3": newLadder(3, 1, 32, 32, -1, -1), "e3m2": newLadder(2, 3, 32, 32, -1, -1), "e2m1": newLadder(1, 1, 8, 8, -1, -1),
		"tf32": tf32, "e8m0": e8m0,
	}
}

// value returns the number that some bits stand for, or nil for NaN.
func (l ladder) value(bits uint64) *big.Float {
	code, v := int(bits)&^l.sign, math.Inf(1)
	switch {
	case int(bits) == l.nan, code != l.inf && code>>l.shift >= len(l.values)-1:
		return nil
	case code != l.inf:
		v = l.values[code>>l.shift]
	}
	if int(bits)&l.sign != 0 {
		v = -v
	}
	return big.NewFloat(v)
}

// round searches for the two magnitudes around x, and picks one.
func (l ladder) round(x *big.Float, mode string, sat bool) uint64 {
	top := len(l.values) - 1
	if x == nil && l.nan < 0 {
		return uint64(top - 1)
	} else if x == nil {
		return uint64(l.nan)
	}
	size, negative := new(big.Float).Abs(x), x.Signbit() && l.sign != 0
	against := func(v float64) int { return size.Cmp(big.NewFloat(v)) }
	code := max(sort.Search(top, func(i int) bool { return against(l.values[i]) < 0 })-1, 0)
	middle := against((l.values[code] + l.values[code+1]) / 2)
	away := map[string]bool{"rte": middle > 0 || middle == 0 && code%2 == 1, "rna": middle >= 0, "rtp": !negative, "rtn": negative}[mode]
	if away && against(l.values[code]) > 0 || x.IsInf() {
		code++
	}
	switch {
	case code < top:
		code <<= l.shift
	case sat:
		code = (top - 1) << l.shift
	case l.inf < 0:
		return uint64(l.nan)
	default:
		code = l.inf
	}
	if negative && (code != 0 || !l.oneZero) {
		code |= l.sign
	}
	return uint64(code)
}

// wholeNumber rounds x, and clamps it to an integer type.
func wholeNumber(x *big.Float, mode string, t num.Type) uint64 {
	if x == nil {
		return 0
	}
	v, _ := x.Float64()
	v = map[string]func(float64) float64{"rte": math.RoundToEven, "rtz": math.Trunc, "rtp": math.Ceil, "rtn": math.Floor}[mode](v)
	switch {
	case v >= float64(t.Max()):
		return t.Max()
	case v <= float64(int64(t.Extend(t.Min()))):
		return t.Min()
	case v < 0:
		return uint64(int64(v)) & t.Mask()
	}
	return uint64(v)
}

func TestNarrowConversionsAgainstASearch(t *testing.T) {
	all, named, ops := ladders(), regexp.MustCompile(`^convert_([a-z0-9]+)(_sat)?(_relu)?(?:_(r..))?_([a-z0-9]+)$`), 0
	valueOf := func(t num.Type, bits uint64) *big.Float {
		l, narrow := all[t.String()]
		switch {
		case narrow:
			return l.value(bits)
		case t.Signed():
			return new(big.Float).SetInt64(int64(t.Extend(bits)))
		case !t.IsFloat():
			return new(big.Float).SetUint64(bits)
		case t.IsNaN(bits):
			return nil
		case t == num.Float:
			return big.NewFloat(float64(math.Float32frombits(uint32(bits))))
		}
		return big.NewFloat(math.Float64frombits(bits))
	}
	for _, row := range catalog.Family("narrow") {
		parts := named.FindStringSubmatch(row.Name)
		if parts == nil {
			continue
		}
		ops++
		dst, src, sat, relu, mode := row.Result, row.Args[0], parts[2] != "", parts[3] != "", parts[4]
		if parts[1] != dst.String() || parts[5] != src.String() {
			t.Errorf("%s is %s", row.Name, row.Signature())
		}
		for _, a := range someInputs(row) {
			x, got := valueOf(src, a), row.Ref(op.Args{a})
			if relu && x != nil && x.Signbit() {
				x = new(big.Float)
			}
			var right bool
			if l, narrow := all[dst.String()]; !dst.IsFloat() {
				right = got == wholeNumber(x, mode, dst)
			} else if narrow && mode != "" {
				want := l.round(x, mode, sat)
				right = got == want || l.value(got) == nil && l.value(want) == nil
			} else { // a name without a mode promises the same value
				y := valueOf(dst, got)
				right = x == nil && y == nil || x != nil && y != nil && x.Cmp(y) == 0 && x.Signbit() == y.Signbit()
			}
			if !right {
				t.Fatalf("%s(%#x) = %#x", row.Name, a, got)
			}
		}
	}
	if ops != 355 {
		t.Errorf("checked %d ops", ops)
	}
}

// someInputs returns an op's first inputs at the quick level, which hold the special values, and runs of others from all over.
func someInputs(row *op.Row) (all []uint64) {
	src, source := row.Args[0], inputs.New(row.InputSpec(), inputs.Quick, 0)
	for first, n := uint64(0), 256; first < source.Count; first, n = first+max(source.Count/64+1, 256), 12 {
		array := make([]byte, n*src.Size())
		source.Fill([][]byte{array}, first, n)
		for i := range n {
			all = append(all, src.Load(array, i))
		}
	}
	if src.Size() == 2 {
		all = slices.Concat(all, []uint64{0x8000, 0x7c00, 0xfc00, 0x7f80, 0xff80, 0x7fff, 0xffff})
	}
	return all
}

func ExampleToNarrow() {
	fmt.Printf("%#x\n", intrinsics.ToNarrow[intrinsics.BF16](float32(1.01171875), intrinsics.RTE))
	fmt.Printf("%#x\n", intrinsics.ToNarrow[intrinsics.TF32](1+0x1p-11, intrinsics.RNA))
	fmt.Println(intrinsics.FromNarrow(intrinsics.ToNarrow[intrinsics.E4M3](500.0, intrinsics.RTE)))
	fmt.Println(intrinsics.FromNarrow(intrinsics.ToNarrowSat[intrinsics.E4M3](500.0, intrinsics.RTE)))
	fmt.Println(intrinsics.FromNarrow(intrinsics.ToNarrow[intrinsics.E8M0](int32(-5), intrinsics.RTP)))
	fmt.Println(intrinsics.FromNarrow(intrinsics.E2M1(0xf)))
	// Output:
	// 0x3f82
	// 0x3f802000
	// NaN
	// 448
	// 8
	// -6
}

func TestWhatHIPLeavesOpenInNarrowConversions(t *testing.T) {
	for _, c := range []struct {
		op      string
		a, got  uint64
		allowed bool
	}{
		{"convert_bf16_rte_double", 0x3ff0100000000001, 0x3f80, true}, // by way of float
		{"convert_bf16_rte_double", 0x3ff0110000000000, 0x3f80, false},
		{"convert_e4m3fnuz_sat_rte_float", 0x7fc00000, 0x7f, true},
		{"convert_e4m3fnuz_sat_rte_float", 0x7fc00000, 0x00, false},
		{"convert_e4m3fnuz_rte_float", 0x7fc00000, 0x7f, false},
		{"convert_e4m3_rte_float", 0x43e10000, 0x7f, true}, // 450, which rounds to 448
		{"convert_e4m3_rte_float", 0x1c8b0fbe, 0x09, false},
	} {
		row, err := catalog.Lookup(c.op)
		if err != nil {
			t.Fatal(err)
		}
		o := op.Outcome{Args: op.Args{c.a}, Want: row.Ref(op.Args{c.a}), Got: c.got}
		if rule := row.Form(dialect.HIP).Rule; o.Want == o.Got || rule.Allows(o) != c.allowed || rule.Should == nil || row.Form(dialect.CUDA).Rule.Allows != nil {
			t.Errorf("%+v", c)
		}
	}
}
