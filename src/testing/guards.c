#include "base/report.h"
#include "plan/plan.h"
#include "testing/runner.h"

/* It varies, so that a run of equal values cannot pass for it. */
static uint8_t paint_at(uint32_t offset) { return (uint8_t)(offset * 37 + 0xa7); }

const snug_custom_state *snug_test_custom_state(const snug_test_runner *runner) {
    if (!runner->test->custom) return NULL;
    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(runner->net, bases);
    const snug_step *step = snug_table_data(runner->net->program, runner->plan.steps[0].record_at);
    /* A compiled program may start by checking the processor. */
    if (!step->operand_count) step = snug_table_data(runner->net->program, runner->plan.steps[1].record_at);
    return snug_locate(bases, snug_step_operands(step)[SNUG_CUSTOM_STATE]);
}

void snug_test_paint(const snug_test_runner *runner, uint32_t offset, uint32_t bytes) {
    uint8_t *head = runner->net->head;
    for (uint32_t at = offset; at < offset + bytes; at++) head[at] = paint_at(at);
}

bool snug_test_is_painted(const snug_test_runner *runner, uint32_t offset, uint32_t bytes) {
    for (uint32_t at = offset; at < offset + bytes; at++)
        if (runner->net->head[at] != paint_at(at)) return false;
    return true;
}

/* The buffer that holds a byte of the head, or else the one nearest to it. */
typedef struct nearest_buffer {
    uint32_t byte, distance;
    uint32_t offset, bytes;
    bool is_scratch;
} nearest_buffer;

static void consider_buffer(nearest_buffer *nearest, uint32_t offset, uint32_t bytes, bool is_scratch) {
    uint32_t byte = nearest->byte, end = offset + bytes;
    uint32_t distance = byte < offset ? offset - byte : byte < end ? 0 : byte - end + 1;
    if (bytes && distance < nearest->distance) *nearest = (nearest_buffer){byte, distance, offset, bytes, is_scratch};
}

static nearest_buffer find_nearest_buffer(const snug_test_runner *runner, uint32_t byte) {
    const snug_graph *plan = &runner->plan;
    const snug_custom_state *custom = snug_test_custom_state(runner);
    nearest_buffer nearest = {.byte = byte, .distance = UINT32_MAX};
    for (uint32_t i = 0; i < plan->value_count; i++)
        consider_buffer(&nearest, plan->values[i].head_offset, snug_buffer_bytes(&plan->values[i]), false);
    for (uint32_t time = 1; time <= plan->step_count; time++) {
        const snug_graph_step *step = snug_step_at(plan, time);
        uint32_t scratch = snug_scratch_offset(plan, time);
        if (step->flags & (SNUG_STEP_AT_START | SNUG_STEP_AT_RESET)) continue;
        if (!custom) consider_buffer(&nearest, scratch, step->scratch_bytes, true);
        for (uint32_t i = 0; custom && i < custom->scratch_count; i++)
            consider_buffer(&nearest, scratch + snug_custom_scratch_offset(custom, i), custom->scratch_sizes[i], true);
    }
    return nearest;
}

static snug_status report_overrun(const snug_test_runner *runner, const nearest_buffer *nearest) {
    snug_error *error = runner->hooks.error;
    snug_fail(error, SNUG_ERROR_OVERRUN, "the operator wrote byte %d of ", (int)nearest->byte - (int)nearest->offset);
    size_t position = 0, inputs = snug_input_count(runner->net), visible = inputs + snug_output_count(runner->net);
    while (position < visible && snug_tensor_at(runner->net, position).data != runner->net->head + nearest->offset)
        position++;
    if (nearest->is_scratch || position == visible)
        snug_append(error, "%s", nearest->is_scratch ? "scratch" : "a temporary tensor");
    else
        snug_append(error, "%s %zu", position < inputs ? "activation input" : "output",
                    position < inputs ? position : position - inputs);
    snug_append(error, ", which has %u", (unsigned)nearest->bytes);
    return SNUG_ERROR_OVERRUN;
}

snug_status snug_test_check_guards(const snug_test_runner *runner) {
    for (uint32_t byte = 0; byte < runner->plan.head_bytes; byte++) {
        if (runner->net->head[byte] == paint_at(byte)) continue;
        nearest_buffer nearest = find_nearest_buffer(runner, byte);
        if (nearest.distance) return report_overrun(runner, &nearest);
        byte = nearest.offset + nearest.bytes - 1;
    }
    return SNUG_OK;
}
