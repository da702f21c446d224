#include "runtime/output_rows.h"

#include "runtime/net.h"

snug_status snug_hand_over_rows(const snug_call *call) {
    const snug_output_rows_params *params = call->params;
    const snug_hooks *hooks = ((const snug_net *)call->net)->hooks;
    uint32_t count = snug_row_count(call), bytes = count * params->row_bytes;
    bool taken = hooks && hooks->write_rows &&
                 hooks->write_rows(hooks->user, call->first_row * params->rows_in_each, count * params->rows_in_each,
                                   snug_first_row(call, 0, params->row_bytes), bytes);
    return taken ? SNUG_OK : SNUG_ERROR_STREAM;
}
