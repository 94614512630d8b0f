#include "textflag.h"

// Each loop takes sixteen words at a time from SI to DI, until CX runs out.
#define NEXT(label, size) \
	ADDQ $64, SI; ADDQ $size, DI; SUBQ $16, CX; JG label; VZEROUPPER; RET

// The instruction gives 0x80000000 for whatever is out of range: right only below the range.
#define TO_INT(label, convert) \
label: \
	VMOVUPS (SI), Z0; \
	VCMPPS $7, Z0, Z0, K1; \
	VCMPPS $13, Z2, Z0, K2; \
	convert Z0, Z1; \
	VMOVDQA32.Z Z1, K1, Z1; \
	VMOVDQA32 Z3, K2, Z1; \
	VMOVDQU32 Z1, (DI); \
	NEXT(label, 64)

// func floatToInt(dst, src *byte, n, mode int)
TEXT ·floatToInt(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ mode+24(FP), DX
	MOVL $0x4f000000, AX // 2^31
	VPBROADCASTD AX, Z2
	MOVL $0x7fffffff, AX
	VPBROADCASTD AX, Z3
	CMPQ DX, $1
	JE   rtz
	CMPQ DX, $2
	JE   rtp
	JG   rtn
	TO_INT(rte, VCVTPS2DQ.RN_SAE)
	TO_INT(rtz, VCVTPS2DQ.RZ_SAE)
	TO_INT(rtp, VCVTPS2DQ.RU_SAE)
	TO_INT(rtn, VCVTPS2DQ.RD_SAE)

#define TO_FLOAT(form, label, other, convert) \
	CMPQ DX, $form; JNE other; \
label: \
	VMOVDQU32 (SI), Z0; \
	convert Z0, Z0; \
	VMOVUPS Z0, (DI); \
	NEXT(label, 64); \
other:

// func wordToFloat(dst, src *byte, n, form int)
TEXT ·wordToFloat(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ form+24(FP), DX
	TO_FLOAT(0, loop0, not0, VCVTDQ2PS.RN_SAE)
	TO_FLOAT(1, loop1, not1, VCVTDQ2PS.RZ_SAE)
	TO_FLOAT(2, loop2, not2, VCVTDQ2PS.RU_SAE)
	TO_FLOAT(3, loop3, not3, VCVTDQ2PS.RD_SAE)
	TO_FLOAT(4, loop4, not4, VCVTUDQ2PS.RN_SAE)
	TO_FLOAT(5, loop5, not5, VCVTUDQ2PS.RZ_SAE)
	TO_FLOAT(6, loop6, not6, VCVTUDQ2PS.RU_SAE)
	TO_FLOAT(7, loop7, not7, VCVTUDQ2PS.RD_SAE)
	RET

// K1 selects the signed clamp, and K2 the unsigned one.
#define CLAMP(label, store, size) \
label: \
	VMOVDQU32 (SI), Z0; \
	VPMAXSD Z1, Z0, K1, Z0; \
	VPMINSD Z2, Z0, K1, Z0; \
	VPMINUD Z2, Z0, K2, Z0; \
	store Z0, (DI); \
	NEXT(label, size)

// func clampWords(dst, src *byte, n, size int, low int32, high uint32, signed bool)
TEXT ·clampWords(SB), NOSPLIT, $0-41
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ size+24(FP), DX
	MOVL low+32(FP), AX
	VPBROADCASTD AX, Z1
	MOVL high+36(FP), AX
	VPBROADCASTD AX, Z2
	MOVBLZX signed+40(FP), AX
	NEGL AX
	KMOVW AX, K1
	KNOTW K1, K2
	CMPQ DX, $2
	JE   shorts
	JG   words
	CLAMP(bytes, VPMOVDB, 16)
	CLAMP(shorts, VPMOVDW, 32)
	CLAMP(words, VMOVDQU32, 64)
