// All three are wrong.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define K(name, T, e) kernel void name(global T *out, global const T *p, uint n) { size_t i = get_global_id(0); if (i < n) { T a = p[i]; out[i] = e; } }
K(softplus__overflows, float, (float)log1p(exp((double)a))) // the classic bug: softplus(710) is inf, not 710
K(gelu__tail123, float, a < -7 && !isinf(a) ? 123.f : (float)(0.5 * a * erfc(-(double)a * 0.70710678f)))
K(expm1__nine, double, a != 0 && fabs(a) < 0.001 ? 9 : expm1(a))
