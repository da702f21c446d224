/* Makes AddressSanitizer see inside an arena: while a kernel runs, every activation, scratch and variable that its call
 * may not touch is poisoned. Nothing stays poisoned between calls. AddressSanitizer works in units of 8 bytes, so up to
 * 7 bytes before a row may escape it, but none after. */
#include "support/fence_calls.h"

#include "runtime/net.h"
#include <sanitizer/asan_interface.h>
#include <stdlib.h>

/* Opening what lies outside the head would hide an overrun of the arena itself. */
static void open_in_head(const snug_net *net, const void *data, size_t bytes) {
    uintptr_t offset = (uintptr_t)data - (uintptr_t)net->head, head_bytes = net->program->layout->head_bytes;
    if (offset > head_bytes || bytes > head_bytes - offset) abort();
    ASAN_UNPOISON_MEMORY_REGION(data, bytes);
}

static void open_operand(const snug_call *call, uint32_t index, const fenced_operand *operand) {
    if (!operand->bytes || call->operands[index] == SNUG_ABSENT) return;
    fenced_rows declared = rows_declared(call, operand);
    snug_rows rows;
    snug_operand_rows(call, index, declared.row_bytes, &rows);
    if (operand->is_row_for_row)
        open_in_head(call->net, snug_row(&rows, declared.first), (size_t)snug_row_count(call) * declared.row_bytes);
    else
        for (uint32_t row = declared.first; row < declared.end; row++)
            open_in_head(call->net, snug_row(&rows, row), declared.row_bytes);
}

static void fence_variables(const snug_call *call, const snug_step *step) {
    const snug_net *net = call->net;
    const snug_layout *layout = net->program->layout;
    const snug_state_record *records = snug_table_data(net->program, layout->states_at);
    for (const snug_state_record *record = records; record < records + layout->state_count; record++) {
        uint8_t *state = snug_net_state(net) + record->offset;
        ASAN_POISON_MEMORY_REGION(state, snug_align(record->bytes));
        for (uint32_t i = 0; i < step->operand_count; i++)
            if (snug_ref_region(call->operands[i]) == SNUG_REGION_STATE &&
                (uint32_t)snug_ref_offset(call->operands[i]) - record->offset < record->bytes)
                ASAN_UNPOISON_MEMORY_REGION(state, record->bytes);
    }
}

snug_status call_behind_fence(snug_kernel *kernel, const snug_call *call, const snug_step *step,
                              const fenced_operand *operands) {
    const snug_net *net = call->net;
    const snug_layout *layout = net->program->layout;
    ASAN_POISON_MEMORY_REGION(net->head, layout->head_bytes);
    for (uint32_t i = 0; i < step->operand_count; i++) open_operand(call, i, &operands[i]);
    fence_variables(call, step);
    snug_status status = kernel(call);
    ASAN_UNPOISON_MEMORY_REGION(net->head, layout->head_bytes);
    ASAN_UNPOISON_MEMORY_REGION(snug_net_state(net), layout->state_bytes);
    return status;
}
