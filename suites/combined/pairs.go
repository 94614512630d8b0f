package combined

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// The ops that LLVM's NVPTX and AMDGPU back ends, or Mesa's NIR, turn into one instruction or rewrite
// together. Beside a pattern stand its near misses, which must not be taken for it.

var integerPairs = []family{
	{"shift_of_mask", wide, []form{
		each("to_top", "(a & -(1<<N)) >> N", 8, 16, 31), one("to_top_further", "(a & -(1<<HALF)) >> (HALF+4)"),
		one("to_top_less_far", "(a & -(1<<HALF)) >> (HALF-4)"), one("below_top", "(a & (1<<(BITS-1) - 256)) >> 8"),
		one("low", "(a & 0xffff) >> 4"), one("with_hole", "(a & 0xf0f00) >> 8"),
	}},
	{"mask_of_shift", wide, []form{
		one("within", "a >> 5 & 0x7ff"), one("to_top", "a >> (BITS-8) & 0xff"), one("past_top", "a >> (BITS-4) & 0xff"),
		one("shifted_mask", "a >> 8 & 0xff0"), one("variable", "a >> (b & (BITS-1)) & 0xff"),
		one("left", "U(a) << 12 & 0xff000"),
	}},
	{"shift_of_shift", slices.Concat(shorts, wide), []form{
		each("left_then_right", "T(U(a) << 5) >> N", 3, 5, 11), one("right_then_left", "U(a >> 7) << 3"),
		one("past_width", "a >> (BITS-3) >> 5"),
	}},
	{"shift_by_known", longs, []form{
		one("left_far", "U(a) << (U(b)&31 | 32)"), one("right_far", "a >> (b&31 | 32)"),
		one("right_near", "a >> (b & 31)"),
		each("narrowed", "H(a >> N)", 31, 32, 33),
	}},
	{"shift_of_extended", slices.Concat(shorts, words), []form{
		one("left_1", "W(a) << 1"), one("left_to_sign", "W(a) << (BITS-1)"), one("left_by_width", "W(a) << BITS"),
		one("left_then_widened", "W(a << 3)"), one("shift_add", "U(a)<<3 + U(b)"),
	}},
	{"multiply_add", slices.Concat(shorts, wide), []form{
		one("add", "a*b + c"), one("subtract", "c - a*b"), one("of_successor", "a * (b + 1)"),
		one("or_zero", "sel(a < b, 0, a*b) + c"), one("high", "U(mulhi(a, b)) + U(c)"),
	}},
	{"wide_multiply", slices.Concat(shorts, words), []form{
		one("plain", "W(a) * W(b)"), one("add", "W(a)*W(b) + w"), one("mixed_signs", "W(S(a)) * W(U(b))"),
		one("then_widened", "W(a * b)"),
		one("by_top_bit", "W(a) * (1 << (BITS-1))"), one("by_all_ones", "W(a) * (1<<BITS - 1)"),
		one("by_negative", "W(a) * -3"),
	}},
	{"multiply24", words, []form{
		one("add", "(a&0xffffff)*(b&0xffffff) + c"), one("widened", "W((a & 0xffffff) * (b & 0xffffff))"),
		one("wide", "W(a&0xffffff) * W(b&0xffffff)"), one("wide_add", "W(a&0xffffff)*W(b&0xffffff) + w"),
		one("wide_add_25_bits", "W(a&0x1ffffff)*W(b&0xffffff) + w"), one("wide_add_shifted", "W(a>>8)*W(b>>8) + w"),
		one("wide_add_extended", "W(T(U(a)<<8)>>8)*W(T(U(b)<<8)>>8) + w"),
		one("high", "T(W(a&0xffffff) * W(b&0xffffff) >> 32)"),
		one("intrinsic_add", "U(mul24(a, b)) + U(c)"), one("intrinsic_wide_add", "W(mul24(a, b)) + w"),
	}},
	{"carry", only(num.UInt, num.ULong), []form{
		one("of_sum", "c + T(a+b < a)"), one("of_difference", "c - T(a < b)"), one("of_three", "a + b + T(c != 0)"),
		one("as_mask", "c & -T(a < b)"),
	}},
	{"divide", wide, []form{
		one("with_remainder", "U(a/b) ^ U(a%b)"), one("times_divisor", "a - a/b*b"), one("twice", "a / 6 / 7"),
		one("divisible", "a%12 == 0"), one("by_shifted_one", "a / T(1 << (U(b) & 15))"),
	}},
	{"min_max", slices.Concat(shorts, wide), []form{
		one("median", "max(min(a, b), min(max(a, b), c))"), one("clamp", "min(max(a, 12), 1000)"),
		one("crossed", "min(max(a, 1000), 12)"),
		one("mixed_signs", "min(U(max(S(a), -5)), 1000)"), one("other_mixed_signs", "max(S(min(U(a), -5)), 12)"),
	}},
	{"min_max", words, []form{
		one("min3", "min(min(a, b), c)"), one("max3", "max(max(a, b), c)"), one("max_of_min", "max(min(a, b), c)"),
		one("of_sum", "max(a+b, c)"), one("not_negative", "max(min(a, b), 0)"), one("of_complements", "^min(^a, ^b)"),
	}},
	{"min_max", only(num.Short, num.Int, num.Long), []form{
		one("of_abs", "min(S(abs(a)), b)"), one("of_negated", "max(S(-U(a)), S(-U(b)))"),
		one("with_own_negation", "min(a, S(-U(a)))"),
	}},
	{"logic", only(num.UInt, num.ULong), []form{
		one("majority", "a&b | a&c | b&c"), one("and_or", "a&b | c"), one("xnor", "^(a ^ b) ^ c"),
		one("nor_and", "^(a | b) & c"), one("xor_add", "(a ^ b) + c"),
		one("lowest_bit", "a & -a"), one("single_bit", "a&(a-1) == 0"), one("count_add", "popc(a) + b"),
	}},
	{"bytes", only(num.UInt), []form{
		one("merged", "a&0xff00ff00 | b&0x00ff00ff"), one("overlapping", "a&0xffff00 | b&0xffff"),
		one("with_ones", "a<<8 | 0xff0000 | b>>24"),
		one("sign_filled", "T(int(a)>>24)&0xffff | b<<16"), one("swap_then_shift", "bswap(a) >> 16"),
		each("to_float", "float(a >> N & 0xff)", 0, 8, 12, 24),
		one("signed_to_float", "float(char(a >> 8))"),
		one("permute_twice", "byte_perm(byte_perm(a, b, 0x5140), a, 0x3614)"),
	}},
	{"compare_select", wide, []form{
		one("other_sign", "sel(U(a) < U(b), S(a), S(b))"), one("off_by_one", "sel(a < 101, a, 99)"),
		one("by_sign", "sel(S(a) < 0, b, c)"),
		one("in_range", "(a >= 10) & (a <= 1000)"), one("either_less", "(a < c) | (b < c)"),
		one("increment", "sel(a <= b, U(c)+1, U(c))"),
		one("leading_or_all_ones", "sel(a == 0, -1, clz(a))"), one("trailing_or_all_ones", "sel(a != 0, ctz(a), -1)"),
	}},
	{"convert_twice", wide, []form{
		one("by_char", "T(char(a))"), one("by_char_and_ushort", "T(ushort(char(a)))"),
		one("by_uchar_and_short", "T(short(uchar(a)))"),
		one("saturated_twice", "convert_uchar_sat(convert_short_sat(a))"),
		one("saturated_across_signs", "convert_char_sat(convert_ushort_sat(a))"),
		one("by_float", "T(float(a))"), one("by_double", "T(double(a))"), one("to_float_by_double", "float(double(a))"),
		one("to_double_by_float", "double(float(a))"),
	}},
	{"convert_twice", narrow,
		[]form{one("to_float_by_uint", "float(uint(a))"), one("by_float_across_signs", "convert_uchar_sat(float(a))")}},
}

