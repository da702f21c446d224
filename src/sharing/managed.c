/* A managed buffer's roles, shape and contents. */
#include "base/report.h"
#include "memory/arena.h"
#include "runtime/net.h"
#include "sharing/tracker.h"
#include <string.h>

_Static_assert(sizeof(snug_managed) <= SNUG_MANAGED_BYTES, "the public size must hold a buffer's record");
_Static_assert(sizeof(snug_held_role) <= SNUG_BUFFER_BYTES(0, 1) - SNUG_MANAGED_BYTES, "and each of its roles");

bool snug_extents_merge(snug_extents shape, int32_t rank, const int32_t *dims) {
    if (!shape.rank) return true;
    if (shape.rank != rank || !shape.dims) return false;
    for (int32_t axis = 0; axis < rank; axis++)
        if (shape.dims[axis] && shape.dims[axis] != dims[axis]) return false;
    return true;
}

static bool has_extents(snug_extents shape, int32_t rank, const int32_t *dims) {
    return shape.rank == rank && (!rank || (shape.dims && !memcmp(shape.dims, dims, (size_t)rank * sizeof *dims)));
}

snug_tensor snug_role_tensor(const snug_net *net, snug_direction direction, size_t position) {
    const snug_layout *layout = net->program->layout;
    if (position >= (direction == SNUG_INPUT ? layout->input_count : layout->output_count)) return (snug_tensor){0};
    const snug_tensor_record *records = snug_table_data(net->program, layout->tensors_at);
    snug_tensor_record record = records[position + (direction == SNUG_INPUT ? 0 : layout->input_count)];
    record.data = SNUG_ABSENT;
    return snug_describe_tensor(net, &record);
}

static bool same_channel_scales(const snug_tensor *a, const snug_tensor *b) {
    if (!a->channel_scales || !b->channel_scales) return a->channel_scales == b->channel_scales;
    return a->channel_axis == b->channel_axis &&
           !memcmp(a->channel_scales, b->channel_scales, (size_t)a->dims[a->channel_axis] * sizeof(float));
}

static const char *role_disagreement(const snug_tensor *a, const snug_tensor *b) {
    if (a->type != b->type) return "type";
    if (!has_extents((snug_extents){a->rank, a->dims}, b->rank, b->dims)) return "shape";
    if (a->scale != b->scale) return "scale";
    if (a->zero_point != b->zero_point) return "zero point";
    return same_channel_scales(a, b) ? NULL : "channel scales";
}

static const char *role_fault(const snug_role *roles, size_t index) {
    const snug_role *role = &roles[index];
    if (!role->net) return "has no net";
    if (role->direction != SNUG_INPUT && role->direction != SNUG_OUTPUT) return "is neither an input nor an output";
    if (!snug_role_tensor(role->net, role->direction, role->position).name) return "has a position that its net lacks";
    if (!(role->frequency >= 0 && role->frequency <= 1)) return "has a frequency outside (0, 1]";
    for (const snug_role *other = roles; other < role; other++)
        if (other->net == role->net && other->direction == role->direction && other->position == role->position)
            return "repeats an earlier one";
    return NULL;
}

/* Finds the tensor that all the roles describe. */
static snug_status check_descriptor(const snug_buffer_descriptor *descriptor, snug_tensor *first, snug_error *error) {
    if (!descriptor->roles || !descriptor->role_count)
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "a buffer needs at least one role");
    for (size_t i = 0; i < descriptor->role_count; i++) {
        const snug_role *role = &descriptor->roles[i];
        const char *fault = role_fault(descriptor->roles, i);
        if (fault) return snug_fail(error, SNUG_ERROR_ARGUMENT, "role %zu %s", i, fault);
        snug_tensor tensor = snug_role_tensor(role->net, role->direction, role->position);
        if (!i) *first = tensor;
        fault = i ? role_disagreement(first, &tensor) : NULL;
        if (fault) return snug_fail(error, SNUG_ERROR_ARGUMENT, "roles 0 and %zu differ in %s", i, fault);
    }
    if (!snug_extents_merge(descriptor->shape, first->rank, first->dims))
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "the descriptor's shape conflicts with its roles'");
    return first->bytes ? SNUG_OK : snug_fail(error, SNUG_ERROR_UNSUPPORTED, "the roles' tensor is empty");
}

