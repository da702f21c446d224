/* snug_options.camera: the steps that make a model's image from a frame. */
#include "load/camera.h"

#include "builder/bindings.h"
#include "builder/frames.h"
#include "builder/storage.h"
#include "kernels/elements.h"
#include "load/stages.h"
#include "rewrite/pattern.h"
#include "runtime/camera.h"
#include <math.h>
#include <string.h>

#define REQUIRE_OF_CAMERA(builder, condition, ...)                                             \
    do {                                                                                       \
        if (!(condition)) return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, __VA_ARGS__); \
    } while (0)

static bool is_camera_side(uint32_t pixels) { return pixels >= 1 && pixels <= SNUG_MAX_CAMERA_SIDE; }

static snug_status check_camera(snug_builder *builder, const snug_camera *camera) {
    REQUIRE_OF_CAMERA(builder, is_camera_side(camera->width) && is_camera_side(camera->height),
                      "the camera's frame is %ux%u, but each side must be from 1 to %d", (unsigned)camera->width,
                      (unsigned)camera->height, SNUG_MAX_CAMERA_SIDE);
    REQUIRE_OF_CAMERA(builder, !camera->format->is_yuv || camera->width % 2 == 0,
                      "a YUV frame holds pairs of pixels, but its width is %u", (unsigned)camera->width);
    REQUIRE_OF_CAMERA(builder, (uint32_t)camera->fit <= SNUG_FIT_STRETCH,
                      "the camera's `fit` is not crop, pad or stretch");
    REQUIRE_OF_CAMERA(builder, isfinite(camera->black) && isfinite(camera->white),
                      "the camera's black and white must be finite");
    return SNUG_OK;
}

static snug_status check_image_type(snug_builder *builder, const snug_model_tensor *image) {
    snug_type type = image->type;
    REQUIRE_OF_CAMERA(builder, type == SNUG_FLOAT32 || type == SNUG_INT8 || type == SNUG_UINT8 || type == SNUG_INT16,
                      "a camera feeds float32, int8, uint8 or int16, but input 0 is %s", snug_type_name(type));
    REQUIRE_OF_CAMERA(builder, !image->is_variable && image->scales.count <= 1,
                      "a camera cannot feed input 0, which is a variable or has several scales");
    return SNUG_OK;
}

static bool is_channel_count(uint32_t extent) { return extent == 1 || extent == 3; }

/* After any leading 1s an image is [H, W, C], [C, H, W] or [H, W]. A flat one must have just the frame's pixels. */
static snug_status find_image_shape(snug_builder *builder, const snug_model_tensor *image, snug_camera_params *params) {
    const snug_camera *camera = builder->options->camera;
    const snug_shape *shape = &image->shape;
    uint32_t dims[3], pixels = camera->width * camera->height;
    for (int32_t i = 0, axis = shape->rank - 3; i < 3; i++, axis++)
        dims[i] = axis < 0 ? 1 : (uint32_t)shape->dims[axis];
    bool is_one_image = dims[0] * dims[1] * dims[2] == image->count;
    bool channels_first = shape->rank < 3 || !is_channel_count(dims[2]);
    if (dims[2] == image->count && (dims[2] == pixels || dims[2] == 3 * pixels)) {
        dims[0] = camera->height;
        dims[1] = camera->width;
        dims[2] /= pixels;
        channels_first = false;
    }
    uint32_t channels = dims[channels_first ? 0 : 2], height = dims[channels_first], width = dims[channels_first + 1];
    REQUIRE_OF_CAMERA(builder, is_one_image && is_channel_count(channels) && (height > 1 || !channels_first),
                      "a camera feeds one image of 1 or 3 channels, as [1, H, W, C], [1, C, H, W] or [1, H, W], but "
                      "input 0 is not one");
    REQUIRE_OF_CAMERA(builder, is_camera_side(width) && is_camera_side(height),
                      "input 0 is %ux%u, but a camera feeds sides from 1 to %d", (unsigned)width, (unsigned)height,
                      SNUG_MAX_CAMERA_SIDE);
    params->across.image = (uint16_t)width;
    params->down.image = (uint16_t)height;
    params->channels = (uint8_t)channels;
    params->is_planar = channels_first && channels > 1;
    return SNUG_OK;
}

