package judge

import (
	"testing"

	"github.com/bitexact/bitexact/internal/op/catalog"
	"github.com/bitexact/bitexact/internal/op/dialect"
	"github.com/bitexact/bitexact/internal/op/inputs"
	"github.com/bitexact/bitexact/internal/target"
)

func TestWhatARuleAllows(t *testing.T) {
	const one, three, third, tiny, least = 0x3f800000, 0x40400000, 0x3eaaaaab, 1, 0x00800000
	var ieee target.FloatEnv
	flushing := target.FloatEnv{Float: target.FloatConfig{FlushesSubnormals: true}}
	truncating := target.FloatEnv{Float: target.FloatConfig{RoundsToZero: true}}
	for _, c := range []struct {
		op      string
		d       dialect.Dialect
		env     target.FloatEnv
		args    inputs.Args
		got     uint64
		allowed bool
	}{
		{"div_rte_float", dialect.OpenCL, ieee, inputs.Args{one, three}, third + 2, true},
		{"div_rte_float", dialect.OpenCL, ieee, inputs.Args{one, three}, third + 3, false},
		{"div_rte_float", dialect.PTX, ieee, inputs.Args{one, three}, third + 1, false},
		{"div_rte_float", dialect.PTX, ieee, inputs.Args{0, 0}, 0xffc12345, true},
		{"add_rte_float", dialect.OpenCL, ieee, inputs.Args{tiny, tiny}, 0, false},
		{"add_rte_float", dialect.OpenCL, flushing, inputs.Args{tiny, tiny}, 0x80000000, true},
		{"add_rte_float", dialect.OpenCL, flushing, inputs.Args{least, tiny}, least, true},
		{"add_rte_float", dialect.OpenCL, flushing, inputs.Args{least, least}, 0, false},
		{"sub_rte_float", dialect.OpenCL, flushing, inputs.Args{one, one}, 0x80000000, false},
		{"mul_rte_float", dialect.OpenCL, flushing, inputs.Args{least, one - 1}, 0, true}, // tiny before it is rounded
		{"convert_int_rtp_float", dialect.OpenCL, flushing, inputs.Args{tiny}, 0, true},
		{"convert_float_int", dialect.OpenCL, truncating, inputs.Args{0x7fffffff}, 0x4effffff, true},
		{"convert_float_rte_int", dialect.OpenCL, truncating, inputs.Args{0x7fffffff}, 0x4effffff, false},
		{"vstore_half_float", dialect.OpenCL, target.FloatEnv{Half: flushing.Float}, inputs.Args{0x33800000}, 0, false},
		{"fmin_float", dialect.OpenCL, ieee, inputs.Args{0, 0x80000000}, 0, true},
		{"fmin_float", dialect.PTX, ieee, inputs.Args{0, 0x80000000}, 0, false},
		{"degrees_float", dialect.OpenCL, ieee, inputs.Args{one}, 0x42652ee1 - 2, true},
		{"degrees_float", dialect.OpenCL, ieee, inputs.Args{one}, 0x42652ee1 + 2, false},
	} {
		row, _ := catalog.Find(c.op)
		rule := NewRule(row, Env{Dialect: c.d, Device: target.Device{Float: c.env}}, false)
		call := rule.Expect(c.args)
		call.Got = c.got
		if allowed := rule.Check(call) != Wrong; allowed != c.allowed {
			t.Errorf("%s(%#x) = %#x in %s on %+v: allowed is %v", c.op, c.args, c.got, c.d, c.env.Float, allowed)
		}
	}
}
