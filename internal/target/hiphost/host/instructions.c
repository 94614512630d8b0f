// What AMD's instructions compute, on doubles, which hold every half and float.
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define INTERNAL __attribute__((visibility("hidden")))

// Exact instructions.

// pi.go puts bitexact_two_over_pi before this file: the bits of 2/pi after the point, the highest first.

// V_TRIG_PREOP_F64: 53 bits of 2/pi, from where they start to matter to x times 2/pi.
INTERNAL double bitexact_trig_preop(double x, int segment) {
	uint64_t bits;
	memcpy(&bits, &x, sizeof bits);
	int exponent = bits >> 52 & 0x7FF;
	int skipped = 53 * (segment & 31) + (exponent > 1077 ? exponent - 1077 : 0);
	int word = skipped / 64, scale = -53 - skipped + (exponent >= 1968 ? 128 : 0);
	int lost = scale < -1074 ? -1074 - scale : 0; // a subnormal result is rounded toward zero
	if (lost >= 53) return 0;
	unsigned __int128 pair = (unsigned __int128)bitexact_two_over_pi[word] << 64 | bitexact_two_over_pi[word + 1];
	return ldexp((uint64_t)(pair << skipped % 64 >> (128 - 53 + lost)), scale + lost);
}

INTERNAL double bitexact_frexp_mant(double x) { int e; return frexp(x, &e); }
INTERNAL double bitexact_frexp_exp(double x) { int e = 0; if (isfinite(x)) frexp(x, &e); return e; }

// Approximate instructions. Each gives the exact value, but for a rounding that is
// far finer than its type's, or that is its type's.

// The 32-bit instructions take a subnormal operand for zero, and give no subnormal result.
INTERNAL double bitexact_flush(double x) { return fabs(x) < FLT_MIN ? copysign(0, x) : x; }

INTERNAL double bitexact_rcp(double x) { return 1 / x; }
INTERNAL double bitexact_rsq(double x) { return 1 / sqrtl(x); }

// V_SIN and V_COS measure angles in turns. The sine is exactly 0 at each half turn.
INTERNAL double bitexact_sin_turns(double x) {
	double r = x - rint(x);
	if (fabs(r) > 0.25) r = copysign(0.5, r) - r;
	return x == 0 ? x : sin(2 * M_PI * r);
}

INTERNAL double bitexact_cos_turns(double x) { return sin(2 * M_PI * (0.25 - fabs(x - rint(x)))); }

INTERNAL double bitexact_exp10(double x) { return pow(10, x); }
