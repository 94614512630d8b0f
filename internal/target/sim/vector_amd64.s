#include "textflag.h"

// Each loop takes four lanes at a time, from lane AX to lane CX.
#define NEXT ADDQ $4, AX; CMPQ AX, CX; JL loop

// SPREAD puts a general register in every lane of y, whose low half is x.
#define SPREAD(from, x, y) VMOVQ from, x; VPBROADCASTQ x, y

// START puts the first four terms of BX, BX+DX, ... in Y0, and four steps in Y1.
#define START \
	VMOVQ BX, X0; ADDQ DX, BX; VPINSRQ $1, BX, X0, X0; ADDQ DX, BX; \
	VMOVQ BX, X1; ADDQ DX, BX; VPINSRQ $1, BX, X1, X1; \
	VINSERTI128 $1, X1, Y0, Y0; \
	SHLQ $2, DX; SPREAD(DX, X1, Y1)

// func multiplyAddWordsVector(d, a, b, c *uint64, n int, keep uint64)
TEXT ·multiplyAddWordsVector(SB), NOSPLIT, $0-48
	MOVQ d+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ c+24(FP), DX
	MOVQ n+32(FP), CX
	VPBROADCASTQ keep+40(FP), Y1
	XORL AX, AX
loop:
	VMOVDQU (SI)(AX*8), Y0
	VPMULUDQ (BX)(AX*8), Y0, Y0
	VPADDQ (DX)(AX*8), Y0, Y0
	VPAND Y1, Y0, Y0
	VMOVDQU Y0, (DI)(AX*8)
	NEXT
	VZEROUPPER
	RET

// func compareVector(d, a, b *uint64, n int, sign, holds uint64)
TEXT ·compareVector(SB), NOSPLIT, $0-48
	MOVQ d+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ n+24(FP), CX
	MOVQ sign+32(FP), DX
	BTCQ $63, DX // the instruction compares with a sign
	SPREAD(DX, X4, Y4)
	VPBROADCASTQ holds+40(FP), Y5
	MOVL $1, DX
	SPREAD(DX, X6, Y6)
	XORL AX, AX
loop:
	VPXOR (SI)(AX*8), Y4, Y0
	VPXOR (BX)(AX*8), Y4, Y1
	VPCMPGTQ Y1, Y0, Y2
	VPCMPGTQ Y0, Y1, Y3
	VPSUBQ Y2, Y3, Y3
	VPADDQ Y6, Y3, Y3 // 0 for less, 1 for equal, 2 for greater
	VPSRLVQ Y3, Y5, Y3
	VPAND Y6, Y3, Y3
	VMOVDQU Y3, (DI)(AX*8)
	NEXT
	VZEROUPPER
	RET

// func countVector(row *uint64, n int, first, step uint64)
TEXT ·countVector(SB), NOSPLIT, $0-32
	MOVQ row+0(FP), DI
	MOVQ n+8(FP), CX
	MOVQ first+16(FP), BX
	MOVQ step+24(FP), DX
	START
	XORL AX, AX
loop:
	VMOVDQU Y0, (DI)(AX*8)
	VPADDQ Y1, Y0, Y0
	NEXT
	VZEROUPPER
	RET

// func countsVector(row *uint64, n int, first, step uint64) bool
TEXT ·countsVector(SB), NOSPLIT, $0-33
	MOVQ row+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ first+16(FP), BX
	MOVQ step+24(FP), DX
	START
	VPXOR Y2, Y2, Y2
	XORL AX, AX
loop:
	VPXOR (SI)(AX*8), Y0, Y3
	VPOR Y3, Y2, Y2
	VPADDQ Y1, Y0, Y0
	NEXT
	VPTEST Y2, Y2
	SETEQ ret+32(FP)
	VZEROUPPER
	RET

// func loadWordsVector(row *uint64, data *byte, n int, sign, keep uint64)
TEXT ·loadWordsVector(SB), NOSPLIT, $0-40
	MOVQ row+0(FP), DI
	MOVQ data+8(FP), SI
	MOVQ n+16(FP), CX
	VPBROADCASTQ sign+24(FP), Y1
	VPBROADCASTQ keep+32(FP), Y2
	XORL AX, AX
loop:
	VPMOVZXDQ (SI)(AX*4), Y0
	VPXOR Y1, Y0, Y0
	VPSUBQ Y1, Y0, Y0
	VPAND Y2, Y0, Y0
	VMOVDQU Y0, (DI)(AX*8)
	NEXT
	VZEROUPPER
	RET