/* `length` * `numerator` / `denominator`, rounded to at least one pixel. */
static uint16_t scaled_length(uint32_t length, uint32_t numerator, uint32_t denominator) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every side has been checked */
    uint32_t scaled = (length * numerator + denominator / 2) / denominator;
    return (uint16_t)(scaled ? scaled : 1);
}

static void fit_frame(const snug_camera *camera, snug_camera_params *params) {
    snug_camera_axis *across = &params->across, *down = &params->down;
    across->frame = across->source = (uint16_t)camera->width;
    down->frame = down->source = (uint16_t)camera->height;
    across->extent = across->image;
    down->extent = down->image;
    /* The frame has pixels to spare along one axis, and would fall short of the image along the other. */
    bool is_wider = camera->width * down->image > camera->height * across->image;
    snug_camera_axis *spare = is_wider ? across : down, *other = is_wider ? down : across;
    if (camera->fit == SNUG_FIT_CROP) spare->source = scaled_length(spare->image, other->frame, other->image);
    if (camera->fit == SNUG_FIT_PAD) other->extent = scaled_length(other->frame, spare->image, spare->frame);
    spare->first = (uint16_t)((spare->frame - spare->source) / 2);
    other->start = (uint16_t)((other->image - other->extent) / 2);
    uint32_t common = snug_common_rows(across->source, across->extent);
    params->image_units = (uint16_t)(across->source / common);
    params->frame_units = (uint16_t)(across->extent / common);
}

/* The values of black and of white. They are stored as they are if this returns false, and are otherwise real. */
static bool find_pixel_range(const snug_camera *camera, const snug_model_tensor *input, float range[2]) {
    range[0] = camera->black;
    range[1] = camera->white;
    if (range[0] != 0 || range[1] != 0) return true;
    /* An 8-bit input was calibrated from black to white, whatever real values those had. */
    bool is_real = input->type == SNUG_FLOAT32 || (input->type == SNUG_INT16 && input->scale > 0);
    range[0] = input->type == SNUG_INT8 ? INT8_MIN : 0;
    range[1] = range[0] + (is_real ? 1 : UINT8_MAX);
    return is_real;
}

/* The element of `image` for each level. It rounds as snug_quantize and the QUANTIZE operator do. */
static snug_ref tabulate_levels(snug_node *main, const snug_model_tensor *input, const snug_model_tensor *image) {
    float range[2];
    bool is_quantized = find_pixel_range(main->builder->options->camera, input, range) && image->scale > 0;
    snug_type type = image->type;
    snug_ref ref = SNUG_ABSENT;
    void *table = snug_new_table(main, (uint64_t)SNUG_LEVEL_COUNT * snug_type_bytes(type), &ref);
    for (uint32_t level = 0; table && level < SNUG_LEVEL_COUNT; level++) {
        float value = (float)(range[0] + ((double)range[1] - range[0]) * level / UINT8_MAX);
        if (type == SNUG_FLOAT32) {
            ((float *)table)[level] = value;
            continue;
        }
        int32_t zero = is_quantized ? image->zero_point : 0;
        snug_put_stored(type, table, level,
                        zero + snug_round_within(is_quantized ? value / image->scale : value,
                                                 snug_stored_min(type) - zero, snug_stored_max(type) - zero));
    }
    return ref;
}

/* Moves `reader` on to the one operator that reads a tensor, if it is near and may be taken over. */
static bool find_image_reader(const snug_node *main, int32_t tensor, snug_node *reader) {
    if (snug_own_binding(main, tensor)->reads != 1) return false;
    uint32_t count = main->builder->frames[0].subgraph.operators.count;
    for (uint32_t at = reader->op ? reader->index + 1 : 0; at < count && at < SNUG_READER_WINDOW; at++) {
        snug_move_node(reader, at);
        if (snug_input_total(reader) && snug_int_at(reader->source.inputs, 0) == tensor && snug_node_is_needed(reader))
            return snug_may_take_over(reader);
    }
    return false;
}