static void fill_managed(snug_managed *buffer, const snug_buffer_descriptor *descriptor, const snug_tensor *tensor,
                         void *memory) {
    *buffer = (snug_managed){.memory = memory,
                             .shape.rank = tensor->rank,
                             .bytes = (uint32_t)tensor->bytes,
                             .role_count = (uint32_t)descriptor->role_count,
                             .type = tensor->type,
                             .scale = tensor->scale,
                             .zero_point = tensor->zero_point};
    for (int32_t axis = 0; axis < tensor->rank; axis++) buffer->shape.dims[axis] = tensor->dims[axis];
    for (size_t i = 0; i < descriptor->role_count; i++) {
        const snug_role *role = &descriptor->roles[i];
        snug_managed_roles(buffer)[i] = (snug_held_role){role->net, (uint32_t)role->position, role->direction};
    }
}

snug_status snug_buffer_create(snug_tracker *tracker, const snug_buffer_descriptor *descriptor, void *memory,
                               size_t bytes, snug_token *token, snug_error *error) {
    if (token) *token = 0;
    if (!tracker || !descriptor || !memory || !token)
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "`tracker`, `descriptor`, `memory` or `token` is NULL");
    snug_tensor tensor = {0};
    SNUG_TRY(check_descriptor(descriptor, &tensor, error));
    size_t skipped = snug_misalignment(memory),
           needed = skipped + SNUG_BUFFER_BYTES(tensor.bytes, descriptor->role_count);
    if (bytes < needed) {
        snug_fail(error, SNUG_ERROR_ARENA, "the buffer has %zu bytes but needs %zu", bytes, needed);
        if (error) error->needed_bytes = needed;
        return SNUG_ERROR_ARENA;
    }
    snug_managed *buffer = (void *)((uint8_t *)memory + skipped);
    fill_managed(buffer, descriptor, &tensor, memory);
    *token = snug_track(tracker, buffer);
    return *token ? snug_fail(error, SNUG_OK, "%s", "") : snug_fail(error, SNUG_ERROR_ARENA, "the tracker is full");
}

snug_status snug_buffer_describe(snug_tracker *tracker, snug_token token, snug_buffer_info *info) {
    if (!info) return SNUG_ERROR_ARGUMENT;
    *info = (snug_buffer_info){0};
    snug_lock_tracker(tracker);
    const snug_managed *buffer = snug_find_managed(tracker, token);
    if (buffer) {
        *info = (snug_buffer_info){buffer->bytes,      buffer->type, buffer->scale,      buffer->zero_point,
                                   buffer->shape.rank, {0},          buffer->initialized};
        memcpy(info->dims, buffer->shape.dims, sizeof info->dims);
    }
    snug_unlock_tracker(tracker);
    return buffer ? SNUG_OK : SNUG_ERROR_ARGUMENT;
}

snug_status snug_buffer_update_shape(snug_tracker *tracker, snug_token token, snug_extents shape) {
    snug_lock_tracker(tracker);
    const snug_managed *buffer = snug_find_managed(tracker, token);
    bool merges = buffer && snug_extents_merge(shape, buffer->shape.rank, buffer->shape.dims);
    snug_unlock_tracker(tracker);
    return merges ? SNUG_OK : SNUG_ERROR_ARGUMENT;
}

static snug_status write_managed(snug_managed *buffer, const void *data, size_t bytes, const snug_extents *shape) {
    if (!buffer) return SNUG_ERROR_ARGUMENT;
    if (buffer->users) return SNUG_ERROR_BUSY;
    buffer->initialized = data && bytes == buffer->bytes &&
                          (!shape || !shape->rank || has_extents(*shape, buffer->shape.rank, buffer->shape.dims));
    if (!buffer->initialized) return SNUG_ERROR_ARGUMENT;
    memcpy(snug_managed_data(buffer), data, bytes);
    return SNUG_OK;
}

snug_status snug_buffer_write(snug_tracker *tracker, snug_token token, const void *data, size_t bytes,
                              const snug_extents *shape) {
    snug_lock_tracker(tracker);
    snug_status status = write_managed(snug_find_managed(tracker, token), data, bytes, shape);
    snug_unlock_tracker(tracker);
    return status;
}

snug_status snug_buffer_read(snug_tracker *tracker, snug_token token, void *data, size_t bytes) {
    snug_lock_tracker(tracker);
    const snug_managed *buffer = snug_find_managed(tracker, token);
    snug_status status = !buffer || !data || bytes != buffer->bytes ? SNUG_ERROR_ARGUMENT
                         : buffer->initialized                      ? SNUG_OK
                                                                    : SNUG_ERROR_UNINITIALIZED;
    if (status == SNUG_OK) memcpy(data, snug_managed_data(buffer), bytes);
    snug_unlock_tracker(tracker);
    return status;
}
