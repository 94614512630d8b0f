// Each kernel is wrong on one operand in some hundreds.
#define RARE(bits) (((bits) & 0x3ff) == 0x123)

__kernel void length__rare(__global float *out, __global const float *a) {
    size_t i = get_global_id(0);
    float2 v = vload2(i, a);
    uint hash = (as_uint(v.x) * 2654435761u + as_uint(v.y)) * 2654435761u >> 22;
    out[i] = RARE(hash) ? -1.0f : (float)sqrt((double)v.x * v.x + (double)v.y * v.y);
}

__kernel void add__rare(__global int *cells, __global int *old, __global const uint *at, __global const int *x) {
    size_t i = get_global_id(0);
    old[i] = atomic_add(cells + at[i], RARE(x[i]) ? 0 : x[i]);
}

__kernel void first__rare(__global uint *out, __global uint *place, __global const uint *x) {
    uint i = get_global_id(0), lane = get_local_id(0), n = get_local_size(0);
    vstore4((uint4)(0, lane, n, n), i, place);
    out[i] = x[i - lane] ^ RARE(x[i] + 1);
}
