#include "support/trial.h"

#include "support/fence.h"
#include "support/random.h"
#include <malloc.h>
#include <snug/buffers.h>
#include <snug/camera.h>
#include <snug/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUZZ_ARENA_CAP = 96 << 10, MOST_CALLS = 20000, LOOP_LIMIT = 40, INVOKES = 2, MOST_EXTERNALS = 8 };

#define PROMISE(condition) ((condition) ? (void)0 : broken_promise(#condition))

static _Noreturn void broken_promise(const char *promise) {
    (void)fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

static void *exact_block(size_t bytes) {
    void *block = memalign(16, bytes ? bytes : 1);
    if (!block) abort();
    return block;
}

/* Noise is nearly always out of range as an index, so small numbers and extremes have turns too. */
static void fill_input(uint8_t *data, size_t bytes, snug_type type, uint64_t seed) {
    static const float reals[] = {0, -0.0f, 1, -1, 0.5f, 3e38f, -3e38f, 1e-44f, 0x1p31f, -0x1p31f, 0x1p63f, 1e10f};
    uint32_t kind = random_bits(&seed) % 4;
    size_t width = snug_type_bytes(type);
    for (size_t at = 0; at < bytes; at += width) {
        uint64_t bits = random_bits(&seed), top = (uint64_t)1 << (8 * width - 1);
        uint64_t value = kind == 0   ? bits * 0x9e3779b97f4a7c15u
                         : kind == 1 ? bits % 3
                         : kind == 2 ? bits % 8 - 3
                                     : (bits & 4 ? top : 0) + bits % 2 - 1;
        memcpy(data + at, &value, width);
        if (type == SNUG_FLOAT32 && kind == 1) memcpy(data + at, &reals[bits % (sizeof reals / sizeof *reals)], 4);
        if (type == SNUG_FLOAT32 && kind == 2) memcpy(data + at, &(float){random_real(&seed, -4, 4)}, 4);
    }
}

static bool stream_rows(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes) {
    (void)user;
    for (size_t i = 0; i < bytes; i++) ((uint8_t *)rows)[i] = (uint8_t)(first_row * (bytes / row_count) + i);
    return true;
}

static bool take_rows(void *user, uint32_t first_row, uint32_t row_count, const void *rows, size_t bytes) {
    (void)user, (void)first_row, (void)row_count;
    for (size_t i = 0; i < bytes; i++) (void)((const volatile uint8_t *)rows)[i];
    return true;
}

/* Reads all that a caller may. NaNs count as one value, since their bits depend on the order of operands. */
static uint64_t digest_tensor(const snug_tensor *tensor, uint64_t digest) {
    digest += strlen(tensor->name) + snug_element_count(tensor);
    if (tensor->channel_scales) digest += tensor->channel_scales[tensor->dims[tensor->channel_axis] - 1] > 0;
    const uint8_t *data = tensor->data;
    for (size_t i = 0; data && i < tensor->bytes; i++) {
        uint32_t word = 0;
        if (tensor->type == SNUG_FLOAT32) memcpy(&word, data + i / 4 * 4, 4);
        digest = digest * 1099511628211u + ((word & 0x7fffffff) > 0x7f800000 ? 0 : data[i]);
    }
    return digest;
}

/* A custom operator that touches all that it is shown. */
static snug_status invoke_probe(snug_context *context) {
    snug_tensor options = {.name = "", .type = SNUG_UINT8};
    options.data = (void *)snug_context_options(context, &options.bytes);
    uint64_t digest = digest_tensor(&options, 0);
    for (size_t i = 0; i < snug_context_input_count(context) + snug_context_intermediate_count(context); i++) {
        size_t inputs = snug_context_input_count(context);
        snug_tensor tensor =
            i < inputs ? snug_context_input(context, i) : snug_context_intermediate(context, i - inputs);
        if (tensor.name) digest = digest_tensor(&tensor, digest);
    }
    for (size_t i = 0; i < snug_context_output_count(context); i++) {
        snug_tensor output = snug_context_output(context, i);
        PROMISE(!output.bytes || (uintptr_t)output.data % 16 == 0);
        fill_input(output.data, output.bytes, output.type, digest + i);
    }
    return SNUG_OK;
}

/* An operator whose code was damaged into CUSTOM has no name. */
static const snug_custom_operator probe = {.name = "", .invoke = invoke_probe}, *const probes[] = {&probe};

static uint32_t take_choice(uint32_t *choices, uint32_t count) {
    uint32_t choice = *choices % count;
    *choices /= count;
    return choice;
}

static void choose_request(snug_build_request *request, snug_hop *hop, uint32_t *choices) {
    static const snug_camera cameras[] = {{.format = &snug_rgb565, .width = 23, .height = 30},
                                          {.format = &snug_uyvy, .width = 6, .height = 3, .fit = SNUG_FIT_PAD}};
    snug_options *options = &request->options;
    options->optimize = take_choice(choices, 2) ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM;
    request->compile = take_choice(choices, 2);
    switch (take_choice(choices, 8)) {
    case 4:
    case 5: request->target.backend = SNUG_PORTABLE; break;
    case 6: request->target = (snug_target){SNUG_ARM_DSP, 4}; break;
    case 7: request->target = (snug_target){SNUG_HELIUM, 4}; break;
    default: break;
    }
    uint32_t budget = take_choice(choices, 256);
    *hop = snug_make_hop(1 + budget % 4);
    switch (take_choice(choices, 16)) {
    case 4: options->hop = hop; break;
    case 5: options->edges = &snug_integer_io; break;
    case 6: options->stream_output = &snug_output_rows; break;
    case 7: options->camera = &cameras[budget % 2], options->stream_input = true; break;
    case 9: options->custom_operators = probes, options->custom_operator_count = 1; break;
    case 10: options->keep_inputs = true; break;
    case 11: options->keep_tensors = true; break;
    case 12: options->stream_input = true; break;
    case 13: options->offline_plan = true; break;
    case 14: options->signature = "serving_default"; break;
    case 15: options->budget_bytes = (size_t)budget * budget; break;
    default: break;
    }
}

typedef struct outcome {
    bool invoked;
    snug_status status;
    uint64_t digest; /* of the outputs */
    size_t input_count, output_count;
} outcome;

/* A tensor in the arena, or in the memory that a request gives it. */
static snug_tensor located(snug_tensor tensor, const snug_argument *arguments, size_t count, size_t position) {
    if (position < count && arguments[position].memory) tensor.data = arguments[position].memory;
    return tensor;
}

/* With a request it pauses too. */
static outcome invoke_net(snug_net *net, const snug_request *request, uint64_t seed) {
    static const snug_hooks hooks = {.read_rows = stream_rows, .write_rows = take_rows};
    snug_set_hooks(net, &hooks);
    outcome result = {.invoked = true, .input_count = snug_input_count(net), .output_count = snug_output_count(net)};
    snug_request given = request ? *request : (snug_request){0};
    for (int turn = 0; turn < INVOKES && result.status == SNUG_OK; turn++) {
        for (size_t i = 0; i < snug_input_count(net); i++) {
            snug_tensor input = located(snug_input(net, i), given.inputs, given.input_count, i);
            if (input.data) fill_input(input.data, input.bytes, input.type, seed + i);
        }
        seed += snug_input_count(net);
        PROMISE(!request || snug_bind_request(net, request, NULL) == SNUG_OK);
        do result.status = request ? snug_invoke_rows(net, 1 + (uint32_t)seed % 5) : snug_invoke(net);
        while (result.status == SNUG_PAUSED);
        PROMISE(result.status != SNUG_JUMP && (result.status == SNUG_OK) == (snug_failed_operator(net) < 0));
        for (size_t i = 0; i < snug_output_count(net); i++) {
            snug_tensor output = located(snug_output(net, i), given.outputs, given.output_count, i);
            result.digest = digest_tensor(&output, result.digest);
        }
    }
    for (size_t i = 0; i < snug_tensor_count(net); i++) {
        snug_tensor tensor = snug_tensor_at(net, i);
        (void)digest_tensor(&tensor, 0);
    }
    (void)snug_reset(net);
    return result;
}

static void check_message(const snug_error *error, snug_status status) {
    PROMISE(error->status == status && (status == SNUG_OK) == (error->message[0] == 0));
    for (const char *c = error->message; *c; c++) PROMISE(*c >= ' ' && *c <= '~');
}

/* Plans in ample memory, then runs in exactly the arena that the plan asks for. */
static outcome plan_and_invoke(snug_build_request request, uint64_t seed, size_t arena_cap) {
    static void *working;
    static size_t working_bytes;
    if (working_bytes != arena_cap) {
        free(working);
        working = exact_block(working_bytes = arena_cap);
    }
    fence fence = {.calls_left = MOST_CALLS};
    watch_build(&fence, &request);
    snug_built built;
    snug_status status = snug_build(&request, working, working_bytes, &built);
    check_message(request.options.error, status);
    outcome result = {0};
    bool runs_here = request.target.backend == SNUG_PORTABLE || request.target.backend == snug_native_target().backend;
    size_t needed = status == SNUG_OK ? built.program->layout->arena_bytes : 0;
    if (status == SNUG_OK && runs_here && needed <= arena_cap) {
        PROMISE(!request.options.budget_bytes || needed <= request.options.budget_bytes);
        void *arena = memset(exact_block(needed), (int)request.skipped_passes + 0xa7, needed);
        if (request.compile)
            result.status = snug_start(built.program, arena, needed, &built.net);
        else
            PROMISE(snug_build(&request, arena, needed, &built) == SNUG_OK);
        if (built.net) {
            fence_net(&fence, built.net);
            result = invoke_net(built.net, NULL, seed);
        }
        free(arena);
    }
    free_fence(&fence);
    return result;
}

/* The last of `regions` holds the tails. */
static snug_net *load_shared(const snug_build_request *request, snug_region *regions, size_t count,
                             snug_externals externals, snug_shared **shared) {
    for (size_t i = 0; i < count; i++)
        regions[i].memory = memset(exact_block(regions[i].bytes), 0x5c, regions[i].bytes);
    PROMISE(snug_shared_create_regions(regions, count - 1, &regions[count - 1], shared) == SNUG_OK);
    snug_net *net;
    check_message(request->options.error,
                  snug_shared_load(*shared, request->model, request->model_bytes, &request->options, &externals, &net));
    return net;
}

static void free_regions(const snug_region *regions, size_t count) {
    for (size_t i = 0; i < count; i++) free(regions[i].memory);
}

static outcome invoke_with_externals(snug_net *net, snug_externals externals, uint64_t seed) {
    snug_argument inputs[MOST_EXTERNALS] = {0}, outputs[MOST_EXTERNALS] = {0};
    snug_request request = {.inputs = inputs, .outputs = outputs};
    for (size_t i = 0; i < MOST_EXTERNALS; i++) {
        inputs[i].bytes = snug_input(net, i).bytes;
        outputs[i].bytes = snug_output(net, i).bytes;
        if (externals.inputs >> i & 1) inputs[i].memory = exact_block(inputs[i].bytes), request.input_count = i + 1;
        if (externals.outputs >> i & 1) outputs[i].memory = exact_block(outputs[i].bytes), request.output_count = i + 1;
    }
    outcome result = invoke_net(net, &request, seed);
    for (size_t i = 0; i < MOST_EXTERNALS; i++) free(inputs[i].memory), free(outputs[i].memory);
    return result;
}

static uint32_t some_positions(size_t count, uint64_t *seed) {
    uint32_t all = (1u << (count < MOST_EXTERNALS ? count : MOST_EXTERNALS)) - 1;
    return random_bits(seed) % 2 ? all : all & random_bits(seed);
}

/* Runs again in a shared arena of exactly the sizes that it reports, with some regions and some external tensors. */
static outcome share_and_invoke(const snug_build_request *request, const outcome *alone, uint64_t seed,
                                size_t arena_cap) {
    uint64_t dice = seed;
    snug_externals externals = {some_positions(alone->input_count, &dice), some_positions(alone->output_count, &dice)};
    snug_region regions[SNUG_MAX_REGIONS + 1];
    size_t fast = random_bits(&dice) % SNUG_MAX_REGIONS, count = fast + 2;
    for (size_t i = 0; i < count; i++)
        regions[i].bytes = i < fast ? random_bits(&dice) % (64u << 3 * i) : arena_cap / 2;
    snug_shared *shared;
    outcome result = {0};
    if (load_shared(request, regions, count, externals, &shared)) {
        regions[fast].bytes = snug_shared_working_bytes(shared);
        regions[fast + 1].bytes = snug_shared_persistent_bytes(shared);
        free_regions(regions, count);
        snug_net *net = load_shared(request, regions, count, externals, &shared);
        PROMISE(net);
        result = invoke_with_externals(net, externals, seed);
    }
    free_regions(regions, count);
    return result;
}

trial_result try_model(const uint8_t *bytes, size_t size, uint32_t choices, size_t arena_cap) {
    trial_result result = {0};
    void *model = memcpy(exact_block(size), bytes, size);
    snug_build_request request = {.model = model,
                                  .model_bytes = size,
                                  .options = {.error = &result.error, .loop_limit = LOOP_LIMIT},
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target()};
    snug_hop hop;
    choose_request(&request, &hop, &choices);
    uint32_t second_run = take_choice(&choices, 4);
    outcome planned = plan_and_invoke(request, choices, arena_cap);
    result.invoked = planned.invoked;
    result.invoke_status = planned.status;
    if (planned.invoked && planned.status == SNUG_OK && !request.options.budget_bytes) {
        request.options.error = &(snug_error){0};
        outcome again = {0};
        if (second_run == 3) {
            request.skipped_passes = SNUG_ALL_PASSES;
            again = plan_and_invoke(request, choices, arena_cap);
        } else if (second_run && !request.compile && request.target.backend == snug_native_target().backend) {
            again = share_and_invoke(&request, &planned, choices, arena_cap);
            PROMISE(again.status == SNUG_OK);
            result.shared = again.invoked;
        }
        PROMISE(!again.invoked || again.status != SNUG_OK || again.digest == planned.digest);
    }
    free(model);
    return result;
}

void try_fuzz_case(const uint8_t *bytes, size_t size) {
    uint32_t choices;
    if (size < sizeof choices) return;
    memcpy(&choices, bytes + size - sizeof choices, sizeof choices);
    (void)try_model(bytes, size - sizeof choices, choices, FUZZ_ARENA_CAP);
}
