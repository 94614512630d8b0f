#include "go_asm.h"
#include "textflag.h"

#define EXPONENT 0
#define LEAST_NORMAL 8
#define INVERSE_UNIT 16
#define SIGN 24
#define TO_WHOLE 32
#define HALF 40
GLOBL doubles<>(SB), NOPTR|RODATA, $48
DATA doubles<>+EXPONENT(SB)/8, $const_doubleExponent
DATA doubles<>+LEAST_NORMAL(SB)/8, $const_leastNormal
DATA doubles<>+INVERSE_UNIT(SB)/8, $const_inverseUnit
DATA doubles<>+SIGN(SB)/8, $0x8000000000000000
DATA doubles<>+TO_WHOLE(SB)/8, $6755399441055744.0
DATA doubles<>+HALF(SB)/8, $0.5

#define MAGNITUDE 0
#define INF 4
#define BINADE 8
#define UNITS 12
GLOBL words<>(SB), NOPTR|RODATA, $16
DATA words<>+MAGNITUDE(SB)/4, $0x7fffffff
DATA words<>+INF(SB)/4, $const_floatInf
DATA words<>+BINADE(SB)/4, $const_binade
DATA words<>+UNITS(SB)/4, $0x4a800000 // unitsInTwo

// STEP, which each width defines, is one of Horner's rule.
#define POLYNOMIAL(p, t, sum) \
	VBROADCASTSD (p+56)(R8), sum; \
	STEP((p+48)(R8), t, sum); STEP((p+40)(R8), t, sum); STEP((p+32)(R8), t, sum); STEP((p+24)(R8), t, sum); \
	STEP((p+16)(R8), t, sum); STEP((p+8)(R8), t, sum); STEP((p+0)(R8), t, sum)

#define SINE(r, square, sum) \
	VMULPD r, r, square; \
	VBROADCASTSD ·sineSeries+72(SB), sum; \
	STEP(·sineSeries+64(SB), square, sum); STEP(·sineSeries+56(SB), square, sum); \
	STEP(·sineSeries+48(SB), square, sum); STEP(·sineSeries+40(SB), square, sum); \
	STEP(·sineSeries+32(SB), square, sum); STEP(·sineSeries+24(SB), square, sum); \
	STEP(·sineSeries+16(SB), square, sum); STEP(·sineSeries+8(SB), square, sum); \
	STEP(·sineSeries+0(SB), square, sum); \
	VMULPD r, sum, sum

#define WIDTH 4
#define STEP(coefficient, t, sum) VBROADCASTSD coefficient, Y8; VFMADD213PD Y8, t, sum
#define NARROW VCVTPD2PSY
#define D0 Y0
#define D1 Y1
#define D2 Y2
#define D3 Y3
#define D4 Y4
#define D5 Y5
#define D6 Y6
#define D7 Y7
#define D8 Y8
#define F0 X0
#define F3 X3
#define F4 X4
#define F5 X5
#define F6 X6
#define F10 X10
#define F11 X11
#define F12 X12
#define F13 X13
#define F14 X14
#define F15 X15

TEXT ·evaluate256(SB), NOSPLIT, $0-48
	MOVQ p+0(FP), R8
	MOVQ want+8(FP), DI
	MOVQ rest+16(FP), DX
	MOVQ operands+24(FP), SI
	MOVQ n+32(FP), CX

#include "piece_amd64.h"

	MOVQ AX, ret+40(FP)
	RET

#define WIDTH 8
#define STEP(coefficient, t, sum) VFMADD213PD.BCST coefficient, t, sum
#define NARROW VCVTPD2PS
#define D0 Z0
#define D1 Z1
#define D2 Z2
#define D3 Z3
#define D4 Z4
#define D5 Z5
#define D6 Z6
#define D7 Z7
#define D8 Z8
#define F0 Y0
#define F3 Y3
#define F4 Y4
#define F5 Y5
#define F6 Y6
#define F10 Y10
#define F11 Y11
#define F12 Y12
#define F13 Y13
#define F14 Y14
#define F15 Y15

TEXT ·evaluate512(SB), NOSPLIT, $0-48
	MOVQ p+0(FP), R8
	MOVQ want+8(FP), DI
	MOVQ rest+16(FP), DX
	MOVQ operands+24(FP), SI
	MOVQ n+32(FP), CX

#include "piece_amd64.h"

	MOVQ AX, ret+40(FP)
	RET

