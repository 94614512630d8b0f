// A stand-in for libcuda. It is compiled against NVIDIA's cuda.h, which gives each
// function its versioned symbol and holds it to its prototype. It enforces the
// header's rules: nothing works before cuInit, a context is current on one thread,
// asynchronous copies need pinned memory, and a kernel's fault is sticky. Queued work
// runs as late and as far out of order as streams and events allow.
//
// It compiles nothing. An entry whose name starts with popc_uint counts bits, with
// the parameters (out, a, n); "shape" stores its launch's shape; the self-test
// stores its constant; any other faults.
#include <cuda.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <fcntl.h>
#include <sys/file.h>

// What a test may set with -D.
#ifndef CAPABILITY
#define CAPABILITY 86
#endif
#ifndef MODE // in exclusive mode, LOCK names the file that stands for the device
#define MODE CU_COMPUTEMODE_DEFAULT
#define LOCK ""
#endif
#ifndef NEWEST_PTX
#define NEWEST_PTX 99
#endif
#ifndef FAILING // the name of a function that always returns ERROR
#define FAILING ""
#define ERROR CUDA_SUCCESS
#endif

static bool started;
static CUresult sticky;
static struct CUctx_st { int references; } contexts[2];
static _Thread_local CUcontext current;

// For tests: objects not yet released, and copies that overtook an earlier kernel.
static int live, overtakes;
int standInLive(void) { return live; }
int standInOvertakes(void) { return overtakes; }

#define REQUIRE(condition, error) do { if (!(condition)) return error; } while (0)
#define WORKS REQUIRE(strcmp(__func__, FAILING) != 0, ERROR)
#define STARTED WORKS; REQUIRE(started, CUDA_ERROR_NOT_INITIALIZED)
#define DEVICE(d) STARTED; REQUIRE(d == 100 || d == 101, CUDA_ERROR_INVALID_DEVICE)
#define IN_CONTEXT STARTED; REQUIRE(current && current->references, CUDA_ERROR_INVALID_CONTEXT); REQUIRE(!sticky, sticky)

