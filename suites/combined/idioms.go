package combined

import (
	"slices"

	"github.com/bitexact/bitexact/internal/num"
)

// idiom is the ways to write an op without calling it, which compilers recognise.
type idiom struct {
	family
	// is gives the same bits as each form, wherever both have a result. A test holds them to that.
	is formula
}

func idiomFamilies() (families []family) {
	for _, i := range idioms {
		i.name = "idiom_" + i.name
		families = append(families, i.family)
	}
	return families
}

func written(name string, is formula, types []num.Type, forms ...form) idiom {
	return idiom{family{name, types, forms}, is}
}

// The steps of the idioms that work on ever larger groups of bits.
const (
	swapBits    formula = "x>>1&0x55 | x&0x55<<1"
	swapPairs   formula = "x>>2&0x33 | x&0x33<<2"
	swapNibbles formula = "x>>4 | x<<4"
	swapBytes   formula = "x>>8&0x00ff00ff00ff00ff | x&0x00ff00ff00ff00ff<<8"
	swapShorts  formula = "x>>16&0x0000ffff0000ffff | x&0x0000ffff0000ffff<<16"
	swapHalves  formula = "x>>HALF | x<<HALF"

	countPairs   formula = "a - a>>1&(MAX/3)"
	countNibbles formula = "x&(MAX/5) + x>>2&(MAX/5)"
	countBytes   formula = "(x + x>>4) & (MAX/17) * (MAX/255) >> (BITS-8)"
)

var (
	toWords = slices.Concat(narrow, words)
	uints   = only(num.UInt, num.ULong)
)

