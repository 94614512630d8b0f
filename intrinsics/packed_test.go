package intrinsics_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/big"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/intrinsics"
)

// packed.tsv was computed apart from this code.
func TestPackedVectors(t *testing.T) {
	file, err := os.Open("testdata/packed.tsv.gz")
	testenv.Must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	testenv.Must(t, err)
	text, err := io.ReadAll(unzipped)
	if rows := checkRows(t, string(text)); err != nil || rows != 1104 {
		t.Errorf("read %d rows: %v", rows, err)
	}
}

// The model of the packed ops reads what to compute from an op's name, and takes words apart as strings of binary digits.

// digitLanes returns the values of a word's lanes, the highest first.
func digitLanes(word uint64, bits int, signed bool) (lanes []int64) {
	for digits := fmt.Sprintf("%032b", uint32(word)); digits != ""; digits = digits[bits:] {
		v, _ := strconv.ParseInt(digits[:bits], 2, 64)
		if signed && digits[0] == '1' {
			v -= 1 << bits
		}
		lanes = append(lanes, v)
	}
	return lanes
}

func digitWord(lanes ...int64) uint64 {
	var digits string
	for _, v := range lanes {
		digits += fmt.Sprintf("%064b", uint64(v))[64-32/len(lanes):]
	}
	word, _ := strconv.ParseUint(digits, 2, 64)
	return word
}

func clampTo(v int64, bits int, signed bool) int64 {
	if signed {
		return min(max(v, -(1<<bits)/2), 1<<bits/2-1)
	}
	return min(max(v, 0), 1<<bits-1)
}

var (
	videoName  = regexp.MustCompile(`^v(add|sub|absdiff|abs|neg|avg|hadd|min|max|sad|set|cmp)(eq|ne|lt|le|gt|ge)?([su]?)(s?)([24])_uint$`)
	minMaxName = regexp.MustCompile(`^vi(add|b)?(min|max)(3?)_([su])(16|32)(?:x2)?(_relu)?$`)
	dotName    = regexp.MustCompile(`^(dp4a|dp2a_lo|dp2a_hi|dot(?:_acc)?(_sat)?_\dx(\d+)packed)_([su])([su])_u?int$`)
)

func videoModel(operation, order, sign string, saturates bool, bits int, x op.Args) uint64 {
	signed := sign != "u"
	lanes, others := digitLanes(x[0], bits, signed), digitLanes(x[1], bits, signed)
	var total int64
	for i, a := range lanes {
		b := others[i]
		var holds int64
		if map[string]bool{"eq": a == b, "ne": a != b, "lt": a < b, "le": a <= b, "gt": a > b, "ge": a >= b}[order] {
			holds = 1
		}
		mean := (a + b) >> 1 // as the PTX ISA writes vavrg
		if a+b >= 0 {
			mean = (a + b + 1) >> 1
		}
		distance := max(a, b) - min(a, b)
		lanes[i] = map[string]int64{
			"add": a + b, "sub": a - b, "mul": a * b, "abs": max(a, -a), "neg": -a, "absdiff": distance, "avg": mean, "hadd": (a + b) >> 1,
			"min": min(a, b), "max": max(a, b), "set": holds, "cmp": -holds,
		}[operation]
		if total += distance; saturates {
			lanes[i] = clampTo(lanes[i], bits, signed)
		}
	}
	if operation == "sad" {
		return uint64(total)
	}
	return digitWord(lanes...)
}

func minMaxModel(form, which string, three, signed bool, bits int, relu bool, x op.Args) []uint64 {
	a, b, c := digitLanes(x[0], bits, signed), digitLanes(x[1], bits, signed), digitLanes(x[2], bits, signed)
	pick := map[string]func(a, b int64) int64{"min": func(a, b int64) int64 { return min(a, b) }, "max": func(a, b int64) int64 { return max(a, b) }}[which]
	var stored []uint64
	for i := range a {
		v := pick(a[i], b[i])
		switch {
		case form == "b":
			stored = append(stored, map[bool]uint64{true: 1}[v == a[i]])
		case form == "add":
			v = pick(digitLanes(uint64(a[i]+b[i]), bits, signed)[len(a)-1], c[i])
		case three:
			v = pick(v, c[i])
		}
		if a[i] = v; relu && v < 0 {
			a[i] = 0
		}
	}
	return append([]uint64{digitWord(a...)}, stored...)
}

