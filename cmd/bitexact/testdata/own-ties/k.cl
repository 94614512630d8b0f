// Rounds ties away from zero, not to even.
kernel void half_up(global ushort *out, global const float *a, uint n) {
    size_t i = get_global_id(0);
    if (i < n) out[i] = isnan(a[i]) ? 0x7fff : (as_uint(a[i]) + 0x8000) >> 16;
}
