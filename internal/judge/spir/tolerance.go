package spir

import (
	"math"
	"regexp"

	"github.com/bitexact/bitexact/internal/judge"
	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op"
	"github.com/bitexact/bitexact/internal/target"
)

// bound is how far a built-in's result may lie from the true one.
type bound struct {
	ulps     float64
	absolute float64
	epsilons float64 // absolute, in units of the type's epsilon
}

// bounds follows the OpenCL C specification, "Relative Error as ULPs". Each is the
// larger of float's and double's, at the widest vector, for operands in the domain
// that the built-in is given here.
var bounds = []struct {
	pattern *regexp.Regexp
	bound
}{
	{calls(`degrees|radians|cbrt|log1p|rsqrt`), bound{ulps: 2}},
	{calls(`sqrt|exp(?:2|10|m1)?|log(?:2|10)?`), bound{ulps: 3}},
	{regexp.MustCompile(`[\w\])]\s*/\s*[A-Za-z_]\w*\s*[\[;),]`), bound{ulps: 3}}, // x / y
	{calls(`a?(?:sin|cos)h?|(?:sin|cos)pi|sincos|hypot`), bound{ulps: 4}},
	{calls(`a(?:sin|cos|tan)pi|a?tanh?`), bound{ulps: 5}},
	{calls(`atan2(?:pi)?|tanpi`), bound{ulps: 6}},
	{calls(`normalize`), bound{ulps: 8.5}},
	{calls(`length`), bound{ulps: 9.5}},
	{calls(`distance`), bound{ulps: 13.5}},
	{calls(`erfc?|pow[nr]?|rootn|tgamma`), bound{ulps: 16}},
	{calls(`half_\w+`), bound{ulps: 8192}},
	{calls(`fast_\w+`), bound{ulps: 8199.5}},
	{calls(`cross`), bound{epsilons: 3}},
	{calls(`dot`), bound{epsilons: 7}},
	{calls(`mix`), bound{absolute: 1e-3}},
	{calls(`smoothstep`), bound{absolute: 1e-5}},
}

// unsettled matches what a correct source and a correct binary may disagree on by any amount.
var unsettled = regexp.MustCompile(`\b(?:native_\w+|lgamma(?:_r)?|mad|remquo)\s*\(` +
	`|\bsizeof\s*\(\s*(?:bool|event_t|sampler_t|image\w+_t)\s*\)` +
	`|\b(?:__OPENCL_(?:C_)?VERSION__|__IMAGE_SUPPORT__|__FILE__|CLK_FILTER_LINEAR|CLK_NORMALIZED_COORDS_TRUE)\b`)

// racy matches the kernels of Khronos's whose result depends on the order of the
// work-items: a retry loop on cmpxchg, a sum into one element, and vstore_half3
// into local memory that a neighbour is still clearing.
var racy = regexp.MustCompile(`\batom(?:ic)?_cmpxchg\b|\[\s*0\s*\]\s*\+=|\bvstore_half3\w*\s*\([^;]*\(\s*(?:__)?local\b`)

// tolerance is how far a source's results and a binary's may differ.
type tolerance struct {
	bound
	env target.FloatEnv
	// open is the text in the source, if any, whose result OpenCL C leaves to the implementation.
	open string
}

func (s source) tolerance(env target.FloatEnv) tolerance {
	l := tolerance{env: env, open: unsettled.FindString(string(s))}
	for _, b := range bounds {
		found := b.pattern.FindString(string(s))
		if found == "" {
			continue
		}
		l.bound = bound{max(l.ulps, b.ulps), max(l.absolute, b.absolute), max(l.epsilons, b.epsilons)}
		// The embedded profile has other bounds or none, and double has none for mix and smoothstep.
		if env.Embedded || b.absolute > 0 && s.has(namesDouble) {
			l.open = found
		}
	}
	return l
}

// rule holds a binary's result to the source's. Each may be off by the bound, in opposite
// directions, and the steps below a power of two are half as long as the ulp above it.
func (l tolerance) rule(t num.Type) *judge.Rule {
	return judge.Equal(t, op.Rule{Allows: func(o op.Outcome) bool {
		if !t.IsFloat() || t.IsNaN(o.Want) || t.IsNaN(o.Got) {
			return false
		}
		// Either of them may be the one that flushed.
		if l.env.Of(t).FlushesSubnormals && t.IsZero(o.Want) && t.Abs(o.Got) < t.MinNormal() {
			return true
		}
		absolute := max(l.absolute, math.Ldexp(l.epsilons, -t.FracBits()))
		return l.bound != bound{} && (t.Steps(o.Want, o.Got) <= 3*l.ulps || math.Abs(t.Float64(o.Want)-t.Float64(o.Got)) <= 2*absolute)
	}}, l.env)
}
