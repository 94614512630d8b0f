package intrinsics_test

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/dev/testenv"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/intrinsics"
)

// The model of the suite operators computes with numbers of any size, and with one bit at a time.

func integer(t num.Type, bits uint64) *big.Int { return value(t, bits).Num() }

func wrapped(t num.Type, n *big.Int) uint64 {
	return new(big.Int).And(n, new(big.Int).SetUint64(t.Mask())).Uint64()
}

func operationOf(row *op.Row) string { return row.Name[:strings.LastIndex(row.Name, "_")] }

// unbounded returns the result of an operation before it wraps, or nil.
func unbounded(row *op.Row, vector bool, x op.Args) *big.Int {
	t := row.Args[0]
	if t.IsFloat() || len(row.Args) < 2 {
		return nil
	}
	z, a, b := new(big.Int), integer(t, x[0]), integer(row.Args[1], x[1])
	count := x[1] % uint64(max(t.Bits(), map[bool]int{false: 32}[vector]))
	power := func(n uint64) *big.Int { return new(big.Int).Exp(big.NewInt(2), big.NewInt(int64(n)), nil) }
	switch operation := operationOf(row); operation {
	case "add":
		return z.Add(a, b)
	case "sub":
		return z.Sub(a, b)
	case "mul", "mul_wide":
		return z.Mul(a, b)
	case "mad_wide":
		return z.Add(z.Mul(a, b), integer(row.Result, x[2]))
	case "div":
		return z.Quo(a, b)
	case "rem":
		return z.Rem(a, b)
	case "shl":
		return z.Mul(a, power(count))
	case "shr":
		return z.Div(a, power(count))
	case "shl_clamp":
		return z.Mul(a, power(min(x[1], 100)))
	case "shr_clamp":
		return z.Div(a, power(min(x[1], 100)))
	case "eq", "ne", "lt", "le", "gt", "ge":
		if strings.Contains([]string{"ne lt le", "eq le ge", "ne gt ge"}[a.Cmp(b)+1], operation) {
			z.SetInt64(map[bool]int64{false: 1, true: -1}[vector])
		}
		return z
	}
	return nil
}

var shuffleName = regexp.MustCompile(`^shuffle2?(?:_from(\d))?`)

// shuffleModel lines up the lanes of the sources, and picks one.
func shuffleModel(cut string, lanes []op.Args, x op.Args) uint64 {
	if n, err := strconv.Atoi(cut); err == nil {
		lanes = lanes[:min(n, len(lanes))]
	}
	var sources []uint64
	for operand := range len(x) - 1 {
		for _, lane := range lanes {
			sources = append(sources, lane[operand])
		}
	}
	return sources[x[len(x)-1]%uint64(len(sources))]
}

// resultBit returns bit i of the result in a lane of a vector, whose lanes have those operands.
func resultBit(row *op.Row, lanes []op.Args, lane int, i uint64) uint64 {
	x, first, top := lanes[lane], lanes[0], uint64(row.Args[0].Bits()-1)
	bit := func(word, i uint64) uint64 { return word >> i & 1 }
	when := func(holds bool, bit uint64) uint64 {
		if holds {
			return bit
		}
		return 0
	}
	extended := func(offset, count uint64) uint64 {
		return when(count > 0 && (i < count || row.Result.Signed()), bit(x[0], offset+min(i, count-1)))
	}
	operation := operationOf(row)
	switch operation {
	case "and":
		return bit(x[0], i) * bit(x[1], i)
	case "or":
		return max(bit(x[0], i), bit(x[1], i))
	case "xor":
		return (bit(x[0], i) + bit(x[1], i)) % 2
	case "not":
		return 1 - bit(x[0], i)
	case "lop3":
		return bit(x[3], 4*bit(x[0], i)+2*bit(x[1], i)+bit(x[2], i))
	case "bitselect":
		return bit(x[bit(x[2], i)], i)
	case "select", "select_unsigned":
		return bit(x[when(bit(x[2], top) == 1 || len(lanes) == 1 && x[2] != 0, 1)], i)
	case "any", "all":
		set := 0
		for _, other := range lanes {
			set += int(bit(other[0], top))
		}
		return when(i == 0 && (set == len(lanes) || set > 0 && operation == "any"), 1)
	case "bit_reverse":
		return bit(x[0], top-i)
	case "bitfield_insert":
		if i >= first[2] && i < first[2]+first[3] {
			return bit(x[1], i-first[2])
		}
		return bit(x[0], i)
	case "bitfield_extract_signed", "bitfield_extract_unsigned":
		return extended(first[1], first[2])
	case "szext_clamp":
		return extended(0, x[1])
	case "szext_wrap":
		return extended(0, x[1]&31)
	case "bmsk_clamp":
		return when(i >= x[0] && i < x[0]+x[1], 1)
	case "bmsk_wrap":
		return when(i >= x[0]&31 && i < x[0]&31+x[1]&31, 1)
	}
	panic("no model of " + row.Name)
}

