/* NON_MAX_SUPPRESSION_V4, and V5, which also gives the scores and can let them decay. */
#include "kernels/portable/suppression.h"
#include "builder/move.h"

#include <snug/operators.h>

enum { NMS_BOXES, NMS_SCORES, NMS_PLACES, NMS_OVERLAP_LIMIT, NMS_SCORE_LIMIT, NMS_SIGMA };

static SNUG_OWN_FRAME snug_status resolve_suppressed_boxes(snug_node *node, snug_suppression_params *params) {
    snug_arg arg;
    const snug_shape *shape = &arg.tensor.shape;
    snug_fetch_input(node, NMS_BOXES, &arg);
    if (arg.tensor.type != SNUG_FLOAT32) return snug_refuse_type(node, &arg);
    SNUG_TRY(snug_require_rank(node, &arg, 2));
    SNUG_REQUIRE(node, shape->dims[1] == 4, "its boxes have %d values each; expected 4", (int)shape->dims[1]);
    params->boxes = (uint32_t)shape->dims[0];
    snug_fetch_input(node, NMS_SCORES, &arg);
    SNUG_TRY(snug_require_type(node, &arg, SNUG_FLOAT32));
    SNUG_REQUIRE(node, arg.tensor.count == params->boxes, "it has %u scores for %u boxes", (unsigned)arg.tensor.count,
                 (unsigned)params->boxes);
    for (uint32_t position = NMS_OVERLAP_LIMIT; position < snug_input_total(node); position++) {
        snug_fetch_input(node, position, &arg);
        SNUG_TRY(snug_require_scalar(node, &arg, SNUG_FLOAT32));
    }
    int32_t places;
    SNUG_TRY(snug_read_ints(node, NMS_PLACES, 1, &places));
    SNUG_REQUIRE(node, places >= 0, "it is to keep %d boxes", (int)places);
    params->places = (uint32_t)places;
    return SNUG_OK;
}

static snug_status resolve_suppression_output(snug_node *node, uint32_t position, snug_type type,
                                              const snug_shape *shape, snug_arg *output) {
    snug_fetch_output(node, position, output);
    SNUG_TRY(snug_require_type(node, output, type));
    snug_shape declared = snug_shape_as_declared(node, position, shape);
    return snug_resolve_shape(node, output, &declared);
}

static snug_status prepare_suppression(snug_node *node) {
    snug_suppression_params params = {0};
    SNUG_TRY(resolve_suppressed_boxes(node, &params));
    bool gives_scores = node->op->code == SNUG_CODE_NON_MAX_SUPPRESSION_V5;
    const snug_shape places = {1, {(int32_t)params.places}}, scalar = {0};
    snug_arg indices, scores, count, input;
    SNUG_TRY(resolve_suppression_output(node, 0, SNUG_INT32, &places, &indices));
    if (gives_scores) SNUG_TRY(resolve_suppression_output(node, 1, SNUG_FLOAT32, &places, &scores));
    SNUG_TRY(resolve_suppression_output(node, 1u + gives_scores, SNUG_INT32, &scalar, &count));
    snug_fetch_input(node, NMS_SIGMA, &input);
    bool may_decay = input.present && (!input.tensor.data || *(const float *)input.tensor.data != 0);

    snug_begin_step(node, SNUG_KERNEL(snug_suppress_boxes_f32), 1);
    snug_write(node, &indices);
    if (gives_scores)
        snug_write(node, &scores);
    else
        snug_use(node, SNUG_ABSENT);
    snug_write(node, &count);
    for (uint32_t position = NMS_BOXES; position < (may_decay ? NMS_SIGMA + 1 : NMS_SIGMA); position++) {
        snug_fetch_input(node, position, &input);
        if (position != NMS_PLACES) snug_read(node, &input);
    }
    if (!may_decay) snug_use(node, SNUG_ABSENT);
    snug_use_scratch(node, (may_decay ? params.boxes * sizeof(float) : 0) + params.boxes / 8 + 1);
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_non_max_suppression_v4 = {.prepare = prepare_suppression,
                                                      .code = SNUG_CODE_NON_MAX_SUPPRESSION_V4,
                                                      .min_inputs = 5,
                                                      .max_inputs = 5,
                                                      .outputs = 2};
const snug_operator snug_op_non_max_suppression_v5 = {.prepare = prepare_suppression,
                                                      .code = SNUG_CODE_NON_MAX_SUPPRESSION_V5,
                                                      .min_inputs = 6,
                                                      .max_inputs = 6,
                                                      .outputs = 3};