// packedModel returns each of an op's results, or nothing if it cannot read the name.
func packedModel(name string, x op.Args) []uint64 {
	atoi := func(s string) int { n, _ := strconv.Atoi(s); return n }
	if m := videoName.FindStringSubmatch(name); m != nil {
		return []uint64{videoModel(m[1], m[2], m[3], m[4] != "", 32/atoi(m[5]), x)}
	}
	if m := minMaxName.FindStringSubmatch(name); m != nil {
		return minMaxModel(m[1], m[2], m[3] != "", m[4] == "s", atoi(m[5]), m[6] != "", x)
	}
	if operation, ok := strings.CutSuffix(name, "8pk_uint"); ok {
		return []uint64{videoModel(operation, "", "", false, 8, x)}
	}
	m := dotName.FindStringSubmatch(name)
	if m == nil {
		return nil
	}
	aBits, bBits, signed := 8, 8, m[4]+m[5] != "uu"
	if m[3] != "" {
		aBits, bBits = atoi(m[3]), atoi(m[3])
	}
	b := digitLanes(x[1], bBits, m[5] == "s")
	if half, ok := strings.CutPrefix(m[1], "dp2a_"); ok {
		aBits, b = 16, map[string][]int64{"hi": b[:2], "lo": b[2:]}[half]
	}
	sum := big.NewInt(digitLanes(x[2], 32, signed)[0])
	for i, a := range digitLanes(x[0], aBits, m[4] == "s") {
		sum.Add(sum, new(big.Int).Mul(big.NewInt(a), big.NewInt(b[i])))
	}
	if m[2] != "" {
		return []uint64{digitWord(clampTo(sum.Int64(), 32, signed))}
	}
	return []uint64{digitWord(sum.Int64())}
}

func TestPackedOpsMatchTheModel(t *testing.T) {
	for _, row := range catalog.Family("packed") {
		for _, args := range sample(row, 3, 300) {
			want := packedModel(row.Name, args)
			if len(want) != len(row.Results()) {
				t.Fatalf("the model has %d results for %s", len(want), row.Name)
			}
			for i, result := range row.Results() {
				if got := result.Ref(args[:len(row.Args)]); got != want[i] {
					t.Fatalf("result %d of %s(%#x) is %#x; the model gives %#x", i, row.Name, args, got, want[i])
				}
			}
		}
	}
}

func TestPackedLibrary(t *testing.T) {
	for name, f := range map[string]func(x op.Args) uint32{
		"dp4a_su_int":                   func(x op.Args) uint32 { return uint32(intrinsics.Dp4a(int32(x[0]), uint32(x[1]), int32(x[2]))) },
		"dp2a_lo_us_int":                func(x op.Args) uint32 { return uint32(intrinsics.Dp2aLo(uint32(x[0]), int32(x[1]), int32(x[2]))) },
		"dp2a_hi_uu_uint":               func(x op.Args) uint32 { return intrinsics.Dp2aHi(uint32(x[0]), uint32(x[1]), uint32(x[2])) },
		"dot_acc_sat_4x8packed_ss_int":  func(x op.Args) uint32 { return uint32(intrinsics.DotAccSat(int32(x[0]), int32(x[1]), int32(x[2]))) },
		"dot_acc_sat_4x8packed_uu_uint": func(x op.Args) uint32 { return intrinsics.DotAccSat(uint32(x[0]), uint32(x[1]), uint32(x[2])) },
	} {
		row, err := catalog.Lookup(name)
		testenv.Must(t, err)
		for _, args := range sample(row, 4, 300) {
			if got, want := f(args), packedModel(name, args)[0]; uint64(got) != want {
				t.Fatalf("the function of %s(%#x) gives %#x, want %#x", name, args, got, want)
			}
		}
	}
	for _, function := range []string{"__vabs4", "__brev", ""} {
		if _, err := intrinsics.SIMD(function, 1, 2); err == nil {
			t.Errorf("%q takes two operands", function)
		}
	}
}

func ExampleSIMD() {
	difference, _ := intrinsics.SIMD("__vsubss4", 0x80_7f_00_05, 0x01_ff_80_07)
	fmt.Printf("%#x\n", difference)
	// Output: 0x807f7ffe
}

func ExampleDp4a() {
	fmt.Println(intrinsics.Dp4a(int32(0x01_02_03_ff), uint32(0x01_01_01_ff), int32(1000)))
	// Output: 751
}