// chainModel returns the results of a carry chain.
func chainModel(row *op.Row, x op.Args) []uint64 {
	t, bits := row.Result, uint(row.Result.Bits())
	word := func(n *big.Int, i uint) uint64 { return wrapped(t, new(big.Int).Rsh(n, i*bits)) }
	joined := func(low, high uint64) *big.Int {
		n := new(big.Int).SetUint64(high)
		return n.Add(n.Lsh(n, bits), new(big.Int).SetUint64(low))
	}
	product, other := new(big.Int).Mul(integer(t, x[0]), integer(t, x[1])), joined(x[2], x[3])
	n := map[string]*big.Int{
		"add_cc": joined(x[0], x[1]), "sub_cc": joined(x[0], x[1]),
		"mad_lo_cc": joined(word(product, 0), word(product, 1)), "mad_hi_cc": joined(word(product, 1), word(product, 0)),
	}[operationOf(row)]
	if operationOf(row) == "sub_cc" {
		other.Neg(other)
	}
	n.Add(n, other)
	return []uint64{word(n, 0), word(n, 1), word(n, 2), word(n, 1)}
}

func operatorModel(row *op.Row, lanes []op.Args, lane int) []uint64 {
	if row.Further != nil {
		return chainModel(row, lanes[lane])
	}
	if name := shuffleName.FindStringSubmatch(row.Name); name != nil {
		return []uint64{shuffleModel(name[1], lanes, lanes[lane][:len(row.Args)])}
	}
	if n := unbounded(row, len(lanes) > 1, lanes[lane]); n != nil {
		return []uint64{wrapped(row.Result, n)}
	}
	var result uint64
	for i := range uint64(row.Result.Bits()) {
		result |= resultBit(row, lanes, lane, i) << i
	}
	return []uint64{result}
}

func TestOperatorsMatchTheModel(t *testing.T) {
	for _, scalar := range catalog.Family("operators") {
		for _, width := range []int{1, 4, 16} {
			if width > 1 && scalar.Vector == nil {
				continue
			}
			row, answered := scalar.At(width), 0
			for lanes := range slices.Chunk(sample(row, 7, 128), width) {
				for lane := range lanes {
					x := slices.Clone(lanes[lane][:len(row.Args)])
					if row.Group > 0 {
						for _, other := range lanes {
							x = append(x, other[:len(row.Args)]...)
						}
						x = append(x, uint64(lane))
					}
					if row.Domain != nil && !row.Domain(x) {
						continue
					}
					answered++
					for i, want := range operatorModel(row, lanes, lane) {
						if got := row.Results()[i].Ref(x); got != want {
							t.Fatalf("%s of %s(%#x) at width %d = %#x; the model gives %#x", op.ResultName(i), row.Name, x, width, got, want)
						}
					}
				}
			}
			if answered < 16 {
				t.Errorf("the model answered only %d calls of %s at width %d", answered, row.Name, width)
			}
		}
	}
	if got := intrinsics.Lop3[int8](-0x10, -0x34, -0x56, 0x1a); got != 0x1a {
		t.Errorf("the table 0x1a gives %#x", got)
	}
}

