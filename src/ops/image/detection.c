/* TFLite_Detection_PostProcess. */
#include "kernels/portable/detection.h"
#include "builder/flex_options.h"
#include "builder/move.h"
#include "kernels/fixed.h"
#include "ops/recurrent/recurrent.h"

#include <snug/operators.h>

enum { BOX_COORDINATES = 4, DEFAULT_DETECTIONS_PER_CLASS = 100 };

/* Describes an input of this rank, which has a line of `least` to `most` columns for each anchor. */
static snug_status describe_anchor_lines(snug_node *node, uint32_t position, int32_t rank, uint32_t least,
                                         uint32_t most, snug_detection_params *params) {
    snug_arg input = snug_node_input(node, position);
    const snug_model_tensor *tensor = &input.tensor;
    if (tensor->type != SNUG_FLOAT32 && tensor->type != SNUG_UINT8 && tensor->type != SNUG_INT8)
        return snug_refuse_type(node, &input);
    SNUG_TRY(snug_require_rank(node, &input, rank));
    SNUG_SUPPORT(node, tensor->scales.count <= 1, "tensor %d has %u scales; expected one", (int)input.index,
                 (unsigned)tensor->scales.count);
    SNUG_SUPPORT(node, rank == 2 || tensor->shape.dims[0] == 1, "tensor %d has a batch of %d; expected 1",
                 (int)input.index, (int)tensor->shape.dims[0]);
    uint32_t lines = (uint32_t)tensor->shape.dims[rank - 2], columns = (uint32_t)tensor->shape.dims[rank - 1];
    if (!position) params->anchors = lines;
    SNUG_REQUIRE(node, lines == params->anchors, "tensor %d has %u anchors; expected %u", (int)input.index,
                 (unsigned)lines, (unsigned)params->anchors);
    SNUG_REQUIRE(node, columns >= least && columns <= most, "tensor %d has %u values for each anchor; expected %u",
                 (int)input.index, (unsigned)columns, (unsigned)(columns < least ? least : most));
    params->inputs[position] =
        (snug_detection_input){columns, tensor->scale, (int16_t)tensor->zero_point, (uint16_t)tensor->type};
    return SNUG_OK;
}

static snug_status read_detection_options(snug_node *node, bool within_classes, snug_detection_params *params) {
    static const char scale_names[BOX_COORDINATES][sizeof "y_scale"] = {"y_scale", "x_scale", "h_scale", "w_scale"};
    for (uint32_t i = 0; i < BOX_COORDINATES; i++) {
        params->offset_scales[i] = snug_flex_option_real(node, scale_names[i]);
        SNUG_REQUIRE(node, params->offset_scales[i] != 0, "its option %s is 0", scale_names[i]);
    }
    params->least_score = snug_flex_option_real(node, "nms_score_threshold");
    params->most_overlap = snug_flex_option_real(node, "nms_iou_threshold");
    SNUG_REQUIRE(node, params->most_overlap > 0 && params->most_overlap <= 1,
                 "its option nms_iou_threshold must be above 0 and at most 1");
    params->classes = (uint32_t)snug_flex_option_int(node, "num_classes", 1, INT32_MAX);
    params->slots_per_box = (uint32_t)snug_flex_option_int(node, "max_classes_per_detection", 1, INT32_MAX);
    int32_t most = snug_flex_option_int(node, "max_detections", 1, INT32_MAX);
    params->most_found = (uint32_t)most;
    if (within_classes) {
        most = snug_min(
            most, snug_flex_option_int_or(node, "detections_per_class", 1, INT32_MAX, DEFAULT_DETECTIONS_PER_CLASS));
        /* The slots for further classes are never filled, so a model may leave them out. */
        if (snug_node_output(node, SNUG_DETECTED_SCORES).tensor.count == params->most_found) params->slots_per_box = 1;
    }
    params->most_kept = (uint32_t)most;
    return snug_node_status(node);
}

/* Converters do not know what shapes this operator makes, so the declared ones count for nothing. */
static snug_status resolve_detection_output(snug_node *node, uint32_t position, int32_t slots) {
    snug_shape shape = {position == SNUG_DETECTED_BOXES   ? 3
                        : position == SNUG_DETECTED_COUNT ? 1
                                                          : 2,
                        {1, slots, BOX_COORDINATES}};
    snug_arg output = snug_node_output(node, position);
    SNUG_TRY(snug_require_type(node, &output, SNUG_FLOAT32));
    output.tensor.table = (snug_table){0};
    return snug_resolve_shape(node, &output, &shape);
}

static snug_status prepare_detection(snug_node *node) {
    snug_detection_params params = {0};
    bool within_classes = snug_flex_option_int_or(node, "use_regular_nms", 0, 1, 0);
    SNUG_TRY(read_detection_options(node, within_classes, &params));
    SNUG_TRY(describe_anchor_lines(node, 0, 3, BOX_COORDINATES, UINT32_MAX, &params));
    SNUG_TRY(describe_anchor_lines(node, 1, 3, params.classes, params.classes + 1, &params));
    SNUG_TRY(describe_anchor_lines(node, 2, 2, BOX_COORDINATES, BOX_COORDINATES, &params));
    for (uint32_t i = 0; i <= SNUG_DETECTED_COUNT; i++)
        SNUG_TRY(resolve_detection_output(node, i, snug_extent((int64_t)params.most_found * params.slots_per_box)));

    snug_begin_step(
        node, within_classes ? SNUG_KERNEL(snug_detect_within_classes) : SNUG_KERNEL(snug_detect_across_classes), 1);
    for (uint32_t i = 0; i <= SNUG_DETECTED_COUNT; i++) {
        snug_arg output = snug_node_output(node, i);
        snug_write(node, &output);
    }
    snug_read_inputs(node, 0, SNUG_DETECTION_INPUTS);
    snug_use_scratch(node, sizeof(snug_detection_work) + (uint64_t)params.most_kept * sizeof(snug_corners));
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_detection_postprocess = {
    SNUG_BY_NAME("TFLite_Detection_PostProcess", prepare_detection, SNUG_DETECTION_INPUTS, 4)};
