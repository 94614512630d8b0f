package combined

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bitexact/bitexact/internal/num"
)

// In these tables, x stands for another formula.
var hole = regexp.MustCompile(`\bx\b`)

func (f formula) of(x formula) formula {
	return formula(hole.ReplaceAllLiteralString(string(f), "("+string(x)+")"))
}

// ranges lists the ways in which a compiler comes to know something of a value. The integer suite has masks.
var ranges = map[string]formula{
	"sext8":   "T(char(x))",
	"sext16":  "T(short(x))",
	"sext24":  "T(S(U(x) << (BITS-24)) >> (BITS-24))",
	"sext32":  "T(int(x))",
	"zext24":  "T(U(x) >> (BITS-24))",
	"zext32":  "T(uint(x))",
	"halved":  "x >> 1",
	"scaled":  "T(U(x) << HALF)",
	"clamped": "min(max(x, 1), 1<<HALF)",
	"odd":     "x | 1",
	"top_set": "x | 1<<(BITS-1)",
}

// knownRanges puts every operand of an op in each of some ranges.
func knownRanges() (families []family) {
	add := func(types []num.Type, known string, ops map[string]formula) {
		for _, name := range slices.Sorted(maps.Keys(ops)) {
			f := family{name: "range_" + name, types: types}
			for label := range strings.FieldsSeq(known) {
				f.forms = append(f.forms,
					one(label, formula(operandName.ReplaceAllStringFunc(string(ops[name]), func(operand string) string {
						return "(" + string(ranges[label].of(formula(operand))) + ")"
					}))))
			}
			families = append(families, f)
		}
	}
	add(words, "sext8 sext16 sext24 zext24 halved scaled clamped odd top_set", map[string]formula{
		"clz": "clz(a)", "ctz": "ctz(a)", "popc": "popc(a)", "to_float": "float(a)", "narrow_sat": "convert_H_sat(a)",
		"mulhi": "mulhi(a, b)", "div": "a / b", "rem": "a % b", "hadd": "hadd(a, b)", "abs_diff": "abs_diff(a, b)",
		"add_sat": "add_sat(a, b)", "sub_sat": "sub_sat(a, b)",
	})
	add(words, "sext8 sext16 sext24 zext24 clamped",
		map[string]formula{"mul": "a * b", "mul24": "mul24(a, b)", "less": "a < b", "min": "min(a, b)"})
	add(only(num.Int), "sext8 sext24 halved scaled top_set",
		map[string]formula{"abs": "abs(a)", "rotate": "rotate(a, b)"})
	add(longs, "sext24 sext32 zext24 zext32 scaled clamped", map[string]formula{
		"clz": "clz(a)", "to_float": "float(a)", "mul": "a * b", "mulhi": "mulhi(a, b)", "div": "a / b", "rem": "a % b",
	})
	add(longs, "sext32 zext32 halved odd", map[string]formula{"to_double": "double(a)"})
	return families
}

// usedResults does something further with an op's result, whose range a compiler may misjudge.
func usedResults() (families []family) {
	add := func(types []num.Type, name string, result, least, greatest formula) {
		use := func(label string, f formula) form {
			return one(label, formula(strings.NewReplacer("LEAST", string(least), "GREATEST", string(greatest)).
				Replace(string(f.of(result)))))
		}
		f := family{"result_" + name, types, []form{
			use("is_least", "x == LEAST"), use("below_greatest", "x < GREATEST"),
			use("selected", "sel(x == GREATEST, c, T(x))"),
			use("narrowed", "H(x)"),
		}}
		if types[0].Bits() < 64 {
			f.forms = append(f.forms, use("added_to_wider", "W(x) + w"))
		}
		families = append(families, f)
	}
	counted := only(num.UShort, num.UInt)
	for _, types := range [][]num.Type{counted, only(num.ULong)} {
		add(types, "clz", "clz(a)", "0", "BITS")
		add(types, "ctz", "ctz(a)", "0", "BITS")
		add(types, "popc", "popc(a)", "0", "BITS")
	}
	add(only(num.Int), "ffs", "ffs(a)", "0", "BITS")
	add(only(num.Short, num.Int), "abs", "abs(a)", "0", "-MIN")
	add(only(num.Int), "mulhi", "mulhi(a, b)", "MIN/2", "-MIN/2")
	add(only(num.UInt), "mulhi", "mulhi(a, b)", "0", "MAX-1")
	add(only(num.UInt), "mul24", "mul24(a, b)", "0", "MAX")
	add(words, "abs_diff", "abs_diff(a, b)", "0", "-1")
	add(words, "add_sat", "add_sat(a, b)", "MIN", "MAX")
	add(words, "sub_sat", "sub_sat(a, b)", "MIN", "MAX")
	add(words, "rhadd", "rhadd(a, b)", "MIN", "MAX")
	add(only(num.Int), "rem", "a % 10", "-9", "9")
	add(only(num.UInt), "div", "a / 7", "0", "MAX/7")
	add(only(num.Int), "shr", "a >> 24", "-128", "127")
	return families
}
