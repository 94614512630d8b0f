// This is piece.evaluate on a vector of operands. The file that includes it names the registers: D0 to D8 hold
// WIDTH doubles, and F0 to F15 as many floats, in the lower half of the register of that number.
//
// R8 is the piece, DI want, DX rest, SI the operands and CX their number. It counts those that are done in AX.

	VPBROADCASTD piece_first(R8), F15
	VPBROADCASTD piece_more(R8), F14
	VPBROADCASTD piece_least(R8), F13
	VPBROADCASTD piece_most(R8), F12
	VPBROADCASTD words<>+MAGNITUDE(SB), F11
	MOVL         piece_form(R8), BX
	XORL         AX, AX

next:
	VMOVDQU (SI)(AX*4), F0
	VPSUBD  F15, F0, F10
	VPMAXUD F14, F10, F10
	VPXOR   F14, F10, F10
	VPTEST  F10, F10 // whether any lane is outside the run
	JNZ     done
	CMPL    BX, $const_constantForm
	JEQ     constant

	VCVTPS2PD    F0, D0
	VBROADCASTSD piece_centre(R8), D1
	VBROADCASTSD piece_scale(R8), D8
	VSUBPD       D1, D0, D1
	VMULPD       D8, D1, D1
	CMPL         BX, $const_polynomialForm
	JNE          phase
	POLYNOMIAL(piece_p, D1, D2)

split:
	NARROW       D2, F3
	VCVTPS2PD    F3, D4
	VSUBPD       D4, D2, D4
	VBROADCASTSD doubles<>+EXPONENT(SB), D5
	VBROADCASTSD doubles<>+LEAST_NORMAL(SB), D6
	VBROADCASTSD doubles<>+INVERSE_UNIT(SB), D7
	VBROADCASTSD doubles<>+SIGN(SB), D8
	VANDPD       D2, D5, D5
	VMAXPD       D6, D5, D5
	VPSUBQ       D5, D7, D5
	VANDPD       D2, D8, D8
	VORPD        D8, D5, D5
	VMULPD       D5, D4, D4
	NARROW       D4, F4

	VPAND   F11, F3, F5
	VPMAXUD F13, F5, F6
	VPMINUD F12, F6, F6
	VPXOR   F5, F6, F6
	VPTEST  F6, F6 // whether it does not vouch for any
	JNZ     done

store:
	VMOVDQU F3, (DI)(AX*4)
	VMOVDQU F4, (DX)(AX*4)
	ADDQ    $WIDTH, AX
	CMPQ    AX, CX
	JLT     next
	JMP     done

constant:
	VPBROADCASTD piece_want(R8), F3
	VPBROADCASTD piece_rest(R8), F4
	JMP          store

phase:
	// D7 is the whole half turns, and D3 what is left.
	VBROADCASTSD piece_phase(R8), D4
	VBROADCASTSD (piece_phase+8)(R8), D5
	VBROADCASTSD doubles<>+TO_WHOLE(SB), D3
	VMOVAPD      D3, D7
	VFMADD231PD  D4, D0, D7
	VSUBPD       D7, D3, D3
	VFMADD231PD  D4, D0, D3
	VFMADD231PD  D5, D0, D3
	CMPL         BX, $const_sineForm
	JEQ          sine
	VBROADCASTSD doubles<>+SIGN(SB), D4
	VBROADCASTSD doubles<>+HALF(SB), D5
	VANDNPD      D3, D4, D4
	VSUBPD       D4, D5, D4
	CMPL         BX, $const_cosineForm
	JEQ          cosine
	SINE(D3, D0, D5)
	SINE(D4, D0, D6)
	CMPL         BX, $const_tangentForm
	JEQ          tangent
	POLYNOMIAL(piece_q, D1, D2)
	POLYNOMIAL(piece_p, D1, D3)
	VMULPD       D6, D2, D2
	VFMADD231PD  D5, D3, D2
	JMP          sign

cosine:
	VMOVAPD D4, D3

sine:
	SINE(D3, D0, D2)

sign:
	VPSLLQ $63, D7, D7
	VXORPD D7, D2, D2
	JMP    split

tangent:
	VDIVPD D6, D5, D2
	JMP    split

done:
	VZEROUPPER

#undef WIDTH
#undef STEP
#undef NARROW
#undef D0
#undef D1
#undef D2
#undef D3
#undef D4
#undef D5
#undef D6
#undef D7
#undef D8
#undef F0
#undef F3
#undef F4
#undef F5
#undef F6
#undef F10
#undef F11
#undef F12
#undef F13
#undef F14
#undef F15
