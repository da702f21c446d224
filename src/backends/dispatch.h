/* What the loader and the host's tools ask about back ends. Operators use builder/backend.h. */
#ifndef SNUG_BACKENDS_DISPATCH_H
#define SNUG_BACKENDS_DISPATCH_H

#include "backends/registry.h"

/* Whether this build and this processor can run a back end's kernels, and the best back end that they can, of
 * those that are meant for their width of pointer. */
bool snug_backend_runs_here(snug_backend_id backend);
snug_backend_id snug_native_backend(void);

/* Emits the step with which a compiled program checks its processor, if the node's back end has one. */
snug_status snug_check_processor_at_start(snug_node *main);

/* NULL for the portable kernels. It is only in builds with SNUG_ALL_TARGETS. */
const snug_backend *snug_describe_backend(snug_backend_id backend);

#endif