CUresult cuInit(unsigned flags) { WORKS; started = flags == 0; return started ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }
CUresult cuDriverGetVersion(int *version) { *version = CUDA_VERSION; return CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { STARTED; *count = 2; return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *d, int ordinal) { *d = 100 + ordinal; DEVICE(*d); return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int size, CUdevice d) { DEVICE(d); snprintf(name, size, "Stand-in %d", d - 100); return CUDA_SUCCESS; }

// NVRTC asks a driver that it finds for private interfaces.
CUresult cuGetExportTable(const void **table, const CUuuid *id) { *table = NULL; return CUDA_ERROR_NOT_SUPPORTED; }

CUresult cuGetErrorName(CUresult error, const char **name) {
	switch (error) {
#define NAME(e) case e: *name = #e; return CUDA_SUCCESS;
	NAME(CUDA_ERROR_INVALID_CONTEXT) NAME(CUDA_ERROR_INVALID_PTX) NAME(CUDA_ERROR_ILLEGAL_ADDRESS) NAME(CUDA_ERROR_NOT_FOUND)
	default: *name = NULL; return CUDA_ERROR_INVALID_VALUE;
	}
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice d) {
	DEVICE(d);
	switch (attribute) {
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = CAPABILITY / 10; return CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = CAPABILITY % 10; return CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE: *value = MODE; return CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_WARP_SIZE: *value = 32; return CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = 1024; return CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: *value = 49152; return CUDA_SUCCESS;
	default: return CUDA_ERROR_INVALID_VALUE;
	}
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *c, CUdevice d) {
	DEVICE(d);
	// The lock lasts as long as the process.
	REQUIRE(MODE == CU_COMPUTEMODE_DEFAULT || flock(open(LOCK, O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) == 0, CUDA_ERROR_DEVICE_UNAVAILABLE);
	*c = &contexts[d - 100];
	(*c)->references++;
	live++;
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice d) { DEVICE(d); contexts[d - 100].references--; live--; return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext c) { STARTED; current = c; return CUDA_SUCCESS; }

static void *create(size_t size) { live++; return calloc(1, size); }
static CUresult destroy(void *object) { IN_CONTEXT; live--; free(object); return CUDA_SUCCESS; }

// Memory. A device address is no host address, and is aligned to 256 bytes and no more.

#define DEVICE_BIT (1ull << 60)
static struct block { CUdeviceptr start; size_t size; void *memory; } blocks[256];

static CUdeviceptr allocate(size_t size, CUdeviceptr tag) {
	struct block *b = blocks;
	while (b->memory) b++;
	b->memory = create(size + 1024);
	b->start = (((CUdeviceptr)b->memory + 511) / 512 * 512 + 256) | tag;
	b->size = size;
	return b->start;
}

static struct block *find(CUdeviceptr address, size_t size) {
	for (struct block *b = blocks; b < blocks + 256; b++)
		if (b->memory && b->start <= address && address + size <= b->start + b->size) return b;
	return NULL;
}

static void *onDevice(CUdeviceptr address, size_t size) { return address & DEVICE_BIT && find(address, size) ? (void *)(address - DEVICE_BIT) : NULL; }

static CUresult release(CUdeviceptr address) {
	struct block *b = find(address, 1);
	REQUIRE(b && b->start == address, CUDA_ERROR_INVALID_VALUE);
	void *memory = b->memory;
	b->memory = NULL;
	return destroy(memory);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) { IN_CONTEXT; *address = allocate(size, DEVICE_BIT); return CUDA_SUCCESS; }
CUresult cuMemHostAlloc(void **host, size_t size, unsigned flags) { IN_CONTEXT; *host = (void *)allocate(size, 0); return CUDA_SUCCESS; }
CUresult cuMemFree(CUdeviceptr address) { return release(address); }
CUresult cuMemFreeHost(void *host) { return release((CUdeviceptr)host); }

// Streams and events.

struct CUevent_st { CUstream stream; int position; };

struct work {
	enum { WAIT, COPY, POPC, SHAPE, CONSTANT, FAULT } kind;
	int serial;
	struct CUevent_st after;
	void *to;
	const void *from;
	size_t count;
	unsigned shape[7];
};

struct CUstream_st { struct work queue[4096]; int queued, done; };
static int serial, lastCopy;

static CUresult enqueue(CUstream s, struct work w) {
	w.serial = ++serial;
	s->queue[s->queued++ % 4096] = w;
	return CUDA_SUCCESS;
}

static void runTo(CUstream s, int position) {
	while (s->done < position) {
		struct work w = s->queue[s->done++ % 4096];
		switch (w.kind) {
		case WAIT: runTo(w.after.stream, w.after.position); break;
		case COPY: memcpy(w.to, w.from, w.count); lastCopy = w.serial; break;
		case SHAPE: memcpy(w.to, w.shape, sizeof w.shape); break;
		case CONSTANT: *(unsigned *)w.to = 0x12345678; break;
		case FAULT: sticky = CUDA_ERROR_ILLEGAL_ADDRESS; break;
		case POPC:
			overtakes += lastCopy > w.serial;
			for (size_t i = 0; i < w.count; i++) ((unsigned *)w.to)[i] = __builtin_popcount(((const unsigned *)w.from)[i]);
		}
	}
}

CUresult cuStreamCreate(CUstream *s, unsigned flags) { IN_CONTEXT; REQUIRE(flags == CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE); *s = create(sizeof **s); return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent *e, unsigned flags) { IN_CONTEXT; REQUIRE(flags == CU_EVENT_DISABLE_TIMING, CUDA_ERROR_INVALID_VALUE); *e = create(sizeof **e); return CUDA_SUCCESS; }
CUresult cuStreamDestroy(CUstream s) { return destroy(s); }
CUresult cuEventDestroy(CUevent e) { return destroy(e); }
CUresult cuEventRecord(CUevent e, CUstream s) { IN_CONTEXT; *e = (struct CUevent_st){s, s->queued}; return CUDA_SUCCESS; }
CUresult cuStreamWaitEvent(CUstream s, CUevent e, unsigned flags) { IN_CONTEXT; return enqueue(s, (struct work){WAIT, .after = *e}); }
CUresult cuStreamSynchronize(CUstream s) { IN_CONTEXT; runTo(s, s->queued); return sticky; }

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream s) {
	IN_CONTEXT;
	REQUIRE(onDevice(to, size) && find((CUdeviceptr)from, size), CUDA_ERROR_INVALID_VALUE);
	return enqueue(s, (struct work){COPY, .to = onDevice(to, size), .from = from, .count = size});
}

// A download is the one thing that runs as early as it may.
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream s) {
	IN_CONTEXT;
	REQUIRE(onDevice(from, size) && find((CUdeviceptr)to, size), CUDA_ERROR_INVALID_VALUE);
	enqueue(s, (struct work){COPY, .to = to, .from = onDevice(from, size), .count = size});
	runTo(s, s->queued);
	return CUDA_SUCCESS;
}