var floatPairs = []family{
	{"min_max", floats, []form{
		one("of_abs", "fmax(fabs(a), fabs(b))"), one("of_negated", "fmin(-a, -b)"), one("negated", "-fmax(a, -b)"),
		one("of_negated_abs", "fmin(-fabs(a), b)"),
		one("with_own_negation", "fmax(a, -a)"), one("negated_with_zero", "-fmin(a, 0)"),
		one("min3", "fmin(fmin(a, b), c)"), one("max3", "fmax(fmax(a, b), c)"),
		one("median", "fmax(fmin(a, b), fmin(fmax(a, b), c))"), one("saturate", "fmin(fmax(a, 0), 1)"),
		one("saturate_reversed", "fmax(fmin(a, 1), 0)"),
		one("clamp", "fmin(fmax(a, -2), 4)"), one("crossed", "fmin(fmax(a, 4), -2)"),
		one("saturated_sum", "fmin(fmax(a+b, 0), 1)"),
	}},
	{"multiply_add", floats, []form{
		one("add", "a*b + c"), one("subtract", "c - a*b"), one("negated_product", "-(a * b) - c"),
		one("doubled", "a + a + b"),
		one("negated_fma", "-fma(a, b, c)"), one("fma_of_negated", "fma(-a, fabs(b), -c)"),
		one("product_error", "fma(a, b, -(a * b))"),
	}},
	{"signs", floats, []form{
		one("negated_difference", "-(a - b)"), one("negated_sum", "-(a + b)"), one("from_zero", "0 - fabs(a)"),
		one("abs_of_product", "fabs(a * -b)"),
		one("copied_from_negated", "copysign(a, -b)"), one("copied_from_product", "copysign(1, a*b)"),
		one("negated_floor", "-floor(-a)"),
	}},
	{"reassociate", floats, []form{
		one("add_and_subtract", "a + b - b"), one("round_by_adding", "a + 12582912 - 12582912"),
		one("scale_and_back", "a * 1024 * (1.0 / 1024)"),
		one("minus_floor", "a - floor(a)"), one("floor_of_half_more", "floor(a + 0.5)"),
		one("root_of_square", "sqrt(a * a)"), one("by_reciprocal", "a * (1 / b)"),
	}},
	{"compare_select", floats, []form{
		one("less", "sel(a < b, a, b)"), one("less_or_equal", "sel(a <= b, a, b)"), one("greater", "sel(a > b, a, b)"),
		one("not_less", "sel(a >= b, b, a)"),
		one("above_zero", "sel(a > 0, a, 0)"), one("below_zero", "sel(a < 0, 0, a)"),
		one("like_abs", "sel(a < 0, -a, a)"), one("zero_for_zero", "sel(a == 0, 0, a)"),
		one("negated_arms", "-sel(a < b, -c, 2)"), one("times_truth", "c * T(a < b)"),
	}},
	{"compare", floats, []form{
		one("inverted", "(a < b) ^ 1"), one("negated", "-a < -b"), one("abs_with_zero", "fabs(a) > 0"),
		one("difference_with_zero", "a-b >= 0"),
		one("sum_with_operand", "a+b == a"), one("either_less", "(a < c) | (b < c)"), one("min_less", "fmin(a, b) < c"),
		one("in_unit_range", "(a >= 0) & (a <= 1)"), one("saturated_with_one", "fmin(fmax(a, 0), 1) >= 1"),
		one("finite_and_positive", "(fabs(a) < inf) & (a > 0)"),
	}},
	{"convert_twice", floats, []form{
		one("by_int", "T(int(a))"), one("by_ulong", "T(ulong(a))"), one("narrowed", "uchar(int(a))"),
		one("widened", "long(uint(a))"),
		one("of_floor", "int(floor(a))"), one("of_ceil", "uint(ceil(a))"), one("of_rint", "long(rint(a))"),
		one("of_negated", "convert_int_rtn(-a)"),
		one("of_clamped", "uchar(fmin(fmax(a, 0), 255))"), one("of_scaled", "uint(rint(fmin(fmax(a, 0), 1) * 255))"),
		one("saturated_twice", "convert_short_sat(convert_int_sat(a))"),
		one("saturated_of_abs", "convert_uint_sat(fabs(a))"),
	}},
	{"convert_twice", only(num.Float), []form{
		one("sum_in_double", "float(double(a) + double(b))"),
		one("fma_in_double", "float(fma(double(a), double(b), double(c)))"),
		one("with_a_double", "double(a) <= 0.1"), one("times_a_double", "float(double(a) * 0.1)"),
	}},
	{"convert_twice", only(num.Double), []form{
		one("by_float", "double(float(a))"), one("to_int_by_float", "int(float(a))"),
		one("sign_by_float", "copysign(1, float(a))"),
	}},
	{"by_half", only(num.Half), []form{
		one("sum_in_float", "half(float(a) + float(b))"), one("fma_in_float", "fma(float(a), float(b), w)"),
		one("fma_and_back", "half(fma(float(a), float(b), w))"), one("negated", "-float(-a)"),
		one("and_back", "float(half(w))"),
		one("by_float_from_double", "half(float(double(w) * 1.0000001))"), one("clamped", "half(fmin(fmax(w, 0), 1))"),
	}},
}
