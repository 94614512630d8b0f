// All three are wrong, and are skipped on sim.
__kernel void clz_uint(__global uint *out, __global const uint *a, uint n) { if (get_global_id(0) < n) out[get_global_id(0)] = 7; }
__kernel void ctz_uint(__global uint *out, __global const uint *a, uint n) { if (get_global_id(0) < n) out[get_global_id(0)] = 7; }
__kernel void brev_uint(__global uint *out, __global const uint *a, uint n) { if (get_global_id(0) < n) out[get_global_id(0)] = 7; }
