/* Passes each offer to the node's back end. Every function here reads constant descriptors by name and never through a
 * pointer, so the compiler reduces it to calls of the fields that it names, and the linker drops the rest. */
#include "backends/dispatch.h"

#include "builder/step.h"

/* A device plans only for itself. */
#ifdef SNUG_ALL_TARGETS
#define IS_CHOSEN(id, descriptor) (backend == (id))
#else
#define IS_CHOSEN(id, descriptor) ((descriptor).built && backend == (id))
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a field, and `type` a struct's tag */
#define TRY_EMITTER(id, descriptor, fallback, name)                      \
    if (IS_CHOSEN(id, descriptor)) {                                     \
        if (descriptor.name && descriptor.name(node, work)) return true; \
        if (descriptor.is_last.name) return false;                       \
        backend = fallback;                                              \
    }
#define DEFINE_OFFER(name, type)                                       \
    bool snug_offer_##name(snug_node *node, const struct type *work) { \
        snug_backend_id backend = node->backend;                       \
        SNUG_BACKENDS(TRY_EMITTER, name)                               \
        return false;                                                  \
    }

#ifdef SNUG_ALL_TARGETS
#define NAMES_KERNEL(kernel_id) ((kernel_id).name != NULL)
#else
#define NAMES_KERNEL(kernel_id) ((kernel_id).run != NULL)
#endif

#define TRY_OVERRIDE(id, descriptor, fallback, name)                                                             \
    if (IS_CHOSEN(id, descriptor)) {                                                                             \
        if (NAMES_KERNEL(descriptor.name.kernel) && (!descriptor.name.takes || descriptor.name.takes(params))) { \
            *kernel = SNUG_COPY_OF_KERNEL(descriptor.name.kernel);                                               \
            return true;                                                                                         \
        }                                                                                                        \
        backend = fallback;                                                                                      \
    }
#define DEFINE_OVERRIDE(name, type)                                                                       \
    bool snug_override_##name(const snug_node *node, const struct type *params, snug_kernel_id *kernel) { \
        snug_backend_id backend = node->backend;                                                          \
        SNUG_BACKENDS(TRY_OVERRIDE, name)                                                                 \
        return false;                                                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): the last row's fallback is never read */
SNUG_EMITTERS(DEFINE_OFFER)
SNUG_OVERRIDES(DEFINE_OVERRIDE)
/* NOLINTEND(clang-analyzer-deadcode.DeadStores) */

#define RUNS_HERE(descriptor) ((descriptor).built && (!(descriptor).probe || (descriptor).probe()))

bool snug_backend_runs_here(snug_backend_id backend) {
#define RETURN_IF_IT_RUNS(id, descriptor, ...) \
    if (backend == (id)) return RUNS_HERE(descriptor);
    SNUG_BACKENDS(RETURN_IF_IT_RUNS, 0)
    return true;
}

snug_backend_id snug_native_backend(void) {
#define RETURN_FIRST_THAT_RUNS(id, descriptor, ...) \
    if ((descriptor).pointer_bytes == sizeof(void *) && RUNS_HERE(descriptor)) return id;
    SNUG_BACKENDS(RETURN_FIRST_THAT_RUNS, 0)
    return SNUG_PORTABLE;
}

/* A loaded program's kernels were chosen on the processor that runs them, but a compiled one may be taken elsewhere. */
snug_status snug_check_processor_at_start(snug_node *main) {
    snug_backend_id backend = main->backend;
    snug_kernel_id check = {.run = NULL};
#define FIND_PROCESSOR_CHECK(id, descriptor, ...) \
    if (IS_CHOSEN(id, descriptor)) check = SNUG_COPY_OF_KERNEL((descriptor).check_processor);
    SNUG_BACKENDS(FIND_PROCESSOR_CHECK, 0)
    if (!main->compiled || !NAMES_KERNEL(check)) return SNUG_OK;
    snug_begin_step(main, check, 1);
    return snug_end_step(main, NULL, 0, SNUG_AT_START);
}

#ifdef SNUG_ALL_TARGETS
const snug_backend *snug_describe_backend(snug_backend_id backend) {
#define RETURN_DESCRIPTOR(id, descriptor, ...) \
    if (backend == (id)) return &(descriptor);
    SNUG_BACKENDS(RETURN_DESCRIPTOR, 0)
    return NULL;
}
#endif