func TestOverflowIsUnspecifiedOnlyInASignedType(t *testing.T) {
	for _, scalar := range catalog.Family("operators") {
		if !slices.Contains([]string{"add", "sub", "mul", "div"}, operationOf(scalar)) {
			continue
		}
		for _, width := range []int{1, 4} {
			row, in := scalar.At(width), scalar.Result
			if width == 1 && in.Bits() < 32 {
				in = num.Int
			}
			for _, x := range append(sample(row, 8, 100), op.Args{row.Result.Min(), row.Result.Mask()}) {
				want := operationOf(row) != "div" || x[1] != 0
				if want && in.Signed() {
					n := unbounded(row, width > 1, x)
					want = integer(in, wrapped(in, n)).Cmp(n) == 0
				}
				if row.Specified(dialect.OpenCL, x[:2]) != want || width == 1 && (row.Specified(dialect.CUDA, x[:2]) != want || row.Specified(dialect.HIP, x[:2]) != want) {
					t.Fatalf("%s(%#x) at width %d: specified must be %t", row.Name, x, width, want)
				}
			}
		}
	}
}

func TestWhichDialectsSpecifyACall(t *testing.T) {
	const all, notInCXX = "ptx opencl cuda hip", "ptx opencl"
	for _, c := range []struct {
		name string
		x    op.Args
		want string
	}{
		{"shl_int", op.Args{1, 31}, all}, {"shl_int", op.Args{2, 31}, notInCXX}, {"shl_int", op.Args{0xffffffff, 0}, notInCXX},
		{"shl_uint", op.Args{2, 31}, all}, {"shl_uint", op.Args{0, 32}, notInCXX}, {"shl_ushort", op.Args{0xffff, 16}, all}, {"shl_ushort", op.Args{0xffff, 17}, notInCXX},
		{"shr_char", op.Args{0x80, 31}, all}, {"shr_char", op.Args{1, 0xff}, notInCXX}, {"shr_long", op.Args{1, 63}, all}, {"shr_long", op.Args{1, 64}, notInCXX},
		{"add_int", op.Args{0x7fffffff, 1}, "ptx"}, {"rem_int", op.Args{0x80000000, 0xffffffff}, ""}, {"rem_uint", op.Args{0x80000000, 0xffffffff}, all},
		{"rem_uchar", op.Args{1, 0}, ""}, {"bitfield_insert_char", op.Args{0, 0, 8, 0}, all}, {"bitfield_insert_char", op.Args{0, 0, 0xffffffff, 2}, ""},
	} {
		row, err := catalog.Lookup(c.name)
		testenv.Must(t, err)
		for _, d := range []dialect.Dialect{dialect.PTX, dialect.OpenCL, dialect.CUDA, dialect.HIP} {
			if row.Specified(d, c.x) != strings.Contains(c.want, string(d)) {
				t.Errorf("%s(%#x) in %s: it is specified in %q", c.name, c.x, d, c.want)
			}
		}
	}
}

func TestPTXMayRoundAQuotientDownAndNoOtherWay(t *testing.T) {
	for _, c := range []struct {
		name      string
		a, b, got int32
		allowed   bool
	}{
		{"div_int", -7, 2, -4, true}, {"rem_int", -7, 2, 1, true}, {"rem_int", 7, -2, -1, true},
		{"div_int", -8, 2, -5, false}, {"div_int", 7, 2, 2, false}, {"div_int", -7, -2, 2, false}, {"div_int", -7, 2, -2, false}, {"rem_int", -7, -2, 1, false},
	} {
		row, _ := catalog.Find(c.name)
		x := op.Args{uint64(uint32(c.a)), uint64(uint32(c.b))}
		if row.Form(dialect.PTX).Rule.Allows(op.Outcome{Args: x, Want: row.Ref(x), Got: uint64(uint32(c.got))}) != c.allowed {
			t.Errorf("%+v does not hold", c)
		}
	}
}
