// Runs the threads of a launch on the CPU, one at a time, and keeps the state
// that a GPU's registers and runtime would show them.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <ucontext.h>

#define INTERNAL __attribute__((visibility("hidden")))

typedef void entry_point(void **params);

INTERNAL uint32_t bitexact_thread[3], bitexact_block[3];

// The start of HSA's dispatch packet.
INTERNAL struct {
	uint16_t header, setup, block_size[3], reserved;
	uint32_t grid_size[3];
	uint64_t rest[5];
} bitexact_dispatch;

// The hidden kernel arguments of code object version 5.
INTERNAL struct {
	uint32_t blocks[3];
	uint16_t block_size[3], remainder[3];
	uint64_t rest[29];
} bitexact_hidden;

// A kernel with a barrier gets a stack for each thread of a block.
enum { STACK_SIZE = 256 << 10 };

struct fiber {
	ucontext_t context;
	bool done;
	_Alignas(16) char stack[STACK_SIZE];
};

static ucontext_t scheduler;
static struct fiber *current;
static entry_point *fiber_entry;
static void **fiber_params;

INTERNAL void bitexact_barrier(void) { swapcontext(&current->context, &scheduler); }

static void run_fiber(void) {
	fiber_entry(fiber_params);
	current->done = true;
}

#define FOR_EACH(id, size) \
	for (id[2] = 0; id[2] < size[2]; id[2]++) \
		for (id[1] = 0; id[1] < size[1]; id[1]++) \
			for (id[0] = 0; id[0] < size[0]; id[0]++)

// Each round takes every live thread to its next barrier.
static void run_block(struct fiber *fibers, uint32_t count, const uint32_t size[3]) {
	for (struct fiber *f = fibers; f < fibers + count; f++) {
		getcontext(&f->context);
		f->context.uc_stack = (stack_t){.ss_sp = f->stack, .ss_size = STACK_SIZE};
		f->context.uc_link = &scheduler;
		f->done = false;
		makecontext(&f->context, run_fiber, 0);
	}
	while (count > 0) {
		current = fibers;
		FOR_EACH(bitexact_thread, size) {
			if (!current->done) {
				swapcontext(&scheduler, &current->context);
				count -= current->done;
			}
			current++;
		}
	}
}

// Returns false for want of memory.
bool bitexact_launch(entry_point *entry, void **params, const uint32_t blocks[3], const uint32_t size[3], bool waits) {
	for (int i = 0; i < 3; i++) {
		bitexact_hidden.blocks[i] = blocks[i];
		bitexact_hidden.block_size[i] = bitexact_dispatch.block_size[i] = size[i];
		bitexact_dispatch.grid_size[i] = blocks[i] * size[i];
	}
	if (!waits) {
		FOR_EACH(bitexact_block, blocks) FOR_EACH(bitexact_thread, size) entry(params);
		return true;
	}
	uint32_t count = size[0] * size[1] * size[2];
	struct fiber *fibers = malloc(count * sizeof *fibers);
	if (!fibers) return false;
	fiber_entry = entry;
	fiber_params = params;
	FOR_EACH(bitexact_block, blocks) run_block(fibers, count, size);
	free(fibers);
	return true;
}
