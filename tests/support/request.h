/* The plainest request to build a model: every operator, default options and this machine's kernels. */
#ifndef SNUG_TESTS_SUPPORT_REQUEST_H
#define SNUG_TESTS_SUPPORT_REQUEST_H

#include "load/load.h"
#include "support/files.h"

static inline snug_build_request request_for(block model) {
    return (snug_build_request){.model = model.data,
                                .model_bytes = model.bytes,
                                .operators = snug_all_operators,
                                .operator_count = snug_all_operator_count,
                                .target = snug_native_target()};
}

#endif
