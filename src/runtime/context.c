#include "runtime/context.h"

#include "base/report.h"
#include "base/types.h"
#include "memory/arena.h"
#include <string.h>

_Static_assert(sizeof(snug_custom_state) <= SNUG_CUSTOM_STATE_BYTES, "a custom node's state outgrew its room");

typedef enum context_phase { PHASE_INIT = 1, PHASE_PREPARE = 2, PHASE_INVOKE = 4, PHASE_RESET = 8 } context_phase;

struct snug_context {
    const snug_net *net;
    const snug_custom_node *node;
    snug_custom_state *state;
    snug_arena *arena;     /* in init and prepare */
    const snug_call *call; /* in invoke and reset */
    snug_error *error;
    context_phase phase;
    snug_status status;
};

static const char *context_phase_name(context_phase phase) {
    switch (phase) {
    case PHASE_INIT: return "init";
    case PHASE_PREPARE: return "prepare";
    case PHASE_INVOKE: return "invoke";
    default: return "reset";
    }
}

static void introduce_custom_error(snug_error *error, const snug_custom_node *node, const char *name) {
    snug_fail(error, SNUG_OK, "operator %u (%s): ", (unsigned)node->operator_index, name);
}

static void fail_context_with(snug_context *context, snug_status status, const char *format, va_list arguments) {
    if (context->status != SNUG_OK) return;
    context->status = status;
    if (!context->error) return;
    if (context->call) introduce_custom_error(context->error, context->node, context->state->custom->name);
    context->error->status = status;
    snug_append_list(context->error, format, arguments);
}

SNUG_PRINTF(3, 4) static void fail_context(snug_context *context, snug_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_context_with(context, status, format, arguments);
    va_end(arguments);
}

#ifdef SNUG_NO_MESSAGES
#define fail_context(context, status, ...) fail_context(context, status, SNUG_UNSAID(__VA_ARGS__))
#endif

snug_status snug_context_fail(snug_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_context_with(context, SNUG_ERROR_KERNEL, format, arguments);
    va_end(arguments);
    return SNUG_ERROR_KERNEL;
}

static bool context_allows(snug_context *context, unsigned phases, const char *call) {
    if (context->phase & phases) return true;
    fail_context(context, SNUG_ERROR_PHASE, "%s cannot be called in %s", call, context_phase_name(context->phase));
    return false;
}

static bool context_takes_size(snug_context *context, size_t bytes, uint32_t taken) {
    if (taken <= SNUG_MAX_BYTES && bytes <= SNUG_MAX_BYTES - taken) return true;
    fail_context(context, SNUG_ERROR_LIMIT, "a request for %zu bytes passes the limit of %u", bytes, SNUG_MAX_BYTES);
    return false;
}

static void report_context_shortfall(snug_context *context, const char *kind) {
    snug_shortfall shortfall = snug_arena_shortfall(context->arena);
    fail_context(context, SNUG_ERROR_ARENA, "%s asked for %zu %s bytes, and %zu are left",
                 context_phase_name(context->phase), shortfall.requested_bytes, kind, shortfall.available_bytes);
}

size_t snug_context_input_count(const snug_context *context) { return context->node->counts[SNUG_CUSTOM_INPUTS]; }
size_t snug_context_output_count(const snug_context *context) { return context->node->counts[SNUG_CUSTOM_OUTPUTS]; }
size_t snug_context_intermediate_count(const snug_context *context) {
    return context->node->counts[SNUG_CUSTOM_INTERMEDIATES];
}

static snug_tensor context_tensor(const snug_context *context, uint32_t role, size_t position) {
    const snug_custom_node *node = context->node;
    if (position >= node->counts[role]) return (snug_tensor){0};
    uint32_t at = (uint32_t)position;
    for (uint32_t earlier = 0; earlier < role; earlier++) at += node->counts[earlier];
    if (node->tensors[at].index == SNUG_OMITTED_TENSOR) return (snug_tensor){0};
    snug_tensor tensor = snug_describe_tensor(context->net, &node->tensors[at]);
    if (!tensor.data && context->phase == PHASE_INVOKE && role != SNUG_CUSTOM_INTERMEDIATES)
        tensor.data = snug_operand(context->call, SNUG_CUSTOM_TENSORS + at);
    return tensor;
}

snug_tensor snug_context_input(const snug_context *context, size_t position) {
    return context_tensor(context, SNUG_CUSTOM_INPUTS, position);
}

