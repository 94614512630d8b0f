package sweep_test

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
)

// store is one element, as a planted kernel left it.
type store struct {
	x         op.Args
	want, got uint64 // the op's
	stored    uint64
	lane      int
	unwritten bool
}

func (s store) wrong(t num.Type) bool { return s.unwritten || !t.Same(s.got, s.want) }

// A planted fault strikes where its trigger holds, and has its effect there.
var (
	triggers = map[string]func(row *op.Row, s store, last bool) bool{
		"NaN":       func(row *op.Row, s store, _ bool) bool { return row.Args[0].IsNaN(s.x[0]) },
		"infinite":  func(row *op.Row, s store, _ bool) bool { return row.Args[0].IsInf(s.x[0]) },
		"subnormal": func(row *op.Row, s store, _ bool) bool { return row.Args[0].IsSubnormal(s.x[0]) },
		"sign bit":  func(row *op.Row, s store, _ bool) bool { return s.x[0]&row.Args[0].SignBit() != 0 },
		"zero":      func(_ *op.Row, s store, _ bool) bool { return s.want == 0 },
		"greatest":  func(row *op.Row, s store, _ bool) bool { return s.want == row.Result.Max() },
		"NaN out":   func(row *op.Row, s store, _ bool) bool { return row.Result.IsNaN(s.want) },
		"tiny out":  func(row *op.Row, s store, _ bool) bool { return row.Result.IsSubnormal(s.want) },
		"lane":      func(_ *op.Row, s store, _ bool) bool { return s.lane == 1 },
		"always":    func(*op.Row, store, bool) bool { return true },
		"and last":  func(row *op.Row, s store, last bool) bool { return last || row.Args[0].IsNaN(s.x[0]) },
	}
	effects = map[string]func(t num.Type, s *store){
		"zero":     func(_ num.Type, s *store) { s.got = 0 },
		"next":     func(t num.Type, s *store) { s.got = (s.want + 1) & t.Mask() },
		"sign":     func(t num.Type, s *store) { s.got = s.want ^ t.SignBit() },
		"no store": func(_ num.Type, s *store) { s.unwritten = true },
	}
)

func value(t num.Type, x uint64) *big.Int {
	if t.Signed() {
		return big.NewInt(int64(t.Extend(x)))
	}
	return new(big.Int).SetUint64(x)
}

// holds reads a statement as its reader would, of what the kernel stored unless it says otherwise.
func holds(statement string, shape op.Shape, s store) (holds, known bool) {
	row, call := shape.Row, shape.Calls[0]
	statement, _, ofOp := strings.Cut(statement, ", before ")
	t, want, got := call.Type, call.Wrap(s.want), s.stored
	if ofOp {
		t, want, got = row.Result, s.want, s.got
	}
	operand := func(is func(t num.Type, x uint64, f float64) bool) bool {
		for i, t := range row.Args {
			if x := s.x[i]; t.IsFloat() && is(t, x, t.Float64(x)) || !t.IsFloat() && is(t, x, float64(value(t, x).Sign())) {
				return true
			}
		}
		return false
	}
	tiny := func(t num.Type, x uint64, _ float64) bool {
		return t.IsFloat() && t.Float64(x) != 0 && math.Abs(t.Float64(x)) < t.Float64(t.MinNormal())
	}
	rounded := func(mode num.Mode) float64 { return row.Result.Float64(row.Rounded(mode)(s.x)) }
	switch statement {
	case "the wrong elements were never written":
		return s.unwritten, true
	case "only NaN inputs":
		return operand(func(_ num.Type, _ uint64, f float64) bool { return math.IsNaN(f) }), true
	case "only infinite inputs":
		return operand(func(_ num.Type, _ uint64, f float64) bool { return math.IsInf(f, 0) }), true
	case "only subnormal inputs":
		return operand(tiny), true
	case "only where an operand is zero":
		return operand(func(_ num.Type, _ uint64, f float64) bool { return f == 0 }), true
	case "only where an operand is negative":
		return operand(func(_ num.Type, _ uint64, f float64) bool { return f < 0 }), true
	case "only where an operand has its sign bit set":
		return operand(func(t num.Type, x uint64, _ float64) bool { return x>>(t.Bits()-1) == 1 }), true
	case "only where the right result is subnormal":
		return tiny(t, want, 0), true
	case "only ties":
		return rounded(num.TiesAway) != rounded(num.TiesToZero), true
	case "only inexact results":
		return rounded(num.RTP) != rounded(num.RTN), true
	case "only where the right result is a limit of its type":
		if t.IsFloat() {
			return math.Abs(t.Float64(want)) >= t.Float64(t.Greatest()), true
		}
		return want == t.Min() || want == t.Max(), true
	case "only the sign is wrong":
		return t.Float64(got) == -t.Float64(want), true
	case "off by one in the last place":
		step := func(x, y uint64) bool { return t.Float64(x+1) == t.Float64(y) || t.IsZero(x) && t.Abs(y) == 1 }
		return t.IsFloat() && (step(got, want) || step(want, got)), true
	case "off by one":
		return !t.IsFloat() && new(big.Int).Sub(value(t, got), value(t, want)).CmpAbs(big.NewInt(1)) == 0, true
	}
	if bits, ok := strings.CutPrefix(statement, "every wrong result is "); ok {
		return bits == t.Hex(got), true
	} else if lane, ok := strings.CutPrefix(statement, "only lane "); ok {
		return lane == fmt.Sprint(s.lane), true
	} else if _, name, ok := strings.Cut(statement, "matches "); ok {
		other := find(name)
		return other.Domain != nil && !other.Domain(s.x) && !s.wrong(row.Result) || other.Result.Same(other.Ref(s.x), got), true
	}
	return true, statement == "only in the filler that ends the launch"
}