static bool can_absorb_quantize(const snug_node *reader, const snug_arg *image, snug_arg *result) {
    if (reader->source.code != SNUG_CODE_QUANTIZE || image->tensor.type != SNUG_FLOAT32 ||
        !snug_peek_output(reader, 0, &image->tensor.shape, result))
        return false;
    snug_type type = result->tensor.type;
    result->tensor.shape = image->tensor.shape;
    return (type == SNUG_INT8 || type == SNUG_UINT8 || type == SNUG_INT16) && result->tensor.scale > 0;
}

static bool can_absorb_transpose(const snug_node *reader, const snug_arg *image, snug_arg *result) {
    static const int32_t to_channels_last[] = {0, 2, 3, 1};
    const int32_t *dims = image->tensor.shape.dims;
    snug_shape shape = {4, {dims[0], dims[2], dims[3], dims[1]}};
    int32_t order[4];
    if (reader->source.code != SNUG_CODE_TRANSPOSE || image->tensor.shape.rank != 4 ||
        !snug_peek_ints(reader, 1, 4, order) || memcmp(order, to_channels_last, sizeof order) != 0 ||
        !snug_keeps_quantization(reader) || !snug_peek_output(reader, 0, &shape, result))
        return false;
    result->tensor.shape = shape;
    return result->tensor.type == image->tensor.type;
}

/* Moves `image` past a QUANTIZE of floats, and a TRANSPOSE of planes, whose results the camera can make as cheaply. */
static SNUG_OWN_FRAME void absorb_first_operators(snug_node *main, snug_arg *image, snug_camera_params *params) {
    snug_node reader = *main;
    snug_arg result;
    while (find_image_reader(main, image->index, &reader)) {
        if (params->is_planar && can_absorb_transpose(&reader, image, &result))
            params->is_planar = false;
        else if (!can_absorb_quantize(&reader, image, &result))
            return;
        snug_own_binding(main, result.index)->demands &= (uint8_t)~SNUG_NEEDED;
        snug_impose_shape(main, result.index, &result.tensor.shape);
        snug_describe_arg(main, 0, result.index, image);
    }
}

/* The camera's step updates its work, but declares only that it reads it: the planner takes no second output from a
 * step that writes by rows. Nothing else uses that memory while it is read. A carry would not do, because a step that
 * is planned as one call has none, and this one can pause at any row of the frame. */
static SNUG_OWN_FRAME snug_status emit_camera_steps(snug_node *main, const snug_arg *image, snug_ref table,
                                                    const snug_camera_params *params) {
    const snug_pixel_format *format = main->builder->options->camera->format;
    size_t work_bytes = sizeof(snug_camera_work) + sizeof(uint16_t) * params->across.extent * params->levels;
    snug_arg work = {.present = true, .index = -1};
    work.ref = snug_new_value(main->builder, (uint32_t)work_bytes, SNUG_VALUE_PINNED);
    snug_begin_step(main, SNUG_KERNEL(snug_camera_begin), 1);
    snug_write(main, &work);
    SNUG_TRY(snug_end_step(main, NULL, 0, 0));

    snug_begin_step(main, params->levels == 1 ? format->grey_kernel : format->colour_kernel, params->down.image);
    if (params->is_planar)
        snug_write(main, image);
    else
        snug_write_rows(main, image);
    snug_read(main, &work);
    snug_use(main, table);
    snug_use_scratch(main, params->is_streamed ? (uint64_t)params->across.frame * params->pixel_bytes : 0);
    snug_declare_effects(main);
    return snug_end_step(main, params, sizeof *params, 0);
}

