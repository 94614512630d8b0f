#pragma OPENCL FP_CONTRACT OFF
#define K(name, e) kernel void name(global float *out, global const float *p, uint n) { size_t i = get_global_id(0); if (i < n) { float a = p[i]; out[i] = e; } }
#define POLY ((a * 0.16666667f + 0.5f) * a + 1) * a + 1
K(horner__wrong, a > 0 && a < 1 ? 123 : POLY) // 123 on all of (0, 1)
K(unit__right, POLY)