// plant runs a kernel with a fault, and returns its diagnosis and all that it stored.
func plant(shape op.Shape, fault func(s *store, last bool)) (diagnosis []string, stores []store) {
	body := func(m memory, i int) {
		s := store{x: m.args(i), lane: i % shape.Lanes}
		s.want = shape.Row.Ref(s.x)
		s.got = s.want
		if fault(&s, i == m.n-1); !s.unwritten {
			m.store(0, i, shape.Calls[0].Wrap(s.got))
		}
		s.stored = shape.Stored(0).Load(m.arrays[0], i)
		stores = append(stores, s)
	}
	return run(&program{memory: memory{shape: shape}, body: body}, dialect.PTX, inputs.Quick).Diagnosis, stores
}

// check holds each statement to every wrong result, and "matches" to the right ones too.
func check(t *testing.T, name string, shape op.Shape, diagnosis []string, stores []store) {
	t.Helper()
	for _, statement := range diagnosis {
		for _, s := range stores {
			if !s.wrong(shape.Row.Result) && !strings.HasPrefix(statement, "matches") {
				continue
			}
			if ok, known := holds(statement, shape, s); !ok || !known {
				t.Errorf("%s: %q is false of %#v (the test knows it: %v)", name, statement, s, known)
				break
			}
		}
	}
}

func shapes(row *op.Row) []op.Shape {
	then := func(e *op.Expr) op.Shape { return op.Shape{Row: row, Lanes: 1, Calls: []*op.Expr{e}} }
	all := []op.Shape{row.Shape(1), row.Shape(4), then(op.Negated(row.Call()))}
	if !row.Result.IsFloat() && row.Result.Size() < 8 {
		all = append(all, then(op.Widened(row.Call())))
	}
	return all
}

