#include "runtime/flow.h"

#include "runtime/net.h"
#include <string.h>

snug_status snug_copy_rows(const snug_call *call) {
    uint32_t row_bytes = ((const snug_row_size *)call->params)->row_bytes, bytes = snug_row_count(call) * row_bytes;
    void *output = snug_first_row(call, 0, row_bytes);
    const void *input = snug_first_row(call, 1, row_bytes);
    if (output != input) memcpy(output, input, bytes);
    return SNUG_OK;
}

snug_status snug_stream_rows(const snug_call *call) {
    const snug_hooks *hooks = ((const snug_net *)call->net)->hooks;
    uint32_t row_bytes = ((const snug_row_size *)call->params)->row_bytes, bytes = snug_row_count(call) * row_bytes;
    bool supplied =
        hooks && hooks->read_rows &&
        hooks->read_rows(hooks->user, call->first_row, snug_row_count(call), snug_first_row(call, 0, row_bytes), bytes);
    return supplied ? SNUG_OK : SNUG_ERROR_STREAM;
}

snug_status snug_jump_always(const snug_call *call) {
    (void)call;
    return SNUG_JUMP;
}

snug_status snug_jump_unless(const snug_call *call) {
    return *(const uint8_t *)snug_operand(call, 0) ? SNUG_OK : SNUG_JUMP;
}

snug_status snug_jump_if_again(const snug_call *call) {
    uint32_t *passed = snug_operand(call, 0);
    if (*passed) return SNUG_JUMP;
    *passed = 1;
    return SNUG_OK;
}

snug_status snug_jump_back(const snug_call *call) {
    uint32_t *iterations = &((snug_net *)call->net)->loop_iterations;
    if (*iterations == ((const snug_jump_params *)call->params)->loop_limit) return SNUG_ERROR_LOOP_LIMIT;
    ++*iterations;
    return SNUG_JUMP;
}
