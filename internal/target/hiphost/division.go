package hiphost

import (
	"fmt"
	"regexp"
	"strings"
)

var division = regexp.MustCompile(`= ([su](?:div|rem)) (?:exact )?(i\d+|<\d+ x i\d+>) (%\w+|-?\d+|<[^>]*>), (%\w+)`)

// guardDivisions keeps a division by zero or of the least integer by -1, for which a
// GPU returns some value, from stopping the CPU. It adds the functions that it calls.
func guardDivisions(text string, functions map[string]string) string {
	return division.ReplaceAllStringFunc(text, func(instruction string) string {
		parts := division.FindStringSubmatch(instruction)
		op, t := parts[1], parts[2]
		name := "@bitexact." + op + "." + strings.NewReplacer("<", "", ">", "", " ", "").Replace(t)
		lanes, element, isVector := strings.Cut(strings.Trim(t, "<>"), " x ")
		truth, constant := "i1", func(n int) string { return fmt.Sprint(n) }
		if isVector {
			truth, constant = "<"+lanes+" x i1>", func(n int) string { return fmt.Sprintf("splat (%s %d)", element, n) }
		}
		byMinusOne := map[string]string{"sdiv": "sub TYPE zeroinitializer, %a", "srem": "sub TYPE %a, %a"}[op]
		body := `%zero = icmp eq TYPE %b, zeroinitializer
%safe = select TRUTH %zero, TYPE ONE, TYPE %b
%result = OP TYPE %a, %safe`
		if byMinusOne != "" {
			body = `%zero = icmp eq TYPE %b, zeroinitializer
%minus = icmp eq TYPE %b, MINUS
%either = or TRUTH %zero, %minus
%safe = select TRUTH %either, TYPE ONE, TYPE %b
%usual = OP TYPE %a, %safe
%special = ` + byMinusOne + `
%result = select TRUTH %minus, TYPE %special, TYPE %usual`
		}
		functions[name] = strings.NewReplacer("TYPE", t, "TRUTH", truth, "ONE", constant(1), "MINUS", constant(-1),
			"OP", op).
			Replace("define internal TYPE " + name + "(TYPE %a, TYPE %b) {\n" + body + "\nret TYPE %result\n}\n")
		return fmt.Sprintf("= call %s %s(%[1]s %[3]s, %[1]s %[4]s)", t, name, parts[3], parts[4])
	})
}