// Modules and launches.

CUresult cuModuleLoadDataEx(CUmodule *m, const void *image, unsigned count, CUjit_option *options, void **values) {
	IN_CONTEXT;
	char *log = NULL;
	size_t size = 0;
	for (unsigned i = 0; i < count; i++) {
		if (options[i] == CU_JIT_ERROR_LOG_BUFFER) log = values[i];
		if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) size = (size_t)values[i];
	}
#define REFUSE(error, ...) return snprintf(log, size, __VA_ARGS__), error
	if (memcmp(image, "\177ELF", 4) != 0) {
		const char *version = strstr(image, ".version");
		int major, minor, arch;
		char suffix;
		if (!version || sscanf(version, ".version %d.%d .target sm_%d%c", &major, &minor, &arch, &suffix) != 4)
			REFUSE(CUDA_ERROR_INVALID_PTX, "line 1: missing .version directive");
		if (10 * major + minor > NEWEST_PTX)
			REFUSE(NEWEST_PTX > 70 ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION : CUDA_ERROR_INVALID_PTX, "Unsupported .version %d.%d", major, minor);
		if (arch > CAPABILITY || (suffix == 'a' && arch != CAPABILITY)) REFUSE(CUDA_ERROR_INVALID_PTX, "the target is not this device");
	}
	*m = create(1);
	return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule m) { return destroy(m); }

CUresult cuModuleGetFunction(CUfunction *f, CUmodule m, const char *name) {
	IN_CONTEXT;
	REQUIRE(strcmp(name, "absent") != 0, CUDA_ERROR_NOT_FOUND);
	size_t other = strstr(name, "bitexact_self_test") ? CONSTANT : strstr(name, "shape") ? SHAPE : FAULT;
	*f = (CUfunction)(strncmp(name, "popc_uint", 9) == 0 ? POPC : other);
	return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared, CUstream s, void **params, void **extra) {
	IN_CONTEXT;
	REQUIRE(!extra && gx && gy && gz && bx && by && bz && bx * by * bz <= 1024, CUDA_ERROR_INVALID_VALUE);
	struct work w = {(size_t)f, .shape = {gx, gy, gz, bx, by, bz, shared}};
	if (w.kind == SHAPE && !(w.to = onDevice(*(CUdeviceptr *)params[0], sizeof w.shape))) w.kind = FAULT;
	if (w.kind == CONSTANT && !(w.to = onDevice(*(CUdeviceptr *)params[0], 4))) w.kind = FAULT;
	if (w.kind == POPC) {
		unsigned n = *(unsigned *)params[2];
		w.count = n < gx * bx ? n : gx * bx;
		w.to = onDevice(*(CUdeviceptr *)params[0], 4 * w.count);
		w.from = onDevice(*(CUdeviceptr *)params[1], 4 * w.count);
		if (!w.to || !w.from) w.kind = FAULT;
	}
	return enqueue(s, w);
}

// HIP has no context to manage. The tests give the other functions HIP's names when they link.
CUresult hipSetDevice(int ordinal) { STARTED; current = &contexts[ordinal]; current->references = 1; return CUDA_SUCCESS; }
