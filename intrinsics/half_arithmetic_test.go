package intrinsics_test

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/intrinsics"
)

func Example_halves() {
	const one, two, nan intrinsics.Half = 0x3c00, 0x4000, 0x7e00
	const three intrinsics.BF16 = 0x4040
	fmt.Printf("%#x %#x\n", intrinsics.Add(one, two, intrinsics.RTE), intrinsics.Saturate(intrinsics.Add(one, two, intrinsics.RTE)))
	fmt.Printf("%#x %#x\n", intrinsics.FMA(three, three, three, intrinsics.RTE), intrinsics.Exp2(three))
	fmt.Printf("%#x %#x %#x\n", intrinsics.Fmax(one, nan), intrinsics.FmaxNaN(one, nan), intrinsics.FminNaN(one, two))
	fmt.Printf("%#x %#x\n", intrinsics.ReLU(intrinsics.Neg(three)), intrinsics.ComplexFMA([2]intrinsics.Half{0, one}, [2]intrinsics.Half{one, two}, [2]intrinsics.Half{}))
	// Output:
	// 0x4200 0x3c00
	// 0x4140 0x4100
	// 0x3c00 0x7e00 0x3c00
	// 0x0 [0xc000 0x3c00]
}

// half-arithmetic.tsv was computed with exact rational arithmetic, apart from this code.
func TestHalfArithmeticVectors(t *testing.T) {
	text, err := os.ReadFile("testdata/half-arithmetic.tsv")
	if rows := checkRows(t, string(text)); err != nil || rows != 157 {
		t.Errorf("read %d rows: %v", rows, err)
	}
}

// valueTable is a 16-bit float type as the list of its magnitudes, up to the power of two that stands for infinity.
// It rounds by search, and so shares nothing with the references.
type valueTable struct {
	t     num.Type
	sizes []float64
}

func newValueTable(t num.Type, size, step float64, perBinade, binades int) valueTable {
	v := valueTable{t: t}
	for i := range perBinade*binades + 1 {
		if i%perBinade == 0 && i > perBinade {
			step *= 2
		}
		v.sizes, size = append(v.sizes, size), size+step
	}
	return v
}

func valueTables() []valueTable {
	return []valueTable{newValueTable(num.Half, 0, 0x1p-24, 1024, 31), newValueTable(num.BF16, 0, 0x1p-133, 128, 255)}
}

func (v valueTable) value(bits uint64) float64 {
	size := math.NaN()
	if i := int(bits & 0x7fff); i < len(v.sizes)-1 {
		size = v.sizes[i]
	} else if i == len(v.sizes)-1 {
		size = math.Inf(1)
	}
	return math.Copysign(size, 0.5-float64(bits>>15))
}

// round returns the nearest value to a number. rough is that number in float64, and exact, if not nil, is the number itself.
func (v valueTable) round(rough float64, exact *big.Rat) float64 {
	if math.IsNaN(rough) || math.IsInf(rough, 0) {
		return rough
	}
	if exact == nil {
		exact = new(big.Rat).SetFloat64(rough)
	}
	size := new(big.Rat).Abs(exact)
	i := sort.Search(len(v.sizes)-1, func(i int) bool {
		tie := (v.sizes[i] + v.sizes[i+1]) / 2
		if tie != math.Abs(rough) {
			return tie > math.Abs(rough)
		}
		order := size.Cmp(new(big.Rat).SetFloat64(tie))
		return order < 0 || order == 0 && i%2 == 0
	})
	return math.Copysign(v.value(uint64(i)), rough)
}

func (v valueTable) fma(a, b, c float64) float64 {
	rough := math.FMA(a, b, c)
	if math.IsNaN(rough) || math.IsInf(rough, 0) {
		return rough
	}
	exact := new(big.Rat).Mul(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b))
	return v.round(rough, exact.Add(exact, new(big.Rat).SetFloat64(c)))
}

