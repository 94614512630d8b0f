package intrinsics_test

import (
	"encoding/binary"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/intrinsics"
)

// compareWithModel holds the ops whose names match a pattern to a model, which must answer most calls of each.
func compareWithModel(t *testing.T, pattern *regexp.Regexp, ops int, model func(row *op.Row, name []string, x op.Args) (uint64, bool)) {
	t.Helper()
	for _, row := range catalog.All() {
		name := pattern.FindStringSubmatch(row.Name)
		if name == nil {
			continue
		}
		ops--
		answered := 0
		for _, args := range sample(row, 5, 150) {
			x := args[:len(row.Args)]
			if want, ok := model(row, name, slices.Clone(args)); ok && (row.Domain == nil || row.Domain(x)) {
				if answered++; row.Ref(x) != want {
					t.Fatalf("%s(%#x) = %#x; the model gives %#x", row.Name, x, row.Ref(x), want)
				}
			}
		}
		if answered < 40 {
			t.Errorf("the model answered only %d calls of %s", answered, row.Name)
		}
	}
	if ops != 0 {
		t.Errorf("%d ops are missing", ops)
	}
}

// inverseModel rounds 1/a or 1/sqrt(a) by comparing y*a or y*y*a with 1.
func inverseModel(t num.Type, operation, mode string, a uint64) (uint64, bool) {
	negative := a&t.SignBit() != 0
	if !t.IsFinite(a) || t.IsZero(a) || negative && operation == "rsqrt" {
		return 0, false
	}
	return search(t, mode, negative, func(y *big.Rat) int {
		product := new(big.Rat).Mul(y, value(t, t.Abs(a)))
		if operation == "rsqrt" {
			product.Mul(product, y)
		}
		return product.Cmp(big.NewRat(1, 1))
	}), true
}

func TestReciprocalsMatchTheModel(t *testing.T) {
	compareWithModel(t, regexp.MustCompile(`^(rcp|rsqrt)_(rt.)_(float|double)$`), 9, func(row *op.Row, name []string, x op.Args) (uint64, bool) {
		return inverseModel(row.Result, name[1], name[2], x[0])
	})
	if got := intrinsics.Rcp[float32](3, intrinsics.RTZ); got != 0x1.555554p-2 {
		t.Errorf("1/3 toward zero is %x", got)
	}
}

var flushesOrClamps = regexp.MustCompile(`^(add|sub|mul|fma|div|sqrt|rcp|neg|abs|min|max)_(ftz|sat|ftz_sat)(?:_(rt.))?_float$`)

func TestFlushingAndClampingMatchTheModel(t *testing.T) {
	compareWithModel(t, flushesOrClamps, 64, func(row *op.Row, name []string, x op.Args) (result uint64, ok bool) {
		float := func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }
		flush := func(bits uint64) uint64 {
			if strings.HasPrefix(name[2], "ftz") && math.Abs(float(bits)) < 0x1p-126 {
				return bits & 0x8000_0000
			}
			return bits
		}
		for i := range x {
			x[i] = flush(x[i])
		}
		switch a, b := float(x[0]), float(x[1]); {
		case name[3] == "":
			v := map[string]float64{"neg": -a, "abs": math.Abs(a), "min": min(a, b), "max": max(a, b)}[name[1]]
			return uint64(math.Float32bits(float32(v))), !math.IsNaN(v)
		case name[1] == "rcp":
			result, ok = inverseModel(num.Float, "rcp", name[3], x[0])
		default:
			result, ok = model(&op.Row{Name: name[1] + "_" + name[3] + "_float", Args: row.Args, Result: num.Float}, x)
		}
		if result = flush(result); strings.HasSuffix(name[2], "sat") {
			result = uint64(math.Float32bits(float32(min(max(float(result), 0), 1))))
		}
		return result, ok
	})
	for x, want := range map[uint32]uint32{0x7fc00000: 0, 0xff800001: 0, 0x80000000: 0, 0xbf000000: 0, 1: 1, 0x3f7fffff: 0x3f7fffff, 0x7f800000: 0x3f800000} {
		if got := math.Float32bits(intrinsics.Saturate(math.Float32frombits(x))); got != want {
			t.Errorf("Saturate(%#x) = %#x, want %#x", x, got, want)
		}
	}
}

