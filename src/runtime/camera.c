#include "runtime/camera.h"

#include "base/report.h"
#include "runtime/advance.h"
#include <string.h>

enum { CAMERA_IMAGE, CAMERA_WORK, CAMERA_TABLE, CAMERA_ROW };

/* Rows are scaled in pieces, so that their levels fit on the stack. */
enum { CAMERA_PIECE_PIXELS = 24 };

snug_status snug_camera_begin(const snug_call *call) {
    snug_camera_work *work = snug_operand(call, 0);
    work->rows_read = work->rows_made = 0;
    return SNUG_OK;
}

/* Leaves the net as snug_execute_rows does when it pauses before `row` of this call's step. snug_execute keeps no note
 * of where it is, so the step is looked for in the schedule. */
static snug_status pause_camera(const snug_call *call, uint32_t row) {
    snug_net *net = call->net;
    const snug_program *program = net->program;
    int32_t step_at = (int32_t)((const uint8_t *)call->operands - sizeof(snug_step) - program->tables);
    net->paused_row = (uint16_t)(row + 1);
    for (net->paused_entry = program->layout->invoke_entry;; net->paused_entry++) {
        snug_entry entry = snug_entry_at(program, net->paused_entry), at = entry & -SNUG_ENTRY_KINDS;
        if (at == step_at) return SNUG_PAUSED;
        if (entry - at != SNUG_ENTRY_GROUP) continue;
        const snug_fused_group *group = snug_table_data(program, at);
        for (uint16_t i = 0; i < group->step_count; i++) {
            if (snug_group_steps(group)[i].step_at != step_at) continue;
            ((snug_progress *)snug_locate(call->bases, group->progress))[group->step_count].done = i;
            return SNUG_PAUSED;
        }
    }
}

/* Takes the frame's rows up to and including `row`, and finds that one. */
static snug_status take_frame_row(const snug_call *call, snug_camera_work *work, uint32_t row, const uint8_t **pixels) {
    const snug_camera_params *params = call->params;
    const snug_hooks *hooks = ((const snug_net *)call->net)->hooks;
    size_t row_bytes = (size_t)params->across.frame * params->pixel_bytes;
    if (!hooks || (params->is_streamed ? !hooks->read_rows : !hooks->frame)) return SNUG_ERROR_STREAM;
    void *copy = snug_operand(call, CAMERA_ROW);
    for (; work->rows_read <= row; work->rows_read++) {
        if (hooks->row_is_ready && !hooks->row_is_ready(hooks->user, work->rows_read)) return SNUG_PAUSED;
        if (copy && !hooks->read_rows(hooks->user, work->rows_read, 1, copy, row_bytes)) return SNUG_ERROR_STREAM;
    }
    *pixels = copy ? copy : (const uint8_t *)hooks->frame + row * row_bytes;
    return SNUG_OK;
}

/* Gives a frame row its share of the means. With `out` that completes them: they are stored there, and give way to the
 * frame row's own levels. Without `pixels`, they are stored as they are. */
static void blend_frame_row(const snug_call *call, snug_row_scaler *scale, const uint8_t *pixels, uint32_t share,
                            void *out) {
    const snug_camera_params *params = call->params;
    const void *table = snug_operand(call, CAMERA_TABLE);
    uint16_t *means = ((snug_camera_work *)snug_operand(call, CAMERA_WORK))->means, levels[3 * CAMERA_PIECE_PIXELS];
    if (share == SNUG_WHOLE_SHARE && !out) {
        scale(params, pixels, 0, params->across.extent, means);
        return;
    }
    for (uint32_t x = 0; x < params->across.extent; x += CAMERA_PIECE_PIXELS) {
        uint32_t left = params->across.extent - x, count = left < CAMERA_PIECE_PIXELS ? left : CAMERA_PIECE_PIXELS;
        uint32_t level_count = count * params->levels;
        if (pixels) {
            scale(params, pixels, x, count, levels);
            snug_blend_levels(means, levels, level_count, share);
        } else {
            memcpy(levels, means, level_count * sizeof *levels);
        }
        if (out) {
            snug_store_pixels(params, means, table, out, params->across.start + x, count);
            memcpy(means, levels, level_count * sizeof *levels);
        }
        means += level_count;
    }
}

/* Makes row `y` of the part of the image that shows the frame. */
static snug_status average_frame_rows(const snug_call *call, snug_row_scaler *scale, uint32_t y, void *out) {
    const snug_camera_axis *down = &((const snug_camera_params *)call->params)->down;
    snug_camera_work *work = snug_operand(call, CAMERA_WORK);
    uint32_t top = y * down->source, bottom = top + down->source, last = (bottom - 1) / down->extent;
    uint32_t row = work->rows_read > down->first ? (uint32_t)work->rows_read - down->first : 0;
    if (row > last) blend_frame_row(call, scale, NULL, 0, out);
    for (; row <= last; row++) {
        const uint8_t *pixels;
        SNUG_TRY(take_frame_row(call, work, down->first + row, &pixels));
        uint32_t from = row * down->extent, to = row == last ? bottom : from + down->extent;
        uint32_t share = ((to - from) * SNUG_WHOLE_SHARE + (to - top) / 2) / (to - top);
        blend_frame_row(call, scale, pixels, share, row == last ? out : NULL);
    }
    return SNUG_OK;
}

static snug_status make_image_row(const snug_call *call, snug_row_scaler *scale, uint32_t y) {
    const snug_camera_params *params = call->params;
    const snug_camera_axis *across = &params->across;
    const void *table = snug_operand(call, CAMERA_TABLE);
    snug_rows image;
    snug_operand_rows(call, CAMERA_IMAGE,
                      (uint32_t)across->image * (params->is_planar ? 1u : params->channels) * params->element_bytes,
                      &image);
    void *out = snug_row(&image, y);
    if (y < params->down.start || y - params->down.start >= params->down.extent) {
        snug_store_black(params, table, out, 0, across->image);
        return SNUG_OK;
    }
    uint32_t end = (uint32_t)across->start + across->extent;
    snug_store_black(params, table, out, 0, across->start);
    snug_store_black(params, table, out, end, across->image - end);
    return average_frame_rows(call, scale, y - params->down.start, out);
}

static snug_status make_image_rows(const snug_call *call, snug_row_scaler *scale) {
    const snug_camera_params *params = call->params;
    snug_camera_work *work = snug_operand(call, CAMERA_WORK);
    for (; work->rows_made < call->end_row; work->rows_made++) {
        snug_status status = make_image_row(call, scale, work->rows_made);
        if (status != SNUG_OK) return status == SNUG_PAUSED ? pause_camera(call, work->rows_made) : status;
    }
    if (call->end_row < params->down.image || !params->is_streamed) return SNUG_OK;
    /* A stream must also be rid of the rows below the crop, or the next frame would start with them. */
    const uint8_t *unused;
    snug_status status = take_frame_row(call, work, params->down.frame - 1u, &unused);
    return status == SNUG_PAUSED ? pause_camera(call, call->end_row - 1) : status;
}

snug_status snug_camera_luma(const snug_call *call) { return make_image_rows(call, snug_scale_luma); }
snug_status snug_camera_rgb888(const snug_call *call) { return make_image_rows(call, snug_scale_rgb888); }
snug_status snug_camera_rgb565(const snug_call *call) { return make_image_rows(call, snug_scale_rgb565); }
snug_status snug_camera_rgb565be(const snug_call *call) { return make_image_rows(call, snug_scale_rgb565be); }
snug_status snug_camera_yuv422(const snug_call *call) { return make_image_rows(call, snug_scale_yuv422); }