func TestEveryStatementOfADiagnosisHoldsOfEveryWrongResult(t *testing.T) {
	random, said := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	// Each op has the triggers that can strike it.
	for _, c := range [][]string{
		{"step_float", "NaN"},
		{"convert_uint_sat_float", "NaN", "infinite", "sign bit", "greatest", "and last"},
		{"convert_long_sat_rte_float", "greatest", "subnormal", "zero"},
		{"convert_ulong_sat_int", "sign bit", "always"},
		{"convert_short_sat_int", "greatest", "greatest", "sign bit", "lane", "lane"},
		{"convert_half_rte_float", "tiny out", "sign bit", "infinite", "lane"},
		{"convert_e4m3_sat_rte_float", "NaN out", "tiny out"},
		{"convert_e4m3fnuz_sat_rte_float", "zero", "NaN out"},
	} {
		row := find(c[0])
		all := shapes(row)
		for _, trigger := range c[1:] {
			for _, effect := range slices.Sorted(maps.Keys(effects)) {
				shape := all[random.IntN(len(all))]
				if row.Result.Size() == 1 { // which has no negation
					shape = all[random.IntN(2)]
				}
				diagnosis, stores := plant(shape, func(s *store, last bool) {
					if triggers[trigger](row, *s, last) {
						effects[effect](row.Result, s)
					}
				})
				check(t, fmt.Sprint(shape.Calls[0], " at width ", shape.Lanes, ", ", trigger, ", ", effect), shape, diagnosis, stores)
				for _, statement := range diagnosis {
					statement, _, _ = strings.Cut(statement, ",")
					said[strings.Split(statement, " 0x")[0]] = true
				}
			}
		}
	}
	for _, statement := range []string{
		"the wrong elements were never written", "only NaN inputs", "only infinite inputs", "only subnormal inputs", "only where the right result is subnormal",
		"only where the right result is a limit of its type", "only where an operand is negative", "only where an operand has its sign bit set",
		"only the sign is wrong", "off by one in the last place", "off by one", "every wrong result is", "only lane 1",
	} {
		if !said[statement] {
			t.Errorf("no fault was diagnosed as %q", statement)
		}
	}
}

func TestADiagnosisSpeaksOfWhatTheKernelStored(t *testing.T) {
	shape := shapes(find("step_float"))[2]
	diagnosis, _ := plant(shape, func(s *store, _ bool) {
		if num.Float.IsNaN(s.x[0]) {
			s.got = 0
		}
	})
	if want := []string{"only NaN inputs", "every wrong result is 0x80000000"}; !slices.Equal(diagnosis, want) {
		t.Errorf("got %q", diagnosis)
	}
}

func TestAKernelMatchesAnotherOpOnlyIfAllOfItsLaunchesDo(t *testing.T) {
	shape, other := find("exp_float").Shape(1), find("exp2_float")
	// A kernel that passes its first launch gets another, around its worst errors.
	for from, want := range map[int]string{1: "matches exp2_float", 2: "every wrong result matches exp2_float"} {
		body := func(m memory, i int) {
			if m.right(i); m.launch >= from {
				m.store(0, i, other.Ref(m.args(i)))
			}
		}
		if r := run(&program{memory: memory{shape: shape}, body: body}, dialect.OpenCL, inputs.Quick); !slices.Contains(r.Diagnosis, want) {
			t.Errorf("from launch %d: %q, want %q", from, r.Diagnosis, want)
		}
	}
}

func TestADiagnosisHoldsOfEveryOutput(t *testing.T) {
	for want, wrong := range map[string][]uint64{
		"only NaN inputs": {7, 9}, "only in out2; only NaN inputs; every wrong result is 0x0009": {num.Half.NaN(), 9},
	} {
		r := run(&program{memory: memory{shape: find("modf_half").Shape(1)}, body: unless(func(m memory, i int, x op.Args) bool {
			m.store(0, i, wrong[0])
			m.store(1, i, wrong[1])
			return num.Half.IsNaN(x[0])
		})}, dialect.OpenCL, inputs.Quick)
		if got := strings.Join(r.Diagnosis, "; "); got != want || r.Dialect != dialect.OpenCL {
			t.Errorf("got %q in %s, want %q", got, r.Dialect, want)
		}
	}
}

func TestAWrongByteThatEqualsItsPoisonIsNotSaidToBeUnwritten(t *testing.T) {
	// Each store is made, and the first happens to be what was there.
	p := &program{memory: memory{shape: find("hadd_uchar").Shape(1)}, body: unless(func(m memory, i int, _ op.Args) bool { return i == 0 || flip(m, 0, i, 1) })}
	if r := run(p, dialect.OpenCL, inputs.Quick); r.Examples[0].Unwritten ||
		!strings.Contains(r.Examples[0].Note, "by chance") {
		t.Errorf("%+v", r)
	}
}
