/* Checks a request as a whole, binds it to a net, and resolves its buffers when the invoke ends. */
#include "base/report.h"
#include "runtime/externals.h"
#include "sharing/span.h"
#include "sharing/tenant.h"
#include "sharing/tracker.h"

/* One of a net's inputs or outputs, with what a request gives for it. */
typedef struct request_slot {
    snug_direction direction;
    uint32_t position;
    bool is_external;
    const snug_argument *argument; /* NULL if omitted */
    snug_managed *buffer;          /* NULL without a valid token */
} request_slot;

static uint32_t slot_count(const snug_net *net) {
    return (uint32_t)net->program->layout->input_count + net->program->layout->output_count;
}

static request_slot slot_at(const snug_net *net, const snug_request *request, uint32_t tensor) {
    const snug_layout *layout = net->program->layout;
    bool is_input = tensor < layout->input_count;
    request_slot slot = {.direction = is_input ? SNUG_INPUT : SNUG_OUTPUT,
                         .position = is_input ? tensor : tensor - layout->input_count,
                         .is_external = snug_is_external(layout, snug_extras_of(layout), tensor)};
    if (slot.position >= (is_input ? request->input_count : request->output_count)) return slot;
    const snug_argument *argument = &(is_input ? request->inputs : request->outputs)[slot.position];
    if (argument->token || argument->memory) slot.argument = argument;
    slot.buffer = snug_find_managed(request->tracker, argument->token);
    return slot;
}

static snug_region memory_of_slot(const request_slot *slot) {
    if (slot->buffer) return (snug_region){snug_managed_data(slot->buffer), slot->buffer->bytes};
    return slot->argument ? (snug_region){slot->argument->memory, slot->argument->bytes} : (snug_region){0};
}

static snug_status refuse_slot(const request_slot *slot, snug_error *error, snug_status status, const char *fault) {
    return snug_fail(error, status, "%s %u %s", snug_direction_name(slot->direction), (unsigned)slot->position, fault);
}

/* The tensor is compared again, because another model may since have been loaded at the same address. */
static bool serves_slot(const snug_net *net, const request_slot *slot, const snug_tensor *tensor) {
    const snug_managed *buffer = slot->buffer;
    if (buffer->type != tensor->type || buffer->bytes != tensor->bytes || buffer->scale != tensor->scale ||
        buffer->zero_point != tensor->zero_point)
        return false;
    const snug_held_role *roles = snug_managed_roles(buffer);
    for (uint32_t i = 0; i < buffer->role_count; i++)
        if (roles[i].net == net && roles[i].direction == slot->direction && roles[i].position == slot->position)
            return true;
    return false;
}

static snug_status check_managed_slot(const snug_net *net, const request_slot *slot, const snug_tensor *tensor,
                                      snug_error *error) {
    if (slot->argument->memory) return refuse_slot(slot, error, SNUG_ERROR_ARGUMENT, "has both a token and memory");
    if (!slot->buffer) return refuse_slot(slot, error, SNUG_ERROR_ARGUMENT, "has a token that names no buffer");
    if (!serves_slot(net, slot, tensor))
        return refuse_slot(slot, error, SNUG_ERROR_ARGUMENT, "is not among its buffer's roles");
    if (slot->direction == SNUG_INPUT && !slot->buffer->initialized)
        return refuse_slot(slot, error, SNUG_ERROR_UNINITIALIZED, "has a buffer that is not initialized");
    if (slot->direction == SNUG_OUTPUT && slot->buffer->users)
        return refuse_slot(slot, error, SNUG_ERROR_BUSY, "has a buffer that another request is using");
    return SNUG_OK;
}

static snug_status check_plain_slot(const snug_net *net, const request_slot *slot, const snug_tensor *tensor,
                                    snug_error *error) {
    size_t alignment = snug_extras_of(net->program->layout)->alignment;
    if (snug_type_bytes(tensor->type) > alignment) alignment = snug_type_bytes(tensor->type);
    snug_status status = SNUG_OK;
    if (slot->argument->bytes != tensor->bytes) {
        status = refuse_slot(slot, error, SNUG_ERROR_ARGUMENT, "");
        snug_append(error, "needs %zu bytes but was given %zu", tensor->bytes, slot->argument->bytes);
    } else if ((uintptr_t)slot->argument->memory & (alignment - 1)) {
        status = refuse_slot(slot, error, SNUG_ERROR_ARGUMENT, "");
        snug_append(error, "is not aligned to %zu bytes", alignment);
    }
    return status;
}

static bool lies_in_arena(const snug_shared *shared, snug_region memory) {
    for (uint32_t i = 0; i <= shared->fast_count; i++)
        if (snug_regions_overlap(memory, shared->regions[i])) return true;
    size_t tail_room = (size_t)((const uint8_t *)(shared + 1) - shared->tail_floor);
    return snug_regions_overlap(memory, (snug_region){shared->tail_floor, tail_room});
}

