package spir

import (
	"math"
	"regexp"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/target"
)

// Bound is how far a built-in's result may lie from the true one.
type Bound struct {
	ULPs     float64
	Absolute float64
	Epsilons float64 // absolute, in units of the type's epsilon
}

// bounds follows the OpenCL C specification, "Relative Error as ULPs". Each is the
// larger of float's and double's, at the widest vector, for operands in the domain
// that the built-in is given here.
var bounds = []struct {
	pattern *regexp.Regexp
	Bound
}{
	{calls(`degrees|radians|cbrt|log1p|rsqrt`), Bound{ULPs: 2}},
	{calls(`sqrt|exp(?:2|10|m1)?|log(?:2|10)?`), Bound{ULPs: 3}},
	{regexp.MustCompile(`[\w\])]\s*/\s*[A-Za-z_]\w*\s*[\[;),]`), Bound{ULPs: 3}}, // x / y
	{calls(`a?(?:sin|cos)h?|(?:sin|cos)pi|sincos|hypot`), Bound{ULPs: 4}},
	{calls(`a(?:sin|cos|tan)pi|a?tanh?`), Bound{ULPs: 5}},
	{calls(`atan2(?:pi)?|tanpi`), Bound{ULPs: 6}},
	{calls(`normalize`), Bound{ULPs: 8.5}},
	{calls(`length`), Bound{ULPs: 9.5}},
	{calls(`distance`), Bound{ULPs: 13.5}},
	{calls(`erfc?|pow[nr]?|rootn|tgamma`), Bound{ULPs: 16}},
	{calls(`half_\w+`), Bound{ULPs: 8192}},
	{calls(`fast_\w+`), Bound{ULPs: 8199.5}},
	{calls(`cross`), Bound{Epsilons: 3}},
	{calls(`dot`), Bound{Epsilons: 7}},
	{calls(`mix`), Bound{Absolute: 1e-3}},
	{calls(`smoothstep`), Bound{Absolute: 1e-5}},
}

// unbounded matches what a correct source and a correct binary may disagree on by any amount.
var unbounded = regexp.MustCompile(`\b(?:native_\w+|lgamma(?:_r)?|mad|remquo)\s*\(` +
	`|\bsizeof\s*\(\s*(?:bool|event_t|sampler_t|image\w+_t)\s*\)` +
	`|\b(?:__OPENCL_(?:C_)?VERSION__|__IMAGE_SUPPORT__|__FILE__|CLK_FILTER_LINEAR|CLK_NORMALIZED_COORDS_TRUE)\b`)

// racy matches the kernels of Khronos's whose result depends on the order of the
// work-items: a retry loop on cmpxchg, a sum into one element, and vstore_half3
// into local memory that a neighbour is still clearing.
var racy = regexp.MustCompile(
	`\batom(?:ic)?_cmpxchg\b|\[\s*0\s*\]\s*\+=|\bvstore_half3\w*\s*\([^;]*\(\s*(?:__)?local\b`)

// Tolerance is how far a source's results and a binary's may differ.
type Tolerance struct {
	Bound
	Env target.FloatEnv
	// open is the text in the source, if any, whose result OpenCL C leaves to the implementation.
	open string
}

func (s source) tolerance(env target.FloatEnv) Tolerance {
	l := Tolerance{Env: env, open: unbounded.FindString(string(s))}
	for _, b := range bounds {
		found := b.pattern.FindString(string(s))
		if found == "" {
			continue
		}
		l.Bound = Bound{max(l.ULPs, b.ULPs), max(l.Absolute, b.Absolute), max(l.Epsilons, b.Epsilons)}
		// The embedded profile has other bounds or none, and double has none for mix and smoothstep.
		if env.Embedded || b.Absolute > 0 && s.has(namesDouble) {
			l.open = found
		}
	}
	return l
}

// Limits returns how far two floats may lie apart, in steps or else in value. Each may be off by the bound, in opposite
// directions, and the steps below a power of two are half as long as the ulp above it.
func (l Tolerance) Limits(t num.Type) (steps, distance float64) {
	return 3 * l.ULPs, 2 * max(l.Absolute, math.Ldexp(l.Epsilons, -t.FracBits()))
}

// rule holds a binary's result to the source's.
func (l Tolerance) rule(t num.Type) *judge.Rule {
	return judge.Equal(t, op.Rule{Allows: func(o op.Outcome) bool {
		if !t.IsFloat() || t.IsNaN(o.Want) || t.IsNaN(o.Got) {
			return false
		}
		// Either of them may be the one that flushed.
		if l.Env.Of(t).FlushesSubnormals && t.IsZero(o.Want) && t.Abs(o.Got) < t.MinNormal() {
			return true
		}
		steps, distance := l.Limits(t)
		return l.Bound != Bound{} &&
			(t.Steps(o.Want, o.Got) <= steps || math.Abs(t.Float64(o.Want)-t.Float64(o.Got)) <= distance)
	}}, l.Env)
}
