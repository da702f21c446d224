#include "runtime/hop.h"

#include "base/slide.h"
#include "runtime/net.h"
#include <string.h>

/* Embedded C libraries often tune memcpy and leave memmove to go a byte at a time. */
static void move_kept_down(uint8_t *kept, uint32_t bytes, uint32_t shift) {
    enum { BLOCK = 16, LEAST_COPY = 32 };
    if (((uintptr_t)kept | bytes | shift) % BLOCK == 0) {
        snug_slide(kept, kept + shift, bytes);
        return;
    }
    for (; shift >= LEAST_COPY && bytes >= shift; bytes -= shift, kept += shift) memcpy(kept, kept + shift, shift);
    memmove(kept, kept + shift, bytes);
}

snug_status snug_shift_kept(const snug_call *call) {
    const snug_kept_params *params = call->params;
    uint8_t *kept = snug_operand(call, 0);
    const void *newest = snug_operand(call, 1);
    move_kept_down(kept, params->kept_bytes, params->shift_bytes);
    if (newest) memcpy(kept + params->kept_bytes, newest, params->shift_bytes);
    return SNUG_OK;
}

snug_status snug_repeat_kept(const snug_call *call) {
    const snug_kept_params *params = call->params;
    uint8_t *kept = snug_operand(call, 0);
    for (uint32_t at = params->kept_bytes; at--;) kept[at] = kept[at + params->shift_bytes];
    return SNUG_OK;
}

/* The kernel is told where each tensor would start if it were whole, and touches only the rows that are there. */
snug_status snug_run_part(const snug_call *call) {
    const snug_part_params *part = call->params;
    const snug_program *program = ((const snug_net *)call->net)->program;
    const snug_step *step = snug_table_data(program, part->step_at);
    snug_ref operands[SNUG_MAX_PART_OPERANDS];
    for (uint32_t i = 0; i < step->operand_count; i++)
        operands[i] = call->operands[i] - snug_make_ref(0, (int32_t)part->origins[i]);
    snug_call whole = {.params = snug_step_params(step),
                       .operands = operands,
                       .bases = call->bases,
                       .first_row = part->first_row + call->first_row,
                       .end_row = part->first_row + call->end_row,
                       .net = call->net};
    return program->kernels[step->kernel](&whole);
}