static snug_status check_slot(const snug_net *net, const snug_request *request, uint32_t index, snug_error *error) {
    request_slot slot = slot_at(net, request, index);
    snug_tensor tensor = snug_role_tensor(net, slot.direction, slot.position);
    if (!slot.argument && (!slot.is_external || !tensor.bytes)) return SNUG_OK;
    if (!slot.argument) return refuse_slot(&slot, error, SNUG_ERROR_ARGUMENT, "is external, but has no argument");
    if (!slot.is_external) return refuse_slot(&slot, error, SNUG_ERROR_ARGUMENT, "was not planned as external");
    snug_region memory = memory_of_slot(&slot);
    for (uint32_t earlier = 0; slot.direction == SNUG_OUTPUT && earlier < index; earlier++) {
        request_slot other = slot_at(net, request, earlier);
        if (!snug_regions_overlap(memory, memory_of_slot(&other))) continue;
        refuse_slot(&slot, error, SNUG_ERROR_ARGUMENT, "shares memory with ");
        snug_append(error, "%s %u", snug_direction_name(other.direction), (unsigned)other.position);
        return SNUG_ERROR_ARGUMENT;
    }
    SNUG_TRY((slot.argument->token ? check_managed_slot : check_plain_slot)(net, &slot, &tensor, error));
    if (!snug_extents_merge(slot.argument->shape, tensor.rank, tensor.dims))
        return refuse_slot(&slot, error, SNUG_ERROR_ARGUMENT, "has a shape that conflicts with the tensor's");
    if (lies_in_arena(snug_tenant_of(net)->shared, memory))
        return refuse_slot(&slot, error, SNUG_ERROR_ARGUMENT, "lies in the net's own arena");
    return SNUG_OK;
}

static uint8_t **external_bases(const snug_net *net) {
    return snug_tenant_bases(net) + SNUG_REGION_COUNT + snug_extras_of(net->program->layout)->region_count;
}

/* All outputs become initialized under one hold of the lock, before any buffer is let go. */
static void end_request(snug_net *net, bool succeeded) {
    const snug_lease *lease = &snug_tenant_of(net)->lease;
    const snug_extras *extras = snug_extras_of(net->program->layout);
    uint32_t inputs = snug_extra_base_count(&(snug_extras){.external_inputs = extras->external_inputs});
    uint32_t count = (uint32_t)net->program->layout->extra_bases - extras->region_count;
    uint8_t **bases = external_bases(net);
    if (!lease->managed) return;
    snug_lock_tracker(lease->tracker);
    for (uint32_t i = inputs; i < count; i++)
        if (lease->managed >> i & 1) snug_managed_with(bases[i])->initialized = succeeded;
    snug_unlock_tracker(lease->tracker);
    for (uint32_t i = 0; i < count; i++) {
        if (!(lease->managed >> i & 1)) continue;
        snug_lock_tracker(lease->tracker);
        snug_managed_with(bases[i])->users--;
        snug_unlock_and_collect(lease->tracker, snug_managed_with(bases[i]));
    }
}

static void begin_request(snug_net *net, const snug_request *request) {
    snug_lease lease = {.end = end_request, .tracker = request->tracker};
    for (uint32_t index = 0, external = 0; index < slot_count(net); index++) {
        request_slot slot = slot_at(net, request, index);
        if (!slot.is_external) continue;
        if (slot.buffer) {
            lease.managed |= (uint64_t)1 << external;
            slot.buffer->users++;
            if (slot.direction == SNUG_OUTPUT) slot.buffer->initialized = false;
        }
        /* An empty tensor needs no argument, but kernels still need an address for it. */
        external_bases(net)[external++] = slot.argument ? memory_of_slot(&slot).memory : net->head;
    }
    snug_tenant_of(net)->lease = lease;
}

snug_status snug_bind_request(snug_net *net, const snug_request *request, snug_error *error) {
    if (!net || !request || (request->input_count && !request->inputs) || (request->output_count && !request->outputs))
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "`net`, `request` or a list of arguments is NULL");
    if (!net->tenant) return snug_fail(error, SNUG_ERROR_ARGUMENT, "only a net in a shared arena has external tensors");
    if (snug_tenant_of(net)->lease.end || net->paused_row)
        return snug_fail(error, SNUG_ERROR_BUSY, "the net has an invoke to finish or cancel");
    if (request->input_count > snug_input_count(net) || request->output_count > snug_output_count(net))
        return snug_fail(error, SNUG_ERROR_ARGUMENT,
                         "the request has %zu inputs and %zu outputs, but the net %zu and %zu", request->input_count,
                         request->output_count, snug_input_count(net), snug_output_count(net));
    snug_status status = snug_fail(error, SNUG_OK, "%s", "");
    snug_lock_tracker(request->tracker);
    for (uint32_t index = 0; status == SNUG_OK && index < slot_count(net); index++)
        status = check_slot(net, request, index, error);
    if (status == SNUG_OK) begin_request(net, request);
    snug_unlock_tracker(request->tracker);
    return status;
}

void snug_feed_back(snug_argument *output, snug_argument *input) {
    if (!output || !input) return;
    snug_argument written = *output;
    *output = *input;
    *input = written;
}