// pass256 is Results.plainPass. Y8 gathers the largest error, and Y9 the most steps.
TEXT ·pass256(SB), NOSPLIT, $0-40
	MOVQ         r+0(FP), BX
	MOVQ         from+8(FP), AX
	MOVQ         n+16(FP), CX
	MOVQ         a+24(FP), R8
	MOVQ         Results_Operands(BX), SI
	MOVQ         Results_Want(BX), DI
	MOVQ         Results_Poison(BX), R9
	MOVQ         Results_Got(BX), R10
	MOVQ         Results_Rest(BX), DX
	ADDQ         AX, CX
	VPBROADCASTD (SI)(AX*4), Y10
	VPBROADCASTD words<>+MAGNITUDE(SB), Y11
	VPBROADCASTD words<>+INF(SB), Y12
	VPBROADCASTD words<>+BINADE(SB), Y13
	VPBROADCASTD words<>+UNITS(SB), Y14
	VPXOR        Y15, Y15, Y15
	VPXOR        Y8, Y8, Y8
	VPXOR        Y9, Y9, Y9

// COMPARE makes Y0 and Y1 the magnitudes of got and want, and Y3 their difference in bits. It sets Y2 where they are the
// same, and Y7 where an element is poison or has another binade.
#define COMPARE \
	VMOVDQU  (R10)(AX*4), Y0; \
	VMOVDQU  (DI)(AX*4), Y1; \
	VPCMPEQD (R9)(AX*4), Y0, Y7; \
	VPCMPEQD Y0, Y1, Y2; \
	VPXOR    Y0, Y1, Y3; \
	VPAND    Y11, Y0, Y0; \
	VPAND    Y11, Y1, Y1; \
	VPMINUD  Y0, Y1, Y4; \
	VPCMPGTD Y12, Y4, Y4; \
	VPOR     Y4, Y2, Y2; \
	VPXOR    (SI)(AX*4), Y10, Y4; \
	VPSRLD   $const_fracBits, Y4, Y4; \
	VPCMPGTD Y15, Y4, Y4; \
	VPOR     Y4, Y7, Y7

	VBROADCASTSS Allowance_ULP(R8), Y6

same: // As long as every result is the wanted one, its error is the rest.
	COMPARE
	VANDPS  (DX)(AX*4), Y11, Y0
	VCMPPS  $0x11, Y6, Y0, Y5 // less
	VPAND   Y5, Y2, Y2
	VPANDN  Y2, Y7, Y2
	VMOVMSKPS Y2, R11
	CMPL    R11, $0xff
	JNE     next
	VPMAXUD Y0, Y8, Y8
	ADDQ    $const_Lanes, AX
	CMPQ    AX, CX
	JLT     same
	JMP     done

next: // The sign of Y3 is set where an element is left out.
	COMPARE
	VPSLLD   $9, Y1, Y4
	VPCMPEQD Y15, Y4, Y4
	VPOR     Y4, Y3, Y3
	VPANDN   Y3, Y2, Y3
	VPOR     Y7, Y3, Y3

	// Y7 is the steps, Y4 the scale, and Y0 becomes the error.
	VPSUBD  Y1, Y0, Y7
	VPABSD  Y7, Y7
	VPANDN  Y7, Y2, Y7
	VPAND   Y12, Y1, Y4
	VPMAXUD Y13, Y4, Y4
	VPSUBD  Y4, Y12, Y4
	VMULPS  Y4, Y0, Y0
	VMULPS  Y4, Y1, Y1
	VSUBPS  Y1, Y0, Y0
	VMULPS  Y14, Y0, Y0
	VANDNPS Y0, Y2, Y0
	VSUBPS  (DX)(AX*4), Y0, Y0
	VANDPS  Y11, Y0, Y0

	VBROADCASTSS Allowance_Absolute(R8), Y5
	VBROADCASTSS Allowance_Relative(R8), Y6
	VMULPS       Y4, Y5, Y5
	VMULPS       Y1, Y6, Y6
	VADDPS       Y6, Y5, Y5
	VMULPS       Y14, Y5, Y5
	VBROADCASTSS Allowance_Margin(R8), Y6
	VSUBPS       Y6, Y5, Y5
	VBROADCASTSS Allowance_ULP(R8), Y6
	VMAXPS       Y6, Y5, Y5       // which is Y6 if Y5 is NaN
	VCMPPS       $0x15, Y5, Y0, Y5 // not less, or NaN
	VORPS        Y5, Y3, Y3
	VTESTPS      Y3, Y3
	JNZ          done

	VPMAXUD Y0, Y8, Y8
	VPMAXUD Y7, Y9, Y9
	ADDQ    $const_Lanes, AX
	CMPQ    AX, CX
	JLT     next

done:
	// Interleaved, the two maxima end side by side, as in Passed.
	VPUNPCKLDQ   Y9, Y8, Y0
	VPUNPCKHDQ   Y9, Y8, Y1
	VPMAXUD      Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPMAXUD      X1, X0, X0
	VPSRLDQ      $8, X0, X1
	VPMAXUD      X1, X0, X0
	MOVQ         passed+32(FP), BX
	VMOVQ        X0, Passed_ULP(BX)
	SUBQ         from+8(FP), AX
	MOVQ         AX, Passed_N(BX)
	VZEROUPPER
	RET
