/* Several nets in one arena, and an arena in several memories.
 *
 *     | head: activations, used by one net at a time | ...free... | tail of b | tail of a |
 *
 * Each net keeps its tail, with its state. The arena needs the largest head, or what loading works in if that is more,
 * and all the tails: `snug plan` with the same models gives the exact size. Nets that share an arena are used by one
 * thread at a time, and none may be run, loaded or unloaded from inside another's hook. */
#ifndef SNUG_SHARING_H
#define SNUG_SHARING_H

#include <snug/snug.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SNUG_MAX_REGIONS 4

typedef struct snug_shared snug_shared; /* a shared arena; it lives with its tails */

/* Sizes assume 16-aligned memory; any other gives up the bytes before its first such boundary. */
typedef struct snug_region {
    void *memory;
    size_t bytes;
} snug_region;

/* The inputs and outputs that take no room in the arena, because a request (buffers.h) supplies their memory.
 * Bit i stands for position i. */
typedef struct snug_externals {
    uint32_t inputs, outputs;
} snug_externals;

snug_status snug_shared_create(void *memory, size_t bytes, snug_shared **shared);

/* Spreads the head over 1 to SNUG_MAX_REGIONS regions, fastest first, which get the most-used bytes first. The last
 * takes the rest, and is where loading works. It also holds the tails, unless `persistent` is not NULL: then they go
 * there, and other code may borrow the regions between invokes. No two of these memories may overlap. */
snug_status snug_shared_create_regions(const snug_region *regions, size_t region_count, const snug_region *persistent,
                                       snug_shared **shared);

/* As snug_load, snug_load_with and snug_start_with. `options` and `externals` may be NULL; a compiled model's externals
 * and regions are those that `snug compile` was given. The new net holds the head, and even a failure may displace the
 * net that held it. With SNUG_ERROR_ARENA, `needed_bytes` is for the memory that the message names. */
snug_status snug_shared_load(snug_shared *shared, const void *model, size_t model_bytes, const snug_options *options,
                             const snug_externals *externals, snug_net **net);
snug_status snug_shared_load_with(snug_shared *shared, const snug_operator *const *operators, size_t operator_count,
                                  const void *model, size_t model_bytes, const snug_options *options,
                                  const snug_externals *externals, snug_net **net);
snug_status snug_shared_start(snug_shared *shared, const snug_program *program, const snug_options *options,
                              snug_net **net);

/* Cancels a net and frees its tail for a later one that fits there. Other nets' tails never move. */
snug_status snug_shared_unload(snug_shared *shared, snug_net *net);

/* Gives a net the head, so that its inputs can be written; the other nets lose their inputs, outputs and paused
 * invokes.
 * - A tensor in the head has NULL for its `data` while its net does not hold the head, and an output has until the net
 *   has finished an invoke. Look tensors up again after another net has run; do not keep their pointers.
 * - An invoke without the head is SNUG_ERROR_DISPLACED if it was paused or has inputs there. Otherwise it takes it.
 * With a net that shares nothing this does nothing. */
snug_status snug_claim(snug_net *net);

/* Says that other code is about to use the head, or that it lost power: no net holds it any more. */
void snug_shared_evict(snug_shared *shared);

size_t snug_shared_working_bytes(const snug_shared *shared);    /* that its nets need in the last region */
size_t snug_shared_persistent_bytes(const snug_shared *shared); /* the tails, any gaps between them, and its own */

#ifdef __cplusplus
}
#endif
#endif