var idioms = []idiom{
	written("rotate", "rotate(a, b)", unsigned,
		one("masked", "a<<(b&(BITS-1)) | a>>(-b&(BITS-1))"),
		one("guarded", "sel(b&(BITS-1) == 0, a, a<<(b&(BITS-1)) | a>>((BITS-b)&(BITS-1)))")),
	written("rotate", "rotate(a, -b)", unsigned, one("right", "a>>(b&(BITS-1)) | a<<(-b&(BITS-1))")),
	written("rotate", "rotate(a, N)", unsigned, each("by", "a<<N | a>>(BITS-N)", 1, 7)),
	written("rotate", "rotate(a, N)", only(num.ULong), each("by", "a<<N ^ a>>(BITS-N)", 32, 40)),
	written("funnelshift", "funnelshift_l(a, b, c)", only(num.UInt),
		one("left", "b<<(c&31) | a>>1>>(^c&31)"), one("left_wide", "T((W(b)<<32 | W(a)) << W(c&31) >> 32)")),
	written("funnelshift", "funnelshift_r(a, b, c)", only(num.UInt),
		one("right", "sel(c&31 == 0, a, a>>(c&31) | b<<(-c&31))"),
		one("right_wide", "T((W(b)<<32 | W(a)) >> W(c&31))")),
	written("funnelshift", "funnelshift_r(a, b, N)", only(num.UInt), each("right_by", "a>>N | b<<(32-N)", 8, 13)),
	written("bswap", "bswap(a)", only(num.UShort), one("shifts", swapHalves.of("a"))),
	written("bswap", "bswap(a)", only(num.UInt), one("shifts", "a<<24 | a&0xff00<<8 | a>>8&0xff00 | a>>24"),
		one("stages", swapHalves.of(swapBytes.of("a")))),
	written("bswap", "bswap(a)", only(num.ULong), one("stages", swapHalves.of(swapShorts.of(swapBytes.of("a"))))),
	written("brev", "T(brev(uint(a)) >> 24)", only(num.UChar),
		one("stages", swapNibbles.of(swapPairs.of(swapBits.of("a"))))),
	written("popc", "popc(a)", uints, one("stages", countBytes.of(countNibbles.of(countPairs)))),
	written("ctz", "ctz(a)", uints, one("by_popc", "popc(^a & (a - 1))"), one("by_clz", "BITS - clz(^a&(a-1))")),
	written("ffs", "ffs(a)", uints, one("by_clz", "BITS - clz(a & -a)")),
	written("bfind", "T(bfind(a))", only(num.UInt), one("by_clz", "BITS - 1 - clz(a)")),
	written("bfe", "bfe(a, N, 7)", wide, each("shifts", "T(U(a)<<(BITS-7-N)) >> (BITS-7)", 0, 9, 24)),
	written("bfe", "bfe(a, N, 7)", uints, each("mask", "a >> N & 127", 9, 27)),
	written("bfe", "bfe(a, N, 7)", only(num.Int, num.Long), each("sign_flipped", "(a>>N&127 ^ 64) - 64", 9)),
	written("bfe", "bfe(a, uint(b&(BITS-1)), uint(c&(BITS-1)))", uints,
		one("variable", "a >> (b & (BITS-1)) & (1<<(c&(BITS-1)) - 1)")),
	written("bfi", "bfi(a, b, 0x700 + N)", uints, each("mask", "b & ^(127<<N) | a&127<<N", 0, 9)),
	written("bitselect", "a & ^c | b&c", uints, one("xor", "a ^ (a^b)&c")),
	written("byte_perm", "byte_perm(a, b, 0x5140)", only(num.UInt),
		one("interleave", "a&0xff | b&0xff<<8 | a&0xff00<<8 | b&0xff00<<16")),
	written("upsample", "upsample(a, b)", only(num.UChar, num.UShort, num.UInt), one("shift", "W(a)<<BITS | W(b)")),

	written("add_sat", "add_sat(a, b)", unsigned, one("compare", "sel(a+b < a, MAX, a+b)"),
		one("min", "min(a, ^b) + b")),
	written("sub_sat", "sub_sat(a, b)", unsigned, one("compare", "sel(a > b, a-b, 0)"), one("max", "max(a, b) - b")),
	written("add_sat", "add_sat(a, b)", signed,
		one("signs", "sel((T(U(a)+U(b))^a)&(T(U(a)+U(b))^b) < 0, a>>(BITS-1)^MAX, T(U(a)+U(b)))")),
	written("sub_sat", "sub_sat(a, b)", signed,
		one("signs", "sel((a^b)&(T(U(a)-U(b))^a) < 0, a>>(BITS-1)^MAX, T(U(a)-U(b)))")),
	written("add_sat", "add_sat(a, b)", toWords, one("wide", "T(min(max(W(a)+W(b), MIN), MAX))")),
	written("sub_sat", "sub_sat(a, b)", signed[:3], one("wide", "T(max(min(W(a)-W(b), MAX), MIN))")),
	written("mad_sat", "mad_sat(a, b, c)", slices.Concat(shorts, words),
		one("wide", "T(min(max(W(a)*W(b)+W(c), MIN), MAX))")),
	written("convert_sat", "convert_short_sat(a)", only(num.Int, num.Long),
		one("short", "short(min(max(a, -32768), 32767))")),
	written("convert_sat", "convert_uchar_sat(a)", signed[1:],
		one("uchar", "uchar(sel(a < 0, 0, sel(a > 255, 255, a)))")),
	written("hadd", "hadd(a, b)", toWords, one("wide", "T((W(a) + W(b)) >> 1)")),
	written("rhadd", "rhadd(a, b)", toWords, one("wide", "T((W(a) + W(b) + 1) >> 1)")),
	written("hadd", "hadd(a, b)", slices.Concat(shorts, wide), one("bits", "a&b + (a^b)>>1")),
	written("rhadd", "rhadd(a, b)", slices.Concat(shorts, wide), one("bits", "(a | b) - (a^b)>>1")),
	written("mulhi", "mulhi(a, b)", toWords, one("wide", "T(W(a) * W(b) >> BITS)")),
	written("mulhi", "mulhi(a, b)", uints,
		one("halves", formula("(a>>HALF)*(b>>HALF) + x>>HALF + (x&(1<<HALF-1)+(a&(1<<HALF-1))*(b>>HALF))>>HALF").
			of("(a>>HALF)*(b&(1<<HALF-1)) + (a&(1<<HALF-1))*(b&(1<<HALF-1))>>HALF"))),
	written("mul24", "mul24(a, b)", words, one("shifts", "T(U(T(U(a)<<8)>>8) * U(T(U(b)<<8)>>8))")),
	written("dp4a", "dp4a_uu(a, b, c)", only(num.UInt),
		one("bytes", "(a&255)*(b&255) + (a>>8&255)*(b>>8&255) + (a>>16&255)*(b>>16&255) + (a>>24)*(b>>24) + c")),
	written("dp4a", "dp4a_ss(a, b, c)", only(num.Int),
		one("bytes",
			"T(char(a))*T(char(b)) + T(char(a>>8))*T(char(b>>8)) + T(char(a>>16))*T(char(b>>16)) + "+
				"(a>>24)*(b>>24) + c")),
	written("abs", "abs(a)", signed, one("compare", "sel(a < 0, -U(a), U(a))"),
		one("sign_mask", "U(a^a>>(BITS-1)) - U(a>>(BITS-1))")),
	written("abs_diff", "abs_diff(a, b)", slices.Concat(shorts, wide),
		one("compare", "sel(a > b, U(a)-U(b), U(b)-U(a))")),
	written("abs_diff", "abs_diff(a, b)", signed[:3], one("wide", "U(abs(W(a) - W(b)))")),
	written("sad", "sad(a, b, U(c))", words, one("min_max", "U(max(a, b)) - U(min(a, b)) + U(c)")),
	written("min", "min(a, b)", slices.Concat(shorts, wide), one("compare", "sel(a < b, a, b)")),
	written("max", "max(a, b)", words, one("mask", "a ^ (a^b) & -T(a < b)")),
	written("sign", "min(max(a, -1), 1)", signed[1:], one("compare", "T(a > 0) - T(a < 0)")),

	written("fabs", "fabs(a)", floats, one("mask", "as_T(as_S(a) & (1<<(BITS-1) - 1))")),
	written("neg", "-a", floats, one("xor", "as_T(as_S(a) ^ 1<<(BITS-1))")),
	written("copysign", "copysign(a, b)", floats,
		one("masks", "as_T(as_S(a)&(1<<(BITS-1)-1) | as_S(b)&(1<<(BITS-1)))")),
	written("signbit", "signbit(a)", floats, one("compare", "as_S(a) < 0")),
	written("isnan", "isnan(a)", floats, one("compare", "a != a")),
	written("isinf", "isinf(a)", floats, one("compare", "fabs(a) == inf")),
	written("isfinite", "isfinite(a)", floats, one("difference", "a-a == 0")),
	written("fmin", "fmin(a, b)", floats, one("compare", "sel((a < b) | (b != b), a, b)")),
	written("trunc", "trunc(a)", floats, one("by_sign", "sel(a < 0, ceil(a), floor(a))")),
	written("convert_sat", "convert_short_sat(a)", floats,
		one("short", "sel(a != a, 0, short(fmin(fmax(a, -32768), 32767)))")),
}
