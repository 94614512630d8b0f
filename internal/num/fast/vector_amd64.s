#include "go_asm.h"
#include "textflag.h"

#define SPREAD(value, y) \
	MOVL value, AX; VMOVD AX, X0; VPBROADCASTD X0, y

// SATURATE gives the lanes of y that are out of range a word of the lowest or the highest integer, or zero for NaN.
#define SATURATE(y, word) \
	VPAND        Y3, y, y; \
	VPBROADCASTD (settings_lowest+word)(BX), Y2; \
	VBLENDVPS    Y4, Y2, y, y; \
	VPBROADCASTD (settings_highest+word)(BX), Y2; \
	VBLENDVPS    Y5, Y2, y, y

// HALVE leaves in X0 the bits of each word that a mask has, as eight shorts.
#define HALVE(mask) \
	VPAND mask, Y0, Y0; VEXTRACTI128 $1, Y0, X1; VPACKUSDW X1, X0, X0

// NEXT goes on to the next eight elements. Every other branch goes the same way in each turn.
#define NEXT \
	LEAQ (SI)(R8*8), SI; LEAQ (DI)(R9*8), DI; SUBQ $8, CX; JG load; JMP done

// func convertVectors(dst, src *byte, open *bool, n int, s *settings)
TEXT ·convertVectors(SB), NOSPLIT, $8-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         open+16(FP), DX
	MOVQ         n+24(FP), CX
	MOVQ         s+32(FP), BX
	MOVQ         settings_from(BX), R8
	MOVQ         settings_to(BX), R9
	MOVBLZX      settings_fromFloat(BX), R10
	MOVBLZX      settings_toFloat(BX), R11
	STMXCSR      old-8(SP)
	LDMXCSR      settings_control(BX)
	SPREAD($0xff, Y14)
	SPREAD($0xffff, Y13)
	VPBROADCASTD settings_bias(BX), Y12
	TESTL        R10, R10
	JNE          floats
	VPBROADCASTD settings_low(BX), Y11
	VPBROADCASTD settings_high(BX), Y10
	VMOVQ        settings_padding(BX), X9
	SPREAD($0x47800000, Y8)             // 2^16
	VCVTDQ2PD    X12, Y7                // -2^31 if the source is unsigned
	VPSRAD       $15, Y12, Y6
	VPCMPEQD     Y0, Y0, Y0
	VPXOR        Y0, Y6, Y6             // the bits that the upper half of a word extends to
	JMP          load

floats:
	VPBROADCASTD settings_least(BX), Y11
	VPBROADCASTD settings_beyond(BX), Y10
	SPREAD($0x80000000, Y9)
	SPREAD($158, Y8)                    // the exponent of 2^31
	SPREAD($32, Y7)
	MOVQ         $0x0101010101010101, R12
	SPREAD($0x7fc00000, Y6)             // the reference's NaN

load:
	CMPQ      R8, $2
	JLE       narrow
	VMOVDQU   (SI), Y0
	TESTL     R10, R10
	JE        integer
	TESTL     R11, R11
	JE        round
	VCMPPS    $3, Y0, Y0, Y1 // NaN
	VBLENDVPS Y1, Y6, Y0, Y0
	CMPQ      R9, $4
	JLE       storeFloat
	VEXTRACTI128 $1, Y0, X1
	VCVTPS2PD X0, Y0
	VCVTPS2PD X1, Y1
	VMOVUPD   Y0, (DI)
	VMOVUPD   Y1, 32(DI)
	NEXT

round: // to the low words in Y0, and the high ones in Y1
	VROUNDPS $12, Y0, Y0
	VCMPPS   $1, Y11, Y0, Y4  // below the range
	VCMPPS   $13, Y10, Y0, Y5 // above it
	VCMPPS   $1, Y10, Y0, Y3
	VPANDN   Y3, Y4, Y3       // in it
	TESTQ    DX, DX
	JE       shift
	VEXTRACTI128 $1, Y3, X1
	VPACKSSDW X1, X3, X1
	VPACKSSWB X1, X1, X1
	VMOVQ    X1, AX
	NOTQ     AX
	ANDQ     R12, AX
	MOVQ     AX, (DX)
	ADDQ     $8, DX

shift: // by a count that is negative, or 32 or more, gives zero
	VPSRLD  $23, Y0, Y1
	VPAND   Y14, Y1, Y1
	VPSUBD  Y1, Y8, Y1  // how far the significand moves down
	VPSRAD  $31, Y0, Y15
	VPSLLD  $8, Y0, Y0
	VPOR    Y9, Y0, Y2  // the significand, with its one at the top
	CMPQ    R9, $8
	JE      long
	VPSRLVD Y1, Y2, Y0
	VPXOR   Y15, Y0, Y0
	VPSUBD  Y15, Y0, Y0
	SATURATE(Y0, 0)
	JMP     storeInteger

