// Each kernel leaves in out[0] the sum of in[0..255], which are 0 to 255, in four blocks of 64. out[1] is scratch.
// Those whose names start with "wrong" give the same on the interpreter, by its own choices.
#define KERNEL(name) extern "C" __global__ void name(unsigned *out, const unsigned *in)
#define T threadIdx.x
#define I (blockIdx.x * 64 + T)

KERNEL(tree) {
    __shared__ unsigned s[64];
    s[T] = in[I];
    for (int d = 32; d; d /= 2) {
        __syncthreads();
        if (T < d) s[T] += s[T + d];
    }
    if (T == 0) atomicAdd(out, s[0]);
}

// The upper lanes take values from lanes that have exited, and nothing uses those.
KERNEL(half_of_a_warp) {
    if (T % 32 >= 16) return;
    unsigned v = in[I] + in[I + 16];
    for (int d = 8; d; d /= 2) v += __shfl_down_sync(0xffff, v, d);
    if (T % 32 == 0) atomicAdd(out, v);
}

KERNEL(compare_and_swap) {
    unsigned old = *out, guess;
    do old = atomicCAS(out, guess = old, old + in[I]);
    while (old != guess);
}

__device__ volatile unsigned parts[4];

KERNEL(last_block) {
    __shared__ unsigned sum;
    __shared__ bool last;
    if (T == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, in[I]);
    __syncthreads();
    if (T == 0) {
        parts[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(out + 1, 4) == 3;
    }
    __syncthreads();
    if (last && T == 0) out[0] = parts[0] + parts[1] + parts[2] + parts[3], out[1] = 0;
}

#define LOCKED(name, fence) KERNEL(name) { \
    while (atomicCAS(out + 1, 0, 1)) {} \
    fence; out[0] += in[I]; fence; \
    atomicExch(out + 1, 0); }
LOCKED(lock, __threadfence())
LOCKED(wrong_lock, asm volatile("" ::: "memory"))

struct Padded { char tag; unsigned value; unsigned unset[2]; };
__device__ __noinline__ Padded pass(Padded p) { return p; }

KERNEL(padding) {
    __shared__ Padded s[64];
    Padded p;
    p.tag = 1, p.value = in[I];
    s[T] = pass(p);
    __syncthreads();
    p = pass(s[63 - T]);
    atomicAdd(out, p.tag * p.value);
}

KERNEL(active_lanes) {
    if (in[I] == 0) return;
    unsigned mask = __activemask(), sum = 0;
    for (unsigned rest = mask; rest; rest &= rest - 1) sum += __shfl_sync(mask, in[I], __ffs(rest) - 1);
    if (T % 32 == __ffs(mask) - 1) atomicAdd(out, sum);
}

KERNEL(wrong_lockstep) {
    __shared__ volatile unsigned s[64];
    s[T] = in[I];
    __syncthreads();
    for (int d = 32; d; d /= 2)
        if (T < d) s[T] += s[T + d];
    if (T == 0) atomicAdd(out, s[0]);
}

KERNEL(wrong_order) {
    atomicAdd(out, in[I] * (atomicAdd(out + 1, 1) == I));
}