func TestWhatAFlushingRuleAllows(t *testing.T) {
	const least, belowOne, minus = 0x00800000, 0x3f7fffff, 0x80000000
	for _, test := range []struct {
		name    string
		args    op.Args
		got     uint64
		allowed bool
	}{
		{"mul_ftz_rte_float", op.Args{least, belowOne}, 0, true}, // which rounds up to the least normal number
		{"mul_ftz_rte_float", op.Args{least, belowOne}, minus, false},
		{"mul_ftz_rte_float", op.Args{least, belowOne + 1}, 0, false},
		{"mul_sat_rte_float", op.Args{least, belowOne}, 0, false},
		{"mul_sat_rte_float", op.Args{minus | least, belowOne}, minus, true},
		{"mul_sat_rte_float", op.Args{0, belowOne}, minus, false},
		{"mul_sat_rte_float", op.Args{0xffc00000, belowOne}, minus, false},
	} {
		row, err := catalog.Lookup(test.name)
		testenv.Must(t, err)
		if want := row.Ref(test.args); want == test.got || row.Form(dialect.PTX).Rule.Allows(op.Outcome{Args: test.args, Want: want, Got: test.got}) != test.allowed {
			t.Errorf("%+v does not hold, where the reference gives %#x", test, want)
		}
	}
}

// fnsModel walks as the PTX ISA's description of fns does.
func fnsModel(mask uint64, width, position, offset int) uint64 {
	step, count := 1, offset
	if offset < 0 {
		step, count = -1, -offset
	}
	for ; position >= 0 && position < width; position += step {
		if count -= int(mask >> position & 1); count <= 0 && mask>>position&1 == 1 {
			return uint64(position)
		} else if offset == 0 {
			break
		}
	}
	return 0xffff_ffff
}

func TestBitIntrinsicsMatchLoops(t *testing.T) {
	pattern := regexp.MustCompile(`^(bswap|fns|lastbit|bitextract|bitinsert|loint|hiint|hiloint_to_double|mad24_hi_sat)_[a-z]+$`)
	compareWithModel(t, pattern, 14, func(row *op.Row, name []string, x op.Args) (result uint64, ok bool) {
		width := uint64(row.Args[0].Bits())
		bytes := binary.LittleEndian.AppendUint64(nil, x[0])
		switch name[1] {
		case "bswap":
			slices.Reverse(bytes[:width/8])
			result = binary.LittleEndian.Uint64(bytes)
		case "fns":
			result = fnsModel(x[0], int(width), int(x[1]), int(int32(x[2])))
		case "lastbit":
			result = fnsModel(x[0], 64, 0, 1)
		case "bitextract":
			for i := range x[2] % width {
				result |= x[0] >> (x[1]%width + i) & 1 << i
			}
		case "bitinsert":
			for i := range width {
				bit := x[0] >> i & 1
				if from := i - x[2]%width; from < x[3]%width {
					bit = x[1] >> from & 1
				}
				result |= bit << i
			}
		case "loint":
			result = uint64(binary.LittleEndian.Uint32(bytes))
		case "hiint":
			result = uint64(binary.LittleEndian.Uint32(bytes[4:]))
		case "hiloint_to_double":
			result = binary.LittleEndian.Uint64(append(binary.LittleEndian.AppendUint32(nil, uint32(x[1])), bytes[:4]...))
		case "mad24_hi_sat":
			low24 := func(x uint64) int64 { return int64(x&0x7fffff) - int64(x&0x800000) }
			result = digitWord(clampTo(low24(x[0])*low24(x[1])>>16+int64(int32(x[2])), 32, true))
		}
		return result, true
	})
}