long:
	VPSRLVD  Y1, Y2, Y0
	VPSIGND  Y9, Y1, Y6 // or up
	VPSLLVD  Y6, Y2, Y6
	VPOR     Y6, Y0, Y0
	VPADDD   Y7, Y1, Y1
	VPSRLVD  Y1, Y2, Y1
	VPCMPEQD Y12, Y0, Y2 // a low word of zero carries into the negated high one
	VPAND    Y15, Y2, Y2
	VPXOR    Y15, Y1, Y1
	VPSUBD   Y2, Y1, Y1
	VPXOR    Y15, Y0, Y0
	VPSUBD   Y15, Y0, Y0
	SATURATE(Y0, 0)
	SATURATE(Y1, 4)
	JMP      storeLong

narrow:
	JE        short
	VPMOVZXBD (SI), Y0
	JMP       extend

short:
	VPMOVZXWD (SI), Y0

extend:
	VPSLLD X9, Y0, Y0
	VPSRAD X9, Y0, Y0

integer:
	TESTL   R11, R11
	JNE     approximate
	VPXOR   Y12, Y0, Y0
	VPMAXSD Y11, Y0, Y0
	VPMINSD Y10, Y0, Y0
	VPXOR   Y12, Y0, Y0
	CMPQ    R9, $8
	JNE     storeInteger
	VPANDN  Y0, Y12, Y1
	VPSRAD  $31, Y1, Y1

storeLong:
	VPUNPCKLDQ Y1, Y0, Y2
	VPUNPCKHDQ Y1, Y0, Y3
	VPERM2I128 $0x20, Y3, Y2, Y0
	VPERM2I128 $0x31, Y3, Y2, Y1
	VMOVDQU    Y0, (DI)
	VMOVDQU    Y1, 32(DI)
	NEXT

storeInteger:
	CMPQ      R9, $2
	JG        storeWord
	JE        storeShort
	HALVE(Y14)
	VPACKUSWB X0, X0, X0
	VMOVQ     X0, (DI)
	NEXT

storeShort:
	HALVE(Y13)
	VMOVDQU X0, (DI)
	NEXT

approximate:
	CMPQ         R9, $8
	JNE          halves
	VPXOR        Y12, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VCVTDQ2PD    X0, Y0
	VCVTDQ2PD    X1, Y1
	VSUBPD       Y7, Y0, Y0
	VSUBPD       Y7, Y1, Y1
	VMOVUPD      Y0, (DI)
	VMOVUPD      Y1, 32(DI)
	NEXT

halves: // Each half of the word is exact, so only their sum rounds. What then rounds twice is far beyond a half.
	VPSRAD    $16, Y0, Y1
	VPAND     Y6, Y1, Y1
	VPAND     Y13, Y0, Y0
	VCVTDQ2PS Y0, Y0
	VCVTDQ2PS Y1, Y1
	VMULPS    Y8, Y1, Y1
	VADDPS    Y1, Y0, Y0

storeFloat:
	CMPQ      R9, $4
	JE        storeWord
	VCVTPS2PH $4, Y0, (DI)
	NEXT

storeWord:
	VMOVDQU Y0, (DI)
	NEXT

done:
	LDMXCSR old-8(SP)
	VZEROUPPER
	RET

// func flipAndAdd(dst, src *byte, n int, flip, carry uint64)
TEXT ·flipAndAdd(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         n+16(FP), CX
	VPBROADCASTQ flip+24(FP), Y1
	VPBROADCASTQ carry+32(FP), Y2
	XORQ         AX, AX

loop:
	VPXOR   (SI)(AX*1), Y1, Y0
	VPADDQ  Y2, Y0, Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, CX
	JL      loop
	VZEROUPPER
	RET

// FLUSH leaves only the sign of each lane of Y0 whose magnitude is below Y14.
#define FLUSH \
	VPAND Y13, Y0, Y1; VPCMPGTD Y1, Y14, Y2; VPAND Y2, Y1, Y1; VPXOR Y1, Y0, Y0

// func roundVectors(dst, src *uint32, n int, control, least uint32, reciprocal bool)
TEXT ·roundVectors(SB), NOSPLIT, $8-33
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVBLZX reciprocal+32(FP), DX
	MOVL    least+28(FP), BX
	SPREAD(BX, Y14)
	SPREAD($0x7fffffff, Y13)
	SPREAD($0x3f800000, Y12) // one
	SPREAD($0x7fc00000, Y11) // the reference's NaN
	STMXCSR old-8(SP)
	LDMXCSR control+24(FP)
	XORQ    AX, AX

next:
	VMOVDQU (SI)(AX*4), Y0
	FLUSH
	TESTL   DX, DX
	JNE     divide
	VSQRTPS Y0, Y0
	JMP     store

divide:
	VDIVPS Y0, Y12, Y0

store:
	FLUSH
	VCMPPS    $3, Y0, Y0, Y1 // NaN
	VBLENDVPS Y1, Y11, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*4)
	ADDQ      $8, AX
	CMPQ      AX, CX
	JL        next
	LDMXCSR   old-8(SP)
	VZEROUPPER
	RET
