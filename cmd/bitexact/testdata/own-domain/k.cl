// Both are right wherever `where` holds. Elsewhere one crashes, and the other hangs.
constant uchar bits[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
kernel void nibble__table(global uint *out, global const uint *a, uint n) { size_t i = get_global_id(0); if (i < n) out[i] = bits[a[i]]; }
kernel void turns__loop(global float *out, global const float *a, uint n) {
    size_t i = get_global_id(0);
    if (i >= n) return;
    volatile float x = a[i];
    while (x >= 1) x -= 1;
    out[i] = x;
}
