package hiphost

import (
	"fmt"
	"strings"
)

// dot is V_DOT on two words of some lanes, which adds exactly and then wraps or clamps. The lanes are
// signed in the form s and unsigned in the form u. In the form su, a flag before each word says which.
func dot(form string, lanes int) replacement {
	parts := map[string][]string{
		"s": {
			"WORD", "TYPE", "ASIGNED", "true", "AWORD", "%0", "BSIGNED", "true", "BWORD", "%1", "ADDEND", "sext i32 %2",
			"CLAMPS", "%3",
		},
		"u": {
			"WORD", "TYPE", "ASIGNED", "false", "AWORD", "%0", "BSIGNED", "false", "BWORD", "%1", "ADDEND",
			"zext i32 %2", "CLAMPS", "%3",
		},
		"su": {
			"WORD", "i32", "ASIGNED", "%0", "AWORD", "%1", "BSIGNED", "%2", "BWORD", "%3", "ADDEND", "sext i32 %4",
			"CLAMPS", "%5",
		},
	}[form]
	least := int64(-1 << 31)
	if form == "u" {
		least = 0
	}
	parts = append(parts, "LANES", fmt.Sprintf("<%d x i%d>", lanes, 32/lanes), "LONGS",
		fmt.Sprintf("<%d x i64>", lanes),
		"LEAST", fmt.Sprint(least), "GREATEST", fmt.Sprint(least+1<<32-1))
	const widen = `%@Lanes = bitcast WORD @WORD to LANES
%@Signed = sext LANES %@Lanes to LONGS
%@Unsigned = zext LANES %@Lanes to LONGS
%@ = select i1 @SIGNED, LONGS %@Signed, LONGS %@Unsigned
`
	body := strings.ReplaceAll(widen, "@", "A") + strings.ReplaceAll(widen, "@", "B") + `%addend = ADDEND to i64
%products = mul LONGS %A, %B
%dot = call i64 @llvm.vector.reduce.add(LONGS %products)
%sum = add i64 %dot, %addend
%raised = call i64 @llvm.smax(i64 %sum, i64 LEAST)
%clamped = call i64 @llvm.smin(i64 %raised, i64 GREATEST)
%chosen = select i1 CLAMPS, i64 %clamped, i64 %sum
%result = trunc i64 %chosen to i32
ret i32 %result`
	return replace(fmt.Sprintf(`amdgcn\.%sdot%d`, form, lanes), strings.NewReplacer(parts...).Replace(body))
}
