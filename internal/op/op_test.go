package op

import (
	"math"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
)

var minus = &Row{Name: "sub", Args: []num.Type{num.Char, num.Char}, Result: num.Char, Ref: func(x Args) uint64 { return (x[0] - x[1]) & 0xff }}

func TestAnExpressionIsEvaluatedAndUndone(t *testing.T) {
	inner := minus.Of(minus.Of(Literal(num.Char, 3), Masked(Load(num.Char, 1), 0x0f)), Load(num.Char, 1))
	e := Widened(Negated(inner))
	if text := e.String(); text != "widen(negate(sub(sub(0x03, and_0xf(b)), b)))" || e.Type != num.Int || e.Subject() != inner || Reads([]*Expr{e}, 0) || !Reads([]*Expr{e}, 1) {
		t.Fatal(text)
	}
	evaluate, subject := e.Evaluator(), inner.Evaluator()
	for b := range uint64(256) {
		x, want := Args{99, b}, uint64(uint32(int32(-(3 - int8(b&15) - int8(b)))))
		undone, possible := e.Unwrap(want)
		if evaluate(x) != want || e.Wrap(subject(x)) != want || undone != subject(x) || !possible {
			t.Fatalf("b = %d gives %#x, want %#x", b, evaluate(x), want)
		}
	}
	if _, possible := e.Unwrap(0x80); possible {
		t.Error("128 is taken for a widened char")
	}
}

func TestOnlyLikeKernelsShareTheirAnswers(t *testing.T) {
	test := *minus
	test.Vector = func(r *Row, _ int) { r.Ref = func(Args) uint64 { return 0xff } }
	negated := minus.Shape(1)
	negated.Calls = []*Expr{Negated(minus.Call())}
	if !minus.Shape(1).Computes(minus.Shape(4)) || !test.Shape(2).Computes(test.Shape(4)) || test.Shape(1).Computes(test.Shape(4)) || negated.Computes(minus.Shape(1)) || negated.IsPlain() {
		t.Error("kernels share what they must not, or do not share what they can")
	}
}

func TestASpellingIsFilledIn(t *testing.T) {
	for expr, want := range map[string][2]string{
		"convert_int$N($0)": {"convert_int(a)", "convert_int"}, "sincosf($0, &$R0, &$R1)": {"sincosf(a, out, out2)", "sincosf"},
		"$1 / $0": {"b / a", ""}, "(float)$0": {"(float)a", ""}, "abs_diff($0, $1) + $2": {"abs_diff(a, b) + c", ""},
	} {
		if s := Spelled(expr); s.Plain() != want[0] || s.Function() != want[1] {
			t.Errorf("%s is %q, and calls %q", expr, s.Plain(), s.Function())
		}
	}
}

func TestABoundInULP(t *testing.T) {
	for bound, want := range map[Bound]float64{{ULP: 3}: 3, Steps(2): 2.5, {Absolute: 0x1p-20}: 4, {Relative: 0x1p-23, ULP: 1}: 1.5, Anything: math.Inf(1)} {
		if got := bound.InULP(num.Float, num.Real{Hi: 0.75, Exp: 2}); got != want {
			t.Errorf("%+v at 3 is %g ulp", bound, got)
		}
	}
}
