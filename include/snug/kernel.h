/* Custom operators, and the context through which they reach their node. See docs/custom-operators.md.
 *
 * For each node: init, then prepare. Once the model is planned: reset. Then invoke and reset as the caller asks.
 * A call made in a phase that forbids it, or one that cannot be met, gives NULL or -1 and fails the load or the invoke
 * whatever the hook returns. The first failure is the one reported. */
#ifndef SNUG_KERNEL_H
#define SNUG_KERNEL_H

#include <snug/snug.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SNUG_MAX_SCRATCH_BUFFERS 12 /* to a node */

typedef struct snug_context snug_context; /* valid only during the hook that was given it */

/* Start it from zero. Only `name` and `invoke` are required. A hook fails by returning anything but SNUG_OK. */
struct snug_custom_operator {
    const char *name; /* the model's custom_code; it wins over a built-in operator of that name */
    snug_status (*init)(snug_context *context);
    snug_status (*prepare)(snug_context *context);
    snug_status (*invoke)(snug_context *context);
    snug_status (*reset)(snug_context *context);
};

/* The most that one node asks for, with each request rounded up to 16. `snug compile` cannot run the hooks, so it is
 * told these; init and prepare then run inside them when the net starts, and fail with SNUG_ERROR_LIMIT past them. */
typedef struct snug_reservation {
    uint32_t persistent_bytes, scratch_bytes, temporary_bytes;
} snug_reservation;

/* Any phase. A tensor is a temporary view, passed by value, so it takes no arena and needs no release. It is all zero,
 * with a NULL `name`, when omitted or out of range. A constant always has its `data`; other inputs and outputs have
 * theirs only in invoke, where each is whole, separate and 16-aligned. An intermediate only describes. */
size_t snug_context_input_count(const snug_context *context);
size_t snug_context_output_count(const snug_context *context);
size_t snug_context_intermediate_count(const snug_context *context);
snug_tensor snug_context_input(const snug_context *context, size_t position);
snug_tensor snug_context_output(const snug_context *context, size_t position);
snug_tensor snug_context_intermediate(const snug_context *context, size_t position);

/* Any phase. The node's custom_options, which last as long as the net; NULL and 0 without any. */
const void *snug_context_options(const snug_context *context, size_t *bytes);

/* Init and prepare. Zeroed, 16-aligned memory that lasts as long as the net. Only the operator's hooks change it. */
void *snug_context_persistent(snug_context *context, size_t bytes);

/* The node's own pointer, usually to a persistent buffer. Set it in init or prepare; it is NULL until then. */
void snug_context_set_data(snug_context *context, void *data);
void *snug_context_data(const snug_context *context);

/* Prepare. Asks for scratch, and returns its index: 0 for the node's first request, 1 for its second, and so on. */
int snug_context_request_scratch(snug_context *context, size_t bytes);

/* Invoke. Scratch is 16-aligned and shared with other nodes, so it holds nothing when the hook starts. */
void *snug_context_scratch(snug_context *context, int index);

/* Prepare. 16-aligned working memory. Each must be released once before prepare returns, or it is SNUG_ERROR_LEAK. */
void *snug_context_temporary(snug_context *context, size_t bytes);
void snug_context_release(snug_context *context, void *temporary);

/* Any phase. The pointer that the application lent to the net, or NULL. */
void *snug_external_context(const snug_context *context);

/* Lends `external` to a net's custom operators. It cannot be NULL, and a net takes one only once, here or through
 * snug_options: otherwise SNUG_ERROR_ARGUMENT. */
snug_status snug_set_external_context(snug_net *net, void *external);

/* As snug_start, taking `error` and `external_context` from `options`, which may be NULL. */
snug_status snug_start_with(const snug_program *program, const snug_options *options, void *arena, size_t arena_bytes,
                            snug_net **net);

/* Any phase. Fails the load or the invoke, and returns SNUG_ERROR_KERNEL. The message goes to snug_options.error while
 * the net loads or starts, and to snug_hooks.error afterwards. Formats take %d, %u, %zu and %s. */
#if defined(__GNUC__)
__attribute__((format(printf, 2, 3)))
#endif
snug_status
snug_context_fail(snug_context *context, const char *format, ...);

#ifdef __cplusplus
}
#endif
#endif
