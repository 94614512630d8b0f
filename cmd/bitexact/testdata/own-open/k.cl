// Each kernel that is named right is one of several right ways to compute its test.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define K(name, T, e) kernel void name(global T *out, global const T *p, uint n) { size_t i = get_global_id(0); if (i < n) { T a = p[i]; out[i] = e; } }
#define K3(name, e) kernel void name(global float *out, global const float *p, global const float *q, global const float *r, uint n) { \
    size_t i = get_global_id(0); if (i < n) { float a = p[i], b = q[i], c = r[i]; out[i] = e; } }
K(horner__right, float, fma(fma(fma(a, 0.16666667f, 0.5f), a, 1), a, 1))
K(softplus__right, float, a > 40 ? a : (float)log1p(exp((double)a)))
K(softplus__wrong_far_out, float, a > 1e20f && !isinf(a) ? 1e20f : a > 40 ? a : (float)log1p(exp((double)a)))
K(gelu__right, float, (float)(0.5 * a * erfc(-(double)a * 0.70710678f)))
K(expm1__right, double, expm1(a))
K(expm1__wrong_when_tiny, double, fabs(a) < 1e-200 ? 0 : expm1(a))
K3(box__right, fma(a, b, c))
float product(float a, float b) { volatile float p = a * b; return p; }
K3(box__wrong_unfused, product(a, b) + c)
kernel void inverse__right(global float *out, global const float *a, global const float *b, uint n) {
    size_t i = get_global_id(0);
    if (i < n) out[i] = 1 / (a[i] == 0 && b[i] == 0 ? b[i] : fmax(2.0 * a[i], (double)b[i]));
}
