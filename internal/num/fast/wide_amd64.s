#include "go_asm.h"
#include "textflag.h"

// NEXT goes on to the next eight elements. Every other branch goes the same way in each turn.
#define NEXT \
	ADDQ $64, SI; LEAQ (DI)(R9*8), DI; SUBQ $8, CX; JG load; JMP done

// func convertWide(dst, src *byte, open *bool, n int, s *wideSettings)
TEXT ·convertWide(SB), NOSPLIT, $8-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         open+16(FP), DX
	MOVQ         n+24(FP), CX
	MOVQ         s+32(FP), BX
	MOVQ         wideSettings_to(BX), R9
	MOVBLZX      wideSettings_fromFloat(BX), R10
	MOVBLZX      wideSettings_toFloat(BX), R11
	MOVBLZX      wideSettings_signed(BX), R12
	VPBROADCASTQ wideSettings_low(BX), Z14
	VPBROADCASTQ wideSettings_high(BX), Z13
	VPBROADCASTQ wideSettings_least(BX), Z12
	VPBROADCASTQ wideSettings_beyond(BX), Z11
	MOVQ         $0x7ff8000000000000, AX     // the reference's NaN
	VPBROADCASTQ AX, Z10
	MOVL         $1, AX
	VPBROADCASTD AX, Y9
	STMXCSR      old-8(SP)
	LDMXCSR      wideSettings_control(BX)

load:
	VMOVDQU64 (SI), Z0
	TESTL     R10, R10
	JNE       double
	TESTL     R11, R11
	JNE       approximate
	TESTL     R12, R12
	JE        clampUnsigned
	VPMAXSQ   Z14, Z0, Z0
	VPMINSQ   Z13, Z0, Z0
	JMP       storeInteger

clampUnsigned:
	VPMINUQ Z13, Z0, Z0
	JMP     storeInteger

approximate: // A double is exact for any integer that is not far beyond a half's range.
	CMPQ        R9, $4
	JE          toFloat
	TESTL       R12, R12
	JE          unsignedToDouble
	VCVTQQ2PD   Z0, Z0
	JMP         narrow

unsignedToDouble:
	VCVTUQQ2PD Z0, Z0
	JMP        narrow

toFloat:
	TESTL     R12, R12
	JE        unsignedToFloat
	VCVTQQ2PS Z0, Y0
	JMP       storeFloat

unsignedToFloat:
	VCVTUQQ2PS Z0, Y0
	JMP        storeFloat

double:
	TESTL   R11, R11
	JE      round
	VCMPPD  $3, Z0, Z0, K1 // NaN
	VMOVAPD Z10, K1, Z0

narrow:
	CMPQ      R9, $4
	JG        storeLong
	JL        toHalf
	VCVTPD2PS Z0, Y0

storeFloat:
	VMOVDQU Y0, (DI)
	NEXT

toHalf: // through a float that is cut short, and whose last bit tells whether anything was lost
	VCVTPD2PS.RZ_SAE Z0, Y1
	VCVTPS2PD        Y1, Z2
	VCMPPD           $12, Z0, Z2, K1 // unequal numbers
	VPORD            Y9, Y1, K1, Y1
	VCVTPS2PH        $4, Y1, (DI)
	NEXT

round:
	VRNDSCALEPD $12, Z0, Z1
	VCMPPD      $1, Z12, Z1, K1  // below the range
	VCMPPD      $13, Z11, Z1, K2 // above it
	VCMPPD      $1, Z11, Z1, K3
	KANDNB      K3, K1, K3       // in it
	TESTQ       DX, DX
	JE          truncate
	KNOTB       K3, K4
	VPBROADCASTB.Z X9, K4, X2
	VMOVQ       X2, (DX)
	ADDQ        $8, DX

truncate:
	TESTL        R12, R12
	JE           truncateUnsigned
	VCVTTPD2QQ.Z Z1, K3, Z0
	JMP          saturate

truncateUnsigned:
	VCVTTPD2UQQ.Z Z1, K3, Z0

saturate:
	VMOVDQA64 Z14, K1, Z0
	VMOVDQA64 Z13, K2, Z0

storeInteger:
	CMPQ    R9, $4
	JG      storeLong
	JE      storeWord
	CMPQ    R9, $2
	JE      storeShort
	VPMOVQB Z0, (DI)
	NEXT

storeShort:
	VPMOVQW Z0, (DI)
	NEXT

storeWord:
	VPMOVQD Z0, (DI)
	NEXT

storeLong:
	VMOVDQU64 Z0, (DI)
	NEXT

done:
	LDMXCSR old-8(SP)
	VZEROUPPER
	RET