// models gives each op on scalars as a function of values. A float64 quotient or root of such short numbers is a tie only if the true one is.
func (v valueTable) models() map[string]func(x []float64) float64 {
	truth := func(b bool) float64 { return map[bool]float64{true: 1}[b] }
	number := func(f func(a, b float64) float64) func([]float64) float64 {
		return func(x []float64) float64 {
			if i := slices.IndexFunc(x, math.IsNaN); i >= 0 {
				return x[1-i]
			}
			return f(x[0], x[1])
		}
	}
	lesser, greater := func(a, b float64) float64 { return min(a, b) }, func(a, b float64) float64 { return max(a, b) }
	m := map[string]func(x []float64) float64{
		"add_rte":  func(x []float64) float64 { return v.fma(x[0], 1, x[1]) },
		"sub_rte":  func(x []float64) float64 { return v.fma(x[1], -1, x[0]) },
		"mul_rte":  func(x []float64) float64 { return v.round(x[0]*x[1], nil) },
		"div_rte":  func(x []float64) float64 { return v.round(x[0]/x[1], nil) },
		"fma_rte":  func(x []float64) float64 { return v.fma(x[0], x[1], x[2]) },
		"fma_relu": func(x []float64) float64 { return max(v.fma(x[0], x[1], x[2]), 0) },
		"fmin":     number(lesser), "fmax": number(greater),
		"fmin_nan":   func(x []float64) float64 { return min(x[0], x[1]) },
		"fmax_nan":   func(x []float64) float64 { return max(x[0], x[1]) },
		"isnan":      func(x []float64) float64 { return truth(math.IsNaN(x[0])) },
		"set_nan":    func(x []float64) float64 { return truth(math.IsNaN(x[0])) },
		"isinf_sign": func(x []float64) float64 { return truth(math.IsInf(x[0], 1)) - truth(math.IsInf(x[0], -1)) },
	}
	for _, name := range []string{"add", "sub", "mul", "fma"} {
		m[name+"_sat"] = func(x []float64) float64 {
			if r := m[name+"_rte"](x); r > 0 {
				return min(r, 1)
			}
			return 0
		}
	}
	for name, f := range map[string]func(float64) float64{
		"neg": func(a float64) float64 { return -a }, "fabs": math.Abs, "rcp": func(a float64) float64 { return 1 / a },
		"ceil": math.Ceil, "floor": math.Floor, "trunc": math.Trunc, "rint": math.RoundToEven,
		"sqrt": math.Sqrt, "rsqrt": func(a float64) float64 { return 1 / math.Sqrt(a) },
		"sin": math.Sin, "cos": math.Cos, "tanh": math.Tanh, "tanh_approx": math.Tanh, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
		"exp": math.Exp, "exp2": math.Exp2, "exp10": func(a float64) float64 { return math.Pow(10, a) },
	} {
		m[name] = func(x []float64) float64 { return v.round(f(x[0]), nil) }
	}
	// Each comparison, by the relations under which it holds: less, equal, greater and unordered.
	for names, relations := range map[string]string{
		"eq isequal": "=", "ne islessgreater": "<>", "lt isless": "<", "le islessequal": "<=", "gt isgreater": ">", "ge isgreaterequal": ">=",
		"equ isequal_unordered": "=?", "neu isnotequal": "<>?", "ltu isless_unordered": "<?",
		"leu islessequal_unordered": "<=?", "gtu isgreater_unordered": ">?", "geu isgreaterequal_unordered": ">=?",
	} {
		short, long, _ := strings.Cut(names, " ")
		m[long] = func(x []float64) float64 {
			relation := "?<=>"[int(truth(x[0] < x[1])+2*truth(x[0] == x[1])+3*truth(x[0] > x[1]))]
			return truth(strings.IndexByte(relations, relation) >= 0)
		}
		m["set_"+short], m["all_"+short] = m[long], m[long]
	}
	return m
}

func findRow(t *testing.T, name string) *op.Row {
	t.Helper()
	row, err := catalog.Lookup(name)
	testenv.Must(t, err)
	return row
}

func TestHalfArithmeticAgainstASearch(t *testing.T) {
	for _, v := range valueTables() {
		for name, model := range v.models() {
			row := findRow(t, name+"_"+v.t.String())
			source := inputs.New(row.InputSpec(), inputs.Quick, 1)
			arrays := make([][]byte, len(row.Args))
			for j := range arrays {
				arrays[j] = make([]byte, 2*source.Count)
			}
			source.Fill(arrays, 0, int(source.Count))
			x, values := make(op.Args, len(arrays)), make([]float64, len(arrays))
			for i := 0; i < int(source.Count); i += 1 + 6*min(i/2048, 1) { // the crossed edges, and a seventh of the rest
				for j := range x {
					x[j] = v.t.Load(arrays[j], i)
					values[j] = v.value(x[j])
				}
				got, want := v.value(row.Ref(x)&0xffff), model(values)
				if !row.Result.IsFloat() {
					got = float64(int64(row.Result.Extend(row.Ref(x))))
				}
				if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Errorf("%s(%#x) = %g, want %g", row.Name, x, got, want)
					break
				}
			}
		}
	}
}

func TestOpsOnWholePairs(t *testing.T) {
	const one, two, three, four, five, six = 0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600
	for _, c := range []struct {
		name      string
		low, high op.Args
		want      [2]uint64
	}{
		{"__hcmadd", op.Args{one, three, five}, op.Args{two, four, six}, [2]uint64{0, 0x4c00}}, // (1+2i)(3+4i) + 5+6i
		// The first step of the real part rounds 2^-20 away; that of the imaginary part is exact.
		{"__hcmadd", op.Args{one + 1, one + 1, 0}, op.Args{one, one + 2, 0}, [2]uint64{0, two + 2}},
		{"__lowhigh2highlow", op.Args{one}, op.Args{two}, [2]uint64{two, one}},
		{"__low2half2", op.Args{one}, op.Args{two}, [2]uint64{one, one}},
		{"__high2bfloat162", op.Args{one}, op.Args{two}, [2]uint64{two, two}},
		{"__lows2bfloat162", op.Args{one, three}, op.Args{two, four}, [2]uint64{one, three}},
		{"__highs2half2", op.Args{one, three}, op.Args{two, four}, [2]uint64{two, four}},
		{"__hblt2", op.Args{one, three}, op.Args{two, four}, [2]uint64{1, 1}},
		{"__hblt2", op.Args{one, three}, op.Args{four, two}, [2]uint64{0, 0}},
		{"__hbltu2", op.Args{one, three}, op.Args{0x7e00, two}, [2]uint64{1, 1}},
	} {
		for lane, own := range []op.Args{c.low, c.high} {
			if got := findRow(t, c.name).At(2).Ref(slices.Concat(own, c.low, c.high, op.Args{uint64(lane)})); got != c.want[lane] {
				t.Errorf("lane %d of %s(%#x, %#x) = %#x, want %#x", lane, c.name, c.low, c.high, got, c.want[lane])
			}
		}
	}
}