static snug_status feed_from_camera(snug_node *main, const snug_arg *input) {
    snug_builder *builder = main->builder;
    const snug_camera *camera = builder->options->camera;
    const snug_pixel_format *format = camera->format;
    snug_camera_params params = {
        .pixel_bytes = format->pixel_bytes, .luma_at = format->luma_at, .is_streamed = builder->options->stream_input};
    SNUG_TRY(check_camera(builder, camera));
    SNUG_TRY(check_image_type(builder, &input->tensor));
    SNUG_TRY(find_image_shape(builder, &input->tensor, &params));
    fit_frame(camera, &params);
    params.levels = format->pixel_bytes == 1 ? 1 : params.channels;
    params.is_yuv = format->is_yuv && params.levels > 1;

    snug_arg image = *input;
    absorb_first_operators(main, &image, &params);
    params.element_bytes = (uint8_t)snug_type_bytes(image.tensor.type);
    SNUG_TRY(emit_camera_steps(main, &image, tabulate_levels(main, &input->tensor, &image.tensor), &params));
    /* An input that has been absorbed is never read, but it must stand for something until it is recorded. */
    return image.index == input->index ? SNUG_OK : snug_bind(main, 0, input, snug_own_binding(main, image.index)->ref);
}

/* With `keep_tensors`, the model's own input stays in view after all the others. */
static snug_status keep_image_record(snug_builder *builder, snug_layout *layout) {
    if (layout->tensor_count == SNUG_MAX_COUNT)
        return snug_builder_fail(builder, SNUG_ERROR_LIMIT, "more than %u tensors are visible", SNUG_MAX_COUNT);
    const snug_tensor_record *before = snug_tail_record(builder, layout->tensors_at);
    snug_ref ref;
    snug_tensor_record *records =
        snug_tail_block(builder, (layout->tensor_count + 1u) * sizeof *records, 4, SNUG_CATEGORY_TENSORS, &ref);
    if (!records) return builder->status;
    memcpy(records, before, layout->tensor_count * sizeof *records);
    records[layout->tensor_count++] = before[0];
    layout->tensors_at = snug_ref_offset(ref);
    return SNUG_OK;
}

static snug_status record_camera_frame(snug_node *main, snug_layout *layout) {
    static const char name[] = "frame";
    snug_builder *builder = main->builder;
    const snug_camera *camera = builder->options->camera;
    REQUIRE_OF_CAMERA(builder, layout->input_count, "the model has no input for a camera to feed");
    if (builder->options->keep_tensors) SNUG_TRY(keep_image_record(builder, layout));
    const int32_t dims[] = {(int32_t)camera->height, (int32_t)camera->width, camera->format->pixel_bytes};
    snug_tensor_record *record = snug_tail_record(builder, layout->tensors_at);
    *record = (snug_tensor_record){.data = SNUG_ABSENT,
                                   .channel_scales = SNUG_ABSENT,
                                   .bytes = (uint32_t)(dims[0] * dims[1] * dims[2]),
                                   .index = record->index,
                                   .type = SNUG_UINT8,
                                   .rank_and_axis = 3};
    record->dims = snug_share_table(main, dims, sizeof dims);
    record->name = snug_share_table(main, name, sizeof name);
    return builder->status;
}

#define PIXEL_FORMAT(colour, grey, ...) \
    { feed_from_camera, record_camera_frame, SNUG_KERNEL_INIT(colour), SNUG_KERNEL_INIT(grey), __VA_ARGS__ }

const snug_pixel_format snug_gray8 = PIXEL_FORMAT(snug_camera_luma, snug_camera_luma, .pixel_bytes = 1);
const snug_pixel_format snug_rgb888 = PIXEL_FORMAT(snug_camera_rgb888, snug_camera_rgb888, .pixel_bytes = 3);
const snug_pixel_format snug_rgb565 = PIXEL_FORMAT(snug_camera_rgb565, snug_camera_rgb565, .pixel_bytes = 2);
const snug_pixel_format snug_rgb565be = PIXEL_FORMAT(snug_camera_rgb565be, snug_camera_rgb565be, .pixel_bytes = 2);
const snug_pixel_format snug_yuyv =
    PIXEL_FORMAT(snug_camera_yuv422, snug_camera_luma, .pixel_bytes = 2, .is_yuv = true);
const snug_pixel_format snug_uyvy =
    PIXEL_FORMAT(snug_camera_yuv422, snug_camera_luma, .pixel_bytes = 2, .luma_at = 1, .is_yuv = true);
