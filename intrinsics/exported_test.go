package intrinsics_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/bitexact/bitexact/internal/num"
	"github.com/bitexact/bitexact/internal/op/catalog"
	in "github.com/bitexact/bitexact/intrinsics"
)

func bitsOf(v reflect.Value, t num.Type) uint64 {
	switch x := v.Interface().(type) {
	case float32:
		return uint64(math.Float32bits(x))
	case float64:
		return math.Float64bits(x)
	}
	if v.CanInt() {
		return uint64(v.Int()) & t.Mask()
	}
	return v.Uint()
}

func valueOf(bits uint64, t reflect.Type, as num.Type) reflect.Value {
	switch t.Kind() {
	case reflect.Float32:
		return reflect.ValueOf(math.Float32frombits(uint32(bits)))
	case reflect.Float64:
		return reflect.ValueOf(math.Float64frombits(bits))
	}
	return reflect.ValueOf(as.Extend(bits)).Convert(t)
}

// The rows are held to vectors and to models. Each exported function must be its row.
func TestExportedFunctionsAreTheirOps(t *testing.T) {
	type f32 = float32
	for name, function := range map[string]any{
		"clamp_short": in.Clamp[int16], "upsample_char": func(hi int8, lo uint8) uint64 { return in.Upsample(hi, int8(lo)) }, "mad24_int": in.Mad24[int32],
		"sub_rtz_float": in.Sub[f32], "mul_rtp_double": in.Mul[float64], "div_rtn_float": in.Div[f32], "fma_rtz_double": in.FMA[float64], "sqrt_rtp_float": in.Sqrt[f32],
		"neg_double": in.Neg[float64], "fabs_float": in.Fabs[f32], "copysign_double": in.Copysign[float64], "fmin_float": in.Fmin[f32], "fmax_double": in.Fmax[float64],
		"rem_float": in.Rem[f32], "add_to_float_int": in.AddToFloat,
		"convert_half_rtn_long": func(x int64, mode in.Mode) in.Half { h, _ := in.Convert[in.Half](x, mode); return h },

		"acos_float": in.Acos[f32], "acosh_double": in.Acosh[float64], "acospi_half": in.Acospi[in.Half], "asin_float": in.Asin[f32], "asinh_float": in.Asinh[f32],
		"asinpi_float": in.Asinpi[f32], "atan_float": in.Atan[f32], "atanh_float": in.Atanh[f32], "atanpi_float": in.Atanpi[f32], "atan2_double": in.Atan2[float64],
		"atan2pi_half": in.Atan2pi[in.Half], "cbrt_float": in.Cbrt[f32], "rcbrt_float": in.Rcbrt[f32], "rsqrt_float": in.Rsqrt[f32], "cos_float": in.Cos[f32],
		"cosh_float": in.Cosh[f32], "cospi_float": in.Cospi[f32], "sin_double": in.Sin[float64], "sinh_float": in.Sinh[f32], "sinpi_float": in.Sinpi[f32],
		"tan_float": in.Tan[f32], "tanh_float": in.Tanh[f32], "tanpi_float": in.Tanpi[f32], "exp_float": in.Exp[f32], "exp2_float": in.Exp2[f32],
		"exp10_float": in.Exp10[f32], "expm1_float": in.Expm1[f32], "log_float": in.Log[f32], "log2_float": in.Log2[f32], "log10_float": in.Log10[f32],
		"log1p_float": in.Log1p[f32], "erf_float": in.Erf[f32], "erfc_float": in.Erfc[f32], "erfcx_float": in.Erfcx[f32], "erfinv_float": in.Erfinv[f32],
		"erfcinv_float": in.Erfcinv[f32], "normcdf_float": in.Normcdf[f32], "normcdfinv_float": in.Normcdfinv[f32], "tgamma_float": in.Tgamma[f32],
		"lgamma_r_float": in.Lgamma[f32], "j0_float": in.J0[f32], "j1_float": in.J1[f32], "y0_float": in.Y0[f32], "y1_float": in.Y1[f32], "jn_float": in.Jn[f32],
		"yn_float": in.Yn[f32], "cyl_bessel_i0_float": in.I0[f32], "cyl_bessel_i1_float": in.I1[f32], "pow_float": in.Pow[f32], "powr_float": in.Powr[f32],
		"pown_double": in.Pown[float64], "rootn_float": in.Rootn[f32], "norm4d_float": in.Norm[f32], "rhypot_double": in.Rnorm[float64],

		"fdim_float": in.Fdim[f32], "frexp_half": in.Frexp[in.Half], "ilogb_double": in.Ilogb[float64], "logb_float": in.Logb[f32], "ldexp_half": in.Ldexp[in.Half],
		"nextafter_float": in.Nextafter[f32], "maxmag_float": in.Maxmag[f32], "minmag_double": in.Minmag[float64], "ceil_float": in.Ceil[f32], "floor_half": in.Floor[in.Half],
		"trunc_float": in.Trunc[f32], "rint_double": in.Rint[float64], "round_float": in.Round[f32], "modf_float": in.Modf[f32], "fract_double": in.Fract[float64],
		"remquo_float": in.Remquo[f32],
	} {
		row, err := catalog.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		f := reflect.ValueOf(function)
		for _, args := range sample(row, 3, 40) {
			var values []reflect.Value
			for j, as := range row.Args {
				param := f.Type().In(min(j, f.Type().NumIn()-1))
				if f.Type().IsVariadic() {
					param = param.Elem()
				}
				values = append(values, valueOf(args[j], param, as))
			}
			for _, mode := range []in.Mode{in.RTZ, in.RTP, in.RTN} {
				if strings.Contains(name, "_"+mode.String()+"_") {
					values = append(values, reflect.ValueOf(mode))
				}
			}
			for i, got := range f.Call(values) {
				r := row.Results()[i]
				if want := r.Ref(args[:len(row.Args)]); !r.Result.Same(bitsOf(got, r.Result), want) {
					t.Fatalf("the function of %s gives %v on %v, where the op gives %#x", name, got, values, want)
				}
			}
		}
	}
	if _, specified := in.Convert[int8](float32(128), in.RTE); specified {
		t.Error("128 is called a char")
	}
}