snug_tensor snug_context_output(const snug_context *context, size_t position) {
    return context_tensor(context, SNUG_CUSTOM_OUTPUTS, position);
}

snug_tensor snug_context_intermediate(const snug_context *context, size_t position) {
    return context_tensor(context, SNUG_CUSTOM_INTERMEDIATES, position);
}

const void *snug_context_options(const snug_context *context, size_t *bytes) {
    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(context->net, bases);
    if (bytes) *bytes = context->node->options_bytes;
    return snug_locate(bases, context->node->options);
}

void *snug_context_persistent(snug_context *context, size_t bytes) {
    if (!context_allows(context, PHASE_INIT | PHASE_PREPARE, __func__)) return NULL;
    if (!context_takes_size(context, bytes, context->state->persistent_bytes)) return NULL;
    void *buffer = snug_arena_persistent(context->arena, bytes, SNUG_ALIGNMENT, SNUG_CATEGORY_PERSISTENT);
    if (!buffer) {
        report_context_shortfall(context, "persistent");
        return NULL;
    }
    context->state->persistent_bytes += snug_align((uint32_t)bytes);
    return memset(buffer, 0, bytes);
}

void snug_context_set_data(snug_context *context, void *data) {
    if (context_allows(context, PHASE_INIT | PHASE_PREPARE, __func__)) context->state->data = data;
}

void *snug_context_data(const snug_context *context) { return context->state->data; }

uint32_t snug_custom_scratch_offset(const snug_custom_state *state, uint32_t index) {
    uint32_t offset = 0;
    for (uint32_t i = 0; i < index; i++) offset += snug_align(state->scratch_sizes[i]) + state->scratch_gap;
    return offset;
}

snug_reservation snug_custom_needs(const snug_custom_state *state) {
    uint32_t gaps = state->scratch_count * state->scratch_gap;
    return (snug_reservation){state->persistent_bytes, snug_custom_scratch_offset(state, state->scratch_count) - gaps,
                              state->temporary_bytes};
}

int snug_context_request_scratch(snug_context *context, size_t bytes) {
    snug_custom_state *state = context->state;
    if (!context_allows(context, PHASE_PREPARE, __func__)) return -1;
    if (state->scratch_count == SNUG_MAX_SCRATCH_BUFFERS) {
        fail_context(context, SNUG_ERROR_LIMIT, "a node can have only %d scratch buffers", SNUG_MAX_SCRATCH_BUFFERS);
        return -1;
    }
    if (!context_takes_size(context, bytes, snug_custom_scratch_offset(state, state->scratch_count))) return -1;
    /* An empty buffer still takes a byte, so that it has an address. */
    state->scratch_sizes[state->scratch_count] = bytes ? (uint32_t)bytes : 1;
    return (int)state->scratch_count++;
}

void *snug_context_scratch(snug_context *context, int index) {
    if (!context_allows(context, PHASE_INVOKE, __func__)) return NULL;
    if ((uint32_t)index >= context->state->scratch_count) {
        fail_context(context, SNUG_ERROR_ARGUMENT, "there is no scratch buffer %d: prepare requested %u", index,
                     (unsigned)context->state->scratch_count);
        return NULL;
    }
    uint8_t *scratch = snug_operand(context->call, SNUG_CUSTOM_SCRATCH);
    return scratch + snug_custom_scratch_offset(context->state, (uint32_t)index);
}

void *snug_context_temporary(snug_context *context, size_t bytes) {
    if (!context_allows(context, PHASE_PREPARE, __func__)) return NULL;
    if (!context_takes_size(context, bytes, context->state->temporary_bytes)) return NULL;
    void *temporary = snug_arena_temporary(context->arena, bytes);
    if (!temporary) report_context_shortfall(context, "temporary");
    context->state->temporary_bytes = (uint32_t)snug_arena_mark(context->arena);
    return temporary;
}

void snug_context_release(snug_context *context, void *temporary) {
    if (context_allows(context, PHASE_PREPARE, __func__) && snug_arena_release(context->arena, temporary) != SNUG_OK)
        fail_context(context, SNUG_ERROR_ARGUMENT, "prepare released memory that is not a live temporary");
}

void *snug_external_context(const snug_context *context) { return context->net->external_context; }

snug_status snug_set_external_context(snug_net *net, void *external) {
    if (!net || !external || net->external_context) return SNUG_ERROR_ARGUMENT;
    net->external_context = external;
    return SNUG_OK;
}

static snug_status run_custom_hook(snug_context *context, context_phase phase, snug_status (*hook)(snug_context *)) {
    context->phase = phase;
    snug_status status = hook ? hook(context) : SNUG_OK;
    if (status == SNUG_OK) return context->status;
    /* The others promise the caller a size, or mean something to the executor. */
    bool passes_on = (unsigned)status <= SNUG_ERROR_DOMAIN && status != SNUG_ERROR_ARENA && status != SNUG_ERROR_BUDGET;
    fail_context(context, passes_on ? status : SNUG_ERROR_KERNEL, "%s failed: %s", context_phase_name(phase),
                 snug_status_text(status));
    return context->status;
}

snug_status snug_set_up_custom(const snug_net *net, const snug_custom_node *node, snug_custom_state *state,
                               snug_arena *arena, snug_error *error) {
    snug_context context = {.net = net, .node = node, .state = state, .arena = arena, .error = error};
    if (!state->custom->invoke) fail_context(&context, SNUG_ERROR_ARGUMENT, "the operator has no invoke hook");
    SNUG_TRY(context.status);
    SNUG_TRY(run_custom_hook(&context, PHASE_INIT, state->custom->init));
    SNUG_TRY(run_custom_hook(&context, PHASE_PREPARE, state->custom->prepare));
    if (snug_arena_reset_temporaries(arena) != SNUG_OK)
        fail_context(&context, SNUG_ERROR_LEAK, "prepare did not release each of its temporaries once");
    return context.status;
}

static snug_context context_of_call(const snug_call *call) {
    const snug_net *net = call->net;
    return (snug_context){.net = net,
                          .node = snug_operand(call, SNUG_CUSTOM_NODE),
                          .state = snug_operand(call, SNUG_CUSTOM_STATE),
                          .call = call,
                          .error = net->hooks ? net->hooks->error : NULL};
}

snug_status snug_invoke_custom(const snug_call *call) {
    snug_context context = context_of_call(call);
    return run_custom_hook(&context, PHASE_INVOKE, context.state->custom->invoke);
}

snug_status snug_reset_custom(const snug_call *call) {
    snug_context context = context_of_call(call);
    return run_custom_hook(&context, PHASE_RESET, context.state->custom->reset);
}

snug_status snug_start_custom(const snug_call *call, const snug_custom_operator *custom) {
    const snug_custom_start *start = call->params;
    snug_context context = context_of_call(call);
    snug_custom_state *state = context.state;
    *state = (snug_custom_state){.custom = custom, .scratch_gap = start->scratch_gap};

    snug_arena arena;
    snug_arena_init(&arena, (uint8_t *)state + SNUG_CUSTOM_STATE_BYTES, start->reserved.persistent_bytes, NULL);
    arena.split = true;
    arena.head = snug_operand(call, SNUG_CUSTOM_SCRATCH);
    arena.head_capacity = start->reserved.temporary_bytes;

    snug_error detail = {0};
    snug_status status = snug_set_up_custom(context.net, context.node, state, &arena, &detail);
    uint32_t scratch_bytes = snug_custom_needs(state).scratch_bytes;
    if (status == SNUG_ERROR_ARENA)
        fail_context(&context, SNUG_ERROR_LIMIT, "%s: reserve more with snug compile --custom", detail.message);
    else if (status != SNUG_OK)
        fail_context(&context, status, "%s", detail.message);
    else if (scratch_bytes > start->reserved.scratch_bytes)
        fail_context(&context, SNUG_ERROR_LIMIT,
                     "prepare asked for %u scratch bytes, and %u are reserved: reserve more with snug compile --custom",
                     (unsigned)scratch_bytes, (unsigned)start->reserved.scratch_bytes);
    return context.status;
}

snug_status snug_start_with(const snug_program *program, const snug_options *options, void *arena, size_t arena_bytes,
                            snug_net **net) {
    snug_hooks hooks = {.error = options ? options->error : NULL};
    snug_fail(hooks.error, SNUG_OK, "%s", "");
    snug_status status =
        snug_start_hooked(program, &hooks, options ? options->external_context : NULL, arena, arena_bytes, net);
    if (status == SNUG_OK) snug_set_hooks(*net, NULL);
    if (!hooks.error || hooks.error->status == status) return status;
    if (status != SNUG_ERROR_ARENA) return snug_fail(hooks.error, status, "%s", snug_status_text(status));
    size_t needed = snug_misalignment(arena) + program->layout->arena_bytes;
    snug_fail(hooks.error, status, "the arena has %zu bytes but the model needs %zu", arena_bytes, needed);
    hooks.error->needed_bytes = needed;
    return status;
}
